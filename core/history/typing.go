package history

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// minPastedTokens tells a pasted block from what an editor adds to a key, such as a closing brace on its own line.
const minPastedTokens = 4

// A Typing is the edit in progress, with how it was made.
type Typing struct {
	sdk.PartialEdit
	// Changes counts the changes that the editor has sent since the user came to this place.
	Changes int
	// LastInserted and LastDeleted are the texts of the last of them.
	LastInserted, LastDeleted string
	// Amends says that the user has come back to an earlier edit.
	Amends bool
	// Earlier are the edits that were finished before, newest first, at their places in the present text.
	// One that the typing has changed is not among them.
	Earlier []sdk.Edit
}

// keystrokes is what a doc remembers of how its run was typed.
type keystrokes struct {
	changes                   int
	lastInserted, lastDeleted string
	pasted                    string
	// left says that the user has finished the run, whatever its text.
	left bool
	// finished is the record at the last point at which the run was finished, or seemed so.
	finished record
}

func (k *keystrokes) record(before string, change text.Change) {
	isBlock := strings.Contains(change.Text, "\n") && len(text.LexAll(change.Text)) >= minPastedTokens
	if k.changes == 0 && isBlock && text.IsBlank(change.In(before)) {
		k.pasted = change.Text
	}
	k.changes++
	k.lastInserted = change.Text
	k.lastDeleted = change.In(before)
	k.left = false
}

// Typing returns the edit in progress as of the last [History.Settle], or nil if all edits are finished.
func (h *History) Typing() *Typing {
	d := h.active
	if d == nil || d.caret < 0 || d.keys.left || d.origin.isAccept() || h.quiet || h.docs[d.path] != d {
		return nil
	}
	typing := &Typing{Changes: d.keys.changes, LastInserted: d.keys.lastInserted, LastDeleted: d.keys.lastDeleted}
	typing.Cursor = min(d.caret, len(d.settled.text))
	typing.Span = text.Span{Start: typing.Cursor, End: typing.Cursor}
	typing.Form = sdk.NewCode
	if e, ok := d.entryAtCaret(); ok {
		typing.Edit = e.Edit
		typing.Form = formOf(e)
		typing.Pasted = e.pasted
		typing.Amends = e.ID < d.stamp
		// Where the text repeats, a diff may put the change later than it was made.
		typing.Cursor = min(max(typing.Cursor, e.Span.Start), max(e.Span.Start, e.Span.End))
	}
	typing.Path = d.path
	typing.Earlier = h.editsBefore(d)
	return typing
}

func (d *doc) entriesOfRun() []entry {
	return slices.DeleteFunc(slices.Clone(d.settled.edits), func(e entry) bool { return e.stamp != d.stamp })
}

// entryAtCaret returns the edit of the run that is nearest to where it last changed the text.
func (d *doc) entryAtCaret() (entry, bool) {
	distance := func(e entry) int { return max(0, e.Span.Start-d.caret, d.caret-e.Span.End) }
	ofRun := d.entriesOfRun()
	if len(ofRun) == 0 {
		return entry{}, false
	}
	return slices.MinFunc(ofRun, func(a, b entry) int { return distance(a) - distance(b) }), true
}

func formOf(e entry) sdk.TypingForm {
	switch {
	case e.CommentsOut():
		return sdk.CommentedOut
	case !text.IsBlank(e.Before):
		return sdk.InPlace
	case e.pasted != "":
		return sdk.PastedBlock
	}
	return sdk.NewCode
}

// editsBefore returns the edits without what has been typed in d since they were last finished. New lines below a
// rename make one edit with it, and the rename must go on being followed while they are typed.
func (h *History) editsBefore(d *doc) []sdk.Edit {
	recent, _, _ := h.split()
	all := slices.DeleteFunc(recent, func(e entry) bool { return e.Path == d.path && e.stamp == d.stamp })
	ofRun := d.entriesOfRun()
	steps := text.DiffLines(d.keys.finished.text, d.settled.text)
	for _, e := range d.keys.finished.edits {
		moved, intact := text.Move(e.Span, steps...)
		// Lines that are typed where others were deleted make that edit another.
		refilled := e.Span.Empty() && slices.ContainsFunc(steps, func(c text.Change) bool { return c.Touches(e.Span) })
		isAmended := slices.ContainsFunc(ofRun, func(now entry) bool { return now.Span.Contains(moved) })
		if intact && isAmended && !refilled {
			e.Path = d.path
			e.Span = moved
			all = append(all, e)
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return b.stamp - a.stamp })
	return editsOf(all)
}

// Checkpoint records that the edit in progress seems finished. If the user types on, what they have made so far
// stays among [Typing.Earlier] for as long as they leave its lines alone.
func (h *History) Checkpoint() {
	if d := h.active; d != nil {
		d.keys.finished = d.settled
	}
}

// Finish records that the user has left the edit in progress, or said that it is finished.
func (h *History) Finish() {
	h.Settle()
	h.Checkpoint()
	if d := h.active; d != nil {
		d.keys.left = true
	}
}
