package history

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file takes in edits that the history has not seen being made: those of an earlier sitting, or of a tool.

// An Adoption is some such edits.
type Adoption struct {
	// Edits are to be followed, the most telling first. Context only says what has been done already, as accepted
	// suggestions do.
	Edits, Context []sdk.Edit
	// Texts has the text that the edits of each file lie in.
	Texts map[string]string
}

// Adopt makes edits the newest ones, and returns them with their IDs. One that meets a known edit takes its place if
// replaces says so, and is else left out. Each file must be synced afterwards, as its text may have moved on.
func (h *History) Adopt(a Adoption, replaces func(sdk.Edit) bool) []sdk.Edit {
	h.Settle()
	// An accepted suggestion is remembered while an edit with a lower ID is, and the order is by stamp and then by ID.
	first := h.clock
	h.clock += len(a.Edits) + len(a.Context) + 2
	byFile := map[string][]entry{}
	for i, edit := range a.Edits {
		edit.ID = first + len(a.Edits) - i
		byFile[edit.Path] = append(byFile[edit.Path], entry{Edit: edit, stamp: h.clock})
	}
	for i, edit := range a.Context {
		edit.ID = first + len(a.Edits) + 1 + i
		byFile[edit.Path] = append(byFile[edit.Path], entry{Edit: edit, stamp: h.clock - 1, accepted: true})
	}

	var adopted []sdk.Edit
	for path, entries := range byFile {
		content := a.Texts[path]
		d := h.doc(path, content)
		var added []entry
		d.settled, added = d.settled.with(entries, content, replaces)
		adopted = append(adopted, editsOf(added)...)
		// The typing in progress is judged from these two.
		d.start, _ = d.start.with(added, content, replaces)
		d.keys.finished, _ = d.keys.finished.with(added, content, replaces)
	}
	h.quiet = h.quiet && len(adopted) == 0
	return adopted
}

// with returns r with those of some entries that fit in, and these as they were given. They lie in content.
func (r record) with(entries []entry, content string, replaces func(sdk.Edit) bool) (record, []entry) {
	steps := text.DiffLines(content, r.text)
	var given, moved []entry
	for _, e := range entries {
		span, intact := text.Move(e.Span, steps...)
		isInTheWay := func(known entry) bool { return known.Span.Touches(span) && !replaces(known.Edit) }
		if intact && span.Fits(r.text) && span.In(r.text) == e.After && !slices.ContainsFunc(r.edits, isInTheWay) {
			given = append(given, e)
			e.Span = span
			e.Labels = nil // the pipeline labels an edit as it stands at each run
			moved = append(moved, e)
		}
	}
	r = r.without(func(known entry) bool {
		return slices.ContainsFunc(moved, func(e entry) bool { return e.Span.Touches(known.Span) })
	})
	r.edits = append(r.edits, moved...)
	slices.SortFunc(r.edits, func(a, b entry) int { return a.Span.Start - b.Span.Start })
	return r, given
}

// Disown makes some edits part of the original text, if the user is about to change a span that meets them. What they
// type is then an edit of its own, and does not amend those. The span is one of the file's present text.
func (h *History) Disown(path string, span text.Span, which func(sdk.Edit) bool) {
	d := h.docs[path]
	if d == nil || !slices.ContainsFunc(d.settled.edits, func(e entry) bool { return which(e.Edit) }) {
		return
	}
	span, _ = text.Move(text.WholeLines(d.now, span), text.Between(d.now, d.settled.text))
	gone := map[int]bool{}
	for _, e := range d.settled.edits {
		gone[e.ID] = which(e.Edit) && e.Span.Touches(span)
	}
	isGone := func(e entry) bool { return gone[e.ID] }
	d.start = d.start.without(isGone)
	d.settled = d.settled.without(isGone)
	d.keys.finished = d.keys.finished.without(isGone)
}

// HasText reports whether a text is the one that the history has last seen of a file.
func (h *History) HasText(path, content string) bool {
	d := h.docs[path]
	return d != nil && d.now == content
}
