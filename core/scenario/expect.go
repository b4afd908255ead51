package scenario

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// patience is how long "eventually" goes on asking. jdtls indexes the JDK before its first fix, for half a minute on a busy machine.
const patience = 90 * time.Second

// expect holds the suggestions against the lines below the command. Its arguments limit it to some sources.
func (p *play) expect(ctx context.Context, s step) error {
	want, began := slices.Sorted(slices.Values(s.block)), time.Now()
	for {
		// A busy machine must not turn the server's answer into that of syntax.
		answer, err := p.Suggest(ctx, relay.SuggestParams{
			TextDocumentPositionParams: p.At(p.last.path, min(p.last.cursor, len(p.Text(p.last.path)))), Limit: new(20), WaitMs: new(15000.0), Explain: true,
			Finished: !p.onlyPauses,
		})
		if err != nil {
			return err
		}
		var got, notes []string
		for i, suggestion := range slices.Concat(answer.Suggestions, answer.Withheld) {
			line, hunk := p.describe(suggestion)
			notes = append(notes, fmt.Sprintf("%.2f %s (%s) %v", suggestion.Confidence, line, suggestion.Reason, suggestion.Alternatives))
			if i < len(answer.Suggestions) && (len(s.args) == 0 || slices.Contains(s.args, suggestion.Source)) {
				got = append(got, line)
				p.printf("  ensue suggests %s: %s\n%s", hunk.Where(), suggestion.Reason, hunk.Print(4))
			}
		}
		if slices.Sort(got); slices.Equal(got, want) {
			if len(got) == 0 {
				p.printf("  ensue is silent\n")
			}
			// A run that began later may have shown only its first stage so far.
			limited, stop := context.WithTimeout(ctx, patience)
			defer stop()
			_ = p.Await(limited, func() bool { return p.agrees(s, answer.Suggestions) == nil })
			return p.agrees(s, answer.Suggestions)
		}
		if s.name != "eventually" || time.Since(began) > patience || ctx.Err() != nil {
			return fmt.Errorf("got\n\t%s\nwant\n\t%s\nof\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"), strings.Join(notes, "\n\t"))
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// describe returns a suggestion as a script writes it: its place, and the lines as they would be.
func (p *play) describe(s relay.Suggestion) (string, replay.Hunk) {
	path, span := p.Locate(s)
	name, _ := filepath.Rel(p.root, path)
	h := replay.PlaceOf(name, p.Text(path), span)
	if s.NewText != nil {
		h = replay.HunkOf(name, p.Text(path), text.Change{Span: span, Text: *s.NewText})
	}
	return Notation(h, p.Windows), h
}

// agrees checks that the answer is what the editor has been shown. The server's
// diagnostics may have brought another run since, so what follows from them is left aside.
func (p *play) agrees(s step, suggestions []relay.Suggestion) error {
	var answered, published []string
	for _, suggestion := range suggestions {
		if suggestion.NewText != nil && suggestion.Source != "diagnostics" {
			answered = append(answered, lsp.Decode(suggestion.URI)+jsonrpc.Encode(suggestion.Range))
		}
	}
	for path, list := range p.Diagnostics() {
		for _, d := range list {
			if code := d.Get("code").Str; d.Get("source").Str == "ensue" && code != "more" && code != "diagnostics" && strings.Contains(d.Get("message").Str, " → ") {
				published = append(published, path+d.Get("range").Raw)
			}
		}
	}
	slices.Sort(answered)
	if slices.Sort(published); !slices.Equal(answered, published) {
		return fmt.Errorf("%s answered %q, but the editor shows %q", s.name, answered, published)
	}
	return nil
}
