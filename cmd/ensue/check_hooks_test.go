//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// This file runs the examples of docs/check.md.

const checkPage = "docs/check.md"

// shell runs a script as a user who has ensue on the path, and no settings for git.
func shell(t *testing.T, dir, script, input string) (output string, status int) {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = append(os.Environ(),
		"PATH="+filepath.Dir(testbed.PlainEnsue(t))+string(os.PathListSeparator)+os.Getenv("PATH"),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "PRE_COMMIT_HOME="+t.TempDir(),
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@t.test", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@t.test")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// expectGate checks that a script fails on the half-made rename and says why, and passes once that is finished.
func expectGate(t *testing.T, dir, script, input string, wantStatus int) {
	t.Helper()
	out, status := shell(t, dir, script, input)
	if status != wantStatus || !strings.Contains(out, "+ var due = Sum(1)") {
		t.Errorf("the unfinished change has status %d: %s", status, out)
	}
	testbed.Write(t, dir, map[string]string{"cart.go": callsSum})
	if out, status := shell(t, dir, script, input); status != 0 {
		t.Errorf("the finished change has status %d: %s", status, out)
	}
}

func TestTheOutputOfCheckInTheDocs(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, nil)
	want := strings.TrimPrefix(examples(t, checkPage, "console")[0], "$ ensue check\n")
	if got, _, _ := runCheck(t, dir); got != want {
		t.Errorf("it prints\n%s\nand the page has\n%s", got, want)
	}
	want = gjson.Get(examples(t, checkPage, "json")[0], "@ugly").Raw
	if got, _, _ := runCheck(t, dir, "--format", "json"); strings.TrimSpace(got) != want {
		t.Errorf("it prints\n%s\nand the page has\n%s", got, want)
	}
}

func TestTheGitHookStopsAnUnfinishedCommit(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, nil)
	testbed.Write(t, dir, map[string]string{".git/hooks/pre-commit": examples(t, checkPage, "sh")[0]})
	must(t, os.Chmod(filepath.Join(dir, ".git/hooks/pre-commit"), 0o755))
	// With -a, git hands the hook an index of its own.
	expectGate(t, dir, "git commit -am rename", "", 1)
}

func TestThePreCommitFrameworkStopsAnUnfinishedCommit(t *testing.T) {
	testbed.Need(t, "pre-commit")
	t.Parallel()
	dir := halfRenamed(t, map[string]string{".pre-commit-config.yaml": examples(t, checkPage, "yaml")[0]})
	expectGate(t, dir, "git add -A && pre-commit run", "", 1)
}

func TestTheCIStepChecksABranch(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, nil)
	testbed.Git(t, dir, "update-ref", "refs/remotes/origin/main", "HEAD")
	_, step, _ := strings.Cut(examples(t, checkPage, "yaml")[1], "- run: ")
	expectGate(t, dir, "git commit -qam more; GITHUB_BASE_REF=main; "+step, "", 1)
}

func TestTheAgentsHookSendsItBackOnce(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, nil)
	hook := gjson.Get(examples(t, checkPage, "json")[1], "hooks.Stop.0.hooks.0.command").Str
	if out, status := shell(t, dir, hook, `{"stop_hook_active":true}`); status != 0 {
		t.Errorf("the second stop has status %d: %s", status, out)
	}
	expectGate(t, dir, hook, `{"stop_hook_active":false}`, 2)
}
