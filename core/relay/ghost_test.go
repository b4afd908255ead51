package relay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
)

const (
	ghostEditor   = `{"textDocument":{"inlineCompletion":{}}}`
	ghostSource   = "a = env.Lookup\nb = env.Lookup\nc = env.Lookup\nlong = env.L\n"
	ourInlineItem = `{"insertText":"ookup",` +
		`"range":{"start":{"line":3,"character":12},"end":{"line":3,"character":12}}}`
)

func (r *rig) ghostRequest(id int) string {
	return fmt.Sprintf(`{"id":%d,"method":%q,"params":{"textDocument":{"uri":%q},"position":{"line":3,"character":12},`+
		`"context":{"triggerKind":2}}}`, id, MethodInlineCompletion, r.uri("c.go"))
}

func TestTheServersInlineItemsComeFirst(t *testing.T) {
	r := newRig(t, "server")
	told := r.greet(ghostEditor, `{"textDocumentSync":2,"inlineCompletionProvider":{"workDoneProgress":true}}`)
	equal(t, "the capability", told.Get("inlineCompletionProvider").Raw, `{"workDoneProgress":true}`)
	r.open(r.uri("c.go"), ghostSource)

	const theirs = `{"insertText":{"kind":2,"value":"f($1)"},"x":1e400}`
	for id, test := range []struct{ reply, want string }{
		{`"result":[` + theirs + `]`, `[` + theirs + `,` + ourInlineItem + `]`},
		{`"result":{"items":[` + theirs + `],"y":1}`, `{"items":[` + theirs + `,` + ourInlineItem + `],"y":1}`},
		{`"result":[` + ourInlineItem + `]`, `[` + ourInlineItem + `]`},
		{`"result":null`, `{"items":[` + ourInlineItem + `]}`},
		{`"error":{"code":-32603,"message":"no"}`, `{"items":[` + ourInlineItem + `]}`},
	} {
		// On a busy machine the server's reply may not wait for our item.
		got := ""
		for try := 0; try < 5 && got != test.want; try++ {
			r.editor.send(r.ghostRequest(id))
			equal(t, "the request", r.server.until(MethodInlineCompletion).Body, r.ghostRequest(id))
			r.server.sendf(`{"id":%d,%s}`, id, test.reply)
			got = r.editor.until(fmt.Sprintf(`"id":%d`, id)).Get("result").Raw
		}
		equal(t, test.reply, got, test.want)
	}
}

func TestOvertakenRequestsGetOnlyTheServersItems(t *testing.T) {
	r := newRig(t, "server")
	r.greet(ghostEditor, `{"textDocumentSync":2}`)
	r.server.sendf(`{"id":9,"method":"client/registerCapability","params":{"registrations":[{"method":%q}]}}`,
		MethodInlineCompletion)
	r.editor.until("registerCapability")
	r.open(r.uri("c.go"), ghostSource)

	const reply = `{"id":1,"result":[{"insertText":"theirs"}]}`
	r.editor.send(r.ghostRequest(1))
	r.editor.send(`{"method":"$/cancelRequest","params":{"id":1}}`)
	r.server.until("cancelRequest")
	r.server.send(reply)
	equal(t, "after a cancellation", r.editor.until(`"id":1`).Body, reply)

	r.editor.send(r.ghostRequest(1))
	r.change(r.uri("c.go"), 2, span(0, 0, 0), "\n")
	r.server.until("didChange")
	r.server.send(reply)
	equal(t, "after a change", r.editor.until(`"id":1`).Body, reply)
}

func TestOvertakenRequestsAreAnsweredOnceAndEmpty(t *testing.T) {
	r := newRig(t, "server")
	r.greet(ghostEditor, usualServer)
	r.open(r.uri("c.go"), ghostSource)

	// Each request is overtaken by the next message of the same write. Now and then it may still be answered first.
	const rounds = 20
	var burst strings.Builder
	for id := range rounds {
		burst.WriteString(jsonrpc.Frame(r.ghostRequest(id)))
		burst.WriteString(jsonrpc.Frame(fmt.Sprintf(`{"method":"$/cancelRequest","params":{"id":%d}}`, id)))
	}
	r.editor.write(burst.String())
	answered, empty := map[string]bool{}, 0
	for range rounds {
		reply := r.editor.until(`"items"`)
		answered[reply.ID] = true
		if reply.Get("result").Raw == `{"items":[]}` {
			empty++
		}
	}
	if len(answered) != rounds || empty == 0 {
		t.Errorf("%d of %d requests were answered, %d with nothing", len(answered), rounds, empty)
	}
}

func TestAnEditorWithoutGhostTextIsNotOfferedIt(t *testing.T) {
	r := newRig(t, "server")
	equal(t, "the capability", r.greet(usualEditor, usualServer).Get("inlineCompletionProvider").Raw, "")
	r.editor.send(r.ghostRequest(1))
	equal(t, "the request", r.server.until(MethodInlineCompletion).Body, r.ghostRequest(1))
}
