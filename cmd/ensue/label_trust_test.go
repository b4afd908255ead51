//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// privateChange returns a repository whose last commit changes a password in each kind of file that is left out.
// The one file that may be sent comes last, and holds the word public.
func privateChange(t *testing.T) string {
	version := func(password string) map[string]string {
		files := map[string]string{
			".ensue.toml": `exclude = ["/plans/"]`, ".ignore": "*.snap\n", "app/.ensue.toml": `exclude = ["/own.py"]`,
			"zz.py": fmt.Sprintf("public = %d\n", len(password)),
		}
		for name := range strings.FieldsSeq(`plans/a.py app/own.py app/b.snap app/mine.py config/Credentials.yml
			.dev.vars .docker/config.json secrets/db.yaml vendor/lib/.env`) {
			files[name] = "password = '" + password + "'\n"
		}
		return files
	}
	dir := t.TempDir()
	testbed.Commit(t, dir, version("hunter1"))
	testbed.Commit(t, dir, version("hunter22"))
	return dir
}

func userSettings(t *testing.T, url string) string {
	dir := t.TempDir()
	content := fmt.Sprintf("exclude = ['mine.py']\nendpoint.url = %q\n", url)
	testbed.Write(t, dir, map[string]string{"config.toml": content})
	return filepath.Join(dir, "config.toml")
}

func TestLabelSendsAndPublishesNothingThatIsLeftOut(t *testing.T) {
	t.Parallel()
	dir := privateChange(t)
	apart := t.TempDir()
	testbed.Git(t, apart, "clone", "-q", "--bare", dir, "bare")
	testbed.Write(t, apart, map[string]string{
		"patch": testbed.Git(t, dir, "show"),
		"relative": testbed.Git(t, filepath.Join(dir, "app"), "show", "--relative") +
			testbed.Git(t, dir, "show", "zz.py"),
		"plain": "--- /elsewhere/a.py\n+++ plans/a.py\n@@ -1 +1 @@\n-hunter1\n+hunter22\n" +
			"--- zz.py\n+++ zz.py\n@@ -1 +1 @@\n-public = 1\n+public = 2\n",
	})
	for _, change := range [][]string{
		{"HEAD"},
		{"--repo", "app", "HEAD~..HEAD"},
		{"--repo", filepath.Join(apart, "bare"), "HEAD"},
		{"--patch", filepath.Join(apart, "patch")},
		{"--repo", "app", "--patch", filepath.Join(apart, "relative")},
		{"--patch", filepath.Join(apart, "plain")},
	} {
		url, heard := listener(t)
		change = append(change, "--config", userSettings(t, url))
		run(t, dir, append([]string{"label", "--engine", "model", "--mode", "patch"}, change...)...)
		page := labels(t, dir, append(change, "--format", "html")...)
		for who, got := range map[string]string{"the endpoint": heard(), "the page": page} {
			if strings.Contains(got, "hunter") || !strings.Contains(got, "public") {
				t.Errorf("%q: %s has %s", change, who, got)
			}
		}
	}
}

func TestLabelSendsNothingWhileTheExclusionsCannotBeRead(t *testing.T) {
	t.Parallel()
	dir := privateChange(t)
	testbed.Write(t, dir, map[string]string{".ensue.toml": "exclude =\u00a0[\"/plans/\"]", "plans/a.py": "hunter3\n"})
	url, heard := listener(t)
	_, stderr, status := run(t, dir, "label", "--engine", "hybrid", "--config", userSettings(t, url))
	if contains(t, stderr, "nothing is sent", "no-break space"); status != 1 || heard() != "" {
		t.Errorf("status %d, and the endpoint heard %s", status, heard())
	}
}

func TestGitRunsNoProgramOfTheProject(t *testing.T) {
	t.Parallel()
	dir, _, _ := renamed(t)
	inner := filepath.Join(dir, "inner")
	testbed.Commit(t, inner, map[string]string{"b.txt": "1\n", ".gitattributes": "* filter=own\n"})
	testbed.Commit(t, dir, map[string]string{
		"a.txt": "1\n", "b.cfg": "1\n", ".gitattributes": "*.txt filter=a=b.c\n*.cfg filter=long\n*.go diff=own\n",
	})
	testbed.Commit(t, dir, map[string]string{"a.go": "package p\n"})

	marker := filepath.Join(t.TempDir(), "ran")
	program := filepath.Join(dir, ".git", "hooks", "post-index-change")
	must(t, os.MkdirAll(filepath.Dir(program), 0o755))
	must(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"$@\" >> '"+marker+"'\nexit 1\n"), 0o755))
	for key := range strings.FieldsSeq(`core.fsmonitor core.pager diff.external diff.own.textconv diff.own.command
		filter.a=b.c.clean filter.a=b.c.smudge filter.long.process`) {
		testbed.Git(t, dir, "config", key, program+" "+key)
	}
	testbed.Git(t, dir, "config", "filter.long.required", "true")
	testbed.Git(t, inner, "config", "filter.own.clean", program+" inner")
	testbed.Write(t, dir, map[string]string{"a.txt": "2\n", "b.cfg": "2\n", "inner/b.txt": "2\n", "a.go": "package q\n"})

	contains(t, labels(t, dir), "p → q", "a.txt: has a filter", "b.cfg: has a filter")
	for _, args := range []string{"label --staged", "label HEAD", "replay HEAD", "rewrite a.go:1"} {
		if _, stderr, status := run(t, dir, strings.Fields(args)...); status != 0 && args != "rewrite a.go:1" {
			t.Errorf("%s: %s", args, stderr)
		}
	}
	if ran, err := os.ReadFile(marker); err == nil {
		t.Errorf("git ran %s", ran)
	}
}

func TestWhatGitIgnoresInALinkedWorktreeOrEverywhereIsNotSent(t *testing.T) {
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	url, heard := listener(t)
	s := configured(t, fmt.Sprintf("endpoint.url = %q", url))
	testbed.Write(t, home, map[string]string{"git/ignore": "everywhere.go\n"})
	main := t.TempDir()
	testbed.Commit(t, main, map[string]string{".git/info/exclude": "here.go\n"})
	testbed.Git(t, main, "worktree", "add", "-q", "linked")
	must(t, os.Rename(filepath.Join(main, "linked", ".git"), s.path(".git")))
	const private = "package p\n\nvar hunter2 = Total()\n"
	testbed.Write(t, s.Root, map[string]string{"everywhere.go": private, "here.go": private})

	must(t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	for _, name := range []string{"everywhere.go", "here.go", "b.go"} {
		must(t, s.Prepare(s.ctx, s.path(name)))
		_ = s.rewriteByEndpoint(name)
		run(t, s.Root, "rewrite", "--config", userSettings(t, url), name+":3")
	}
	if contains(t, heard(), "var due"); strings.Contains(heard(), "hunter2") {
		t.Errorf("the endpoint heard %s", heard())
	}
}
