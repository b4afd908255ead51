package pipeline

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file is the first stage of a run: it decides whether the edit in progress is finished. Nothing follows from
// one that is not.

// settleTyping replaces the run's input by one that holds the finished edits alone.
func (r *run) settleTyping(ctx context.Context) {
	if r.in.Typing == nil {
		return
	}
	in := *r.in
	in.Typing = new(*in.Typing)
	if in.Typing.CommentsOutIn(r.Parser.Language(in.Typing.Path)) {
		in.Typing.Form = sdk.CommentedOut // the history knows no language, and so only the usual marks
	}
	r.stage(suggest.StageFinish, func(stage *suggest.Stage) {
		in.Progress, stage.Err = r.progress(ctx, in.Typing)
	})
	in.Typing.Finished = in.Progress.Finished >= r.policy.Finished
	if !in.Typing.Finished {
		in.Edits = in.Typing.Earlier
		// The server's new findings are mostly about the half-typed text.
		in.Diagnostics = func(context.Context, []string) []suggest.FileDiagnostic { return nil }
	}
	r.in = &in
	r.trace.Input = &in
}

// progress says how far the edit in progress has come.
func (r *run) progress(ctx context.Context, typing *history.Typing) (suggest.Progress, error) {
	// Commits cannot teach these cases: they hold no bare white space, no suggestions and hardly any trial edits.
	if typing.ID == 0 || r.in.TypesSuggestion || typing.Form == sdk.CommentedOut {
		return suggest.Progress{}, nil
	}
	if r.stopsAtUnderscore(typing) || r.typesBeforeName(ctx, typing) {
		return suggest.Progress{}, nil
	}
	if r.addsOnlyAsync(ctx, typing) {
		return suggest.Progress{Finished: 1, Whole: 1}, nil
	}
	if r.Parser.IsRejectedAt(r.in.Snapshot.File(typing.Path), typing.Span) {
		return suggest.Progress{}, nil
	}
	var failure error
	if invoker := r.Models(r.in).Invoker; invoker != nil {
		progress, err := invoker.Finished(ctx)
		if err == nil {
			return progress, nil
		}
		failure = err
	}
	if r.looksUnfinished(ctx, typing) {
		return suggest.Progress{}, failure
	}
	return suggest.Progress{Finished: 1, Whole: 1}, failure
}

// stopsAtUnderscore reports whether the name at the cursor ends in an underscore that was just typed. Some projects
// end names so, and the invoker has seen both cases. Whoever means it will move on, which finishes the edit.
func (r *run) stopsAtUnderscore(typing *history.Typing) bool {
	content := r.in.Text(typing.Path)
	rest := content[min(typing.Cursor, len(content)):]
	return typing.LastInserted == "_" && !text.IsWord(rest)
}

// typesBeforeName reports whether the cursor joins a word to the front of a name, where something new begins: a
// keyword, a first parameter, or the same name once more. Typing if before ready is no rename to ifready, though sub
// before total and max before Size may be one.
func (r *run) typesBeforeName(ctx context.Context, typing *history.Typing) bool {
	f := r.Parser.Parse(ctx, r.in.Snapshot.File(typing.Path))
	name := text.Span{Start: min(typing.Cursor, len(f.Text)), End: min(typing.Cursor, len(f.Text))}
	for name.Start > 0 && text.IsWordByte(f.Text[name.Start-1]) {
		name.Start--
	}
	for name.End < len(f.Text) && text.IsWordByte(f.Text[name.End]) {
		name.End++
	}
	if typing.Cursor <= name.Start || typing.Cursor >= name.End {
		return false
	}
	typed := f.Text[name.Start:typing.Cursor]
	old := f.Text[typing.Cursor:name.End]
	isJoined := len(text.LowerParts(typed+old)) < len(text.LowerParts(typed))+len(text.LowerParts(old))
	if !isJoined || len(text.Find(typing.Before, old)) == 0 {
		return false
	}
	decl := f.Facts.DeclAt(name.Start)
	return decl != nil && decl.Kind == sdk.Parameter || f.Language.IsKeyword(typed) || typed == old
}

