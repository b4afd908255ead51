package pipeline_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/suggest"
	_ "github.com/ensue-lsp/ensue/core/testbed" // so that a contained panic fails the test
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A rig is one run of the pipeline on a Python file that the user has edited once. Its sources and models are fakes.
type rig struct {
	t            *testing.T
	path, text   string
	in           *suggest.Input
	budget       pipeline.Budget
	compositions []sdk.Composition
	models       suggest.Models
	log          strings.Builder

	result pipeline.Result
	trace  suggest.Trace
}

// newRig replaces the first occurrence of a text in the original file, as the user's edit.
func newRig(t *testing.T, original, before, after string) *rig {
	root := t.TempDir()
	r := &rig{t: t, path: filepath.Join(root, "a.py"), text: strings.Replace(original, before, after, 1)}
	files := workspace.New(zerolog.Nop(), func() {})
	t.Cleanup(files.Stop)
	edits := history.New()
	edits.Change(r.path, original, r.text, history.Typed)
	edits.Settle()
	r.in = &suggest.Input{
		Snapshot:    files.Snapshot().With(r.path, r.text),
		Edits:       edits.Edits(),
		Shown:       &suggest.Set{},
		Diagnostics: func(context.Context, []string) []suggest.FileDiagnostic { return nil },
	}
	r.budget = pipeline.Budget{Policy: policy.Default(), Explicit: true}
	return r
}

const plainFile = `limit = 1
first = read(a)
second = read(b)

third = read(c)

fourth = read(d)
`

// plainRig has an edit that has no bearing on the other lines of [plainFile].
func plainRig(t *testing.T) *rig { return newRig(t, plainFile, "1", "2") }

// span returns the one place that has a text.
func (r *rig) span(wanted string) text.Span {
	r.t.Helper()
	if n := strings.Count(r.text, wanted); n != 1 {
		r.t.Fatalf("the file has %q %d times", wanted, n)
	}
	start := strings.Index(r.text, wanted)
	return text.Span{Start: start, End: start + len(wanted)}
}

// line returns the whole line that has a text.
func (r *rig) line(wanted string) suggest.Place {
	return suggest.Place{Path: r.path, Span: text.WholeLines(r.text, r.span(wanted))}
}

func (r *rig) deduction(before, after string) sdk.Suggestion {
	change := sdk.Change{Path: r.path, Change: text.Change{Span: r.span(before), Text: after}}
	return sdk.Suggestion{Change: change, Confidence: 0.9, Cause: r.in.Edits[0].ID, Group: "g", Reason: "because"}
}

func (r *rig) guess(before, after string) sdk.Suggestion {
	s := r.deduction(before, after)
	s.Guess = true
	return s
}

func withKind(kind sdk.SuggestionKind, s sdk.Suggestion) sdk.Suggestion {
	s.Kind = kind
	return s
}

// propose adds a composition that runs at each edit and gives some suggestions.
func (r *rig) propose(source string, suggestions ...sdk.Suggestion) {
	r.compositions = append(r.compositions, sdk.Composition{
		Name:     source,
		Triggers: []sdk.Trigger{sdk.EveryEdit},
		Run:      func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) { return suggestions, nil },
	})
}

func (r *rig) run() {
	adapter := &host.Adapter{Language: &python.Adapter.Language}
	adapter.Parse = func(_ context.Context, path, content string, errorsOnly bool) (*sdk.Facts, error) {
		return python.Adapter.Parse(path, content, errorsOnly)
	}
	r.result, r.trace = pipeline.New(pipeline.Parts{
		Log:          zerolog.New(zerolog.SyncWriter(&r.log)).Level(zerolog.WarnLevel),
		Parser:       host.NewParser(func(string) *host.Adapter { return adapter }),
		Compositions: func() []sdk.Composition { return r.compositions },
		Models:       func(*suggest.Input) suggest.Models { return r.models },
	}).Run(r.t.Context(), r.in, r.budget)
}

// expect runs the pipeline, and checks what an editor is shown.
func (r *rig) expect(want ...string) {
	r.t.Helper()
	r.run()
	r.expectIn(r.result.Display, want...)
}

// expectIn checks the suggestions of a set, in their order. Each is written "source: its lines as they would be",
// or "source at line N" if it has no text.
func (r *rig) expectIn(set *suggest.Set, want ...string) {
	r.t.Helper()
	var got []string
	for _, s := range set.All {
		if s.Jump {
			got = append(got, fmt.Sprintf("%s at line %d", s.Source, text.LineNumber(r.text, s.Start)))
			continue
		}
		lines := text.WholeLines(r.text, s.Span)
		changed := r.text[lines.Start:s.Start] + s.Text + r.text[s.End:lines.End]
		got = append(got, s.Source+": "+strings.TrimSuffix(changed, "\n"))
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("got %q, want %q", got, want)
	}
}

// A fakeRanker gives each candidate the chance that a function gives it, for its text and its place alike.
type fakeRanker struct {
	chance func(suggest.Scored) float64
	err    error
}

func (f fakeRanker) Score(pool []suggest.Scored, from int) (suggest.Ranking, error) {
	if f.err != nil {
		return suggest.Ranking{}, f.err
	}
	scores := []suggest.Score{}
	for _, c := range pool[from:] {
		scores = append(scores, suggest.Score{Right: f.chance(c), AtPlace: f.chance(c)})
	}
	return suggest.Ranking{Scores: scores}, nil
}

func rankAll(chance float64) fakeRanker {
	return fakeRanker{chance: func(suggest.Scored) float64 { return chance }}
}

type fakeInvoker struct {
	chances  map[sdk.Trigger]float64
	progress suggest.Progress
	err      error
}

func (f fakeInvoker) Finished(context.Context) (suggest.Progress, error) { return f.progress, f.err }

func (f fakeInvoker) Invoke(context.Context) (map[sdk.Trigger]float64, error) {
	return f.chances, f.err
}

type fakeLocator []suggest.Location

func (fakeLocator) Read(context.Context) error { return nil }

func (f fakeLocator) Locate(context.Context, []suggest.Place) ([]suggest.Location, error) {
	return f, nil
}

// A fakeGenerator writes one text for any lines, and counts its calls.
type fakeGenerator struct {
	text  string
	calls int
}

func (f *fakeGenerator) Generate(_ context.Context, task suggest.Task) (suggest.Generation, error) {
	f.calls++
	return suggest.Generation{Lines: task.Span, Texts: []suggest.Text{{Text: f.text, Chance: 0.9}}, Within: 0.9}, nil
}
