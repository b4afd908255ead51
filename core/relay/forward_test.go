package relay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
)

func TestServerMessageBeforeTheInitializeReply(t *testing.T) {
	r := newRig(t, "scripted")
	const early = `{"method":"window/logMessage","params":{"type":3,"message":"starting"}}`
	r.editor.send(`{"id":1,"method":"initialize","params":{"capabilities":{}}}`)
	r.server.next()
	r.server.send(early)
	equal(t, "the first message", r.editor.next().Body, early)
}

func TestBytesAreForwardedUnchanged(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	for _, frame := range []string{
		jsonrpc.Frame(`{"jsonrpc":"2.0","method":"x/unknown","params":{"big":9007199254740993,"e":1E+2,"s":"\u00e9\/"} , "extra":[ ]}`),
		jsonrpc.Frame(`this is not JSON`),
		jsonrpc.Frame(`{"method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///never/opened.go","version":3},"contentChanges":[{"text":"x"}]}}`),
		jsonrpc.Frame(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:Untitled-1","version":1,"text":"x"}}}`),
		jsonrpc.Frame(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"jdt://contents/rt.jar/java.lang/String.class?=p","version":1,"text":"x"}}}`),
		jsonrpc.Frame(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"file:///twice.go","version":1,"text":"x"}}}`),
		jsonrpc.Frame(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":"file:///twice.go","version":1,"text":"y"}}}`),
		jsonrpc.Frame(`{"method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///twice.go"},"contentChanges":[7,{"range":{"start":{"line":-4}}}]}}`),
		jsonrpc.Frame(`{"method":"textDocument/didClose","params":null}`),
		jsonrpc.Frame(`{"method":"textDocument/publishDiagnostics","params":{"uri":"file:///twice.go","diagnostics":null}}`),
		jsonrpc.Frame(`[{"method":"in/a/batch"}]`),
		jsonrpc.Frame(``),
		"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\nContent-Length: 2\r\n\r\n{}",
		"content-length:2\r\n\r\n{}",
		"a line that is no header\n",
		jsonrpc.Frame(`{"id":9007199254740993,"method":"shutdown"}`),
	} {
		for _, way := range [][2]*peer{{r.editor, r.server}, {r.server, r.editor}} {
			way[0].write(frame)
			got := way[1].next()
			equal(t, "the frame", got.Header+got.Body, frame)
		}
	}
}

func TestEachReplyReachesItsAsker(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	for _, id := range []string{`0`, `"0"`, `"ensue-1"`, `7`} {
		r.server.attentive.Store(true)
		// The server asks under the same id while it handles the editor's request.
		r.editor.sendf(`{"id":%s,"method":"textDocument/hover"}`, id)
		equal(t, "the server is asked", r.server.next().Method, "textDocument/hover")
		r.server.sendf(`{"id":%s,"method":"workspace/configuration"}`, id)
		equal(t, "the editor is asked", r.editor.next().Method, "workspace/configuration")
		r.editor.sendf(`{"id":%s,"result":"settings"}`, id)
		equal(t, "the server gets", r.server.next().Body, fmt.Sprintf(`{"id":%s,"result":"settings"}`, id))
		r.server.sendf(`{"id":%s,"result":"hover"}`, id)
		equal(t, "the editor gets", r.editor.next().Body, fmt.Sprintf(`{"id":%s,"result":"hover"}`, id))
	}
}

