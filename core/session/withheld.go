package session

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file serves the keys of a front end, above all when the user asks for a suggestion while none is on show.

// withheldChoices is how many of the best guesses are searched for one that has a text.
const withheldChoices = 5

// ShowBestWithheld puts the best guess that was too uncertain on show, and returns its ID, or 0 if there is none.
// Like any suggestion it fits the present text and parses.
func (s *Session) ShowBestWithheld(ctx context.Context, cursor suggest.Place) (id int) {
	request := Request{Cursor: cursor, Limit: withheldChoices, MinConfidence: new(0.0), Wait: DefaultWait}
	answer, err := s.Suggest(request)(ctx)
	if err != nil {
		return 0
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	best, found := bestToOffer(answer.All)
	isPlace := func(other suggest.Suggestion) bool { return !other.Notice }
	if !found || s.changed || slices.ContainsFunc(s.shown.All, isPlace) {
		return 0
	}
	next := s.shown.Filter(func(suggest.Suggestion) bool { return true })
	for _, path := range []string{best.Path, best.Cause.Path} {
		if present, _ := s.workspace.Text(path); present != answer.Texts[path] {
			return 0
		}
		next.Texts[path] = answer.Texts[path]
	}
	// Whatever its source calls it, what was too uncertain to show must not be applied unread.
	best.Kind = suggest.Guess
	best.Group = 0
	next.All = append(next.All, best)

	// Later runs keep the guesses of an edit that the user is working through.
	s.actedOn[best.CauseID] = true
	s.outdateRuns()
	s.feedback.offer(next, next.Shown())
	s.show(next)
	return best.ID
}

// bestToOffer returns the first suggestion with a text, or else the first place.
func bestToOffer(all []suggest.Suggestion) (suggest.Suggestion, bool) {
	i := slices.IndexFunc(all, func(s suggest.Suggestion) bool { return !s.Jump })
	if i < 0 {
		i = slices.IndexFunc(all, func(s suggest.Suggestion) bool { return !s.Notice })
	}
	if i < 0 {
		return suggest.Suggestion{}, false
	}
	return all[i], true
}

// Paused reports whether the user or a settings file has switched the suggestions off.
func (s *Session) Paused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings.Paused
}

// FinishEdit records that the user is through with the edit in progress, though the cursor is still at its place.
func (s *Session) FinishEdit() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.Settle()
	wasTyping := s.history.Typing() != nil
	s.history.Finish()
	if wasTyping && !s.settings.Manual {
		s.runTimer.Reset(s.settle() / 10)
	}
}
