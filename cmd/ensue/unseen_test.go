//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestNeovimBuffersThatEnsueHasNotSeenStayAsTheyAre(t *testing.T) {
	testbed.Need(t, "nvim")
	t.Parallel()
	const use = "import lib\n\ndue = lib.total(1, 2)\n"
	project := t.TempDir()
	testbed.Write(t, project, map[string]string{
		"pyproject.toml": "", "lib.py": "def total(a, b):\n    return a + b\n", "till.py": use, "loose.py": use,
		"stray.py":             "# a\rb\n" + use,
		"inner/pyproject.toml": "", "inner/draft.py": use, "inner/closed.py": use,
	})
	script := filepath.Join(testbed.Root(), "testdata", "neovim-unseen.lua")
	nvim := exec.Command("nvim", "--headless", "--clean", "-n", "-l", script)
	path := filepath.Dir(testbed.Ensue(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	nvim.Dir, nvim.Env = project, append(os.Environ(), "XDG_STATE_HOME="+t.TempDir(), "PATH="+path)
	out, err := nvim.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	contains(t, string(out),
		"made 3 edits in closed.py, stray.py, till.py, but loose.py is attached to no ensue",
		"draft.py needs an edit too, and has unsaved changes that this ensue cannot see: save it",
		"made 1 edit in draft.py, but loose.py is attached to no ensue",
	)
}
