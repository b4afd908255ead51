package scenario

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/replay"
)

// A Peer is a running ensue, in another process or in this one.
type Peer struct {
	To   io.WriteCloser
	From io.Reader
	// Wait returns when it has ended.
	Wait func()
}

// Without names the models that the scenario leaves out.
func (s *Scenario) Without() []string {
	var names []string
	for i := 1; i < len(s.flags); i += 2 {
		names = append(names, strings.Split(s.flags[i], ",")...)
	}
	return names
}

// PlayWith writes the project into a temporary folder, and carries out the script with the ensue that start gives
// for that folder.
func (s *Scenario) PlayWith(ctx context.Context, stage Stage, start func(root string) (Peer, error)) error {
	scratch, err := os.MkdirTemp("", "ensue-scenario-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	p := &play{Stage: stage, onlyPauses: s.onlyPauses, root: filepath.Join(lsp.Resolve(scratch), filepath.Base(scratch))}
	for _, f := range s.files {
		if err := p.write(f.Name, string(f.Data)); err != nil {
			return err
		}
	}
	if s.committed {
		if err := p.commitAll(ctx); err != nil {
			return err
		}
	}
	p.start = start
	p.capabilities = s.capabilities
	p.disconnect = func() {}
	defer func() { p.disconnect() }()
	if err := p.connect(ctx); err != nil {
		return err
	}
	for _, step := range s.steps {
		if err := commands[step.name].run(p, ctx, step); err != nil {
			return fmt.Errorf("line %d: %s: %w", step.line, step.name, err)
		}
	}
	return nil
}

// Notation returns a suggestion as a script writes it: its place, and the lines as they would be.
// With crlf, it marks each line that lacks a CR.
func Notation(h replay.Hunk, crlf bool) string {
	if h.Jump {
		return h.Where() + " here"
	}
	sign, lines := "=", h.New
	if len(h.Old) == 0 {
		sign = "+"
	} else if len(h.New) == 0 {
		sign, lines = "-", h.Old
	}
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = strings.TrimSpace(line)
		if crlf && !strings.HasSuffix(line, "\r\n") {
			trimmed[i] += " (lacks CR)"
		}
	}
	return strings.TrimSpace(h.Where() + " " + sign + " " + strings.Join(trimmed, " ⏎ "))
}