func TestCapabilitiesAreWidenedWithoutLoss(t *testing.T) {
	for _, c := range []struct{ server, sync, actions, forwarded string }{
		{`{}`, `{"openClose":true,"change":2,"save":true}`, `true`, ``},
		{`{"textDocumentSync":0,"codeActionProvider":false,"executeCommandProvider":null}`, `{"openClose":true,"change":2,"save":true}`, `true`, ``},
		{`{"textDocumentSync":1,"codeActionProvider":{}}`, `1`, `{}`, `didOpen whole didSave`},
		{`{"textDocumentSync":2,"codeActionProvider":true,"executeCommandProvider":{}}`, `2`, `true`, `didOpen didChange didSave`},
		{`{"textDocumentSync":{"openClose":true,"change":2,"willSave":true}}`, `{"openClose":true,"change":2,"willSave":true,"save":true}`, `true`, `didOpen didChange`},
		{`{"textDocumentSync":{"save":{"includeText":true}},"codeActionProvider":{"codeActionKinds":["refactor"],"resolveProvider":true}}`,
			`{"save":{"includeText":true},"openClose":true,"change":2}`, `{"codeActionKinds":["refactor","quickfix","refactor.rewrite"],"resolveProvider":true}`, `didSave`},
	} {
		t.Run(c.server, func(t *testing.T) {
			r := newRig(t, "scripted")
			told := r.greet(usualEditor, c.server)
			equal(t, "sync", told.Get("textDocumentSync").Raw, c.sync)
			equal(t, "actions", told.Get("codeActionProvider").Raw, c.actions)
			equal(t, "commands", told.Get("executeCommandProvider.commands.#").Int(), int64(len(commandNames)))
			r.rename()
			r.editor.sendf(`{"method":"textDocument/didSave","params":{"textDocument":{"uri":%q}}}`, r.uri("a.go"))
			equal(t, "suggestions", len(r.suggestions()), 1)
			r.editor.send(`{"method":"end"}`)
			var got []string
			for m := r.server.next(); m.Method != "end"; m = r.server.next() {
				if got = append(got, strings.TrimPrefix(m.Method, "textDocument/")); strings.Contains(m.Body, `[{"text":"package p\n\nfunc Sum()`) {
					got[len(got)-1] = "whole"
				}
			}
			equal(t, "the server gets", strings.Join(got, " "), c.forwarded)
		})
	}
}

func TestTheServersCommandsStay(t *testing.T) {
	r := newRig(t, "scripted")
	told := r.greet(usualEditor, `{"executeCommandProvider":{"commands":["theirs"]},"experimental":{"x":9007199254740993}}`)
	equal(t, "the first command", told.Get("executeCommandProvider.commands.0").Str, "theirs")
	equal(t, "an experiment", told.Get("experimental.x").Raw, "9007199254740993")
	const command = `{"id":4,"method":"workspace/executeCommand","params":{"command":"theirs"}}`
	r.editor.send(command)
	equal(t, "the server gets", r.server.next().Body, command)
}

func TestAFloodOfChangesLosesNoneAndEndsRight(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	r.open(r.uri("a.go"), declaration)
	const pairs = 2 * maxJobs
	for i := range pairs {
		r.change(r.uri("a.go"), 2+2*i, span(1, 0, 0), "x")
		r.change(r.uri("a.go"), 3+2*i, span(1, 0, 1), "")
	}
	r.server.until("didOpen")
	for i := range 2 * pairs {
		if got := r.server.until("didChange").Get("params.textDocument.version").Int(); got != int64(2+i) {
			t.Fatalf("the server got version %d for %d", got, 2+i)
		}
	}
	for !r.request(MethodStatus, "{}").Get("result").Exists() { // refused while the queue is full
		continue
	}
	r.request(MethodStatus, "{}")
	r.change(r.uri("a.go"), 2+2*pairs, span(2, 5, 10), "Sum")
	r.editor.until("b.go", "Total → Sum")
}

func TestFilesThatAreLeftOutStillReachTheServer(t *testing.T) {
	for name, content := range map[string]string{
		"binary":    declaration + "\x00",
		"minified":  declaration + strings.Repeat("x;", 4000),
		"oversized": declaration + strings.Repeat("// filler\n", 300_000),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "scripted")
			r.greet(usualEditor, usualServer)
			r.open(r.uri("a.go"), content)
			r.change(r.uri("a.go"), 2, span(2, 5, 10), "Sum")
			equal(t, "the text arrives", r.server.next().Get("params.textDocument.text").Str == content, true)
			equal(t, "the change", r.server.next().Get("params.contentChanges.0.text").Str, "Sum")
			equal(t, "suggestions", len(r.suggestions()), 0)
		})
	}
}

func TestBadParamsGetAnError(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(usualEditor, usualServer)
	for _, params := range []string{`{"limit":"five"}`, `{"limit":-1}`, `[1]`} {
		equal(t, params, r.request(MethodSuggest, params).Get("error.code").Int(), jsonrpc.InvalidParams)
	}
}
