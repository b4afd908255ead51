// Package git is the only reader of commits, diffs and ignore rules. The git
// processes that it starts ask nothing, fetch nothing and run no other program.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A repository's own settings can name programs, and an unpacked archive brings its settings along.
// Filters, external diffs and text conversions are switched off where a diff is made.
var runNothing = []string{
	"--no-pager",
	"-c", "core.fsmonitor=",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "log.showSignature=false",
}

var environment = []string{
	// A partial clone would fetch what it lacks, through a transport that its settings choose.
	// Older versions of git know only the second way to forbid that.
	"GIT_NO_LAZY_FETCH=1",
	"GIT_ALLOW_PROTOCOL=",
	"GIT_TERMINAL_PROMPT=0",
	"GIT_OPTIONAL_LOCKS=0",
	"LC_ALL=C",
}

// command returns a git command.
func command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(runNothing, args)...)
	cmd.Env = slices.Concat(os.Environ(), environment)
	return cmd
}

// commandIn returns a command for the checkout at dir, even if ensue descends from a hook or an editor
// that git started for another repository.
func commandIn(ctx context.Context, dir string, args ...string) *exec.Cmd {
	inherited := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}
	cmd := command(ctx, slices.Concat([]string{"-C", dir}, args)...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(inherited, name)
	})
	return cmd
}

// output runs a command. Its error is the first line of what git said.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && len(exit.Stderr) > 0 {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		err = errors.New(strings.TrimPrefix(cause, "fatal: "))
	}
	return string(out), err
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
