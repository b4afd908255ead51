package relay

import (
	"errors"
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
)

// maxOffers is how many inline edits are remembered until the editor says which it has made.
const maxOffers = 64

// A receipt says what an edit has applied.
type receipt struct {
	IDs     []int  `json:"ids"`
	Message string `json:"message,omitempty"`
	Offer   string `json:"offer,omitempty"`
}

// receiptOf has a message for several edits, and for any that leave something undone.
func receiptOf(applied []suggest.Suggestion, undone ...string) receipt {
	rec := receipt{IDs: idsOf(applied)}
	made := inFiles("made "+phrase.Count(len(applied), "edit"), applied, "")
	if message := withCaveats(made, undone...); len(applied) > 1 || message != made {
		rec.Message = message
	}
	return rec
}

// offer returns the receipt for an edit that the editor is given inline.
func (r *relay) offer(changes []suggest.Suggestion, a atlas, remainder string) receipt {
	if r.offered == nil || len(r.offered) == maxOffers {
		r.offered = map[string]batch{}
	}
	r.lastID++
	rec := receiptOf(changes, remainder)
	rec.Offer = fmt.Sprint(r.lastID)
	r.offered[rec.Offer] = batchOf(changes, a)
	return rec
}

func idsOf(suggestions []suggest.Suggestion) []int {
	var ids []int
	for _, s := range suggestions {
		ids = append(ids, s.ID)
	}
	return ids
}

func (r *relay) applied(rec receipt) {
	r.session.Applied(rec.IDs...)
	if rec.Message != "" {
		r.tell(protocol.MessageTypeInfo, rec.Message)
	}
}

// applying is what is known of the edits that the editor was given.
type applying struct {
	// delivering says that an edit is on its way. A second would be made for the text before the first.
	delivering bool
	// editedUnseen has the text on disk of each closed file that we have had edited, and have not seen since.
	editedUnseen map[string]string
}

// A delivery is an edit that a command has asked for.
type delivery struct {
	command string // the id of its request
	changes []suggest.Suggestion
	atlas   atlas // of the texts that they are for
	// whole says that no file is to be changed unless all can be.
	whole bool
	// made is called, under the lock, with the changes that the editor has made and why any others were left out.
	made func(changes []suggest.Suggestion, leftOut string)
}

// apply has the editor make some suggestions, and then answers the command. The user is told the remainder too.
func (r *relay) apply(id string, chosen []suggest.Suggestion, a atlas, remainder string) {
	r.deliver(delivery{command: id, changes: chosen, atlas: a, made: func(made []suggest.Suggestion, leftOut string) {
		r.reverts = batchOf(made, a)
		r.noteApplied(made)
		r.enqueueLater(func() { r.applied(receiptOf(made, leftOut, remainder)) })
	}})
}

// deliver checks the files of an edit, off the lock, and sends it.
func (r *relay) deliver(d delivery) {
	if r.delivering {
		r.inform(d.command, "the editor has yet to finish the last edit")
		return
	}
	r.delivering = true
	go func() {
		reply := jsonrpc.Failure(d.command, jsonrpc.InternalError, "ensue met a bug: see its log")
		defer r.locked(func() {
			r.delivering = false
			r.toEditor.Send(reply)
		})
		defer fault.Contain(r.log, "applying an edit")
		if err := r.checkAndSend(d); err != nil {
			reply = jsonrpc.Failure(d.command, jsonrpc.RequestFailed, err.Error())
		} else {
			reply = jsonrpc.Reply(d.command, nil)
		}
	}()
}

func (r *relay) checkAndSend(d delivery) error {
	paths := pathsOf(d.changes)
	if err := r.bringIntoSight(paths, d.atlas); err != nil {
		return err
	}
	stale := changedOnDisk(paths, d.atlas)
	for path := range stale {
		r.enqueue(func() { r.session.Reread(path) })
	}
	var outcome <-chan error
	r.locked(func() {
		safe, leftOut := r.look(stale).sift(d.changes, d.atlas)
		if len(safe) == 0 || d.whole && leftOut != "" {
			r.tell(protocol.MessageTypeWarning, "nothing was changed: "+leftOut)
			return
		}
		outcome = r.requestEdit(safe, d.atlas, func() {
			r.noteEdited(batchOf(safe, d.atlas))
			d.made(safe, leftOut)
		})
	})
	return r.awaitEdit(outcome)
}

// requestEdit sends an edit to the editor. If that makes it, made is called under the lock.
func (r *relay) requestEdit(changes []suggest.Suggestion, a atlas, made func()) <-chan error {
	outcome := make(chan error, 1)
	params := protocol.ApplyWorkspaceEditParams{Label: new("ensue"), Edit: *r.editOf(changes, a)}
	r.requested = batchOf(changes, a)
	r.ask(r.toEditor, protocol.ServerWorkspaceApplyEdit, params, func(reply jsonrpc.Message) {
		defer close(outcome)
		if reply.Get("result.applied").Bool() {
			made()
			return
		}
		cause := reply.Get("result.failureReason").Str + reply.Get("error.message").Str
		outcome <- errors.New(strings.TrimSpace("the editor did not apply the edit. " + cause))
	})
	return outcome
}

// awaitEdit waits for the outcome of an edit, if one was sent.
func (r *relay) awaitEdit(outcome <-chan error) error {
	if outcome == nil {
		return nil
	}
	select {
	case err := <-outcome:
		return err
	case <-r.life.Done():
		return r.life.Err()
	}
}

// noteEdited remembers the files of an edit that the editor has made without opening them to an ensue.
func (r *relay) noteEdited(files batch) {
	if r.editedUnseen == nil {
		r.editedUnseen = map[string]string{}
	}
	others := r.shared.Others()
	for path, f := range files {
		if r.byPath[path] == nil && !others.Follow(path) {
			r.editedUnseen[path] = f.before
		}
	}
}
