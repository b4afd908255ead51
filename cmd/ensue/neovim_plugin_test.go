//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// These tests type into Neovim at 80 columns, with the lines of `ensue init nvim` and a real gopls, and read its
// screen. That has no colours, so a word that is replaced reads as the old and the new in one: TotalSum.

// ownSetup is a user's configuration. Its server starts from a function, after ensue's lines, with a setting.
const ownSetup = `
vim.lsp.config('mine', {
  cmd = function(dispatchers) return vim.lsp.rpc.start({ 'gopls' }, dispatchers) end,
  filetypes = { 'go' }, root_markers = { 'go.mod' }, settings = { gopls = { hoverKind = 'SingleLine' } },
})
vim.lsp.enable('mine')
vim.keymap.set('n', 'K', function()
  local ask = vim.lsp.buf_request_sync
  for id, reply in pairs(ask(0, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 50000)) do
    print(vim.lsp.get_client_by_id(id).name .. ' says ' .. reply.result.contents.value .. '.')
  end
end)
`

// statusLine shows how many of the buffer's servers there are, whether ensue is ready, and the plugin's own text.
const statusLine = `
vim.o.tabstop = 4
function StatusLine()
  local status = package.loaded.ensue and require('ensue').status() or ''
  return ('servers:%d %s [%s]'):format(#vim.lsp.get_clients({ bufnr = 0 }), vim.g.ready or '', status)
end
vim.keymap.set('n', 'Q', function()
  print(#vim.tbl_filter(function(d) return d.source == 'ensue' end, vim.diagnostic.get()) .. ' diagnostics of ensue')
end)
vim.o.statusline = '%t %{v:lua.StatusLine()}'
vim.fn.timer_start(100, function()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  if client and not vim.g.ready then
    client:request('ensue/status', vim.empty_dict(), function(_, status)
      vim.g.ready = status and status.ready and 'ready' or nil
    end)
  end
  vim.cmd.redrawstatus()
end, { ['repeat'] = -1 })
`

type neovim struct {
	terminal
	project string
}

// openNeovim opens a file of testdata/neovim-plugin.txt. configure turns ensue's lines into the whole init.lua.
func openNeovim(t *testing.T, file string, configure func(printed string) string) neovim {
	for _, program := range []string{"nvim", "tmux", "ps", "pkill", "gopls"} {
		testbed.Need(t, program)
	}
	t.Parallel()
	home, project := t.TempDir(), t.TempDir()
	printed, _, _ := run(t, "", "init", "nvim")
	testbed.Write(t, home, map[string]string{"nvim/init.lua": configure(printed) + statusLine})
	archive, err := txtar.ParseFile(filepath.Join(testbed.Root(), "testdata", "neovim-plugin.txt"))
	must(t, err)
	for _, f := range archive.Files {
		testbed.Write(t, project, map[string]string{f.Name: string(f.Data)})
	}
	return neovim{openTerminal(t, home, project, 80, "nvim", "-n", "-i", "NONE", file), project}
}

func asPrinted(printed string) string    { return printed }
func withOwnSetup(printed string) string { return printed + ownSetup }

// write types a text, spaces and all.
func (n neovim) write(text string) { n.tmux("send-keys", "-l", text) }

// saved writes all buffers, and returns a file.
func (n neovim) saved(name string) string {
	n.t.Helper()
	mark := fmt.Sprint(time.Now().UnixNano())
	n.write(":silent wall | echo 'saved' " + mark + "\r")
	n.press("", "saved "+mark)
	content, err := os.ReadFile(filepath.Join(n.project, name))
	must(n.t, err)
	return string(content)
}

func TestNeovimDrawsARenameAndTheKeysGoThroughIt(t *testing.T) {
	n := openNeovim(t, "price.go", withOwnSetup)
	n.press("", "servers:1 ready")
	n.press("3Gw K", "mine says func Total(prices ...int) int.")
	n.press("cwSum Escape", "[ensue: 5 edits]")
	n.press("", `return len("é😀") + TotalSum(a, a)`)
	n.press("Q", "0 diagnostics of ensue")

	// An accept in insert mode is an undo step of its own, and a jump to another file leaves that mode.
	n.press("M-n", "Total was renamed to Sum in price.go:3 · <M-n> applies")
	n.press("M-n", `return len("é😀") + Sum(a, a)`)
	n.press("", "→ next edit in cart.go:4")
	n.press("A M-n", "first := TotalSum(1)")
	n.lacks("INSERT")

	n.press("M-s M-n", "second := Sum(2)")
	n.press("", "first := TotalSum(1)")
	n.press("jj M-r", "third := Total(3)")
	n.press(":Ensue Enter", "Total → Sum (Total was renamed")
	n.write(":cclose\r")

	// A suggestion is not left on a line that has changed.
	n.press("10G I x Escape", "xfourth := Total")
	n.press("u", "    fourth := TotalSum(4)")
	n.press("M-a", "made 2 edits in cart.go")
	contains(t, n.saved("cart.go"), "first := Sum(1)", "second := Sum(2)", "third := Total(3)", "fourth := Sum(4)")
	n.press("u", "first := Total")
	contains(t, n.saved("cart.go"), "first := Total(1)", "second := Sum(2)", "fourth := Total(4)")
	contains(t, n.saved("price.go"), "+ Sum(a, a)")
}

