//go:build unix

package main

import "testing"

func TestNeovimPreviewsAChangeEverywhereAndAppliesIt(t *testing.T) {
	n := openNeovim(t, "read.go", asPrinted)
	n.press("", "servers:1 ready")
	n.press("8G 0 fi cwos Escape", `os.ReadFile("menu")`)
	n.press("10G 0 2fi cwos Escape", "[ensue: 2 guesses]")
	n.press("12G", "<M-e> everywhere")

	n.press("M-e", "# ioutil.ReadFile → os.ReadFile")
	n.press("q", "[ensue: 2 guesses]")
	contains(t, n.saved("stock.go"), "ioutil.ReadFile")

	n.press("M-e", "4 edits in 2 files · <CR> applies")
	n.press("Enter", "made 4 edits")
	contains(t, n.saved("read.go"), "import (\n\t\"os\"\n)", `os.ReadFile("bill")`)
	contains(t, n.saved("stock.go"), "import \"os\"\n", `os.ReadFile("stock")`)

	n.press(":Ensue Space revert Enter", "reverted 4 edits")
	contains(t, n.saved("stock.go"), "import \"io/ioutil\"\n", `ioutil.ReadFile("stock")`)
}
