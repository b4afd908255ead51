package history

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// PresentEdits returns the edits up to the last key, newest first. Those not yet settled have no ID and no blocks.
//
// Unlike [History.Settle] it changes nothing and decides nothing, so it can be called at every key: a backspace
// between two calls does not become an undo.
func (h *History) PresentEdits() []sdk.Edit {
	edits := h.Edits()
	d := h.active
	if d == nil || h.docs[d.path] != d || d.now == d.settled.text {
		return edits
	}

	steps := text.DiffLines(d.settled.text, d.now)
	var untouched []sdk.Edit
	var amended []text.Change // as they would be undone
	for _, e := range edits {
		if e.Path == d.path && slices.ContainsFunc(steps, func(step text.Change) bool { return step.Touches(e.Span) }) {
			amended = append(amended, e.Undo().Change)
			continue
		}
		if e.Path == d.path {
			e.Span, _ = text.Move(e.Span, steps...)
		}
		untouched = append(untouched, e)
	}
	text.Sort(amended)

	// The typing is compared with the text before the edits that it touches, and so takes their place.
	base := text.Apply(d.settled.text, amended...)
	hunks := text.DiffLines(base, d.now)
	typed := make([]sdk.Edit, len(hunks))
	for i, undo := range text.Invert(base, hunks) {
		typed[i] = sdk.Edit{Path: d.path, Span: undo.Span, Before: undo.Text, After: hunks[i].Text}
	}
	return append(typed, untouched...)
}
