package relay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const frontEndEditor = `{"experimental":{"ensue":{"suggestions":true}},"window":{"showDocument":{"support":true}}}`

func TestAFrontEndIsPushedTheSuggestionsAndNoDiagnostics(t *testing.T) {
	r := newRig(t, "server")
	equal(t, "the capability", r.greet(frontEndEditor, usualServer).Get("experimental.ensue.suggestions").Bool(), true)
	r.editor.send(`{"method":"initialized","params":{}}`)
	r.rename()
	push := r.editor.until(MethodSuggestions, "Total → Sum").Get("params")
	equal(t, "the counts", push.Get("counts").Raw, `{"deductions":1,"guesses":0,"files":1}`)
	equal(t, "the version of a closed file", push.Get("suggestions.0.version").Raw, "null")
	equal(t, "the diff", push.Get("suggestions.0.rows.0.parts.#.text").Raw, `["var due = ","Total","Sum","()"]`)

	r.editor.sendf(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"version":7,"text":%q}}}`,
		r.uri("b.go"), use)
	r.editor.until(MethodSuggestions, `"version":7`)
	r.server.sendf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,"diagnostics":[]}}`, r.uri("b.go"))
	equal(t, "the diagnostics", r.editor.until("publishDiagnostics").Get("params.diagnostics").Raw, "[]")

	r.editor.send(`{"id":1,"method":"workspace/executeCommand","params":{"command":"ensue.pause"}}`)
	r.editor.until(MethodSuggestions, `"paused":true`, `"suggestions":[]`)
}

func TestZedGetsActionsWithTheCommandAlone(t *testing.T) {
	r := newRig(t, "server")
	params := fmt.Sprintf(`"rootUri":%q,"clientInfo":{"name":"Zed"},"capabilities":%s`, r.root, usualEditor)
	r.greetWith(params, `{"textDocumentSync":2}`)
	r.rename()
	r.open(r.uri("b.go"), use)
	r.suggestions()
	asked := fmt.Sprintf(`{"textDocument":{"uri":%q},"range":%s}`, r.uri("b.go"), span(2, 10, 10))
	action := r.request("textDocument/codeAction", asked).Get("result.0")
	equal(t, "the command", action.Get("command.command").Str, commandApply)
	equal(t, "whether it has an edit", action.Get("edit").Exists(), false)
}

func TestMessagesAboutManyFilesFitOneLine(t *testing.T) {
	r := newRig(t, "server")
	for i := range 9 {
		name := fmt.Sprintf("a_file_with_a_rather_long_name_%d.go", i)
		testbed.Write(t, r.dir, map[string]string{name: strings.Replace(use, "due", fmt.Sprint("due", i), 1)})
	}
	r.greet(usualEditor, `{"textDocumentSync":2}`)
	r.rename()
	r.suggestions()
	asked := fmt.Sprintf(`{"textDocument":{"uri":%q},"range":%s}`, r.uri("a.go"), span(2, 5, 5))
	lines := []string{r.request("textDocument/codeAction", asked).Get("result.0.title").Str}
	for _, command := range []string{commandSuggest, commandStep} {
		r.editor.sendf(`{"id":1,"method":"workspace/executeCommand","params":{"command":%q}}`, command)
		lines = append(lines, r.editor.until("window/showMessage").Get("params.message").Str)
	}
	for _, line := range lines {
		if phrase.Width(line) >= 80 {
			t.Errorf("%q is too long", line)
		}
	}
	equal(t, "the summary", lines[1], "ensue: 10 more edits in a_file_with_a_rather_long_name_0.go and 9 other files")
}

// boardOf makes a board of words such as "b3" and "a1?": a deduction in line 3 of file b, and a guess in line 1 of a.
func boardOf(places string) *suggest.Set {
	b := &suggest.Set{Texts: map[string]string{}}
	for i, word := range strings.Fields(places) {
		start := 2 * int(word[1]-'1')
		change := sdk.Change{Path: word[:1], Change: text.Change{Span: text.Span{Start: start, End: start + 1}}}
		s := suggest.Suggestion{ID: i + 1, Change: change, Reason: word}
		if strings.HasSuffix(word, "?") {
			s.Kind = suggest.Guess
		}
		b.All = append(b.All, s)
		b.Texts[s.Path] = strings.Repeat("x\n", 9)
	}
	return b
}

func reasonsOf(suggestions []suggest.Suggestion) string {
	var reasons []string
	for _, s := range suggestions {
		reasons = append(reasons, s.Reason)
	}
	return strings.Join(reasons, " ")
}

func TestTheKeyGoesInReadingOrderWithDeductionsFirst(t *testing.T) {
	b := boardOf("b6 b5? a2 c9 b1 b9 c1 a1? b4")
	order := inKeyOrder(b, location{path: "b", line: 4}, map[int]bool{1: true})
	equal(t, "the order", reasonsOf(order), "b4 b9 b1 c1 c9 a2 b5? a1? b6")
	equal(t, "the summary", summaryOf(b), "7 more edits in a, b, c; 2 guesses")
}

func TestOneCauseHasOneApplyAll(t *testing.T) {
	b := boardOf("a1 a3 b1 b3? c1")
	for i, of := range []struct{ group, cause int }{{1, 1}, {1, 1}, {2, 1}, {0, 1}, {3, 2}} {
		b.All[i].Group = of.group
		b.All[i].CauseID = of.cause
	}
	equal(t, "at the first group", reasonsOf(groupOf(b, b.All[0])), "a1 a3 b1")
	equal(t, "at the second", reasonsOf(groupOf(b, b.All[2])), "a1 a3 b1")
	equal(t, "at another cause", reasonsOf(groupOf(b, b.All[4])), "c1")
}
