//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// These tests bring about, step by step, what TestParity meets only by chance.

func (s editorSession) references(path, name string) (string, error) {
	found, err := s.Request(s.ctx, protocol.MethodTextDocumentReferences, protocol.ReferenceParams{
		TextDocumentPositionParams: s.At(path, text.Find(s.Text(path), name)[0].Start),
		Context:                    protocol.ReferenceContext{IncludeDeclaration: true},
	})
	return found.Raw, err
}

func TestPyrightFindsReferencesAfterAQuestionThatItHadNotBegun(t *testing.T) {
	testbed.Need(t, "pyright-langserver")
	t.Parallel()
	root, pidFile := lsp.Resolve(t.TempDir()), filepath.Join(t.TempDir(), "pid")
	testbed.Write(t, root, map[string]string{
		"lib.py": "def Total():\n    return 1\n\n\ndef rate():\n    return 2\n",
		"app.py": "import lib\n\ndue = lib.Total() * lib.rate()\n",
	})
	s := startIn(t, root, testbed.Ensue(t), "--",
		"sh", "-c", `echo $$ > "$0"; exec pyright-langserver --stdio`, pidFile)
	must(t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	lib := s.path("lib.py")
	must(t, s.Prepare(s.ctx, lib))
	written, err := os.ReadFile(pidFile)
	must(t, err)
	server, err := strconv.Atoi(strings.TrimSpace(string(written)))
	must(t, err)

	// Stopped, it gets our question and whatever follows in one piece, as it does when it is busy with a large project.
	freeze(t, server)
	s.Change(lib, text.Change{Span: text.Find(s.Text(lib), "Total")[0], Text: "Sum"})
	_, err = s.Suggest(s.ctx, relay.SuggestParams{WaitMs: new(1500.0)})
	must(t, syscall.Kill(server, syscall.SIGCONT))
	must(t, err)
	_, err = s.Request(s.ctx, protocol.MethodTextDocumentHover, s.At(lib, 0))
	must(t, err)
	_, err = s.Suggest(s.ctx, relay.SuggestParams{})
	must(t, err)

	for _, progress := range s.Received(protocol.MethodProgress) {
		if strings.Contains(progress.Body, "references") {
			t.Errorf("the user is shown our question: %s", progress.Body)
		}
	}
	eventually(t, "the use is found", func() bool {
		found, err := s.references(lib, "rate")
		must(t, err)
		return strings.Contains(found, "app.py")
	})
}

func TestClangdKnowsNoMoreFilesThanTheEditorHasOpened(t *testing.T) {
	testbed.Need(t, "clangd")
	t.Parallel()
	root := lsp.Resolve(t.TempDir())
	testbed.Write(t, root, map[string]string{
		"lib.c": "int Total(void) { return 1; }\n\nint rate(void) { return 2; }\n",
		"app.c": "int Total(void);\nint rate(void);\n\nint main(void) { return Total() * rate(); }\n",
	})
	s := startIn(t, root, testbed.Ensue(t), "--", "clangd")
	must(t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	s.renameIn(s.path("lib.c"))
	answer, err := s.Suggest(s.ctx, relay.SuggestParams{WaitMs: new(30000.0)})
	if must(t, err); len(answer.Suggestions) == 0 {
		t.Error("the rename brings nothing")
	}
	found, err := s.references(s.path("lib.c"), "rate")
	if must(t, err); !strings.Contains(found, "lib.c") || strings.Contains(found, "app.c") {
		t.Errorf("the references are %s", found)
	}
}
