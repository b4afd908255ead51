//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	ghostLoader = "package p\n\nfunc load(c *Config, env Env) {\n" +
		"\tc.Host = env.Lookup(\"Host\", defaults.Host) // 😀\n" +
		"\tc.Port = env.Lookup(\"Port\", defaults.Port)\n" +
		"\tc.User = env.Lookup(\"User\", defaults.User)\n" +
		"\tc.Name = env.Lookup(\"Name\", defaults.Name)\n" +
		"}\n"
	ghostTyped = "\tc.Größe = "
	ghostRest  = `env.Lookup("Größe", defaults.Größe)`
)

// A ghostEditor types at a cursor and reads the ghost text there.
type ghostEditor struct {
	editorSession
	file   string
	cursor int
}

func startGhost(t *testing.T, files map[string]string, args ...string) *ghostEditor {
	root := lsp.Resolve(t.TempDir())
	testbed.Write(t, root, files)
	return startGhostIn(t, root, args...)
}

func startGhostIn(t *testing.T, root string, args ...string) *ghostEditor {
	g := &ghostEditor{editorSession: startIn(t, root, testbed.Ensue(t), args...)}
	must(t, g.Initialize(g.ctx, editor.GhostCapabilities, "{}"))
	return g
}

// openLine opens a file, and begins a new line before the last occurrence of a text.
func (g *ghostEditor) openLine(name, before string) {
	g.file = g.path(name)
	must(g.t, g.Prepare(g.ctx, g.file))
	g.cursor = strings.LastIndex(g.Text(g.file), before)
	lineEnd := text.WithLineEndsOf(g.Text(g.file), "\n")
	g.Change(g.file, text.Change{Span: text.Span{Start: g.cursor, End: g.cursor}, Text: lineEnd})
}

func (g *ghostEditor) typeKeys(keys string) {
	for _, key := range keys {
		g.Change(g.file, text.Change{Span: text.Span{Start: g.cursor, End: g.cursor}, Text: string(key)})
		g.cursor += len(string(key))
	}
}

func (g *ghostEditor) ghost(invoked bool) string {
	change, err := g.GhostText(g.ctx, g.file, g.cursor, invoked)
	must(g.t, err)
	if change.Text != "" && change.Start != g.cursor {
		g.t.Errorf("%q begins at %d, and the cursor is at %d", change.Text, change.Start, g.cursor)
	}
	return change.Text
}

// expect checks the ghost text. The models choose where it ends, so it may stop early, but it must have half of want.
func (g *ghostEditor) expect(want string) {
	g.t.Helper()
	if got := g.ghost(false); !isMostOf(got, want) {
		g.t.Errorf("the ghost text is %q, want %q", got, want)
	}
}

func isMostOf(got, want string) bool { return strings.HasPrefix(want, got) && 2*len(got) >= len(want) }

func TestGhostTextFollowsTheKeys(t *testing.T) {
	for name, source := range map[string]string{
		"a.go":    ghostLoader,
		"crlf.go": "\ufeff" + strings.ReplaceAll(ghostLoader, "\n", "\r\n"),
		"a.odd":   ghostLoader,
	} {
		t.Run(name, func(t *testing.T) {
			g := startGhost(t, map[string]string{name: source})
			g.openLine(name, "}")
			g.typeKeys(ghostTyped)
			g.expect(ghostRest)
			g.typeKeys("env.Loo")
			g.expect(strings.TrimPrefix(ghostRest, "env.Loo"))
		})
	}
}

func TestGhostTextDoesNotComeBackAfterAnUndo(t *testing.T) {
	g := startGhost(t, map[string]string{"a.go": ghostLoader})
	g.openLine("a.go", "}")
	g.typeKeys(ghostTyped)
	g.expect(ghostRest)
	g.Change(g.file, text.Change{Span: text.Span{Start: g.cursor, End: g.cursor}, Text: ghostRest})
	g.Change(g.file, text.Change{Span: text.Span{Start: g.cursor, End: g.cursor + len(ghostRest)}})
	g.expect("")
}

func TestGhostTextRepeatsAnEditInAnotherFile(t *testing.T) {
	g := startGhost(t, map[string]string{
		"a.py": "def save(user):\n    return store(user)\n",
		"b.py": "def ship(order):\n    return post(order)\n",
	})
	g.openLine("a.py", "    return")
	g.typeKeys("    audit.record(user, actor=current_actor())")
	g.openLine("b.py", "    return")
	g.typeKeys("    audit.")
	g.expect("record(order, actor=current_actor())")
}

func TestGhostTextFollowsTheDiskAndItsRules(t *testing.T) {
	lines := strings.Repeat("session = vault.unlock(passphrase, retries)\n", 3)
	g := startGhost(t, map[string]string{
		"a.py": "import os\n\npass\n", ".gitignore": "local.py\n", "local.py": lines, ".env": lines,
	})
	g.openLine("a.py", "pass")
	g.typeKeys("session = vault.un")
	g.expect("")

	testbed.Write(t, g.Root, map[string]string{"b.py": lines})
	eventually(t, "a new file teaches", func() bool { return strings.HasPrefix(g.ghost(false), "lock(passphrase") })
	testbed.Write(t, g.Root, map[string]string{".gitignore": "local.py\nb.py\n"})
	eventually(t, "a file that is now ignored teaches no more", func() bool { return g.ghost(true) == "" })

	for _, name := range []string{"local.py", ".env"} {
		g.openLine(name, "session")
		g.typeKeys("session = vault.")
		g.expect("")
	}
	g.openLine("a.py", "pass")
	g.typeKeys("session = vault.unl")
	g.expect("")
}

