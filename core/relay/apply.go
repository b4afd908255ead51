package relay

import (
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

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

func receiptOf(applied []suggest.Suggestion) receipt {
	rec := receipt{IDs: idsOf(applied)}
	if len(applied) > 1 {
		rec.Message = fmt.Sprintf("made %s in %s", phrase.Count(len(applied), "edit"), allFilesOf(applied))
	}
	return rec
}

// offer returns the receipt for an edit that the editor is given inline.
func (r *relay) offer(changes []suggest.Suggestion, a atlas) receipt {
	if r.offered == nil || len(r.offered) == maxOffers {
		r.offered = map[string]batch{}
	}
	r.lastID++
	rec := receiptOf(changes)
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

// apply has the editor make some suggestions, and then answers the command.
func (r *relay) apply(id string, chosen []suggest.Suggestion, a atlas) {
	r.send(id, chosen, a, func() {
		r.reverts = batchOf(chosen, a)
		r.enqueue(func() { r.applied(receiptOf(chosen)) })
	})
}

func (r *relay) send(id string, changes []suggest.Suggestion, a atlas, made func()) {
	params := protocol.ApplyWorkspaceEditParams{Label: new("ensue"), Edit: *r.editOf(changes, a)}
	r.ask(r.toEditor, protocol.ServerWorkspaceApplyEdit, params, func(reply jsonrpc.Message) {
		if !reply.Get("result.applied").Bool() {
			cause := reply.Get("result.failureReason").Str + reply.Get("error.message").Str
			r.toEditor.Send(jsonrpc.Failure(id, jsonrpc.RequestFailed, strings.TrimSpace("the editor did not apply the edit. "+cause)))
			return
		}
		made()
		r.toEditor.Send(jsonrpc.Reply(id, nil))
	})
}
