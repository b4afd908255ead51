//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// A terminal is an editor in a tmux of its own.
type terminal struct {
	t      *testing.T
	socket string
}

func openTerminal(t *testing.T, home, project string, columns int, command ...string) terminal {
	dir, err := os.MkdirTemp("", "tmux") // the path of a socket must be short
	must(t, err)
	term := terminal{t, filepath.Join(dir, "s")}
	running := map[string]int{}
	t.Cleanup(func() {
		_ = exec.Command("tmux", "-S", term.socket, "kill-server").Run()
		awaitEnd(t, running) // an editor that loses its terminal still saves, into the folders that go next
		_ = os.RemoveAll(dir)
	})
	environment := []string{"env", "XDG_CONFIG_HOME=" + home, "XDG_STATE_HOME=" + home, "XDG_CACHE_HOME=" + dir, "LC_ALL=C.UTF-8"}
	session := []string{
		"-u", "-f", os.DevNull, "new-session", "-d", "-P", "-F", "#{pane_pid}",
		"-x", strconv.Itoa(columns), "-y", "24", "-c", project,
	}
	pid := term.tmux(slices.Concat(session, environment, command)...)
	running[command[0]], err = strconv.Atoi(strings.TrimSpace(pid))
	must(t, err)
	return term
}

func (term terminal) tmux(args ...string) string {
	term.t.Helper()
	out, err := exec.Command("tmux", append([]string{"-S", term.socket}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// press sends keys, and waits until the screen has some words.
func (term terminal) press(keys, words string) {
	term.t.Helper()
	for key := range strings.FieldsSeq(keys) {
		if term.tmux("send-keys", key); key == "Escape" {
			time.Sleep(200 * time.Millisecond) // or it reads as Alt with the next key
		}
	}
	term.await(keys, words, true)
}

// lacks waits until the screen does not have some words.
func (term terminal) lacks(words string) {
	term.t.Helper()
	term.await("", words, false)
}

func (term terminal) await(keys, words string, wanted bool) {
	term.t.Helper()
	for limit := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		screen := term.tmux("capture-pane", "-p")
		switch {
		case strings.Contains(screen, "Press ENTER"):
			term.t.Fatalf("after %q the editor asks for a key:\n%s", keys, screen)
		case strings.Contains(screen, words) == wanted:
			return
		case time.Now().After(limit):
			term.t.Fatalf("after %q, whether the screen has %q is not %t:\n%s", keys, words, wanted, screen)
		}
	}
}

// TestEditors runs what `ensue init` prints: a rename by hand, the one key twice, and an undo.
// Neovim has tests of its own.
func TestEditors(t *testing.T) {
	for editor, c := range map[string]struct {
		program    string
		files      []string // for the parts of the configuration
		flags      []string
		ready      string // on the screen once the server has the file
		edit, undo string
	}{
		"helix": {"hx", []string{"helix/languages.toml", "helix/config.toml"}, nil, "is not defined", "gg l l l l e c added Escape", "u"},
		"emacs": {"emacs", []string{"init.el"}, []string{"-Q", "-nw", "--eval", "(setq native-comp-jit-compilation nil)", "-l", "../init.el", "--eval", "(add-hook 'python-mode-hook 'eglot-ensure)"}, "is not defined", "M-f C-f M-d added", "C-_"},
	} {
		t.Run(editor, func(t *testing.T) {
			for _, program := range []string{c.program, "tmux", "ps", "pyright-langserver"} {
				testbed.Need(t, program)
			}
			t.Parallel()
			home := t.TempDir()
			project := filepath.Join(home, "project")
			printed, _, _ := run(t, "", "init", editor)
			for i, part := range strings.Split(printed, "# For config.toml:") {
				testbed.Write(t, home, map[string]string{c.files[i]: part})
			}
			testbed.Commit(t, project, map[string]string{
				"price.py": "def total(a, b):\n    return a + b\n\n\nprint(missing)\n", "till.py": "import price\n\ndue = price.total(1, 2)\n",
			})
			term := openTerminal(t, home, project, 150, append(append([]string{c.program}, c.flags...), "price.py")...)
			term.press("", c.ready)
			term.press(c.edit, "1 more edit in till.py")
			term.press("M-n", "due = price.total(1, 2)")
			term.press("", "total → added")
			term.press("M-n", "due = price.added(1, 2)")
			term.press(c.undo, "due = price.total(1, 2)")
		})
	}
}
