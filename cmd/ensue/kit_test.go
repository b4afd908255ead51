//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestANewPluginPassesItsScenario(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.Symlink(testbed.Root(), filepath.Join(dir, "ensue")))
	composition := follow(t, "docs/writing-a-composition.md", dir)
	contains(t, composition, "PASS", "ok   testdata/first.txtar", "label:documentation")
	contains(t, follow(t, "docs/writing-an-adapter.md", dir), "PASS", "ok   testdata/first.txtar")
	if _, _, status := run(t, dir, "plugins", "new", "todo", "--sdk", testbed.Root()); status != 1 {
		t.Errorf("over a folder that exists, the status is %d", status)
	}
	path := filepath.Join(dir, "todo", "testdata", "first.txtar")
	script, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(strings.Replace(string(script), "b.py:2", "b.py:4", 1)), 0o644))
	out, _, status := run(t, dir, "plugins", "test", "todo")
	if contains(t, out, "FAIL testdata/first.txtar", "b.py:2", "b.py:4"); status != 1 {
		t.Errorf("the status is %d", status)
	}
}

func TestTheExampleOfTheDocs(t *testing.T) {
	t.Parallel()
	if out, stderr, status := run(t, testbed.Root(), "plugins", "test", "plugins/example/docparams"); status != 0 || strings.Count(out, "ok ") != 2 {
		t.Error(out, stderr)
	}
}
