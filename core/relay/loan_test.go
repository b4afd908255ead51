package relay

import (
	"strings"
	"testing"
	"time"
)

func TestALentTextIsGivenBackBeforeTheEditorAsks(t *testing.T) {
	r := newRig(t, "gopls", func(o *Options) { o.Settings.Settle = time.Hour })
	r.server.attentive.Store(true)
	r.greet(usualEditor, usualServer)
	r.rename()
	r.editor.sendf(`{"id":"patient","method":%q,"params":{"waitMs":60000}}`, MethodSuggest)
	r.server.until(`"Sum"`)
	lent := r.server.next()
	equal(t, "the lent text", lent.Get("params.contentChanges.0.text").Str, declaration)
	question := r.server.until("textDocument/references")
	r.server.sendf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,"version":%s,"diagnostics":[{"message":"of the lent text"}]}}`,
		r.uri("a.go"), lent.Get("params.textDocument.version").Raw)

	r.editor.send(`{"id":8,"method":"textDocument/hover"}`)
	equal(t, "cancelled", r.server.next().Get("params.id").Raw, question.ID)
	back := r.server.next()
	equal(t, "the text given back", back.Get("params.contentChanges.0.text").Str, strings.Replace(declaration, "Total", "Sum", 1))
	equal(t, "its version", back.Get("params.textDocument.version").Int(), 2)
	equal(t, "then", r.server.next().Method, "textDocument/hover")
	r.server.sendf(`{"id":%s,"error":{"code":-32800,"message":"cancelled"}}`, question.ID)
	r.server.send(`{"id":8,"result":null}`)
	equal(t, "the editor's first message", r.editor.next().Body, `{"id":8,"result":null}`)

	again := r.server.until("textDocument/references")
	r.server.sendf(`{"id":%s,"result":[{"uri":%q,"range":%s}]}`, again.ID, r.uri("b.go"), span(2, 10, 15))
	if got := r.editor.until(`"patient"`).Get("result.suggestions.0.confidence").Float(); got < 0.95 {
		t.Errorf("a confirmed place has confidence %v", got)
	}
}

func TestASlowOrFailingServerLeavesTheAnswerOfSyntax(t *testing.T) {
	for name, reply := range map[string]string{"slow": "", "failing": `"error":{"code":-32603,"message":"no"}`, "not ready": `"result":[]`} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "gopls")
			r.server.attentive.Store(true)
			r.greet(usualEditor, usualServer)
			r.rename()
			if question := r.server.until("textDocument/references"); reply != "" {
				r.server.sendf(`{"id":%s,%s}`, question.ID, reply)
			}
			got := r.request(MethodSuggest, `{"waitMs":300}`).Get("result.suggestions").Array()
			if len(got) != 1 || got[0].Get("newText").Str != "Sum" || got[0].Get("confidence").Float() > 0.95 {
				t.Errorf("got %v", got)
			}
			r.server.until("didChange", "func Sum")
		})
	}
}
