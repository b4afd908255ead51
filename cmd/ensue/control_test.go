//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// configured starts ensue with some settings of the user's.
func configured(t *testing.T, settings string, args ...string) editorSession {
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{"config.toml": settings})
	return start(t, testbed.Ensue(t), append([]string{"--config", filepath.Join(dir, "config.toml")}, args...)...)
}

func (s editorSession) path(name string) string { return filepath.Join(s.Root, name) }

// ours returns our diagnostics in the file with the use.
func (s editorSession) ours() []gjson.Result {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics()[s.path("b.go")]), func(d gjson.Result) bool { return d.Get("source").Str != "ensue" })
}

func (s editorSession) await(what string, holds func() bool) {
	s.t.Helper()
	if err := s.Await(s.ctx, holds); err != nil {
		s.t.Fatalf("it never came about that %s: %v; the messages are %v", what, err, s.Received(protocol.ServerWindowShowMessage))
	}
}

func (s editorSession) awaitShown() {
	s.t.Helper()
	s.await("the use is shown", func() bool { return len(s.ours()) == 1 })
}

func (s editorSession) told(words string) {
	s.t.Helper()
	s.await("the user is told "+words, func() bool {
		return slices.ContainsFunc(s.Received(protocol.ServerWindowShowMessage), func(m jsonrpc.Message) bool { return strings.Contains(m.Get("params.message").Str, words) })
	})
}

func (s editorSession) why(words string) {
	s.t.Helper()
	s.command("ensue.why")
	s.told(words)
}

func TestPreviewStepAndRevert(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.Ensue(t))
	s.rename()
	s.awaitShown()
	before := s.Text(s.path("b.go"))

	s.command("ensue.preview")
	diff, err := os.ReadFile(lsp.Decode(s.Received(protocol.ServerWindowShowDocument)[0].Get("params.uri").Str))
	must(t, err)
	contains(t, string(diff), "+++ b/b.go", "-var due = Total()\n+var due = Sum()")

	s.command("ensue.step")
	if s.told("Total → Sum"); s.Text(s.path("b.go")) != before || !strings.Contains(s.Received(protocol.ServerWindowShowDocument)[1].Body, "b.go") {
		t.Error("the first step did not just go to the place")
	}
	s.command("ensue.step")
	contains(t, s.Text(s.path("b.go")), "Sum()")

	if s.command("ensue.revert"); s.Text(s.path("b.go")) != before {
		t.Errorf("reverted, it is %q", s.Text(s.path("b.go")))
	}
	s.command("ensue.revert")
	s.told("nothing has been applied")
}

func TestPauseAndResume(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.Ensue(t))
	s.rename()
	s.awaitShown()
	if s.command("ensue.pause"); len(s.ours())+len(s.sources()) > 0 {
		t.Error("something is suggested in the pause")
	}
	s.why("ensue.resume brings them back")
	s.command("ensue.resume")
	s.awaitShown()
}

func TestManualModeWaitsToBeAsked(t *testing.T) {
	t.Parallel()
	s := configured(t, "manual = true\nseverity = \"hint\"\n")
	s.rename()
	if s.why("the mode is manual"); len(s.ours()) > 0 {
		t.Error("it did not wait")
	}
	s.command("ensue.suggest")
	if s.awaitShown(); s.ours()[0].Get("severity").Int() != 4 {
		t.Errorf("it shows %s", s.ours())
	}
}

func TestIgnoredSuggestionsExpire(t *testing.T) {
	t.Parallel()
	s := configured(t, `expire = "5s"`)
	s.rename()
	s.await("nothing is shown any more", func() bool {
		_, published := s.Diagnostics()[s.path("b.go")]
		return published && len(s.ours()) == 0
	})
	s.why("have expired")
}

func TestAProjectCanSilenceAndEnsueSaysWhy(t *testing.T) {
	t.Parallel()
	for settings, why := range map[string]string{
		`disable = ["rename", "clone", "locator", "generator"]`: "rename is switched off",
		`threshold = 1`:      "the best guess (b.go:3) is too uncertain",
		`exclude = ["a.go"]`: "a.go is left out, because it is excluded by .ensue.toml",
	} {
		s := start(t, testbed.Ensue(t))
		testbed.Write(t, s.Root, map[string]string{".ensue.toml": settings})
		if s.rename(); len(s.sources()) > 0 {
			t.Errorf("with %s it suggests by %q", settings, s.sources())
		}
		s.why(why)
	}
}

func TestWrongSettingsAreNamedAndCostNothingElse(t *testing.T) {
	t.Parallel()
	s := configured(t, "\ufeff# mine\r\ntreshold = 0.5\r\n")
	testbed.Write(t, s.Root, map[string]string{".ensue.toml": "[endpoint]\nurl = \"http://localhost:1\"\n"})
	s.rename()
	s.told(`config.toml:2: "treshold" is no setting; the nearest is "threshold"`)
	s.told(".ensue.toml:2: a project cannot set endpoint.url")
	s.awaitShown()
}

func TestAnInlineEditIsForTheFileAskedAbout(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.Ensue(t))
	s.rename()
	must(t, s.Open(s.path("b.go")))
	for name, want := range map[string]string{"a.go": "[]", "b.go": `[["Sum",2,1]]`} {
		answer, err := s.Request(s.ctx, "textDocument/copilotInlineEdit", s.At(s.path(name), 0))
		if got := answer.Get("edits.#.[text,range.start.line,textDocument.version]").Raw; err != nil || got != want {
			t.Errorf("%s gets %s, %v", name, answer.Raw, err)
		}
	}
}

func TestOfTwoOnOneBufferOnlyTheOneWithItsServerSuggests(t *testing.T) {
	testbed.Need(t, "gopls")
	t.Parallel()
	alone := start(t, testbed.Ensue(t))
	wrapped := startIn(t, alone.Root, testbed.Ensue(t), "--", "gopls")
	alone.rename()
	wrapped.rename()
	if mine, theirs := alone.sources(), wrapped.sources(); len(mine) > 0 || !slices.Contains(theirs, "rename") {
		t.Errorf("they suggest by %q and %q", mine, theirs)
	}
	standing := func(s editorSession) int64 {
		answer, err := s.Request(s.ctx, protocol.MethodWorkspaceExecuteCommand, protocol.ExecuteCommandParams{Command: "ensue.standing", Arguments: []any{s.At(s.path("a.go"), 0)}})
		must(t, err)
		return answer.Int()
	}
	if standing(alone) != -1 || standing(wrapped) != 1 {
		t.Errorf("their standings are %d and %d", standing(alone), standing(wrapped))
	}
	wrapped.Quit()
	must(t, wrapped.cmd.Wait())
	contains(t, strings.Join(alone.sources(), " "), "rename")
}
