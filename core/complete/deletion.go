package complete

import (
	"slices"

	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxCompared is how many bytes of a deleted text are compared with a ghost text.
const maxCompared = 4 << 10

// A Deletion remembers a file as it was before the user last deleted something in it.
//
// An edit knows only what it replaced in the end. This also knows a text that was typed and then deleted again.
type Deletion struct {
	before string
	// line is where the deleting goes on, in the present text. It is empty once something has been typed.
	line text.Span
}

// After returns the last deletion once a change has been made to the text before. Keys that delete one after the other
// in one place make one deletion.
func (d Deletion) After(before string, change text.Change) Deletion {
	if !change.Empty() && (d.line.Empty() || !change.Touches(d.line)) {
		d.before = before
	}
	d.line = text.Span{}
	if change.Text == "" {
		d.line = text.Span{Start: text.LineStart(before, change.Start), End: text.LineEnd(before, change.End) - change.Len()}
	}
	return d
}

// restores reports whether a change at the cursor would bring back what the user has just deleted there, or a part
// of it. Once they have typed something else in its place, the deleted text is a source like any other.
func (r *Request) restores(change text.Change) bool {
	c := &r.Context
	if retypes(c.Replaced, c.Text[c.Typing.Start:c.Cursor], change.Text, c.Text[c.Cursor:c.Typing.End]) {
		return true
	}
	return retypes(r.deleted, c.Text[r.deletedAt.Start:c.Cursor], change.Text, c.Text[c.Cursor:r.deletedAt.End])
}

// addDeletion finds the lines around the cursor that differ from those before the last deletion.
func (r *Request) addDeletion() {
	c := &r.Context
	r.deletedAt = text.LineAt(c.Text, c.Cursor)
	if before := r.input.Deleted.before; before != "" {
		undo := text.Between(c.Text, before)
		r.deletedAt = r.deletedAt.Join(text.WholeLines(c.Text, undo.Span))
		r.deleted = before[r.deletedAt.Start : r.deletedAt.End+undo.Growth()]
	}
}

// retypes reports whether an inserted text, between what is typed and what follows, goes on with an old text: all of it
// is a part of the old one, or it brings back all that is missing.
func retypes(old, typed, inserted, following string) bool {
	if text.IsBlank(old) || len(typed) > maxCompared {
		return false
	}
	oldTokens, newTokens := visibleTokens(old), visibleTokens(typed+inserted)
	same := commonPrefix(oldTokens, newTokens)
	if same == len(newTokens) {
		return true
	}

	// A begun word may be changed by the insertion, so it does not count as typed.
	typedCount := commonPrefix(visibleTokens(typed), newTokens)
	missing, kept := oldTokens[min(typedCount, len(oldTokens)):], visibleTokens(following)
	for len(missing) > 0 && len(kept) > 0 && missing[len(missing)-1] == kept[len(kept)-1] {
		missing, kept = missing[:len(missing)-1], kept[:len(kept)-1]
	}
	return len(missing) > 0 && same >= typedCount+len(missing)
}

func visibleTokens(s string) []string {
	tokens := ghost.Tokens(s[:min(len(s), 2*maxCompared)])
	return slices.DeleteFunc(tokens, func(t string) bool { return t == ghost.LineBreak })
}

func commonPrefix(a, b []string) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return same
}
