//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// TestNeovim runs the README's configuration, so that it stays one that works.
func TestNeovim(t *testing.T) {
	testbed.Need(t, "nvim")
	testbed.Need(t, "gopls")
	home, project := t.TempDir(), t.TempDir()
	testbed.Write(t, home, map[string]string{"init.lua": examples(t, "README.md", "lua")[0]})
	testbed.Write(t, project, map[string]string{
		"go.mod":         "module shop\n\ngo 1.22\n",
		"price/price.go": "package price\n\nfunc Total(a, b int) int { return a + b }\n\nfunc Double(a int) int { return Total(a, a) }\n",
		"main.go":        "package main\n\nimport \"shop/price\"\n\nfunc main() {\n\tTotal := price.Total(1, 2)\n\n\tprintln(\"é😀\", Total, price.Total(3, 4))\n}\n",
	})
	nvim := exec.Command("nvim", "--headless", "-n", "-i", "NONE", "-u", filepath.Join(home, "init.lua"), "-l", filepath.Join(testbed.Root(), "testdata", "neovim.lua"))
	nvim.Dir = project
	nvim.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "PATH="+filepath.Dir(testbed.Ensue(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := nvim.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	contains(t, string(out), "made 3 edits in main.go, price.go")
	build := exec.Command("go", "vet", "./...")
	if build.Dir = project; build.Run() != nil {
		t.Error("the project does not build")
	}
	main, _ := os.ReadFile(filepath.Join(project, "main.go"))
	contains(t, string(main), "Total := price.Sum(1, 2)", "Total, price.Sum(3, 4)")
}
