package session

import (
	"errors"
	"maps"
	"os"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows the texts of the editor and of the disk.

// Open records a buffer of the editor.
func (s *Session) Open(path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.workspace.SetBuffer(path, content)
	if err == nil {
		s.startInBackground(func() { s.prepare(path) })
	} else if s.inEditor() && !errors.Is(err, workspace.ErrIgnored) {
		s.log.Warn().Str("path", path).Msg("a file gets no suggestions, because " + err.Error())
	}
	s.syncWithWorkspace()
}

// prepare gets ready what the first edit of a file will need.
func (s *Session) prepare(path string) {
	s.claim(path)
	s.plugins().Start(path)
	if f := s.workspace.Snapshot().File(path); f != nil && s.inEditor() {
		s.parser.Parse(s.life, f) // the edit's labels come from the text before it
	}
}

// Close records that the editor has dropped a buffer, with any changes that it did not save.
func (s *Session) Close(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workspace.CloseBuffer(path)
	if claims := s.claims.Load(); claims != nil {
		claims.Release(path)
	}
	s.syncWithWorkspace()
}

// Change records the editor's new text of a buffer.
func (s *Session) Change(path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, known := s.workspace.Text(path)
	if known && before == content {
		return
	}
	s.cancelWork()
	if err := s.workspace.SetBuffer(path, content); err != nil || !known {
		s.syncWithWorkspace()
		s.runSoon()
		return
	}

	change := text.Between(before, content)
	r := revision{path: path, before: before, after: content, changes: []text.Change{change}}
	if text.LineEnd(before, change.Start) < change.End { // several cursors, or a formatter
		r.changes = text.DiffLines(before, content)
	}
	origin := s.recognizeAccept(&r)
	if isOnDisk(path, content) {
		origin = history.Disk
	}
	if atNewPlace := s.history.Change(path, before, content, origin); atNewPlace {
		s.feedback.dismiss(s.history.TakeUndone(), func(other string) (string, bool) {
			if other == path {
				return before, true // the marks are yet to move
			}
			return s.workspace.Text(other)
		})
		s.feedback.beginTyping()
		if !r.accepted {
			clear(s.actedOn)
		}
	}
	for _, suggestion := range s.shown.All {
		if suggestion.Path == path && r.worksOn(suggestion.Span) {
			s.actedOn[suggestion.CauseID] = true
		}
	}
	s.diagnostics.expectReport(path)
	s.move(r)
	s.awaitPause(change, content)
}

// isOnDisk reports whether a file holds a text already, as it does when the editor has reloaded it.
func isOnDisk(path, content string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() < int64(len(content)) || info.Size() > int64(len(content)+len("\ufeff")) {
		return false
	}
	onDisk, err := workspace.Read(path)
	return err == nil && onDisk == content
}

// Save records that the editor has written a buffer, which settles the edit in progress.
func (s *Session) Save(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.Saved(path)
	if s.changed {
		s.runTimer.Reset(0)
	}
}

// Expect records changes that the server has proposed, so that they will not count as the user's.
func (s *Session) Expect(path, content string, changes []text.Change, formatting bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if present, known := s.workspace.Text(path); known && present == content {
		s.history.Expect(path, content, changes, formatting)
	}
}

// Reread records that a file has changed on disk.
func (s *Session) Reread(path string) {
	if s.workspace.Reread(path) {
		s.diskChanged()
	}
}

func (s *Session) diskChanged() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.syncWithWorkspace()
	s.runSoon()
}

// syncWithWorkspace brings all that refers to a text in line with changes that were not the user's.
func (s *Session) syncWithWorkspace() {
	for path, before := range s.trackedTexts() {
		after, exists := s.workspace.Text(path)
		if exists && after == before {
			continue
		}
		changes := []text.Change{{Span: text.Span{End: len(before)}}}
		if exists {
			changes = text.DiffLines(before, after)
		}
		r := revision{path: path, before: before, after: after, changes: changes}
		// An editor may apply suggestions to a file before it opens it for us, or on disk.
		if origin := s.recognizeAccept(&r); r.accepted {
			s.history.Change(path, before, after, origin)
			s.history.Settle()
		}
		s.move(r)
		s.runSoon()
	}
	s.history.Sync(s.workspace.Text)
}

// trackedTexts returns the texts that the suggestions, the feedback and the diagnostics refer to.
func (s *Session) trackedTexts() map[string]string {
	texts := map[string]string{}
	maps.Copy(texts, s.shown.Texts)
	for path, file := range s.feedback.files {
		texts[path] = file.text
	}
	for path, file := range s.diagnostics.files {
		texts[path] = file.text
	}
	return texts
}

// move carries all that refers to a place in a file over a revision, or drops it if the revision hits it.
func (s *Session) move(r revision) {
	s.feedback.move(r)
	s.diagnostics.move(r)
	if _, concerned := s.shown.Texts[r.path]; concerned {
		s.show(moveSet(s.shown, r))
	}
}