// looksUnfinished stands in for the invoker. It knows only the plain cases.
func (r *run) looksUnfinished(ctx context.Context, typing *history.Typing) bool {
	content := r.in.Text(typing.Path)
	if bracketDepth(typing.After) != bracketDepth(typing.Before) {
		return true
	}
	if typing.Form == sdk.PastedBlock && strings.Count(content, strings.TrimSpace(typing.After)) > 1 {
		return true // a copy that is yet to be adapted
	}
	errors := r.Parser.Parse(ctx, r.in.Snapshot.File(typing.Path)).Facts.Errors
	return errors > 0 && errors > r.Parser.CountErrors(ctx, typing.Path, text.Apply(content, typing.Undo().Change))
}

// disturbsTyping reports whether a candidate would get in the way of the edit in progress.
func (r *run) disturbsTyping(ctx context.Context, c suggest.Candidate) bool {
	typing := r.in.Typing
	if typing == nil {
		return false
	}
	if !typing.Finished {
		return c.Path == typing.Path && (c.Lines.Overlaps(typing.Span) || c.Lines.Contains(typing.Span))
	}
	if c.Kind == suggest.Deduction || r.adaptsPaste(c) {
		return false
	}
	// The user has typed on past a guess for this place. A longer one at each pause would only flicker.
	if r.in.Progress.Whole < r.policy.SurelyWhole && r.in.Feedback.WasSuperseded(c.Path, c.Lines) {
		return true
	}
	if c.Cause == typing.ID && r.writesProse(ctx) {
		return true
	}
	if c.Features[sdk.NeedsWholeEdit] > 0 && c.Cause == typing.ID {
		return r.in.Progress.Whole < r.policy.LikelyWhole
	}
	return r.in.Progress.Whole < r.policy.Whole && c.HasText() && c.Features[sdk.Expected] == 0
}

// minProseWords is the number of changed words from which a comment is being reworded.
// Fewer put a name or a value right.
const minProseWords = 3

// writesProse reports whether the user is rewording a comment or a docstring, and has not ended a sentence. Any words
// parse there, so the invoker finds the edit whole at each pause.
func (r *run) writesProse(ctx context.Context) bool {
	typing := r.in.Typing
	content := r.in.Text(typing.Path)
	cursor := min(typing.Cursor, len(content))
	isPasted := utf8.RuneCountInString(strings.TrimSpace(typing.LastInserted)) > 1
	if isPasted || strings.HasSuffix(strings.TrimSpace(content[:cursor]), ".") {
		return false
	}
	change := text.Between(typing.Before, typing.After)
	if max(len(strings.Fields(change.Text)), len(strings.Fields(change.In(typing.Before)))) < minProseWords {
		return false
	}
	token, found := r.Parser.Parse(ctx, r.in.Snapshot.File(typing.Path)).Facts.TokenAt(cursor - 1)
	isDocstring := token.Kind == sdk.String && strings.Contains(token.In(content), "\n")
	return found && (token.Kind == sdk.Comment || isDocstring)
}

// holdsGuessesBack reports whether no new guess may appear. Those on show then stay as they are.
func (r *run) holdsGuessesBack() bool {
	return r.in.AfterUndo || r.in.Typing != nil && !r.in.Typing.Finished
}

// followsCommentedOut reports whether a candidate's cause only comments lines out. People do that to try
// something, and seldom twice.
func (r *run) followsCommentedOut(c suggest.Candidate) bool {
	i := slices.IndexFunc(r.in.Edits, func(edit sdk.Edit) bool { return edit.ID == c.Cause })
	return i >= 0 && r.in.Edits[i].CommentsOutIn(r.Parser.Language(r.in.Edits[i].Path))
}
