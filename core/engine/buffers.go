package engine

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows the texts of the editor and of the disk.

// Open records a buffer of the editor.
func (e *Engine) Open(path, content string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.workspace.SetBuffer(path, content); err == nil {
		e.prepare(path)
	} else if e.claims.Load() != nil && !errors.Is(err, workspace.ErrIgnored) {
		e.Log.Warn().Str("path", path).Msg("a file gets no suggestions, because " + err.Error())
	}
	e.sync()
}

// Close records that the editor has dropped a buffer, with any changes that it did not save.
func (e *Engine) Close(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.workspace.CloseBuffer(path)
	if claims := e.claims.Load(); claims != nil {
		claims.Release(path)
	}
	e.sync()
}

// Reread records that a file has changed on disk.
func (e *Engine) Reread(path string) {
	if e.workspace.Reread(path) {
		e.diskChanged()
	}
}

func (e *Engine) diskChanged() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sync()
	e.reconsider()
}

// sync brings all that refers to a text in line with changes that were not the user's.
func (e *Engine) sync() {
	e.history.Sync(e.workspace.Text)
	for path, before := range e.tracked() {
		if after, exists := e.workspace.Text(path); !exists {
			e.move(path, before, "", []text.Change{{Span: text.Span{End: len(before)}}})
			e.reconsider()
		} else if after != before {
			e.move(path, before, after, text.DiffLines(before, after))
			e.reconsider()
		}
	}
}

// tracked returns the texts that the board, the feedback and the diagnostics refer to.
func (e *Engine) tracked() map[string]string {
	texts := map[string]string{}
	for path, content := range e.board.Texts {
		texts[path] = content
	}
	for path, f := range e.feedback.files {
		texts[path] = f.text
	}
	for path, f := range e.ledger.files {
		texts[path] = f.text
	}
	return texts
}

// move carries all that refers to a place in path over some changes, or drops it if they hit it.
func (e *Engine) move(path, before, after string, changes []text.Change) {
	e.feedback.move(path, before, after, changes)
	e.ledger.move(path, after, changes)
	if _, concerned := e.board.Texts[path]; concerned {
		e.show(e.board.moved(path, before, after, changes))
	}
}

func (e *Engine) show(b *Board) {
	e.board = b
	e.Show(b)
}

// Change records the editor's new text of a buffer.
func (e *Engine) Change(path, content string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	before, known := e.workspace.Text(path)
	if known && before == content {
		return
	}
	e.endEpoch()
	e.epoch, e.endEpoch = context.WithCancel(e.life)
	if err := e.workspace.SetBuffer(path, content); err != nil || !known {
		e.sync()
		e.reconsider()
		return
	}
	if e.history.Change(path, before, content, isOnDisk(path, content)) {
		e.feedback.dismiss(e.history.TakeUndone(), "", map[string]string{path: before}, e.workspace.Text)
		e.feedback.beginRun()
	}
	change := text.Between(before, content)
	changes := []text.Change{change}
	if text.LineEnd(before, change.Start) < change.End { // several cursors, or a formatter
		changes = text.DiffLines(before, content)
	}
	e.ledger.await(path)
	e.move(path, before, content, changes)

	e.typing = true
	e.expiry.Reset(cmp.Or(e.Settings.Expire, defaultExpire))
	delay := e.settle()
	if end := change.Start + len(change.Text); change.Len()+len(change.Text) <= 4 && end > 0 && text.IsWordByte(content[end-1]) {
		delay *= midWordFactor
	}
	e.timer.Reset(delay)
}

func isOnDisk(path, content string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() < int64(len(content)) || info.Size() > int64(len(content)+len("\ufeff")) {
		return false
	}
	onDisk, err := workspace.Read(path)
	return err == nil && onDisk == content
}

// Save records that the editor has written a buffer, which settles the edit in progress.
func (e *Engine) Save(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.history.Saved(path); e.typing {
		e.timer.Reset(0)
	}
}

// Expect records changes that the server has proposed, so that they will not count as the user's.
func (e *Engine) Expect(path, content string, changes []text.Change, formatting bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if present, known := e.workspace.Text(path); known && present == content {
		e.history.Expect(path, content, changes, formatting)
	}
}
