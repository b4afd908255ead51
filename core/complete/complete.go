// Package complete chooses the ghost text at the cursor.
//
// It runs at every key, so it asks no plugin and no server: it works from what its caller already has.
// [Completer.Complete] keeps no state. The project's n-gram index is an immutable value too, which an [Indexer] renews
// in the background.
package complete

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Files gives the present texts. A file that is ignored or may hold secrets has none.
type Files interface {
	Text(path string) (string, bool)
}

// An Input is one request for ghost text. Only Files and Path are required.
type Input struct {
	Files  Files
	Path   string
	Cursor int // a byte offset
	// Edits are the user's recent edits, newest first, with the one in progress among them.
	Edits []sdk.Edit
	// Deleted is the user's last deletion in this file.
	Deleted Deletion
	// Shown has the changes of the suggestions on show, best first.
	Shown []sdk.Change
	// Facts are those that adapters have already given, for this file and others.
	Facts []FileFacts
	// Offers are the server's last completion items in this file.
	Offers Offers
	Index  *Index
	// Explicit says that the user pressed a key to ask, and so would rather see a doubtful text than none.
	Explicit bool
}

// A Completion is a ghost text.
type Completion struct {
	// Change begins at the cursor. It replaces nothing, or closing brackets and quotes that its text has too.
	text.Change
	// Probability is the filter's estimate that the text is right, or 0 for the rest of a suggestion on show.
	Probability float64
}

// A Completer is a model and a policy.
type Completer struct {
	Model  *ghost.Model
	Policy Policy
}

// Complete returns the ghost text for an input, if there is one.
func (c Completer) Complete(in *Input) (Completion, bool) {
	r, ok := NewRequest(in)
	if !ok {
		return Completion{}, false
	}
	if change, ok := r.restOfShown(); ok {
		return Completion{Change: change}, true
	}
	options := slices.DeleteFunc(c.Model.Options(&r.Context), func(o ghost.Option) bool { return !r.Allows(o.Change) })
	best, ok := c.Policy.choose(options, in.Explicit)
	return Completion{Change: best.Change, Probability: best.Probability}, ok
}

// A Request is an input that has been checked, and put in the model's terms. Training starts from it too.
type Request struct {
	Context ghost.Context
	input   *Input
	// isEditing says that the cursor's line is part of a recent edit. Otherwise the user may only be passing through.
	isEditing bool
	// deleted is what the lines at deletedAt were before the last deletion.
	deleted   string
	deletedAt text.Span
}

// NewRequest returns false for an input that gets no ghost text whatever the model says.
func NewRequest(in *Input) (*Request, bool) {
	content, known := in.Files.Text(in.Path)
	at := text.Span{Start: in.Cursor, End: in.Cursor}
	if !known || !at.Fits(content) || strings.HasSuffix(content[:in.Cursor], "\r") {
		return nil, false
	}
	r := &Request{input: in, Context: ghost.Context{Path: in.Path, Text: content, Cursor: in.Cursor}}
	r.addEdits()
	line := text.LineAt(content, in.Cursor)
	if !r.isEditing && !in.Explicit && strings.Trim(content[in.Cursor:line.End], closingCharacters+";, \t\r\n") != "" {
		return nil, false
	}
	r.addDeletion()
	r.addShown()
	r.addNames()
	if in.Index != nil {
		r.Context.Project = in.Index.shards()
	}
	return r, true
}

// closingCharacters are those that an editor adds after the cursor.
const closingCharacters = ")]}\"'`"

// Allows reports whether a change at the cursor may be shown, however likely it is.
func (r *Request) Allows(change text.Change) bool {
	// Accepting a single character saves no key.
	if utf8.RuneCountInString(strings.TrimSpace(change.Text))-change.Len() < 2 {
		return false
	}
	if beginsOnNextLine(change.Text) && !r.isEditing && !r.input.Explicit {
		return false
	}
	return !r.restores(change)
}

func beginsOnNextLine(s string) bool { return text.IsBlank(s[:text.LineEnd(s, 0)]) }
