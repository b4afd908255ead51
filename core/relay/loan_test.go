package relay

import (
	"fmt"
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

func TestAfterAnAnswerThatDidNotWaitTheServerIsAskedAgain(t *testing.T) {
	r := newRig(t, "gopls", func(o *Options) { o.Settings.Settle = time.Hour })
	r.server.attentive.Store(true)
	r.greet(usualEditor, usualServer)
	r.rename()
	r.editor.sendf(`{"id":"early","method":%q,"params":{}}`, MethodSuggest)
	question := r.server.until("textDocument/references")
	equal(t, "the answer", r.editor.until(`"early"`).Get("result.suggestions.#.newText").Raw, `["Sum"]`)
	r.server.sendf(`{"id":%s,"error":{"code":-32800,"message":"cancelled"}}`, question.ID)
	r.server.until("textDocument/references")
}

// sentSoFar returns all that the server is sent up to a mark, which the editor sends now.
func (r *rig) sentSoFar() (sent string) {
	r.editor.send(`{"method":"mark"}`)
	for m := r.server.next(); m.Method != "mark"; m = r.server.next() {
		sent += m.Body
	}
	return sent
}

func TestATextThatCannotBeGivenBackIsNotLent(t *testing.T) {
	for name, prepare := range map[string]func(*rig){
		"a lone CR": func(r *rig) { r.open(r.uri("a.go"), declaration+"// a\rb\n") },
		"a lone CR that is gone": func(r *rig) {
			r.open(r.uri("a.go"), declaration+"\r")
			r.changed("a.go", 2,
				`{"range":{"start":{"line":3,"character":0},"end":{"line":4,"character":0}},"text":""}`)
		},
		"opened twice": func(r *rig) {
			r.open(r.uri("a.go"), "")
			r.open(r.uri("a.go"), declaration)
		},
		"two URIs": func(r *rig) {
			r.open(r.uri("a.go"), declaration)
			r.open(r.uri("%61.go"), declaration)
		},
		"a standing pull of all diagnostics": func(r *rig) {
			r.editor.send(`{"id":9,"method":"workspace/diagnostic"}`)
			r.open(r.uri("a.go"), declaration)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "gopls")
			r.greet(usualEditor, usualServer)
			prepare(r)
			r.change(r.uri("a.go"), 3, span(2, 5, 10), "Sum")
			equal(t, "suggestions", len(r.suggestions()), 1)
			equal(t, "lent", strings.Contains(r.sentSoFar(), fmt.Sprint(lentVersion)), false)
		})
	}
}

func TestAnAbandonedQuestionIsNotCancelledOrFollowedByAnother(t *testing.T) {
	r := newRig(t, "pyright")
	r.server.attentive.Store(true)
	r.greet(usualEditor, usualServer)
	r.open(r.uri("a.py"), "def total():\n    return 1\n\n\ndue = total()\n")
	r.change(r.uri("a.py"), 2, span(0, 4, 9), "amount")
	question := r.server.until("textDocument/references")
	r.change(r.uri("a.py"), 3, span(0, 10, 10), "s")
	r.request(MethodSuggest, `{"waitMs":200}`)
	if sent := r.sentSoFar(); strings.Contains(sent, "cancel") || strings.Contains(sent, `"id"`) {
		t.Errorf("the server is sent %s", sent)
	}
	r.server.sendf(`{"id":%s,"result":null}`, question.ID)
	r.editor.sendf(`{"id":"patient","method":%q,"params":{"waitMs":60000}}`, MethodSuggest)
	r.server.until(`"id":"ensue-`)
}

func TestDiagnosticsDuringALoanGiveWayToThoseAfterIt(t *testing.T) {
	r := newRig(t, "gopls", func(o *Options) { o.Settings.Settle = time.Hour })
	r.server.attentive.Store(true)
	r.greet(usualEditor, usualServer)
	r.rename()
	r.editor.sendf(`{"id":"patient","method":%q,"params":{"waitMs":60000}}`, MethodSuggest)
	question := r.server.until("textDocument/references")
	push := func(name, message string) {
		r.server.sendf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,
			"diagnostics":[{"message":%q}]}}`, r.uri(name), message)
	}
	push("c.go", "said of the lent text")
	push("d.go", "said once")
	r.server.attentive.Store(false)
	r.server.sendf(`{"id":%s,"result":null}`, question.ID)
	r.server.until("didChange", "func Sum")
	push("c.go", "said of the present")
	for _, want := range []string{"said of the present", "said once"} {
		equal(t, "the next push", r.editor.until("said").Get("params.diagnostics.0.message").Str, want)
	}
}

func TestNoQuickFixIsAskedForWhileTheUsersMenuMayNeedResolving(t *testing.T) {
	r := newRig(t, "jdtls")
	r.server.attentive.Store(true)
	r.greet(usualEditor, usualServer)
	r.open(r.uri("A.java"), "class A {\n    int n = 1;\n}\n")
	askedForFixes := func(version int) bool {
		r.server.sendf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,"diagnostics":[
			{"severity":1,"message":"Cart cannot be resolved to a type %d","range":%s}]}}`,
			r.uri("A.java"), version, span(1, 4, 8))
		r.editor.until("cannot be resolved")
		r.editor.sendf(`{"id":"patient","method":%q,"params":{"waitMs":60000}}`, MethodSuggest)
		return r.answerQuestionsUntil(`"patient"`, "textDocument/codeAction")
	}
	r.change(r.uri("A.java"), 2, span(1, 4, 7), "Cart")
	r.editor.sendf(`{"id":3,"method":"textDocument/codeAction","params":%s}`, r.actionParams("A.java", "{}"))
	r.server.until(`"id":3`)
	r.server.send(`{"id":3,"result":[{"title":"theirs","data":{"rid":"1"}}]}`)
	equal(t, "asked with the menu open", askedForFixes(2), false)
	r.change(r.uri("A.java"), 3, span(1, 9, 10), "m")
	equal(t, "asked after the next key", askedForFixes(3), true)
}

// answerQuestionsUntil answers ensue's questions with null until the editor has the reply with an id.
// It reports whether one had a method.
func (r *rig) answerQuestionsUntil(id, method string) (asked bool) {
	for {
		select {
		case m := <-r.server.inbox:
			if m.IsRequest() {
				asked = asked || m.Method == method
				r.server.sendf(`{"id":%s,"result":null}`, m.ID)
			}
		case m := <-r.editor.inbox:
			if m.ID == id {
				return asked
			}
		}
	}
}
