package relay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestColumnsInEachEncoding(t *testing.T) {
	for encoding, emoji := range map[string]int{"utf-8": 4, "utf-16": 2, "utf-32": 1} {
		t.Run(encoding, func(t *testing.T) {
			r := newRig(t, "scripted")
			r.greet(usualEditor, fmt.Sprintf(`{"textDocumentSync":2,"positionEncoding":%q}`, encoding))
			r.open(r.uri("b.go"), "package p\r\n\r\n/*😀*/ var due = Total()\r\n")
			r.open(r.uri("a.go"), "package p\r\n\r\n/*😀*/ func Total() int { return 1 }\r\n")
			r.change(r.uri("a.go"), 2, span(0, 99, 200), " ")  // past the end of its line
			r.change(r.uri("a.go"), 3, span(99, 0, 0), "\r\n") // and of the text
			r.change(r.uri("a.go"), 4, span(2, 10+emoji, 15+emoji), "Sum")
			got := r.suggestions()
			if len(got) != 1 {
				t.Fatalf("got %v", got)
			}
			equal(t, "the range", got[0].Get("range").Raw, span(2, 15+emoji, 20+emoji))
			equal(t, "the text", got[0].Get("newText").Str, "Sum")
		})
	}
}

func TestTheEditorsSpellingOfAURI(t *testing.T) {
	t.Run("a linked root with a space and an accent", func(t *testing.T) {
		r := newRig(t, "scripted")
		parent := t.TempDir()
		if err := os.Symlink(r.dir, filepath.Join(parent, "mon café")); err != nil {
			t.Fatal(err)
		}
		r.root = "file://" + strings.ReplaceAll(parent, ",", "%2c") + "/mon%20caf%c3%a9"
		r.greet(usualEditor, usualServer)
		r.rename()
		equal(t, "the URI of a closed file", r.editor.until("Total → Sum").Get("params.uri").Str, r.uri("b.go"))
		r.open(lsp.URI(filepath.Join(r.dir, "b.go")), use)
		got := r.suggestions()
		equal(t, "places, with the file open under its real name", len(got), 1)
		equal(t, "its URI", got[0].Get("uri").Str, lsp.URI(filepath.Join(r.dir, "b.go")))
	})
	t.Run("a drive letter and no root", func(t *testing.T) {
		r := newRig(t, "scripted")
		r.greetWith(`"rootUri":null,"capabilities":{}`, usualServer)
		r.open("file:///c%3A/a.py", "def f():\n    total = 1\n    return total\n")
		r.change("file:///c:/a.py", 2, span(1, 4, 9), "amount")
		equal(t, "the URI", r.editor.until("total → amount").Get("params.uri").Str, "file:///c%3A/a.py")
	})
	t.Run("several roots", func(t *testing.T) {
		r := newRig(t, "scripted")
		other := lsp.Resolve(t.TempDir())
		testbed.Write(t, r.dir, map[string]string{"lib.py": "def total():\n    return 1\n"})
		testbed.Write(t, other, map[string]string{"app.py": "from lib import total\n"})
		r.greetWith(fmt.Sprintf(`"workspaceFolders":[{"uri":%q},{"uri":%q}],"capabilities":{}`, r.root, lsp.URI(other)), usualServer)
		r.open(r.uri("lib.py"), "def total():\n    return 1\n")
		r.change(r.uri("lib.py"), 2, span(0, 4, 9), "amount")
		equal(t, "the URI", r.editor.until("total → amount").Get("params.uri").Str, lsp.URI(other)+"/app.py")
		r.editor.sendf(`{"method":"workspace/didChangeWorkspaceFolders","params":{"event":{"added":[],"removed":[{"uri":%q}]}}}`, lsp.URI(other))
		r.editor.until("app.py", `"diagnostics":[]`)
	})
}

