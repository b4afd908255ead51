//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// lines returns the params for a range from the third line on.
func (s editorSession) lines(name string, end uint32) map[string]any {
	return map[string]any{
		"textDocument": map[string]string{"uri": lsp.URI(s.path(name))}, "context": map[string]any{"diagnostics": []any{}},
		"range": protocol.Range{Start: protocol.Position{Line: 2}, End: protocol.Position{Line: end}},
	}
}

// endpointOf returns the settings for a server that answers each request so.
func endpointOf(t *testing.T, status int, content string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}], "error": %[1]q}`, content)
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("endpoint.url = %q\n", server.URL)
}

func TestTheNetworkAloneRepeatsAnEditAtANewPlace(t *testing.T) {
	testbed.NeedLibrary(t)
	t.Parallel()
	s := configured(t, `disable = ["rename", "clone", "defuse"]`)
	s.rename()
	answer, err := s.Request(s.ctx, relay.MethodRewrite, s.lines("b.go", 3))
	if got := answer.Get("candidates.0.[source,newText]").Raw; err != nil || got != `["generator","var due = Sum()\n"]` || answer.Get("candidates.#").Int() > 10 {
		t.Errorf("%v: %s", err, answer.Raw)
	}
	if _, err := s.Request(s.ctx, relay.MethodRewrite, s.lines("b.go", 9)); err == nil || !strings.Contains(err.Error(), "outside the file, which has 3 lines") {
		t.Errorf("a range past the end gave %v", err)
	}
}

func TestTheActionOnASelectionFallsBackWhenTheEndpointFails(t *testing.T) {
	testbed.NeedLibrary(t)
	const key = "key-of-the-test"
	t.Setenv(endpoint.KeyVariable, key)
	for want, status := range map[string]int{"var due = 2 * Sum()\n": http.StatusOK, "var due = Sum()\n": http.StatusBadGateway} {
		s := configured(t, endpointOf(t, status, key+"\n```\nvar due = 2 * Sum()\n```"), "--log-level", "debug")
		s.rename()
		must(t, s.Open(s.path("b.go")))
		actions, err := s.Request(s.ctx, protocol.MethodTextDocumentCodeAction, s.lines("b.go", 3))
		must(t, err)
		i := slices.IndexFunc(actions.Array(), func(a gjson.Result) bool { return strings.HasSuffix(a.Get("title").Str, "with the endpoint") })
		_, err = s.Request(s.ctx, protocol.MethodWorkspaceExecuteCommand, actions.Array()[i].Get("command").Value())
		must(t, err)
		if contains(t, s.Text(s.path("b.go")), want); status != http.StatusOK {
			s.told("the endpoint failed (502)")
		}
		s.Quit()
		if must(t, s.cmd.Wait()); strings.Contains(fmt.Sprint(s.stderr, s.Received(protocol.ServerWindowShowMessage)), key) {
			t.Error("the key was told or logged")
		}
	}
}

func TestRewritePrintsAPatchThatApplies(t *testing.T) {
	testbed.NeedLibrary(t)
	t.Parallel()
	dir := t.TempDir()
	saved := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }
	testbed.Commit(t, dir, map[string]string{
		"café a.py": saved("def f(items):\n    return total(items)\n"), ".env": "KEY=1\n", "long.py": strings.Repeat("a = 1\n", 300),
		"own.toml": endpointOf(t, http.StatusOK, "```\n    return sum(items)\n```"),
	})
	for _, flags := range [][]string{nil, {"--config", "own.toml"}} {
		testbed.Git(t, dir, "checkout", ".")
		patch, stderr, _ := run(t, dir, append([]string{"rewrite", "café a.py:2", "--instruction", "rename total to sum"}, flags...)...)
		contains(t, patch+stderr, "-    return total(items)\r\n")
		testbed.Write(t, dir, map[string]string{"change": patch})
		testbed.Git(t, dir, "apply", "change")
	}
	if got, _ := os.ReadFile(filepath.Join(dir, "café a.py")); string(got) != saved("def f(items):\n    return sum(items)\n") {
		t.Errorf("the file is %q", got)
	}
	for lines, message := range map[string]string{
		"long.py:301": "outside long.py, which has 300 lines", "long.py:1-300": "at most 200 lines", "long.py:1-100": "too long for the built-in generator",
		"long.py:3-1": "is no range", ".env:1": "may hold secrets", "long.py": "name one file and its lines",
	} {
		_, stderr, status := run(t, dir, "rewrite", lines)
		if contains(t, stderr, message); status == 0 {
			t.Errorf("%s: status 0", lines)
		}
	}
}

func TestRewritePrintsNoPatchThatIgnoresItsInstruction(t *testing.T) {
	testbed.NeedLibrary(t)
	t.Parallel()
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{
		"a.py": "def f(items):\n    # use len instead of count\n    n = count(items)\n    return n\n",
		"b.py": "def g(items, limit):\n    return count(items)\n",
	})
	patch, _, _ := run(t, dir, "rewrite", "a.py:3-4")
	contains(t, patch, "+    n = len(items)\n")
	patch, _, _ = run(t, dir, "rewrite", "b.py:2", "--instruction", "also pass `limit`")
	contains(t, patch, "+    return count(items, limit)\n")
	for instruction, message := range map[string]string{
		"add logging":           "name a larger one as endpoint.url",
		"handle errors":         "name a larger one as endpoint.url",
		"make this thread-safe": "name a larger one as endpoint.url",
		"rename total to sum":   "these lines have no `total`",
		"replace n with `1 +`":  "would no longer parse",
	} {
		patch, stderr, _ := run(t, dir, "rewrite", "a.py:3-4", "--any", "--instruction", instruction)
		if contains(t, stderr, message); patch != "" {
			t.Errorf("%s gave\n%s", instruction, patch)
		}
	}
}
