package session

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows the edit in progress. The invoker says when it seems finished; the user finishes it for certain
// by leaving its place, saving, or asking for suggestions.

// MoveCursor records where the editor has its cursor, as far as a request tells.
func (s *Session) MoveCursor(cursor suggest.Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.moveCursor(cursor) && !s.settings.Manual {
		s.runTimer.Reset(s.settle() / 10)
	}
}

// moveCursor reports whether the cursor has left the edit in progress, which finishes it.
func (s *Session) moveCursor(cursor suggest.Place) (left bool) {
	if cursor.Path == "" {
		return false
	}
	s.cursor = cursor
	if s.history.IsAtCaret(cursor.Path, cursor.Span.Start) {
		return false // as after each key, so it must cost nothing
	}
	s.history.Settle()
	typing := s.history.Typing()
	if typing == nil || s.isAt(typing, cursor) {
		return false
	}
	s.history.Finish()
	return true
}

// isAt reports whether the cursor is on the lines of an edit, or at the start of the next.
func (s *Session) isAt(typing *history.Typing, cursor suggest.Place) bool {
	content, _ := s.workspace.Text(typing.Path)
	if cursor.Path != typing.Path || !typing.Span.Fits(content) {
		return false
	}
	lines := text.WholeLines(content, typing.Span).Join(text.LineAt(content, typing.Cursor))
	// Blank lines around an edit are opened for more of it.
	between := text.Span{Start: min(lines.End, cursor.Span.End), End: max(lines.Start, cursor.Span.Start)}
	return between.Empty() || between.Fits(content) && text.IsBlank(between.In(content))
}

// typing returns the edit in progress as of the last settling, with the cursor where the editor last had it.
func (s *Session) typing() *history.Typing {
	typing := s.history.Typing()
	if typing != nil && s.cursor.Path == typing.Path {
		typing.Cursor = s.cursor.Span.Start
	}
	return typing
}

// Unfinished reports whether an edit waits to be finished before anything can follow from it.
func (s *Session) Unfinished() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.Settle()
	typing := s.history.Typing()
	return typing != nil && !s.typesSuggestion(typing) && (s.changed || s.lastOutcome.unfinished)
}

// typesSuggestion reports whether the user has begun to type a suggestion by hand, and is not through.
func (s *Session) typesSuggestion(typing *history.Typing) bool {
	return slices.ContainsFunc(s.shown.All, func(suggestion suggest.Suggestion) bool {
		return suggestion.Begun && suggestion.Path == typing.Path
	})
}

// isFollowed reports whether the suggestions on show were made with all edits that precede the one in progress.
func (s *Session) isFollowed(typing *history.Typing) bool {
	return !slices.ContainsFunc(typing.Earlier, func(edit sdk.Edit) bool {
		after, followed := s.followedEdits[edit.ID]
		return edit.ID != typing.ID && (!followed || after != edit.After)
	})
}

// recordFollowed notes which edits the display was made from.
func (s *Session) recordFollowed(in *suggest.Input) {
	s.followedEdits = map[int]string{}
	for _, edit := range in.Edits {
		s.followedEdits[edit.ID] = edit.After
	}
	if in.Typing != nil && in.Typing.Finished {
		s.history.Checkpoint()
	}
}
