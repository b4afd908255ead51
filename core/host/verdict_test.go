package host

import (
	"context"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

type namedServer struct{ suggest.Server }

func (namedServer) Identity() string { return "toy-server" }

// newToyParser has a grammar to which each ? and each ! is an error.
func newToyParser() *Parser {
	adapter := &Adapter{
		Language: &sdk.Language{Name: "toy", Servers: []sdk.Server{{
			Command: "toy-server", Rules: []sdk.DiagnosticRule{{Problem: sdk.SyntaxError, Code: "^syntax$"}},
		}}},
		Parse: func(_ context.Context, _, source string, _ bool) (*sdk.Facts, error) {
			return &sdk.Facts{Errors: strings.Count(source, "?") + strings.Count(source, "!")}, nil
		},
	}
	return NewParser(func(string) *Adapter { return adapter })
}

func TestTheServersVerdictOverrulesTheGrammar(t *testing.T) {
	p := newToyParser()
	file := func(source string) *workspace.File { return workspace.NewFile("/a.toy", source) }
	expect := func(source string, want int, why string) {
		t.Helper()
		parsed, counted := p.Parse(t.Context(), file(source)).Facts.Errors, p.CountErrors(t.Context(), "/a.toy", source)
		if parsed != want || counted != want {
			t.Errorf("%q has %d and %d errors, not %d: %s", source, parsed, counted, want, why)
		}
	}
	broken := []suggest.Diagnostic{{Span: text.Span{Start: 1, End: 2}, Code: "syntax", Error: true}}

	p.NoteVerdict(namedServer{}, file("a?"), nil, false)
	expect("a?", 1, "a first report without a version may be about an earlier text")

	if !p.NoteVerdict(namedServer{}, file("a?"), []suggest.Diagnostic{{Code: "type", Error: true}}, true) {
		t.Error("a verdict against the grammar calls for no new run")
	}
	expect("a?", 0, "the server accepts it")
	expect("a? b", 0, "the server need not report again")
	expect("a? b!", 1, "a further error counts")

	p.NoteVerdict(namedServer{}, file("a!"), broken, true)
	expect("a!", 1, "the server rejects it")
	if !p.IsRejectedAt(file("a!"), text.Span{End: 2}) || p.IsRejectedAt(file("a!"), text.Span{End: 1}) ||
		p.IsRejectedAt(file("a! b"), text.Span{End: 2}) {
		t.Error("a rejection must hold for its own text and place alone")
	}

	p.NoteVerdict(namedServer{}, file("a??"), nil, false)
	expect("a??", 0, "the server has taken its error back")

	p.ForgetVerdict("/a.toy")
	expect("a??", 2, "the file is closed")
}

// pyright for Python 3.11 reports each def f[T] so, before an edit as after it.
func TestAnErrorThatWasThereAlreadyRejectsNoEdit(t *testing.T) {
	p := newToyParser()
	old := suggest.Diagnostic{Span: text.Span{Start: 0, End: 1}, Code: "syntax", Error: true}
	for _, c := range []struct {
		source   string
		reported []suggest.Diagnostic
		want     bool
	}{
		{"a", []suggest.Diagnostic{old}, false},
		{"b", []suggest.Diagnostic{old}, false},
		{"c", []suggest.Diagnostic{old, old}, true},
	} {
		f := workspace.NewFile("/a.toy", c.source)
		p.NoteVerdict(namedServer{}, f, c.reported, true)
		if got := p.IsRejectedAt(f, text.Span{End: 1}); got != c.want {
			t.Errorf("%q is rejected: %v", c.source, got)
		}
	}
}
