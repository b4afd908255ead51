package engine

import (
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Suggestions share the editor's "next problem" key with real errors, so few are shown.
const (
	maxPerFile = 5
	maxShown   = 20
)

// A Suggestion is one hunk that should change.
type Suggestion struct {
	ID int
	sdk.Change
	Jump         bool // a place without a text
	Guess        bool // and not a deduction
	Notice       bool // a message at the user's edit, with no text and nothing to go to; Jump is set too
	Alternatives []string
	Confidence   float64
	Source       string
	Reason       string
	Group        int // 0 for none
	Clues        map[string]float64
	Passes       int // how often the user has edited something else instead

	cause Place // the edit that it follows from
}

// A Board is the suggestions for one state of the text, best first. It never changes.
type Board struct {
	All []Suggestion
	// Texts holds the text of each file that a suggestion or LastEdit is in.
	Texts    map[string]string
	LastEdit Place
	// Withheld are the best of those that were too weak, if a request asked for them.
	Withheld []Suggestion

	run     int  // its number
	hurried bool // the run went on without an answer of the server
}

// Shown returns the suggestions that an editor is shown.
func (b *Board) Shown() []Suggestion {
	var shown []Suggestion
	perFile := map[string]int{}
	for _, s := range b.All {
		if s.Notice {
			shown = append(shown, s)
			continue
		}
		if perFile[s.Path]++; perFile[s.Path] <= maxPerFile && len(shown) < maxShown {
			shown = append(shown, s)
		}
	}
	return shown
}

// Find returns the suggestion with an ID.
func (b *Board) Find(id int) (Suggestion, bool) {
	if i := slices.IndexFunc(b.All, func(s Suggestion) bool { return s.ID == id }); i >= 0 {
		return b.All[i], true
	}
	return Suggestion{}, false
}

func (b *Board) hasFrom(source string) bool {
	return slices.ContainsFunc(b.All, func(s Suggestion) bool { return s.Source == source })
}

// GroupOf returns the suggestions that can be applied together with s, s among them.
func (b *Board) GroupOf(s Suggestion) []Suggestion {
	if s.Group == 0 {
		return []Suggestion{s}
	}
	return slices.DeleteFunc(slices.Clone(b.All), func(o Suggestion) bool { return o.Group != s.Group })
}

// without returns b less the suggestions with some IDs.
func (b *Board) without(ids []int) *Board {
	next := *b
	next.All = slices.DeleteFunc(slices.Clone(b.All), func(s Suggestion) bool { return slices.Contains(ids, s.ID) })
	return &next
}

// over returns b with those suggestions of an earlier board for whose place it has none. They stay until the slow sources have answered.
func (b *Board) over(earlier *Board) *Board {
	next := *b
	next.All, next.Texts = slices.Clone(b.All), maps.Clone(b.Texts)
	groups := 0
	for _, s := range b.All {
		groups = max(groups, s.Group)
	}
	for _, s := range earlier.All {
		if slices.ContainsFunc(b.All, func(o Suggestion) bool { return o.Path == s.Path && o.Touches(s.Span) }) {
			continue
		}
		if s.Group != 0 {
			s.Group += groups
		}
		next.All, next.Texts[s.Path], next.Texts[s.cause.Path] = append(next.All, s), earlier.Texts[s.Path], earlier.Texts[s.cause.Path]
	}
	return &next
}

// moved returns b after changes to one file. A suggestion is withdrawn if they
// reach its lines, or the edit that it follows from.
func (b *Board) moved(path, before, after string, changes []text.Change) *Board {
	next := &Board{Texts: maps.Clone(b.Texts), LastEdit: b.LastEdit}
	next.Texts[path] = after
	if b.LastEdit.Path == path {
		next.LastEdit.Span, _ = text.Move(b.LastEdit.Span, changes...)
	}
	for _, s := range b.All {
		if s.cause.Path == path {
			if reaches(before, changes, s.cause.Span) {
				continue
			}
			s.cause.Span, _ = text.Move(s.cause.Span, changes...)
		}
		if s.Path == path {
			if reaches(before, changes, s.Span) {
				continue
			}
			s.Span, _ = text.Move(s.Span, changes...)
		}
		next.All = append(next.All, s)
	}
	return next
}

// reaches reports whether changes alter the lines of a span, or the gap between lines that it is.
func reaches(s string, changes []text.Change, span text.Span) bool {
	gap := span.Empty() && text.LineStart(s, span.Start) == span.Start
	lines := text.WholeLines(s, span)
	return slices.ContainsFunc(changes, func(c text.Change) bool {
		if gap {
			return c.Touches(span)
		}
		if c.Empty() && c.Start == lines.Start {
			return c.Text[len(c.Text)-1] != '\n' // whole lines above leave it alone
		}
		return c.Overlaps(lines) || c.Start == len(s) && lines.End == len(s)
	})
}
