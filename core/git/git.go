// Package git runs git so that it asks nothing and fetches nothing.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
)

// Command returns a git command.
func Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	// A partial clone would fetch what it lacks.
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return cmd
}

// Output runs a command. Its error is the first line of what git said.
func Output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && len(exit.Stderr) > 0 {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		err = errors.New(strings.TrimPrefix(cause, "fatal: "))
	}
	return string(out), err
}
