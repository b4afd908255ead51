package complete

import (
	"strings"

	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxEdits = 9
	maxShown = 3
	// shownMargin is how many bytes around a suggestion are read with it.
	shownMargin = 400
)

// addEdits sorts the edits into the one at the cursor and the earlier ones.
func (r *Request) addEdits() {
	c := &r.Context
	line := text.LineAt(c.Text, c.Cursor)
	c.Typing = line
	for _, edit := range r.input.Edits {
		content, known := r.input.Files.Text(edit.Path)
		if !known || !edit.Span.Fits(content) {
			continue
		}
		if !r.isEditing && edit.Path == c.Path && edit.Span.Contains(line) {
			c.Typing, c.Replaced, r.isEditing = edit.Span, edit.Before, true
		} else if len(c.Edits) < maxEdits {
			c.Edits = append(c.Edits, ghost.Edit{Path: edit.Path, Text: content, Span: edit.Span, Replaced: edit.Before})
		}
	}
}

// addShown lets the model copy from the suggestions on show, as if they were edits.
func (r *Request) addShown() {
	shown := r.input.Shown
	for _, change := range shown[:min(len(shown), maxShown)] {
		content, known := r.input.Files.Text(change.Path)
		if !known || !change.Fits(content) || text.IsBlank(change.Text) {
			continue
		}
		near := text.Span{Start: max(0, change.Start-shownMargin), End: min(len(content), change.End+shownMargin)}
		near = text.WholeLines(content, near)
		changed := content[near.Start:change.Start] + change.Text + content[change.End:near.End]
		start := change.Start - near.Start
		edit := ghost.Edit{
			Path:     change.Path,
			Text:     changed,
			Span:     text.WholeLines(changed, text.Span{Start: start, End: start + len(change.Text)}),
			Proposed: true,
		}
		if !change.Empty() {
			edit.Replaced = text.WholeLines(content, change.Span).In(content)
		}
		r.Context.Edits = append(r.Context.Edits, edit)
	}
}

// restOfShown returns what is left to type of a suggestion that the user has begun to type by hand.
func (r *Request) restOfShown() (text.Change, bool) {
	c := &r.Context
	line := text.LineAt(c.Text, c.Cursor)
	for _, change := range r.input.Shown {
		if !r.isEditing || change.Path != c.Path || !change.Fits(c.Text) || !change.Touches(line) {
			continue
		}
		lines := text.WholeLines(c.Text, change.Span).Join(line)
		wanted := c.Text[lines.Start:change.Start] + change.Text + c.Text[change.End:lines.End]
		wanted, isBegun := strings.CutPrefix(wanted, c.Text[lines.Start:c.Cursor])
		if !isBegun {
			continue
		}
		if rest, ok := insertionFor(c.Text[c.Cursor:lines.End], wanted); ok {
			rest.Span = rest.Shift(c.Cursor)
			return rest, r.Allows(rest)
		}
	}
	return text.Change{}, false
}

// insertionFor returns the change at the start of present that turns it into wanted. It takes in as few of the closing
// brackets there as it can, and nothing else.
func insertionFor(present, wanted string) (text.Change, bool) {
	closing := len(present) - len(strings.TrimLeft(present, closingCharacters))
	for taken := 0; taken <= closing; taken++ {
		if inserted, fits := strings.CutSuffix(wanted, present[taken:]); fits {
			return text.Change{Span: text.Span{End: taken}, Text: inserted}, true
		}
	}
	return text.Change{}, false
}
