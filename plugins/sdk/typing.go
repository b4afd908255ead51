package sdk

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A PartialEdit is the edit that the user is still at: they have not left its place, saved, or asked for suggestions.
type PartialEdit struct {
	// Edit is the net change so far. Its ID is 0 while only white space has changed.
	Edit
	// Cursor is an offset in the present text.
	Cursor int
	Form   TypingForm
	// Pasted is the block that the edit began with, if its form is [PastedBlock].
	Pasted string
	// Finished says that the invoker takes the edit for finished all the same. Only then is it among [Pass.Edits].
	Finished bool
}

// A TypingForm says what kind of work an edit in progress is.
type TypingForm int

// The forms of an edit in progress.
const (
	InPlace      TypingForm = iota // changes or deletes what was there
	NewCode                        // adds lines, key by key
	PastedBlock                    // adds lines that were pasted, and may since have been adapted
	CommentedOut                   // puts comment marks before lines, as people do to try something
)

// CommentsOut reports whether e only puts a mark such as // or # before each of its lines.
func (e Edit) CommentsOut() bool { return e.CommentsOutIn(&Language{}) }

// CommentsOutIn is like [Edit.CommentsOut], and also knows the marks that the file's language declares.
func (e Edit) CommentsOutIn(language *Language) bool {
	before := text.SplitLines(e.Before)
	after := text.SplitLines(e.After)
	if len(before) != len(after) || text.IsBlank(e.Before) {
		return false
	}
	for i := range before {
		code := strings.TrimSpace(before[i])
		mark, keepsCode := strings.CutSuffix(strings.TrimSpace(after[i]), code)
		mark = strings.TrimSpace(mark)
		if code != "" && (!keepsCode || !language.IsLineComment(mark)) {
			return false
		}
	}
	return true
}
