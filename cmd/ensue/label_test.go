//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

const oddName = "déjà vu/<b>use.go"

// renamed returns a repository whose last commit renames a function and changes some logic.
func renamed(t *testing.T) (dir string, before, after map[string]string) {
	version := func(name, value string) map[string]string {
		return map[string]string{
			"a.go":  "package p\n\nfunc " + name + "() int { return 1 }\n\nvar twice = 2 * " + name + "()\n",
			oddName: "package q\n\nvar due = p." + name + "()\n\nfunc greet() { show(\"" + value + "\") }\n",
		}
	}
	dir, before, after = t.TempDir(), version("Total", "hi"), version("Sum", "</pre><script>\x1b[2J")
	testbed.Commit(t, dir, before)
	testbed.Commit(t, dir, after)
	return dir, before, after
}

func labels(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, stderr, status := run(t, dir, append([]string{"label"}, args...)...)
	if status != 0 {
		t.Fatalf("label %q: %s", args, stderr)
	}
	return out
}

func TestEveryFormOfAChangeGivesTheSameLabels(t *testing.T) {
	t.Parallel()
	dir, before, after := renamed(t)
	want := labels(t, dir, "--format", "json", "HEAD")
	contains(t, want, `"hunk":3,"type":"rename","parent":2,"attributes":{"kind":"METHOD","old":"Total","new":"Sum"}`)
	apart := t.TempDir()
	testbed.Write(t, filepath.Join(apart, "old"), before)
	testbed.Write(t, filepath.Join(apart, "new"), after)
	diff := exec.Command("diff", "-ru", "old", "new")
	diff.Dir = apart
	plain, _ := diff.Output() // it fails when they differ
	shown := testbed.Git(t, dir, "show")
	for form, content := range map[string]string{
		"git show": shown, "from Windows": "\ufeff" + strings.ReplaceAll(shown, "\n", "\r\n"), "diff -u": string(plain),
		"format-patch": testbed.Git(t, dir, "format-patch", "-1", "--stdout"), "bare": testbed.Git(t, dir, "diff", "-U0", "--no-prefix", "HEAD~"),
	} {
		testbed.Write(t, apart, map[string]string{"change": content})
		for _, from := range []string{dir, apart} { // with the repository, and without
			if got := labels(t, from, "--format", "json", "--patch", filepath.Join(apart, "change")); got != want {
				t.Errorf("%s, in the repository %t:\n%s\nand not\n%s", form, from == dir, got, want)
			}
		}
	}
	same := func(args ...string) {
		if got := labels(t, dir, append(args, "--format", "json")...); got != want {
			t.Errorf("%q gives %s", args, got)
		}
	}
	same("HEAD~..HEAD")
	merge := testbed.Git(t, dir, "commit-tree", "-p", "HEAD~", "-p", "HEAD", "-m", "merge", "HEAD^{tree}")
	same(strings.TrimSpace(merge))
	testbed.Git(t, dir, "reset", "--soft", "HEAD~")
	same("--staged")
	testbed.Git(t, dir, "reset")
	same()
	contains(t, labels(t, dir, "--staged"), "no change")
}

func TestTheViewsFoldWhatIsMechanicalAndKeepCodeAsText(t *testing.T) {
	t.Parallel()
	dir, _, _ := renamed(t)
	view := labels(t, dir, "HEAD")
	if contains(t, view, "Total → Sum: 3 hunks in 2 files"); !strings.HasPrefix(view, "logic_change") || strings.ContainsAny(view, "\x1b") || strings.Contains(view, "twice") {
		t.Errorf("the view is\n%s", view)
	}
	if only, hidden := labels(t, dir, "HEAD", "--only", "rename"), labels(t, dir, "HEAD", "--hide", "logic"); only != hidden || strings.Contains(only, "greet") {
		t.Errorf("with --only\n%s\nwith --hide\n%s", only, hidden)
	}
	page := labels(t, dir, "HEAD", "--format", "html")
	if contains(t, page, "&lt;script&gt;", "&lt;b&gt;use.go", `href="#hunk-1"`, `id="hunk-1"`, `id="show-rename"`); strings.Contains(page, "<script") {
		t.Error("the page holds a script")
	}
}

func TestWhatIsNoTextIsListedWithoutLabels(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	id := testbed.Commit(t, dir, map[string]string{"logo.png": "\x00a", "run.sh": "true\n"})
	testbed.Write(t, dir, map[string]string{"logo.png": "\x00b"})
	must(t, os.Chmod(filepath.Join(dir, "run.sh"), 0o755))
	testbed.Git(t, dir, "add", ".")
	testbed.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+id+",lib")
	if got := labels(t, dir, "--staged"); got != "lib: submodule\nlogo.png: binary\nrun.sh: mode 100644 → 100755\n" {
		t.Errorf("got %q", got)
	}
}

func TestLabelNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	dir, _, _ := renamed(t)
	whole := testbed.Git(t, dir, "diff", "HEAD~")
	testbed.Write(t, dir, map[string]string{"cut": whole[:strings.Index(whole, "+func")], "prose": "hello\n"})
	for args, c := range map[string]struct {
		message string
		status  int
	}{
		"--patch cut": {"cut: line 5", 1}, "--patch prose": {"no unified diff", 1}, "nowhere": {`no commit "nowhere"`, 1},
		"--only renam": {`the nearest is "rename"`, 2}, "--engine model": {"needs endpoint.url", 2}, "HEAD --staged": {"name one change", 2},
	} {
		_, stderr, status := run(t, dir, append([]string{"label"}, strings.Fields(args)...)...)
		if contains(t, stderr, c.message); status != c.status {
			t.Errorf("%s: status %d", args, status)
		}
	}
}
