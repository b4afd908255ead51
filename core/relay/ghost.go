package relay

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file answers the editor's requests for ghost text, alone or after the server's own items.

// MethodInlineCompletion asks for ghost text. It is of LSP 3.18, which is newer than glsp.
const MethodInlineCompletion = "textDocument/inlineCompletion"

const (
	// triggerInvoked is the trigger kind of a request that the user made with a key.
	triggerInvoked = 1
	// maxHoldForGhost is how long the server's inline completions wait for ours, which take a few milliseconds.
	maxHoldForGhost = 200 * time.Millisecond
	// maxCompletionItems is how many items of a completion reply are read.
	maxCompletionItems = 4000
)

type ghostText struct {
	// offersGhostText says that the editor can show it, and that the user has not switched it off.
	offersGhostText bool
	// serverCompletesInline says that the server has inline completions of its own.
	serverCompletesInline bool
	ghostRequests         map[string]*ghostRequest // by the key of their id
}

// A ghostRequest is answered once our item is known, and the server's reply if it was asked too.
type ghostRequest struct {
	id          string
	doc         *document // nil if it is not open
	cancelled   bool
	awaitsOurs  bool
	item        *inlineItem
	awaitsReply bool
	reply       jsonrpc.Message
	// stopWaiting ends wait, and with it the wait for the user's endpoint. The built-in text does not depend on it.
	wait        context.Context
	stopWaiting context.CancelFunc
}

type inlineItem struct {
	InsertText string         `json:"insertText"`
	Range      protocol.Range `json:"range"`
}

// offerGhostText adds the capability to the server's answer to initialize.
func (r *relay) offerGhostText(set func(path string, value any)) {
	if !r.editor.Get("textDocument.inlineCompletion").IsObject() || r.settings.Disables(session.SourceGhost) {
		return
	}
	r.offersGhostText, r.ghostRequests = true, map[string]*ghostRequest{}
	r.serverCompletesInline = granted(r.server.Get("inlineCompletionProvider"))
	if !r.serverCompletesInline {
		set("inlineCompletionProvider", true)
	}
	r.enqueue(r.session.StartGhostText)
}

// serveGhostText begins the answer to a request, and reports whether it is ours alone. If not, the server gets it too.
func (r *relay) serveGhostText(m jsonrpc.Message) bool {
	if !r.offersGhostText || r.leaving {
		return false
	}
	asked := &ghostRequest{
		id:          m.ID,
		doc:         r.find(m.Get("params.textDocument.uri").Str),
		awaitsReply: r.serverCompletesInline,
		reply:       jsonrpc.Reply(m.ID, map[string]any{"items": []any{}}),
	}
	asked.wait, asked.stopWaiting = context.WithCancel(r.life)
	r.ghostRequests[jsonrpc.Key(m.ID)] = asked
	encoding := r.encoding
	// The queue has the editor's changes, so the session will have the text that the request is about.
	asked.awaitsOurs = asked.doc != nil && r.enqueue(func() { r.findGhostText(asked, m.Get("params"), encoding) })
	r.answerGhostRequest(asked)
	return !r.serverCompletesInline
}

// findGhostText takes the session's state in the queue, and leaves the queue for the rest.
func (r *relay) findGhostText(asked *ghostRequest, params gjson.Result, encoding lsp.Encoding) {
	find := func() *inlineItem { return nil }
	defer func() { // also after a panic, so that the request is answered
		go func() {
			var item *inlineItem
			defer r.locked(func() {
				asked.item, asked.awaitsOurs = item, false
				r.answerGhostRequest(asked)
			})
			defer fault.Contain(r.log, "finding ghost text")
			item = find()
		}()
	}()

	isWanted := false
	r.locked(func() { isWanted = r.wantsGhostText(asked) })
	if content, known := r.session.Text(asked.doc.path); !isWanted || !known || content != asked.doc.text {
		return
	}
	mapper := encoding.Map(asked.doc.text)
	cursor, isInside := offsetInside(mapper, params.Get("position"))
	if !isInside {
		return
	}
	completion := r.session.Complete(asked.doc.path, cursor, params.Get("context.triggerKind").Int() == triggerInvoked)
	find = func() *inlineItem {
		if found, ok := completion(asked.wait); ok {
			return &inlineItem{InsertText: found.Text, Range: mapper.Range(found.Span)}
		}
		return nil
	}
}

// offsetInside returns the offset of a position, unless that is malformed or lies outside the text.
func offsetInside(mapper *lsp.Mapper, position gjson.Result) (int, bool) {
	line, character := position.Get("line"), position.Get("character")
	offset := mapper.Offset(position)
	found := mapper.Position(offset)
	isNumeric := line.Type == gjson.Number && character.Type == gjson.Number
	return offset, isNumeric && line.Num == float64(found.Line) && character.Num == float64(found.Character)
}

