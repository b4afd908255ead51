package kit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/scenario"
)

const scenarioLimit = 2 * time.Minute

// Test builds the plugin in dir, and plays each scenario in its testdata through program, with a server if one is named.
func Test(ctx context.Context, out io.Writer, program, dir string, server []string) error {
	names, _ := fs.Glob(os.DirFS(dir), "testdata/*.txtar") // the pattern is valid
	if len(names) == 0 {
		return fmt.Errorf("there is no scenario: write one as %s", filepath.Join(dir, "testdata", "NAME.txtar"))
	}
	scratch, err := os.MkdirTemp("", "ensue-kit-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// It has the name that it is installed under, so that it stands in for an installed copy.
	built, err := build(ctx, dir, scratch)
	if err != nil {
		return err
	}
	settings := filepath.Join(scratch, "config.toml") // the user's play no part
	if err := os.WriteFile(settings, nil, 0o600); err != nil {
		return err
	}
	command := []string{program, "--plugin-dir", scratch, "--config", settings}
	if len(server) > 0 {
		command = append(append(command, "--"), server...)
	}
	failures := 0
	for _, name := range names {
		s, err := scenario.Load(filepath.Join(dir, name))
		var log strings.Builder
		verdict := "ok  "
		switch {
		case err != nil:
		case s.NeedsServer && len(server) == 0 || s.Serverless && len(server) > 0:
			verdict = "skip"
		default:
			limited, cancel := context.WithTimeout(ctx, scenarioLimit)
			err = s.Play(limited, scenario.Stage{Command: command, Stderr: &log, Out: io.Discard})
			if cancel(); err == nil && strings.Contains(log.String(), built.Path) {
				err = errors.New("the plugin failed")
			}
		}
		said := verdict + " " + name + "\n"
		if err != nil {
			failures++
			said = fmt.Sprintf("FAIL %s: %v\n%s", name, err, &log)
		}
		if _, err := io.WriteString(out, phrase.Lines(said)); err != nil {
			return err
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of %s failed", failures, phrase.Count(len(names), "scenario"))
	}
	return nil
}
