package relay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/engine"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The commands. The first argument is a suggestion's id; without one they act on the best.
const (
	commandApply      = "ensue.apply" // a second argument n chooses the nth alternative
	commandApplyGroup = "ensue.applyGroup"
	commandNext       = "ensue.next"
	commandDismiss    = "ensue.dismiss"
	commandDismissAll = "ensue.dismissAll"
	commandApplied    = "ensue.applied" // follows an inline edit; its argument is a receipt
	commandIntent     = "ensue.intent"  // its arguments say what the user is doing; none take that back
)

var commandNames = []string{commandApply, commandApplyGroup, commandNext, commandDismiss, commandDismissAll, commandApplied, commandIntent}

// commandID returns the name under which a command is listed. VS Code refuses
// a second server with the same commands, so each ensue has its own.
func (r *relay) commandID(name string) string { return name + strings.TrimPrefix(r.instance, "ensue") }

// commandOf returns the command that a listed or a bare name stands for, if it is one of ours.
func (r *relay) commandOf(id string) (string, bool) {
	i := slices.IndexFunc(commandNames, func(name string) bool { return id == name || id == r.commandID(name) })
	return commandNames[max(i, 0)], i >= 0
}

// A receipt says what an edit has applied.
type receipt struct {
	IDs     []int  `json:"ids"`
	Message string `json:"message,omitempty"`
}

func receiptOf(applied []engine.Suggestion) receipt {
	rec := receipt{IDs: idsOf(applied)}
	if len(applied) > 1 {
		rec.Message = fmt.Sprintf("made %s in %s", phrase.Count(len(applied), "edit"), phrase.AllFiles(applied))
	}
	return rec
}

func idsOf(suggestions []engine.Suggestion) []int {
	var ids []int
	for _, s := range suggestions {
		ids = append(ids, s.ID)
	}
	return ids
}

// execute carries out a command. It runs in the engine's queue, so the board is that of the text it was given for.
func (r *relay) execute(m jsonrpc.Message, name string) {
	after := func() {}
	r.locked(func() { after = r.carryOut(m.ID, name, m.Get("params.arguments")) })
	if after != nil {
		after()
		r.locked(r.publish)
		r.toEditor.Send(jsonrpc.Reply(m.ID, nil))
	}
}

// carryOut returns what is left to do without the lock, or nil if it has seen to the reply itself.
func (r *relay) carryOut(id, name string, arguments gjson.Result) (after func()) {
	b, atlas := r.current()
	wanted := int(arguments.Get("0").Int())
	s, found := b.Find(wanted)
	if wanted == 0 || name == commandNext {
		s, found = following(b, wanted)
	}
	switch {
	case name == commandApplied:
		rec := receipt{Message: arguments.Get("0.message").Str}
		for _, applied := range arguments.Get("0.ids").Array() {
			rec.IDs = append(rec.IDs, int(applied.Int()))
		}
		return func() { r.applied(rec) }
	case name == commandIntent:
		var words []string
		for _, argument := range arguments.Array() {
			words = append(words, argument.String())
		}
		return func() { r.engine.SetIntent(strings.Join(words, " ")) }
	case name == commandDismissAll:
		return func() { r.engine.Dismiss(idsOf(b.All)...) }
	case !found && wanted == 0:
		r.tell(protocol.MessageTypeInfo, "there is nothing to suggest")
	case !found:
		r.tell(protocol.MessageTypeInfo, "that suggestion no longer holds")
	case name == commandDismiss:
		return func() { r.engine.Dismiss(s.ID) }
	case name == commandNext || s.Jump:
		r.goTo(b, s, atlas)
	default:
		chosen := b.GroupOf(s)
		if name == commandApply {
			if n := int(arguments.Get("1").Int()); n > 0 && n <= len(s.Alternatives) {
				s.Text = s.Alternatives[n-1]
			}
			chosen = []engine.Suggestion{s}
		}
		r.apply(id, chosen, atlas)
		return nil
	}
	return func() {}
}

func (r *relay) applied(rec receipt) {
	r.engine.Applied(rec.IDs...)
	if rec.Message != "" {
		r.tell(protocol.MessageTypeInfo, rec.Message)
	}
}

// apply has the editor make an edit, and then answers the command.
func (r *relay) apply(id string, chosen []engine.Suggestion, a atlas) {
	params := protocol.ApplyWorkspaceEditParams{Label: new("ensue"), Edit: *r.editOf(chosen, a)}
	r.ask(r.toEditor, protocol.ServerWorkspaceApplyEdit, params, func(reply jsonrpc.Message) {
		if !reply.Get("result.applied").Bool() {
			cause := reply.Get("result.failureReason").Str + reply.Get("error.message").Str
			r.toEditor.Send(jsonrpc.Failure(id, jsonrpc.RequestFailed, strings.TrimSpace("the editor did not apply the edit. "+cause)))
			return
		}
		r.enqueue(func() { r.applied(receiptOf(chosen)) })
		r.toEditor.Send(jsonrpc.Reply(id, nil))
	})
}

func (r *relay) goTo(b *engine.Board, s engine.Suggestion, a atlas) {
	if !r.editor.Get("window.showDocument.support").Bool() {
		r.tell(protocol.MessageTypeInfo, "the next is at "+phrase.Place(b, s))
		return
	}
	where := a.of(s.Path).Range(text.Span{Start: s.Start, End: s.Start})
	params := protocol.ShowDocumentParams{URI: r.uriOf(s.Path), TakeFocus: new(true), Selection: &where}
	r.ask(r.toEditor, protocol.ServerWindowShowDocument, params, func(jsonrpc.Message) {})
}
