package suggest

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// MaxRewrites is how many texts a rewrite gives at most.
const MaxRewrites = 10

// SourceInstruction is the source of a rewrite that its instruction spells out.
const SourceInstruction = "instruction"

// A Rewrite is a new text for lines that the user has chosen.
type Rewrite struct {
	Text       string  `json:"newText"`
	Confidence float64 `json:"confidence"`
	Source     string  `json:"source"`
	// Around are the changes of other lines that go with it, in order. Only an endpoint makes any.
	Around []text.Change `json:"-"`
}

// Change returns all of a rewrite of some lines as one change.
func (r Rewrite) Change(content string, lines text.Span) text.Change {
	own := slices.IndexFunc(r.Around, func(c text.Change) bool { return c.Start >= lines.End })
	if own < 0 {
		own = len(r.Around)
	}
	changes := slices.Insert(slices.Clone(r.Around), own, text.Change{Span: lines, Text: r.Text})
	whole := changes[0]
	for _, next := range changes[1:] {
		whole.Text += content[whole.End:next.Start] + next.Text
		whole.End = next.End
	}
	return whole
}

// Rewrites are the texts for some lines, best first.
type Rewrites struct {
	Candidates []Rewrite `json:"candidates"`
	// Trouble says why the instruction, the generator or the endpoint gave nothing.
	Trouble string `json:"trouble,omitempty"`
}