func TestNeovimKeepsTheOrderOfKeysThatComeAtOnce(t *testing.T) {
	n := openNeovim(t, "price.go", asPrinted)
	n.press("", "servers:1 ready")
	n.press("3Gw cwSum Escape", "[ensue: 5 edits]")
	n.write(":edit cart.go\r")
	n.press("4G", "first := TotalSum(1)")
	n.press("", "servers:1")

	// No reply can come between these.
	n.write(`:lua for _, name in ipairs{'skip','reject','step','skip','step'} do vim.cmd.Ensue(name) end` + "\r")
	n.press("", "fourth := Sum(4)")
	contains(t, n.saved("cart.go"), "first := Total(1)", "second := Total(2)", "third := Total(3)")
}

func TestNeovimDrawsNewLinesAsAGuess(t *testing.T) {
	n := openNeovim(t, "store.go", asPrinted)
	n.press("", "servers:1 ready")
	n.press("/users Enter j o", "INSERT")
	n.write("store.lock()\rdefer store.unlock()")
	// Whether the guess is shown unasked is the ranker's to say. The key brings it out either way.
	n.press("Escape M-n", "[ensue: 1 guess]")
	n.press("", "<M-n> applies")
	n.press("", "    store := open(name)\n    store.lock()\n    defer store.unlock()  ")
	before := n.saved("store.go")

	n.press("M-a", "guesses are applied one by one")
	n.press("M-n", "ready []")
	contains(t, n.saved("store.go"), "open(name)\n\tstore.lock()\n\tdefer store.unlock()\n\treturn store.read(2)")
	n.press("u", "before #")
	if after := n.saved("store.go"); after != before {
		t.Errorf("one undo leaves\n%s", after)
	}
}

func TestNeovimShowsGhostText(t *testing.T) {
	n := openNeovim(t, "load.go", func(printed string) string {
		return printed + examples(t, "docs/editors.md", "lua")[0] // the line that binds Tab
	})
	const line = `o.Phone = trim(form["Phone"])`
	n.press("", "servers:1 ready")
	n.press("8G o", "INSERT")
	n.write("o.Phone = ")
	n.press("", line)
	n.press("M-r", "")
	n.lacks(line)
	n.press("t", line)
	n.press("M-w Escape", "")
	contains(t, n.saved("load.go"), "\to.Phone = trim\n")

	n.press("A (", line)
	n.press("Tab Tab Escape", "")
	contains(t, n.saved("load.go"), line+"\t\n")
	n.press("uu", "")
	contains(t, n.saved("load.go"), "\to.Phone = trim(\n")
}

func TestNeovimKeepsItsServerWithoutEnsue(t *testing.T) {
	n := openNeovim(t, "price.go", func(printed string) string {
		return withOwnSetup(strings.Replace(printed, testbed.Ensue(t), "/no/such/ensue", 1))
	})
	n.press("", "ensue cannot start: install it, and run `ensue init nvim` again")
	n.press("", "servers:1")
	n.press("3Gw K", "mine says func Total")
}

func TestNeovimKeepsItsServerWhenEnsueCrashes(t *testing.T) {
	n := openNeovim(t, "price.go", withOwnSetup)
	n.press("", "servers:1 ready")
	n.press("3Gw cwSum Escape", "TotalSum")

	n.write(":call writefile([getpid()], 'pid') | echo 'wrote' 'it'\r")
	n.press("", "wrote it")
	editor, err := os.ReadFile(filepath.Join(n.project, "pid"))
	must(t, err)
	must(t, exec.Command("pkill", "-KILL", "-x", "-P", strings.TrimSpace(string(editor)), "ensue").Run())

	n.press("", "it has crashed: run `ensue doctor`")
	n.lacks("TotalSum")
	n.press("", "servers:1")
	n.press("K", "mine says func Sum")
}

func TestNeovimHasHelpAndAHealthCheck(t *testing.T) {
	n := openNeovim(t, "price.go", asPrinted)
	n.press("", "servers:1 ready")
	n.write(":help ensue-keys\r")
	n.press("", "They work in Normal and Insert mode")
	n.write(":silent checkhealth ensue\r")
	n.press("", "The program")
	n.press("G", "ensue-gopls is ready")
}
