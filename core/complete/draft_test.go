package complete_test

import (
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestADraftIsFittedToWhatFollows(t *testing.T) {
	// The user has typed the marked line, and the model writes a text there. The result has that between « and ».
	const head, tail = "def f(a):\n", "    return a\n"
	for name, c := range map[string]struct{ line, written, want string }{
		"a line":                {"    x = ‸", "load(a)\n    return a\n", "    x = «load(a)»"},
		"a word's end":          {"    x = lo‸", "ad(a)\n", "    x = lo«ad(a)»"},
		"a closed bracket":      {"    x = g(‸)", "a, h(b))\n", "    x = g(«a, h(b)»)"},
		"past the bracket":      {"    if g(‸)", "a) > 3:\n        pass\n", "    if g(«a) > 3:\n        pass»"},
		"a closed string":       {"    g(\"‸\")", "no file\")\n", "    g(\"«no file»\")"},
		"a bracket in a string": {"    g(‸)", "\"a)\", b)\n", "    g(«\"a)\", b»)"},
		"a stray bracket":       {"    x = ‸", "a + b)\n", "    x = «a + b»"},
		"before an argument":    {"    g(‸b, c)", "a.size, b, c)\n", "    g(«a.size, »b, c)"},
		"filled in the middle":  {"    x = ‸ + b", "a.size", "    x = «a.size» + b"},
		"no way to the rest":    {"    g(‸b, c)", "a.size)\n", ""},
		"into a word":           {"    g(‸b, c)", "a.size", ""},
		"only the rest":         {"    g(‸b, c)", "b, c)\n", ""},
		"inside a word":         {"    gl‸ow", "immer(a)\n", ""},
		"the line below":        {"    g(a)‸", "\n    return a\n", ""},
		"the line below, begun": {"    ret‸", "urn a\n", ""},
		"a loop":                {"    g(a)‸", "\n    h(a)\n    h(a)\n    h(a)\n", "    g(a)«\n    h(a)»"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			saved := func(s string) string { return strings.ReplaceAll(s, "\n", lineEnd) }
			s := scene{name: "a.py", before: saved(head + tail), after: saved(head + c.line + "\n" + tail)}
			want := ""
			if c.want != "" {
				want = saved(head + c.want + "\n" + tail)
			}
			if got := fromDraft(t, s, endpoint.Draft{Text: c.written, Ended: true, Scored: true}); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func fromDraft(t *testing.T, s scene, draft endpoint.Draft) string {
	in := s.input(t)
	request, ok := complete.NewRequest(in)
	if !ok {
		t.Fatalf("there is no request for %q", s.after)
	}
	found, ok := request.FromDraft(draft)
	if !ok {
		return ""
	}
	return text.Apply(request.Context.Text, text.Change{Span: found.Span, Text: "«" + found.Text + "»"})
}

func TestADraftThatMayGoOnIsNotCutInAToken(t *testing.T) {
	s := scene{name: "a.py", before: "\nreturn a\n", after: "x = ‸\nreturn a\n"}
	for written, want := range map[string]string{
		"size + wid": "size +", "size =": "size", "size\nreturn ": "size", "size\nreturn b ": "size",
	} {
		if got := fromDraft(t, s, endpoint.Draft{Text: written, Scored: true}); got != "x = «"+want+"»\nreturn a\n" {
			t.Errorf("%q gives %q", written, got)
		}
	}
}

func TestADraftWithoutProbabilitiesGivesOneLine(t *testing.T) {
	draft := endpoint.Draft{Text: "load(a)\nsave(x)\n", Ended: true}
	if got := fromDraft(t, scene{name: "a.py", before: "\n", after: "x = ‸\n"}, draft); got != "x = «load(a)»\n" {
		t.Errorf("got %q", got)
	}
}

func TestADraftDoesNotRestoreWhatWasDeleted(t *testing.T) {
	s := scene{name: "a.py", before: "x = load(a)\n", after: "x = ‸\n"}
	for written, want := range map[string]string{"load(a)\n": "", "fetch(a)\n": "x = «fetch(a)»\n"} {
		if got := fromDraft(t, s, endpoint.Draft{Text: written, Ended: true, Scored: true}); got != want {
			t.Errorf("%q gives %q", written, got)
		}
	}
}
