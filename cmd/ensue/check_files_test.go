//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// partialClone returns a clone of a repository that has fetched only what a filter lets through, and its work tree.
func partialClone(t *testing.T, origin, filter string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "clone")
	testbed.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	testbed.Git(t, origin, "clone", "--filter="+filter, "file://"+origin, dir)
	return dir
}

func TestCheckPassesOverTheLargeFilesThatACloneLacks(t *testing.T) {
	t.Parallel()
	origin := halfRenamed(t, map[string]string{"data.csv": strings.Repeat("1,2\n", 1000)})
	testbed.Commit(t, origin, map[string]string{"data.csv": strings.Repeat("3,4\n", 1000)})
	testbed.Commit(t, origin, map[string]string{"data.csv": strings.Repeat("5,6\n", 1000)})
	expectFindings(t, partialClone(t, origin, "blob:limit=1k"), []string{"HEAD~"}, "cart.go:3 Sum")
}

func TestCheckSaysHowToGetTheSourcesThatACloneLacks(t *testing.T) {
	t.Parallel()
	origin := halfRenamed(t, nil)
	testbed.Commit(t, origin, nil)
	testbed.Commit(t, origin, map[string]string{"cart.go": callsSum})
	// Each lacks the text before the change, and that of a file which the change should have reached.
	for _, filter := range []string{"blob:none", "tree:0"} {
		dir := partialClone(t, origin, filter)
		expectRefusal(t, dir, []string{"HEAD~"}, "partial", "ensue fetches nothing")
		_, message, _ := runCheck(t, dir, "HEAD~")
		advice := message[strings.Index(message, " git "):]
		advice, _, _ = strings.Cut(strings.TrimSuffix(advice, ", and check again\n"), "(")
		if out, status := shell(t, dir, advice, ""); status != 0 {
			t.Fatalf("%s: %s", advice, out)
		}
		expectFindings(t, dir, []string{"HEAD~"}, "cart.go:3 Sum")
	}
}

func TestCheckFindsTheImportersOfAMovedFile(t *testing.T) {
	t.Parallel()
	const mended = "import { total } from './lib/price';\n\ntotal(1);\n"
	importer := strings.Replace(mended, "lib/", "", 1)
	const price = "export function total(n) {\n  return n;\n}\n"
	dir := t.TempDir()
	testbed.Commit(t, dir, map[string]string{"price.js": price, "a.js": importer, "b.js": importer})
	must(t, os.Remove(filepath.Join(dir, "price.js")))
	testbed.Write(t, dir, map[string]string{"lib/price.js": price})
	expectFindings(t, dir, nil, "a.js:1 lib/", "b.js:1 lib/")

	testbed.Write(t, dir, map[string]string{"a.js": mended})
	testbed.Git(t, dir, "add", "--all")
	expectFindings(t, dir, []string{"--staged"}, "b.js:1 lib/")
	testbed.Commit(t, dir, nil)
	testbed.Commit(t, dir, map[string]string{"b.js": mended})
	expectFindings(t, dir, []string{"HEAD~"}, "b.js:1 lib/")
	expectFindings(t, dir, []string{"HEAD~2..HEAD"})

	// A file at the old path keeps its importers right.
	testbed.Git(t, dir, "mv", "lib/price.js", "lib/cost.js")
	testbed.Write(t, dir, map[string]string{"lib/price.js": "export * from './cost';\n"})
	expectFindings(t, dir, nil)
}

func TestCheckTellsMovedFilesWithOneLicenceApart(t *testing.T) {
	t.Parallel()
	licence := strings.Repeat("# This file may be copied under the terms of the licence.\n", 5)
	tax, rate := licence+"def tax():\n    return 1\n", licence+"def rate():\n    return 2\n"
	dir := t.TempDir()
	testbed.Commit(t, dir, map[string]string{
		"a.py": tax, "b.py": rate, "main.py": "from a import tax\nfrom b import rate\n\nprint(tax(), rate())\n",
	})
	must(t, os.Remove(filepath.Join(dir, "a.py")))
	must(t, os.Remove(filepath.Join(dir, "b.py")))
	testbed.Write(t, dir, map[string]string{"taxes.py": tax + "\n\nLOW = 1\n", "rates.py": rate + "\n\nHIGH = 2\n"})
	if _, stderr, status := runCheck(t, dir, "--fix"); status != 0 {
		t.Errorf("the status is %d: %s", status, stderr)
	}
	expectFile(t, dir, "main.py", "from taxes import tax\nfrom rates import rate\n\nprint(tax(), rate())\n")
}

func TestCheckPointsAtTheImportsOfDeletedFiles(t *testing.T) {
	t.Parallel()
	deleted := map[string]string{
		"py/shop/price.py":        "def total(n):\n    return n\n",
		"js/tax.js":               "export const rate = 2;\n",
		"go/coin/coin.go":         "package coin\n\nconst Penny = 1\n",
		"java/shop/util/Box.java": "package shop.util;\n\npublic class Box {}\n",
		// The imports of these still work.
		"py/shop/_version.py": "number = 1\n",
		"py/till/__init__.py": "# A till.\n",
		"js/unit.js":          "export var unit = 'kg';\n",
		"go/bill/old.go":      "package bill\n\nconst Old = 1\n",
	}
	dir := t.TempDir()
	testbed.Write(t, dir, deleted)
	testbed.Commit(t, dir, map[string]string{
		"py/shop/__init__.py": "",
		"py/till/drawer.py":   "cash = 0\n",
		"py/emptied.py":       "print('loaded')\n",
		"py/main.py": "from shop.price import total\nfrom shop import price\nfrom shop import _version\n" +
			"from till import drawer\nimport emptied\n",
		"js/main.js":          "import { rate } from './tax';\nimport { unit } from './unit';\nimport tax from 'tax';\n",
		"go/go.mod":           "module example.com/shop\n",
		"go/bill/bill.go":     "package bill\n\nconst Due = 1\n",
		"go/main.go":          "package main\n\nimport (\n\t\"example.com/shop/bill\"\n\t\"example.com/shop/coin\"\n)\n",
		"java/shop/Cart.java": "package shop;\n\nimport shop.util.Box;\nimport javax.swing.Box;\n\nclass Cart {}\n",
	})
	testbed.Git(t, dir, "rm", "--cached", "py/shop/_version.py")
	for name := range deleted {
		must(t, os.Remove(filepath.Join(dir, name)))
	}
	testbed.Write(t, dir, map[string]string{
		".gitignore": "_version.py\n", "py/emptied.py": "", "js/unit.ts": "export const unit: string = `g`;\n",
	})
	expectFindings(t, dir, []string{"--threshold", "1"},
		"py/main.py:1 ", "py/main.py:2 ", "js/main.js:1 ", "go/main.go:5 ", "java/shop/Cart.java:3 ")
}
