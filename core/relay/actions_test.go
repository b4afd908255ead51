package relay

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
)

// renamed returns a rig that shows one suggestion, in the open file b.go.
func renamed(t *testing.T, editor, server string) *rig {
	r := newRig(t, "scripted")
	r.greet(editor, server)
	r.open(r.uri("b.go"), use)
	r.rename()
	r.editor.until("Total → Sum")
	return r
}

func (r *rig) actionParams(name, context string) string {
	return fmt.Sprintf(`{"textDocument":{"uri":%q},"range":%s,"context":%s}`, r.uri(name), span(2, 0, 0), context)
}

func TestOurActionsJoinTheServers(t *testing.T) {
	r := renamed(t, usualEditor, usualServer)
	const bare = `{"title":"theirs","command":"x","arguments":[9007199254740993]}`
	for reply, theirs := range map[string]string{
		`"result":null`: "", `"error":{"code":-32603,"message":"no"}`: "", `"result":[ ]`: "", `"result":[` + bare + `]`: bare,
	} {
		r.editor.sendf(`{"id":3,"method":"textDocument/codeAction","params":%s}`, r.actionParams("b.go", `{"diagnostics":[{"source":"ensue"},{"source":"vet"}]}`))
		equal(t, "the diagnostics that the server is told of", r.server.until("codeAction").Get("params.context.diagnostics").Raw, `[{"source":"vet"}]`)
		r.server.sendf(`{"id":3,%s}`, reply)
		actions := r.editor.until(`"id":3`).Get("result").Array()
		if theirs != "" {
			equal(t, "theirs", actions[len(actions)-1].Raw, theirs)
		}
		equal(t, "ours", actions[0].Get("title").Str, "ensue: Apply Total → Sum")
		equal(t, "its edit", actions[0].Get("edit.documentChanges").Raw,
			fmt.Sprintf(`[{"textDocument":{"uri":%q,"version":1},"edits":[{"range":%s,"newText":"Sum"}]}]`, r.uri("b.go"), span(2, 10, 15)))
		equal(t, "resolved", r.request("codeAction/resolve", actions[0].Raw).Get("result").Raw, actions[0].Raw)
	}
}

func TestTheServerIsAskedForItsActionsInOnePiece(t *testing.T) {
	r := renamed(t, usualEditor, usualServer)
	r.editor.send(`{"id":3,"method":"textDocument/codeAction","params":{"partialResultToken":"p","workDoneToken":"w"}}`)
	equal(t, "the request", r.server.until("codeAction").Get("params").Raw, `{"workDoneToken":"w"}`)
}

func TestActionsOfOtherKindsAreLeftAlone(t *testing.T) {
	r := renamed(t, usualEditor, usualServer)
	r.editor.sendf(`{"id":3,"method":"textDocument/codeAction","params":%s}`, r.actionParams("b.go", `{"only":["source.organizeImports"]}`))
	r.server.until("codeAction")
	r.server.send(`{"id":3,"result":null}`)
	equal(t, "the reply", r.editor.until(`"id":3`).Body, `{"id":3,"result":null}`)
}

func TestAGroupNamesAClosedFileWithoutAVersion(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, `{"textDocumentSync":2}`)
	r.rename()
	r.editor.until("Total → Sum")
	actions := r.request("textDocument/codeAction", r.actionParams("a.go", "{}")).Get("result")
	equal(t, "the titles", actions.Get("#.title").Raw,
		`["ensue: Apply all: 1 edit in b.go (Total was renamed to Sum in a.go:3)","ensue: Go to the next: b.go:3","ensue: Dismiss all"]`)
	equal(t, "the version", actions.Get("0.edit.documentChanges.0.textDocument.version").Raw, "null")

	r.editor.sendf(`{"id":6,"method":"workspace/executeCommand","params":%s}`, actions.Get("1.command").Raw)
	shown := r.editor.until("window/showDocument")
	equal(t, "where to go", shown.Get("params.uri").Str+shown.Get("params.selection").Raw, r.uri("b.go")+span(2, 10, 10))
}

func TestAnEditorWithoutLiteralsGetsCommands(t *testing.T) {
	r := renamed(t, `{}`, `{"textDocumentSync":2}`)
	command := r.request("textDocument/codeAction", r.actionParams("b.go", "{}")).Get("result.0")
	equal(t, "the command is bare", command.Get("command").Type, gjson.String)
	execute := func(reply string) jsonrpc.Message {
		r.editor.sendf(`{"id":6,"method":"workspace/executeCommand","params":%s}`, command.Raw)
		asked := r.editor.until("workspace/applyEdit")
		equal(t, "the edit", asked.Get("params.edit.changes").Raw, fmt.Sprintf(`{%q:[{"range":%s,"newText":"Sum"}]}`, r.uri("b.go"), span(2, 10, 15)))
		r.editor.sendf(`{"id":%s,"result":%s}`, asked.ID, reply)
		return r.editor.until(`"id":6`)
	}
	equal(t, "a refusal", execute(`{"applied":false,"failureReason":"read-only"}`).Get("error.message").Str, "the editor did not apply the edit. read-only")
	equal(t, "suggestions after it", len(r.suggestions()), 1)
	equal(t, "a success", execute(`{"applied":true}`).Get("result").Raw, "null")
	equal(t, "suggestions after it", len(r.suggestions()), 0)

	r.editor.sendf(`{"id":7,"method":"workspace/executeCommand","params":%s}`, command.Raw)
	equal(t, "a second time", r.editor.until("window/").Get("params.message").Str, "ensue: that suggestion no longer holds")
}