func TestBadRequestsForGhostTextGetAnEmptyAnswer(t *testing.T) {
	source := strings.Replace(ghostLoader, "}\n", ghostTyped, 1)
	g := startGhost(t, map[string]string{"a.go": source, "unopened.go": source})
	must(t, g.Prepare(g.ctx, g.path("a.go")))
	ask := func(uri string, position any) string {
		params := map[string]any{"textDocument": map[string]string{"uri": uri}, "position": position}
		result, err := g.Request(g.ctx, relay.MethodInlineCompletion, params)
		must(t, err)
		return result.Get("items").Raw
	}
	at := func(line, character any) any { return map[string]any{"line": line, "character": character} }
	open := lsp.URI(g.path("a.go"))
	contains(t, ask(open, at(7, 11)), "env.Lookup")

	for what, got := range map[string]string{
		"past the line's end": ask(open, at(7, 12)),
		"past the last line":  ask(open, at(8, 0)),
		"negative":            ask(open, at(-1, -1)),
		"no number":           ask(open, at("7", "11")),
		"no position":         ask(open, nil),
		"not open":            ask(lsp.URI(g.path("unopened.go")), at(7, 11)),
		"no file":             ask("untitled:1", at(0, 0)),
	} {
		if got != "[]" {
			t.Errorf("%s: got %s", what, got)
		}
	}
}

func TestGhostTextCanBeSwitchedOff(t *testing.T) {
	for setting, whenInvoked := range map[string]string{
		`disable = ["ghost"]`: "",
		"paused = true":       "",
		"manual = true":       ghostRest,
	} {
		t.Run(setting, func(t *testing.T) {
			g := startGhost(t, map[string]string{"a.go": ghostLoader, ".ensue.toml": setting})
			g.openLine("a.go", "}")
			g.typeKeys(ghostTyped)
			g.expect("")
			if got := g.ghost(true); !isMostOf(got, whenInvoked) {
				t.Errorf("when asked for, the ghost text is %q, want %q", got, whenInvoked)
			}
		})
	}
}

func TestOneEnsueGivesTheGhostText(t *testing.T) {
	first := startGhost(t, map[string]string{"a.go": ghostLoader})
	second := startGhostIn(t, first.Root)
	for _, g := range []*ghostEditor{first, second} {
		g.openLine("a.go", "}")
		g.typeKeys(ghostTyped)
	}
	if both := first.ghost(false) + second.ghost(false); !isMostOf(both, ghostRest) {
		t.Errorf("together they give %q", both)
	}
}

func TestGhostTextUsesTheServersCompletions(t *testing.T) {
	testbed.Need(t, "gopls")
	source := "package p\n\nimport \"strings\"\n\nfunc f(s string) {\n\t_ = strings.Map\n}\n"
	g := startGhost(t, map[string]string{"go.mod": "module p\n", "a.go": source}, "--", "gopls")
	g.openLine("a.go", "}")
	g.typeKeys("\tstrings.Equ")
	g.expect("")
	_, err := g.Request(g.ctx, "textDocument/completion", g.At(g.file, g.cursor))
	must(t, err)
	if got := g.ghost(false); !strings.HasPrefix(got, "alFold") {
		t.Errorf("the ghost text is %q", got)
	}
}

// TestGhostTextInNeovim runs the configuration of docs/ghost-text.md.
func TestGhostTextInNeovim(t *testing.T) {
	testbed.Need(t, "nvim")
	home, project := t.TempDir(), t.TempDir()
	const server = "vim.lsp.config('ensue', { cmd = { 'ensue' }, filetypes = { 'go' }, root_markers = { 'go.mod' } })\n" +
		"vim.lsp.enable('ensue')\n"
	testbed.Write(t, home, map[string]string{"init.lua": server + examples(t, "docs/ghost-text.md", "lua")[0]})
	testbed.Write(t, project, map[string]string{"go.mod": "module p\n", "a.go": ghostLoader})
	script := filepath.Join(testbed.Root(), "testdata", "neovim-ghost.lua")
	nvim := exec.Command("nvim", "--clean", "--headless", "-l", script, filepath.Join(home, "init.lua"))
	nvim.Dir = project
	path := filepath.Dir(testbed.Ensue(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	nvim.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "PATH="+path)
	if out, err := nvim.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	saved, err := os.ReadFile(filepath.Join(project, "a.go"))
	must(t, err)
	contains(t, string(saved), "\n"+ghostTyped+ghostRest+"\n\tc.Path = env.Lookup(\"Path\", defaults.Path)\n}\n")
}
