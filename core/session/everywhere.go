package session

import (
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file serves "Do this everywhere". Its changes are never on show: the user sees them in a preview.

// Everywhere finishes the edit in progress and takes the present state at once. The function that it returns gives
// every site of a rule, or of the newest edit's if rule is "", and changes nothing.
func (s *Session) Everywhere(rule string) func(context.Context) (*suggest.Set, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.newInput(Request{Finish: true})
	budget := pipeline.Budget{Policy: s.policy(), ServerWait: DefaultWait}
	textCtx := s.textCtx
	return func(caller context.Context) (*suggest.Set, error) {
		defer s.releaseTimer.Reset(releaseAfter)
		ctx, cancel := context.WithCancel(textCtx)
		defer cancel()
		defer context.AfterFunc(caller, cancel)()
		set, err := s.pipeline.Everywhere(ctx, in, budget, rule)
		if ctx.Err() != nil {
			return nil, ErrChanged
		}
		return set, err
	}
}

// ApplyPreview records that the editor is about to make the changes of a preview. They then count as accepted
// guesses, and not as hundreds of new edits of the user's. If a file has changed since, it records nothing and
// returns that file.
func (s *Session) ApplyPreview(preview *suggest.Set) (changed string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(preview.Texts)) {
		if present, _ := s.workspace.Text(path); present != preview.Texts[path] {
			return path
		}
	}
	byFile := map[string][]sdk.Change{}
	for _, suggestion := range preview.All {
		if !suggestion.Jump {
			byFile[suggestion.Path] = append(byFile[suggestion.Path], suggestion.Change)
		}
	}
	s.feedback.previewed = map[string]revision{}
	for path, changes := range byFile {
		s.feedback.previewed[path] = revision{before: preview.Texts[path], changes: sdk.ChangesIn(changes, path)}
	}
	return ""
}

// recognizePreview reports whether a revision makes the changes of a preview. Only the next one of a file can.
func (s *Session) recognizePreview(r *revision) bool {
	previewed, expected := s.feedback.previewed[r.path]
	delete(s.feedback.previewed, r.path)
	if !expected || previewed.before != r.before || text.Apply(r.before, previewed.changes...) != r.after {
		return false
	}
	r.accept(previewed.changes...)
	return true
}