// wantsGhostText reports whether a request is neither cancelled nor overtaken by a change of its buffer.
func (r *relay) wantsGhostText(asked *ghostRequest) bool {
	return !asked.cancelled && asked.doc != nil && r.open[asked.doc.uri] == asked.doc
}

// cancelGhostText reports whether a cancellation is for a request that the server does not have.
func (r *relay) cancelGhostText(key string) bool {
	asked := r.ghostRequests[key]
	if asked == nil {
		return false
	}
	isOursAlone := !asked.awaitsReply
	asked.cancelled, asked.awaitsOurs = true, false
	asked.stopWaiting()
	r.answerGhostRequest(asked)
	return isOursAlone
}

// takeInlineReply passes the server's inline completions on, with ours after them.
func (r *relay) takeInlineReply(reply jsonrpc.Message, pass func(jsonrpc.Message)) {
	asked := r.ghostRequests[jsonrpc.Key(reply.ID)]
	if asked == nil {
		pass(reply)
		return
	}
	asked.reply, asked.awaitsReply = reply, false
	r.answerGhostRequest(asked)
	hold := maxHoldForGhost
	if reply.Get("result.0").Exists() || reply.Get("result.items.0").Exists() {
		asked.stopWaiting()
	} else { // nothing of the server's is held up
		hold += r.settings.Endpoint.LongestGhostWait()
	}
	if asked.awaitsOurs {
		time.AfterFunc(hold, func() {
			r.locked(func() {
				asked.awaitsOurs = false
				r.answerGhostRequest(asked)
			})
		})
	}
}

// answerGhostRequest sends the answer, once, if all its parts are there.
func (r *relay) answerGhostRequest(asked *ghostRequest) {
	key := jsonrpc.Key(asked.id)
	if asked.awaitsOurs || asked.awaitsReply || r.ghostRequests[key] != asked {
		return
	}
	delete(r.ghostRequests, key)
	asked.stopWaiting()
	if asked.item == nil || !r.wantsGhostText(asked) {
		r.toEditor.Send(asked.reply)
		return
	}
	r.toEditor.Send(withInlineItem(asked.reply, asked.item))
}

// withInlineItem adds an item to a reply, which may be a list, an array, null or an error.
func withInlineItem(reply jsonrpc.Message, item *inlineItem) jsonrpc.Message {
	list := "result"
	if reply.Get(list).IsObject() {
		list = "result.items"
	}
	if !reply.Get(list).IsArray() {
		return jsonrpc.Reply(reply.ID, map[string]any{"items": []any{item}})
	}
	for _, theirs := range reply.Get(list).Array() {
		if theirs.Get("insertText").Str == item.InsertText {
			return reply
		}
	}
	return reply.With(list+".-1", jsonrpc.Encode(item))
}

// noteCompletions gives the session the names in the server's reply to a request for ordinary completions.
func (r *relay) noteCompletions(asked request, reply jsonrpc.Message) {
	if !r.offersGhostText || asked.doc == nil {
		return
	}
	encoding := r.encoding
	r.enqueue(func() {
		items := reply.Get("result")
		if items.IsObject() {
			items = items.Get("items")
		}
		if !items.IsArray() {
			return
		}
		content := asked.doc.text
		offers := complete.NewOffers(content, encoding.Offset(content, asked.Get("params.position")))
		items.ForEach(func(_, item gjson.Result) bool {
			if offer, ok := offerOf(item); ok {
				offers.Items = append(offers.Items, offer)
			}
			return len(offers.Items) < maxCompletionItems
		})
		r.session.NoteOffers(asked.doc.path, offers)
	})
}

// offerOf reads a completion item, unless it is no name, or is one that the file would first have to import.
func offerOf(item gjson.Result) (complete.Offer, bool) {
	label := strings.TrimSpace(item.Get("label").Str)
	name, _, hasParameters := strings.Cut(label, "(")
	name, _, _ = strings.Cut(name, " ") // jdtls writes "size : int"
	detail := cmp.Or(item.Get("labelDetails.detail").Str, item.Get("detail").Str)
	if hasParameters {
		detail = label
	}
	kind := protocol.CompletionItemKind(item.Get("kind").Int())
	isName := text.IsName(name) && kind != protocol.CompletionItemKindSnippet && kind != protocol.CompletionItemKindText
	// The strings are copied, or they would keep the whole reply in memory.
	offer := complete.Offer{Name: strings.Clone(name), Detail: strings.Clone(detail)}
	return offer, isName && !item.Get("additionalTextEdits.0").Exists()
}
