package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// addsOnlyAsync reports whether the edit in progress has put async or await into code that is otherwise as it was.
// That is a whole edit, but the invoker takes a keyword and a space for the start of something longer.
func (r *run) addsOnlyAsync(ctx context.Context, typing *history.Typing) bool {
	async := r.Parser.Language(typing.Path).Async
	before, after := text.Texts(text.LexAll(typing.Before)), text.Texts(text.LexAll(typing.After))
	if async.Keyword == "" || len(after) != len(before)+1 {
		return false
	}
	at := 0
	for at < len(before) && before[at] == after[at] {
		at++
	}
	isKeyword := after[at] == async.Keyword || strings.HasPrefix(async.Await, after[at]+" ")
	if !isKeyword || !slices.Equal(before[at:], after[at+1:]) {
		return false
	}
	// On a line of its own, or at the end of one, it does begin something new.
	content := r.in.Text(typing.Path)
	cursor := min(typing.Cursor, len(content))
	return !text.IsBlank(content[cursor:text.LineEnd(content, cursor)]) && !r.looksUnfinished(ctx, typing)
}
