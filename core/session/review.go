package session

import (
	"context"
	"time"

	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// This file runs the pipeline on a change that is handed over whole, and not typed.

const (
	// Nobody is typing, and a check that gives up early is wrong, so the server gets the time that it needs to load.
	reviewWait = time.Minute
	// A server reports on a file soon after it has answered a question, or never.
	reviewDiagnosticsWait = 3 * time.Second
	// The generator reads the places that may reach this confidence, and a review keeps candidates down to the other.
	reviewGenerated = 0.15
	reviewLeast     = 0.025
	indexPoll       = 2 * time.Millisecond
)

// AwaitIndex returns the project once all of it is indexed.
func (s *Session) AwaitIndex(ctx context.Context) (*workspace.Snapshot, error) {
	for ctx.Err() == nil {
		if ready, _ := s.workspace.Ready(); ready {
			return s.workspace.Snapshot(), nil
		}
		time.Sleep(indexPoll)
	}
	return nil, ctx.Err()
}

// Plugins returns the session's plugins, once they are found.
func (s *Session) Plugins() Plugins { return s.plugins() }

// Review returns what follows from a change to a snapshot's files. It shows nothing, and remembers nothing.
func (s *Session) Review(
	ctx context.Context, snapshot *workspace.Snapshot, files []suggest.ChangedFile,
) (suggest.Review, error) {
	change, err := s.pipeline.ReadChange(ctx, snapshot, files)
	if err != nil {
		return suggest.Review{}, err
	}
	in := s.wholeInput(snapshot, s.diagnosticsOf(ctx, change))
	budget := pipeline.Budget{Policy: *s.options.Policy, ServerWait: reviewWait, MinConfidence: new(reviewGenerated)}
	// The invoker only saves time, and has never seen a whole change.
	budget.Policy.InvokeAll = true
	return s.pipeline.Review(ctx, in, change, budget, reviewLeast)
}

// wholeInput returns the input for a whole change, still without its edits. It has nothing of the user's typing.
func (s *Session) wholeInput(snapshot *workspace.Snapshot, diagnostics []suggest.FileDiagnostic) *suggest.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &suggest.Input{
		Snapshot:    snapshot,
		Shown:       &suggest.Set{},
		Disabled:    s.settings.Disable,
		Server:      s.options.Server,
		Diagnostics: func(context.Context, []string) []suggest.FileDiagnostic { return diagnostics },
	}
}

// diagnosticsOf returns the server's diagnostics that name a word which a change has added or removed. It first gives
// the server some time to report on the changed files that are open.
func (s *Session) diagnosticsOf(ctx context.Context, change *pipeline.Change) []suggest.FileDiagnostic {
	if s.options.Server == nil {
		return nil
	}
	var awaited []string
	s.mu.Lock()
	for _, edit := range change.Edits {
		if _, reported := s.diagnostics.files[edit.Path]; !reported && s.workspace.IsOpen(edit.Path) {
			s.diagnostics.expectReport(edit.Path)
			awaited = append(awaited, edit.Path)
		}
	}
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, reviewDiagnosticsWait)
	defer cancel()
	s.newDiagnostics(ctx, awaited)

	s.mu.Lock()
	defer s.mu.Unlock()
	return s.diagnostics.causedBy(change.Edits, 0)
}

// Disables reports whether the user's settings or the project's switch a source off.
func (s *Session) Disables(source string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings.Disables(source)
}
