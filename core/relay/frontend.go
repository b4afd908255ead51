package relay

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file serves a front end: an editor plugin that draws the suggestions itself, and so gets no diagnostics of ours.

// The notifications that ensue adds to the protocol.
const (
	// MethodSuggestions tells a front end all that is on show.
	MethodSuggestions = "ensue/suggestions"
	// MethodCursor tells ensue where the cursor is.
	MethodCursor = "ensue/cursor"
)

// maxPushed bounds the work of a push, which follows each keystroke. The counts include the rest.
const maxPushed = 200

type frontEnd struct {
	drawsSuggestions bool
	paused           bool
	lastPush         string // as JSON
}

// A Push is the params of [MethodSuggestions].
type Push struct {
	Suggestions []Pushed `json:"suggestions"` // in the order of the key
	Notices     []Pushed `json:"notices"`
	Counts      Counts   `json:"counts"`
	Summary     string   `json:"summary"`
	Paused      bool     `json:"paused"`
}

// Counts are those of all the places on show.
type Counts struct {
	Deductions int `json:"deductions"`
	Guesses    int `json:"guesses"`
	Files      int `json:"files"`
}

// Pushed is a suggestion with what it takes to draw it.
type Pushed struct {
	Suggestion
	Label    string       `json:"label"`
	Rows     []phrase.Row `json:"rows"`
	Skipped  bool         `json:"skipped,omitempty"`
	Withheld bool         `json:"withheld,omitempty"`
}

// pushSuggestions sends a front end what is on show, unless it has just that.
func (r *relay) pushSuggestions(b *suggest.Set, a atlas) {
	if !r.ready {
		return
	}
	order := r.keyOrder(b, suggest.Place{})
	deductions, guesses := byKind(b)
	push := Push{
		Suggestions: r.forFrontEnd(b, a, order),
		Notices:     r.forFrontEnd(b, a, noticesOf(b)),
		Counts:      Counts{Deductions: len(deductions), Guesses: len(guesses), Files: len(pathsOf(order))},
		Paused:      r.paused,
	}
	if len(order) > 0 {
		push.Summary = summaryOf(b)
	}
	if encoded := jsonrpc.Encode(push); encoded != r.lastPush {
		r.lastPush = encoded
		r.toEditor.Send(jsonrpc.Notification(MethodSuggestions, json.RawMessage(encoded)))
	}
}

func (r *relay) forFrontEnd(b *suggest.Set, a atlas, suggestions []suggest.Suggestion) []Pushed {
	list := []Pushed{}
	for _, s := range suggestions[:min(len(suggestions), maxPushed)] {
		content := b.Texts[s.Path]
		item := Pushed{
			Suggestion: r.item(s, a),
			Label:      labelOf(content, s),
			Rows:       []phrase.Row{},
			Skipped:    r.skipped[s.ID],
			Withheld:   s.ID == r.withheld,
		}
		item.Reason = phrase.Printable(s.Reason)
		if s.Notice {
			item.Label = item.Reason
		}
		if !s.Jump {
			item.Rows = append(item.Rows, phrase.Rows(content, s.Change.Change)...)
		}
		list = append(list, item)
	}
	return list
}

// noteCursor takes the cursor as the place from which the suggestions are ordered.
func (r *relay) noteCursor(params gjson.Result) {
	if doc := r.find(params.Get("textDocument.uri").Str); doc != nil {
		r.origin = location{path: doc.path, line: int(params.Get("position.line").Int()) + 1}
		r.refresh()
	}
	if params.Get("finished").Bool() {
		r.enqueue(r.session.FinishEdit)
	}
}
