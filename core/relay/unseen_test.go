package relay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/claim"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// applyingEditor takes edits from commands.
var applyingEditor = strings.Replace(usualEditor, `"workspace":{`, `"workspace":{"applyEdit":true,`, 1)

func (r *rig) execute(name string) {
	r.editor.sendf(`{"id":"command","method":"workspace/executeCommand","params":{"command":%q}}`, name)
}

// acceptEdit answers the next edit as made, and returns its changes.
func (r *rig) acceptEdit() string {
	asked := r.editor.until("workspace/applyEdit")
	r.editor.sendf(`{"id":%s,"result":{"applied":true}}`, asked.ID)
	changes := asked.Get("params.edit.documentChanges.#.[textDocument.uri,edits.0.newText]")
	return strings.ReplaceAll(changes.Raw, r.root+"/", "")
}

func (r *rig) told() string { return r.editor.until("window/showMessage").Get("params.message").Str }

// sibling returns the buffers of another ensue in the editor of a rig.
func sibling(t *testing.T) *claim.Buffers {
	buffers := claim.NewBuffers(fmt.Sprint(os.Getppid()))
	t.Cleanup(buffers.Close)
	return buffers
}

func TestAClosedFileIsCheckedAtTheMomentOfApplying(t *testing.T) {
	r := newRig(t, "scripted")
	testbed.Write(t, r.dir, map[string]string{"c.go": use})
	// A write through a hard link in another folder is one of which no watcher tells.
	unwatched := t.TempDir()
	if err := os.Link(filepath.Join(r.dir, "b.go"), filepath.Join(unwatched, "b.go")); err != nil {
		t.Fatal(err)
	}
	r.greet(applyingEditor, `{"textDocumentSync":2}`)
	r.rename()
	equal(t, "suggestions", len(r.suggestions()), 2)
	action := r.request("textDocument/codeAction", r.actionParams("a.go", "{}")).Get("result.0")
	equal(t, "the action has an edit of its own", action.Get("edit").Exists(), false)
	equal(t, "and resolved", r.request("codeAction/resolve", action.Raw).Get("result.edit").Exists(), false)

	testbed.Write(t, unwatched, map[string]string{"b.go": "// moved\n" + use})
	r.editor.sendf(`{"id":6,"method":"workspace/executeCommand","params":%s}`, action.Get("command").Raw)
	equal(t, "the edit", r.acceptEdit(), `[["c.go","Sum"]]`)
	equal(t, "the message", r.told(), "ensue: made 1 edit in c.go, but b.go has changed on disk: apply again")
	equal(t, "what is then offered", r.suggestions()[0].Get("range").Raw, span(3, 10, 15))
}

func TestABufferOfAnotherEnsueIsEditedOnlyWhileItHasTheTextOnDisk(t *testing.T) {
	r := newRig(t, "scripted")
	inner, path := sibling(t), filepath.Join(r.dir, "b.go")
	inner.Set(path, "// unsaved\n"+use)
	r.greet(usualEditor, `{"textDocumentSync":2}`)
	r.rename()
	const reason = "b.go needs an edit too, and has unsaved changes that this ensue cannot see: save it"
	equal(t, "where it is shown", r.editor.until(reason).Get("params.uri").Str, r.uri("a.go"))
	equal(t, "the answer", r.request(MethodSuggest, "{}").Get("result.suggestions.#.[newText,kind,notice,group]").Raw,
		`[[null,"deduction",true]]`)
	equal(t, "actions",
		r.request("textDocument/codeAction", r.actionParams("a.go", "{}")).Get("result.#.command.arguments.#").Raw, "[1]")
	for _, command := range []string{commandApplyGroup, commandApply, commandStep, commandNext, commandPreview} {
		r.execute(command)
		equal(t, command, r.told(), "ensue: there is no edit to offer, but "+reason)
	}

	inner.Set(path, use)
	r.execute(commandApplyGroup)
	equal(t, "the edit", r.acceptEdit(), `[["b.go","Sum"]]`)
}

func TestAFileThatWasEditedOutOfSightIsNotEditedAgain(t *testing.T) {
	r := newRig(t, "scripted")
	testbed.Write(t, r.dir, map[string]string{"b.go": use + "\nvar late = Total()\n"})
	r.greet(applyingEditor, `{"textDocumentSync":2}`)
	r.rename()
	equal(t, "suggestions", len(r.suggestions()), 2)
	r.execute(commandApply)
	r.acceptEdit() // and the editor sends no didOpen
	r.editor.until(`"id":"command"`)
	r.execute(commandApply)
	equal(t, "refused", strings.Contains(r.told(), "b.go needs an edit too, and has unsaved changes"), true)
}

func TestOneEditIsOnItsWayAtATime(t *testing.T) {
	r := newRig(t, "scripted")
	r.greet(applyingEditor, `{"textDocumentSync":2}`)
	r.rename()
	r.editor.until("Total was renamed to Sum")
	r.execute(commandApplyGroup)
	r.editor.until("workspace/applyEdit")
	r.execute(commandApplyGroup)
	equal(t, "a second press", r.told(), "ensue: the editor has yet to finish the last edit")
}

func TestEachBufferOfOneFileKeepsItsOwnText(t *testing.T) {
	r := newRig(t, "gopls")
	if err := os.Symlink(filepath.Join(r.dir, "b.go"), filepath.Join(r.dir, "link.go")); err != nil {
		t.Fatal(err)
	}
	r.greet(usualEditor, usualServer)
	r.open(r.uri("b.go"), use)
	r.open(r.uri("link.go"), "// one\n// two\n"+use)
	r.change(r.uri("b.go"), 2, span(1, 0, 0), "\n")
	r.rename()
	place := func() string { return r.suggestions()[0].Get("[uri,version,range]").Raw }
	equal(t, "in the buffer that changed last", place(), fmt.Sprintf("[%q,2,%s]", r.uri("b.go"), span(3, 10, 15)))
	inline := r.request(MethodInlineEdit, fmt.Sprintf(`{"textDocument":{"uri":%q}}`, r.uri("link.go")))
	equal(t, "inline edits for the other", inline.Get("result.edits").Raw, "[]")
	r.editor.sendf(`{"method":"textDocument/didClose","params":{"textDocument":{"uri":%q}}}`, r.uri("b.go"))
	equal(t, "in the one that remains", place(), fmt.Sprintf("[%q,1,%s]", r.uri("link.go"), span(4, 10, 15)))
}

func TestALoneCREndsALineOnlyWhereTheEditorSaysSo(t *testing.T) {
	for client, line := range map[string]int{"Neovim": 3, "Eglot": 3, "another": 4} {
		t.Run(client, func(t *testing.T) {
			r := newRig(t, "scripted")
			r.greetWith(fmt.Sprintf(`"rootUri":%q,"clientInfo":{"name":%q},"capabilities":{}`, r.root, client),
				usualServer)
			r.open(r.uri("b.go"), "/* a\rb */\n"+use)
			r.change(r.uri("b.go"), 2, span(line, 4, 4), "over")
			r.rename()
			equal(t, "the range", r.suggestions()[0].Get("range").Raw, span(line, 14, 19))
		})
	}
}
