//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// installedWithoutCheckout builds ensue from a copy of the source, deletes that copy, and returns the program.
func installedWithoutCheckout(t *testing.T) string {
	t.Helper()
	checkout, bin := filepath.Join(t.TempDir(), "checkout"), t.TempDir()
	must(t, os.CopyFS(checkout, ensue.Source))
	for _, folder := range []string{"cmd/ensue", "core/setup/editors", "core/setup/nvim"} { // what no plugin needs
		must(t, os.CopyFS(filepath.Join(checkout, folder), os.DirFS(filepath.Join(testbed.Root(), folder))))
	}
	testbed.Write(t, checkout, map[string]string{"source.go": source(t, "source.go")})
	build := exec.Command("go", "build", "-buildvcs=false", "-o", bin, "./cmd/ensue")
	build.Dir, build.Stderr = checkout, t.Output()
	must(t, build.Run())
	must(t, os.RemoveAll(checkout))
	plugins, _ := filepath.Glob(testbed.PlainEnsue(t) + "-*")
	for _, plugin := range plugins {
		must(t, os.Symlink(plugin, filepath.Join(bin, filepath.Base(plugin))))
	}
	return filepath.Join(bin, "ensue")
}

// The docs are followed in an empty folder. Nothing that the kit writes may lead back to a checkout.
func TestANewPluginIsTestedAndInstalledWithoutACheckout(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	program := installedWithoutCheckout(t)
	composition := followWith(t, program, "docs/writing-a-composition.md", dir)
	contains(t, composition, "PASS", "ok   testdata/first.txtar", "Installed todo", "label:documentation")
	adapter := followWith(t, program, "docs/writing-an-adapter.md", dir)
	contains(t, adapter, "PASS", "ok   testdata/first.txtar", "Installed proto", "ensue-lang-proto")
	for _, plugin := range []string{"todo", "lang-proto"} {
		list := exec.Command("go", "list", "-deps", "-test", "-f", "{{.Dir}}")
		list.Dir = filepath.Join(dir, plugin)
		folders, err := list.Output()
		must(t, err)
		contains(t, string(folders), filepath.Join(plugin, ".ensue-sdk", "plugins", "sdk"))
		if strings.Contains(string(folders), testbed.Root()+"/plugins") {
			t.Errorf("%s is built from the checkout:\n%s", plugin, folders)
		}
	}
	if _, _, status := run(t, dir, "plugins", "new", "todo"); status != 1 {
		t.Errorf("over a folder that exists, the status is %d", status)
	}

	// A clone of the plugin's repository has no copy of the SDK.
	must(t, os.RemoveAll(filepath.Join(dir, "todo", ".ensue-sdk")))
	path := filepath.Join(dir, "todo", "testdata", "first.txtar")
	script, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(strings.Replace(string(script), "b.py:2", "b.py:4", 1)), 0o644))
	out, _, status := run(t, dir, "plugins", "test", "todo")
	if contains(t, out, "FAIL testdata/first.txtar", "b.py:2", "b.py:4"); status != 1 {
		t.Errorf("the status is %d", status)
	}
}

func TestANewPluginCanBeBuiltAgainstACheckout(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run(t, dir, "plugins", "new", "todo", "--sdk", testbed.Root())
	out, stderr, _ := run(t, dir, "plugins", "test", "todo")
	contains(t, out+stderr, "ok   testdata/first.txtar")
	if _, err := os.Stat(filepath.Join(dir, "todo", ".ensue-sdk")); err == nil {
		t.Error("it has a copy of the SDK too")
	}
}

func TestAFailedInstallSaysWhyAndKeepsTheEarlierCopy(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	plugins, err := registry.UserDir()
	must(t, err)
	if !strings.HasPrefix(plugins, dir) {
		t.Skip("on this system the test would write into the user's own folder")
	}
	testbed.Write(t, dir, map[string]string{
		"ensue/plugins/ensue-plain": "earlier", "empty/README": "",
		"plain/go.mod": "module plain\n", "plain/main.go": "package main\n\nfunc main() {}\n",
		"broken/go.mod": "module broken\n", "broken/main.go": "package main\n\nfunc main() { missing() }\n",
	})
	causes := map[string]string{
		"nowhere": "name the folder of a plugin", "empty": "has no Go file", "plain": "is no plugin", "broken": "missing",
	}
	for folder, cause := range causes {
		_, stderr, status := run(t, dir, "plugins", "install", folder)
		if contains(t, stderr, cause); status != 1 {
			t.Errorf("for %s the status is %d", folder, status)
		}
	}
	entries, _ := os.ReadDir(plugins)
	if kept, _ := os.ReadFile(filepath.Join(plugins, "ensue-plain")); len(entries) != 1 || string(kept) != "earlier" {
		t.Errorf("the folder has %v", entries)
	}
}

func TestTheExampleOfTheDocs(t *testing.T) {
	t.Parallel()
	if out, stderr, status := run(t, testbed.Root(), "plugins", "test", "plugins/example/docparams"); status != 0 || strings.Count(out, "ok ") != 2 {
		t.Error(out, stderr)
	}
}