func TestOursTravelWithTheServersDiagnostics(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	const theirs = `{ "message":"theirs", "code":9007199254740993,"severity":3,"data":{"k":1.50} }`
	push := func() {
		r.server.sendf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,"diagnostics":[%s]}}`, r.uri("b.go"), theirs)
	}
	push()
	r.editor.until("theirs")
	r.rename()
	shown := r.editor.until("b.go", "Total → Sum")
	equal(t, "the server's, in our push", shown.Get("params.diagnostics.0").Raw, theirs)
	equal(t, "severity", shown.Get("params.diagnostics.1.severity").Int(), 3)
	push()
	equal(t, "ours, in the server's push", r.editor.until("theirs").Get("params.diagnostics").Raw, shown.Get("params.diagnostics").Raw)
	r.change(r.uri("a.go"), 3, span(2, 5, 8), "Total")
	equal(t, "what stays after an undo", r.editor.until("b.go").Get("params.diagnostics").Raw, "["+theirs+"]")
}

func TestAPullOnlyServer(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, `{"textDocumentSync":2,"diagnosticProvider":{}}`)
	r.rename()
	r.editor.until("publishDiagnostics", "Total → Sum")
	r.editor.sendf(`{"id":5,"method":"textDocument/diagnostic","params":{"textDocument":{"uri":%q}}}`, r.uri("a.go"))
	r.server.until("textDocument/diagnostic")
	const report = `{"id":5,"result":{"kind":"full","items":[]}}`
	r.server.send(report)
	equal(t, "the report", r.editor.until(`"id":5`).Body, report)
}

func TestFewAreShownAndTheRestCounted(t *testing.T) {
	r := newRig(t, "scripted")
	files := map[string]string{}
	for i := range 6 {
		files[fmt.Sprintf("u%d.go", i)] = "package p\n" + strings.Repeat("\nvar _ = Total()\n", 7)
	}
	testbed.Write(t, r.dir, files)
	r.greet(usualEditor, usualServer)
	r.rename()
	r.editor.send(`{"id":"mine","method":"ensue/suggest","params":{"limit":100}}`)
	counts, summary := map[string]int{}, ""
	m := r.editor.next()
	for ; !m.IsReply(); m = r.editor.next() {
		counts[m.Get("params.uri").Str] = int(m.Get(`params.diagnostics.#(code=="rename")#|#`).Int())
		summary += m.Get(`params.diagnostics.#(code=="more").message`).Str
	}
	total := 0
	for uri, n := range counts {
		if total += n; n > 5 {
			t.Errorf("%s shows %d", uri, n)
		}
	}
	equal(t, "shown", total, 20)
	equal(t, "answered", m.Get("result.suggestions.#").Int(), 20)
	equal(t, "the summary", summary, "43 more edits in b.go, u0.go, u1.go, u2.go, u3.go, u4.go, u5.go")
}

func TestASuggestionMovesWithLaterEditsOrIsWithdrawn(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	r.open(r.uri("b.go"), use)
	r.rename()
	r.editor.until("Total → Sum")
	r.change(r.uri("b.go"), 2, span(1, 0, 0), "\n\n")
	moved := r.editor.until("b.go", `"version":2`)
	equal(t, "the range", moved.Get("params.diagnostics.0.range").Raw, span(4, 10, 15))
	r.change(r.uri("b.go"), 3, span(4, 10, 17), "3")
	equal(t, "once its line is changed", r.editor.until("b.go", `"version":3`).Get("params.diagnostics").Raw, "[]")
}

func TestAChangeDuringAnalysisLeavesNothingStale(t *testing.T) {
	r := newRig(t, "gopls")
	r.server.attentive.Store(true)
	r.greet(usualEditor, usualServer)
	r.rename()
	stale := r.server.until("textDocument/references")
	r.change(r.uri("a.go"), 3, span(2, 5, 8), "Amount")
	r.editor.until("Total → Amount") // by syntax; what came before it may be from before the change
	r.server.attentive.Store(false)
	r.server.sendf(`{"id":%s,"result":[{"uri":%q,"range":%s}]}`, stale.ID, r.uri("b.go"), span(2, 10, 15))
	r.editor.sendf(`{"id":"last","method":%q,"params":{}}`, MethodSuggest)
	for {
		select {
		case m := <-r.server.inbox: // a question that came before the server stopped waiting for the test
			if m.IsRequest() {
				r.server.sendf(`{"id":%s,"result":null}`, m.ID)
			}
		case m := <-r.editor.inbox:
			if strings.Contains(m.Body, "Sum") {
				t.Fatalf("shown for the text before: %s", m.Body)
			}
			if m.ID == `"last"` {
				equal(t, "the answer", m.Get("result.suggestions.#.newText").Raw, `["Amount"]`)
				return
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	r := newRig(t, "scripted")
	testbed.Write(t, r.dir, map[string]string{"c\x1b[2J.go": use})
	r.greet(usualEditor, usualServer)
	r.rename()
	equal(t, "the summary", r.editor.until("more edits").Get("params.diagnostics.0.message").Str, "2 more edits in b.go, c\ufffd[2J.go")
}
