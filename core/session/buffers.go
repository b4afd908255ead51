package session

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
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
		s.noteOpened(path)
	} else if s.inEditor() && !errors.Is(err, workspace.ErrIgnored) {
		s.log.Warn().Str("path", path).Msg("a file gets no suggestions, because " + err.Error())
	}
	s.syncFile(path)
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
	content, _ := s.workspace.Text(path)
	s.endTyping(path, content)
	s.workspace.CloseBuffer(path)
	s.parser.ForgetVerdict(path)
	if claims := s.claims.Load(); claims != nil {
		claims.Release(path)
	}
	s.syncFile(path)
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
	s.cursor = suggest.Place{}
	if err := s.workspace.SetBuffer(path, content); err != nil || !known {
		s.syncFile(path)
		s.runSoon()
		return
	}

	change := text.Between(before, content)
	r := revision{path: path, before: before, after: content, changes: []text.Change{change}, smallest: change}
	// Several cursors or a formatter leave lines between their changes alone, and so does a line that is opened.
	if text.LineEnd(before, change.Start) < change.End || strings.Contains(change.Text, "\n") {
		r.changes = text.DiffLines(before, content)
	}
	origin := s.recognizeAccept(&r)
	if isOnDisk(path, content) {
		origin = history.Disk
	}
	s.noteBufferChange(&r, origin)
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
	s.history.SeekSource(s.filesLike)
	s.noteReactions(&r)
	s.noteKeystroke(path, before, change)
	s.diagnostics.expectReport(path)
	s.move(r)
	s.awaitPause(change, content)
}

// noteReactions records what a revision says about the suggestions on show: that the user is working through those
// of a cause, or has typed on past a guess.
func (s *Session) noteReactions(r *revision) {
	all := s.shown.All
	for i := range all {
		if all[i].Path == r.path && r.worksOn(all[i].Span) {
			s.actedOn[all[i].CauseID] = true
			_, begun := shorten(all[i], *r)
			r.followsSuggestion = r.followsSuggestion || begun
		}
	}
	for i := range all {
		if all[i].Kind == suggest.Guess && r.amends(all[i].Cause) {
			s.feedback.supersede(all[i])
		}
	}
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

// Save records that the editor has written a buffer, which finishes the edit in progress.
func (s *Session) Save(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.Saved(path)
	if s.changed || s.lastOutcome.unfinished {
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
	s.lookSoon()
}

// syncWithWorkspace brings all that refers to a text in line with changes that were not the user's.
func (s *Session) syncWithWorkspace() {
	s.refreshGhostIndex()
	paths := slices.Concat(
		slices.Collect(maps.Keys(s.shown.Texts)),
		slices.Collect(maps.Keys(s.feedback.files)),
		slices.Collect(maps.Keys(s.diagnostics.files)),
		s.history.Paths(),
	)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		s.syncFile(path)
	}
}

// syncedSnapshot returns the project with the texts that the history's edits lie in. The workspace reads a file that
// has changed on disk a moment before it tells the session.
func (s *Session) syncedSnapshot() *workspace.Snapshot {
	// A tool that never stops writing must not hold the session up.
	const maxRounds = 3
	snapshot := s.workspace.Snapshot()
	isCurrent := func(path string) bool {
		f := snapshot.File(path)
		return f == nil || s.history.HasText(path, f.Text)
	}
	for range maxRounds {
		outdated := slices.DeleteFunc(s.history.Paths(), isCurrent)
		if len(outdated) == 0 {
			break
		}
		for _, path := range outdated {
			s.syncFile(path)
		}
		snapshot = s.workspace.Snapshot()
	}
	return snapshot
}

// syncFile brings one file in line. Apply all may open thousands, so opening one must not look at the others.
func (s *Session) syncFile(path string) {
	s.refreshGhostIndex()
	after, exists := s.workspace.Text(path)
	defer s.history.Sync(path, after, exists)
	before, tracked := s.trackedText(path)
	if !tracked || exists && after == before {
		return
	}
	changes := []text.Change{{Span: text.Span{End: len(before)}}}
	if exists {
		changes = text.DiffLines(before, after)
	}
	r := revision{path: path, before: before, after: after, changes: changes, smallest: text.Between(before, after)}
	// An editor may apply suggestions to a file before it opens it for us, or on disk.
	if origin := s.recognizeAccept(&r); r.accepted {
		s.history.Change(path, before, after, origin)
		s.history.Settle()
	}
	s.move(r)
	if r.accepted {
		// More files of the same Apply all may follow, and a run between each two would hold them up.
		s.cancelWork()
		s.runTimer.Reset(s.settle())
		return
	}
	s.runSoon()
}

// trackedText returns the text of a file that the suggestions, the feedback or the diagnostics refer to.
func (s *Session) trackedText(path string) (string, bool) {
	if file, known := s.diagnostics.files[path]; known {
		return file.text, true
	}
	if file := s.feedback.files[path]; file != nil {
		return file.text, true
	}
	if previewed, expected := s.feedback.previewed[path]; expected {
		return previewed.before, true
	}
	content, shown := s.shown.Texts[path]
	return content, shown
}

// move carries all that refers to a place in a file over a revision, or drops it if the revision hits it.
func (s *Session) move(r revision) {
	s.feedback.move(r)
	s.diagnostics.move(r)
	if _, concerned := s.shown.Texts[r.path]; concerned {
		s.show(moveSet(s.shown, r))
	}
}
