// Package suggest holds the types and interfaces that the session, the pipeline, the policy and the models share.
//
// They follow a suggestion through its life: an [Input] describes the user's edits, a source answers with a
// [Candidate], the ranker and the policy make it [Scored], and the chosen ones reach the editor as a [Set].
package suggest

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Place is a span of a file. The span is empty in a file outside the project.
type Place struct {
	Path string
	Span text.Span
}

// An Input is all that one run of the pipeline may depend on. It does not change during the run.
type Input struct {
	Snapshot *workspace.Snapshot
	// Edits are the recent edits, newest first. After the pipeline's first stage they are the finished ones alone.
	Edits []sdk.Edit
	// Moves are the files that have recently moved, newest first. There may be some and no edit.
	Moves []sdk.FileMove
	// Renames are those that the server has recently made, newest first. There may be some and no edit.
	Renames []sdk.ServerRename
	// Complete says that the edits are of a whole change that its author takes for done. They have their labels
	// already, which were made with all of it in view.
	Complete bool
	// Accepted are the older accepted suggestions that those may have caused; see [sdk.Pass].
	Accepted []sdk.Edit
	// Pastes are the pasted lines that the edits lie in, the one in progress included.
	Pastes []sdk.Paste
	// Typing is the edit that the user is still at, or nil. The first stage sets its Progress.
	Typing   *history.Typing
	Progress Progress
	// ShortPause says that the user stopped typing only a moment ago, as people often do within a word.
	ShortPause bool
	// TypesSuggestion says that the user is typing a suggestion on show by hand.
	TypesSuggestion bool
	// ShownIsCurrent says that Shown follows from all edits but the one in progress. While that is unfinished,
	// there is nothing to do.
	ShownIsCurrent bool
	// Cursor has no path if the editor has not told where it is.
	Cursor Place
	// Intent is what the user says they are doing, or "".
	Intent string
	// Files, unless nil, are the only files in which suggestions are wanted.
	Files    []string
	Feedback Feedback
	// Shown is what the editor shows as the run begins.
	Shown *Set
	// Kept are the guesses on show that stay as they are, because the user has only done, undone or dismissed another
	// suggestion of their cause. That changes the edits, and with them what their sources would make of the place.
	Kept []Suggestion
	// AfterUndo says that the user's last act was an undo, from which no new guess follows.
	AfterUndo bool
	// Disabled names the sources that the user has switched off.
	Disabled []string

	// Server is nil if ensue wraps none.
	Server Server
	// Diagnostics returns the server's diagnostics that are new since the edits began. It first waits until the
	// server has reported on the awaited files, or ctx ends.
	Diagnostics func(ctx context.Context, await []string) []FileDiagnostic
}

// Wants reports whether suggestions are asked for in a file.
func (in *Input) Wants(path string) bool {
	return in.Files == nil || slices.Contains(in.Files, path)
}

// Disables reports whether a source is switched off.
func (in *Input) Disables(source string) bool {
	return slices.Contains(in.Disabled, source)
}

// Text returns the text of a file, or "" if the project lacks it.
func (in *Input) Text(path string) string {
	if f := in.Snapshot.File(path); f != nil {
		return f.Text
	}
	return ""
}

// LastEdit returns the place of the newest edit, or else the start of the file that moved last, or of one in which
// the server has renamed something. It has no path if there is none.
func (in *Input) LastEdit() Place {
	if len(in.Edits) == 0 && len(in.Moves) > 0 {
		return Place{Path: in.Moves[0].To}
	}
	if len(in.Edits) == 0 && len(in.Renames) > 0 {
		return Place{Path: in.Renames[0].Path}
	}
	if len(in.Edits) == 0 {
		return Place{}
	}
	return Place{Path: in.Edits[0].Path, Span: in.Edits[0].Span}
}

// Edit returns the edit with an ID, or the newest if none has it. The move of a file, or a server's rename in it,
// counts as an empty edit at its start. There must be one of the three.
func (in *Input) Edit(id int) sdk.Edit {
	for _, edit := range in.Edits {
		if edit.ID == id {
			return edit
		}
	}
	renamed := slices.IndexFunc(in.Renames, func(rename sdk.ServerRename) bool { return rename.ID == id })
	if renamed >= 0 || len(in.Edits)+len(in.Moves) == 0 {
		rename := in.Renames[max(renamed, 0)]
		return sdk.Edit{ID: rename.ID, Path: rename.Path}
	}
	moved := slices.IndexFunc(in.Moves, func(move sdk.FileMove) bool { return move.ID == id })
	if moved >= 0 || len(in.Edits) == 0 {
		move := in.Moves[max(moved, 0)]
		return sdk.Edit{ID: move.ID, Path: move.To}
	}
	return in.Edits[0]
}
