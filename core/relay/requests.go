package relay

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
)

// The requests that ensue adds to the protocol.
const (
	MethodStatus  = "ensue/status"
	MethodSuggest = "ensue/suggest"
	MethodRewrite = "ensue/rewrite"
	// MethodInlineEdit is Copilot's.
	MethodInlineEdit = "textDocument/copilotInlineEdit"
)

const defaultLimit = 5

// SuggestParams are those of [MethodSuggest].
type SuggestParams struct {
	protocol.TextDocumentPositionParams
	Limit         *int     `json:"limit,omitempty"`
	MinConfidence *float64 `json:"minConfidence,omitempty"`
	Intent        string   `json:"intent,omitempty"`
	Files         []string `json:"files,omitempty"`
	WaitMs        *float64 `json:"waitMs,omitempty"`
	Explain       bool     `json:"explain,omitempty"`
	Finished      bool     `json:"finished,omitempty"`
}

// An Answer is the result of [MethodSuggest].
type Answer struct {
	Suggestions []Suggestion `json:"suggestions"`
	Withheld    []Suggestion `json:"withheld,omitempty"`
}

// The kinds of a [Suggestion].
const (
	KindDeduction = "deduction"
	KindGuess     = "guess"
)

// A Suggestion is one item of an [Answer].
type Suggestion struct {
	ID           string             `json:"id"`
	URI          string             `json:"uri"`
	Version      *protocol.Integer  `json:"version"`
	Range        protocol.Range     `json:"range"`
	NewText      *string            `json:"newText"`
	Alternatives []string           `json:"alternatives"`
	Confidence   float64            `json:"confidence"`
	Source       string             `json:"source"`
	Reason       string             `json:"reason"`
	Kind         string             `json:"kind"`
	Notice       bool               `json:"notice,omitempty"` // a message, with nothing to apply or go to
	Group        string             `json:"group,omitempty"`
	Rule         string             `json:"rule,omitempty"` // of a guess that can be done everywhere
	Clues        map[string]float64 `json:"clues,omitempty"`
	Passes       int                `json:"passes,omitempty"`
}

// serve answers a request that is not the server's to answer, and reports whether it was one.
func (r *relay) serve(m jsonrpc.Message) bool {
	var job func()
	switch m.Method {
	case MethodStatus:
		agreed := r.agreed
		job = func() {
			status := r.session.Status()
			status.Ready = status.Ready && agreed
			r.toEditor.Send(jsonrpc.Reply(m.ID, status))
		}
	case MethodSuggest, MethodRewrite, MethodInlineEdit:
		ctx, cancel := context.WithCancel(r.life)
		r.serving[jsonrpc.Key(m.ID)] = cancel
		encoding := r.encoding
		answer := map[string]func(context.Context, jsonrpc.Message, lsp.Encoding){MethodSuggest: r.suggest, MethodRewrite: r.rewrite, MethodInlineEdit: r.inlineEdit}
		job = func() { answer[m.Method](ctx, m, encoding) }
	case protocol.MethodWorkspaceExecuteCommand:
		name, ours := r.commandOf(m.Get("params.command").Str)
		if !ours {
			return false
		}
		encoding := r.encoding
		job = func() { r.execute(m, name, encoding) }
	case protocol.MethodTextDocumentCodeAction:
		if !r.agreed || granted(r.server.Get("codeActionProvider")) {
			return false
		}
		asked := request{Message: m, doc: r.find(m.Get("params.textDocument.uri").Str)}
		r.toEditor.Send(r.withOurActions(asked, jsonrpc.Reply(m.ID, []any{})))
		return true
	case MethodInlineCompletion:
		return r.serveGhostText(m)
	case protocol.MethodCodeActionResolve:
		_, ours := r.commandOf(m.Get("params.command.command").Str)
		if ours { // it is complete as it is
			r.toEditor.Send(jsonrpc.Reply(m.ID, json.RawMessage(m.Get("params").Raw)))
		}
		return ours
	default:
		return false
	}
	if !r.enqueue(job) {
		r.finish(jsonrpc.Failure(m.ID, jsonrpc.RequestFailed, "ensue is behind with the editor's changes: ask again"))
	}
	return true
}

// finish sends the reply to a request that could be cancelled.
func (r *relay) finish(reply jsonrpc.Message) {
	if cancel := r.serving[jsonrpc.Key(reply.ID)]; cancel != nil {
		cancel()
		delete(r.serving, jsonrpc.Key(reply.ID))
	}
	r.toEditor.Send(reply)
}

// suggest begins a run in the engine's queue, and leaves it to wait for the result.
func (r *relay) suggest(ctx context.Context, m jsonrpc.Message, encoding lsp.Encoding) {
	request, err := r.requestOf(m, encoding)
	if err != nil {
		r.locked(func() { r.finish(jsonrpc.Failure(m.ID, jsonrpc.InvalidParams, MethodSuggest+": "+err.Error())) })
		return
	}
	wait := r.session.Suggest(request)
	r.answerLater(ctx, m.ID, func() (reply jsonrpc.Message) {
		b, err := wait(ctx)
		if err != nil {
			return jsonrpc.Failure(m.ID, jsonrpc.ContentModified, err.Error())
		}
		stale := changedOnDisk(pathsOf(b.All), newAtlas(encoding, textsOf(b)))
		r.mu.Lock()
		defer r.mu.Unlock()
		b = r.withoutUnseen(b, stale)
		r.publish() // so that the answer and the display agree
		return jsonrpc.Reply(m.ID, Answer{r.list(b, b.All, request.Explain), r.list(b, b.Withheld, true)})
	})
}

// answerLater makes the reply to a request outside the engine's queue.
func (r *relay) answerLater(ctx context.Context, id string, answer func() jsonrpc.Message) {
	go func() {
		reply := jsonrpc.Failure(id, jsonrpc.InternalError, "ensue met a bug: see its log")
		defer r.locked(func() { r.finish(reply) })
		defer fault.Contain(r.log, "answering a request")
		if reply = answer(); ctx.Err() != nil {
			reply = jsonrpc.Failure(id, jsonrpc.Cancelled, "the request was cancelled")
		}
	}()
}

func (r *relay) requestOf(m jsonrpc.Message, encoding lsp.Encoding) (session.Request, error) {
	p := SuggestParams{}
	if params := m.Get("params"); params.Exists() {
		if err := json.Unmarshal([]byte(params.Raw), &p); err != nil {
			return session.Request{}, err
		}
	}
	request := session.Request{
		Limit: defaultLimit, MinConfidence: p.MinConfidence, Intent: p.Intent, Explain: p.Explain,
		Wait: session.DefaultWait,
	}
	request.Finish = p.Finished
	request.Early = p.WaitMs == nil && p.MinConfidence == nil && p.Files == nil && !p.Explain
	if p.Limit != nil {
		request.Limit = *p.Limit
	}
	if p.WaitMs != nil {
		request.Wait = time.Duration(min(*p.WaitMs, 1e9) * float64(time.Millisecond))
	}
	if request.Limit < 0 || request.Wait < 0 {
		return request, errors.New("limit and waitMs cannot be negative")
	}
	if p.Files != nil {
		request.Files = []string{}
	}
	for _, uri := range p.Files {
		request.Files = append(request.Files, lsp.Path(uri))
	}
	request.Cursor = r.cursorOf(m.Get("params"), encoding)
	return request, nil
}

func (r *relay) list(b *suggest.Set, suggestions []suggest.Suggestion, explain bool) []Suggestion {
	atlas := r.atlasOf(b)
	list := []Suggestion{}
	for _, s := range suggestions {
		if !r.has(s.Path, b.Texts[s.Path]) {
			continue
		}
		item := r.item(s, atlas)
		if explain {
			item.Clues, item.Passes = s.Clues, s.Passes
		}
		list = append(list, item)
	}
	return list
}

// item returns a suggestion as the protocol has it.
func (r *relay) item(s suggest.Suggestion, a atlas) Suggestion {
	item := Suggestion{
		ID: strconv.Itoa(s.ID), URI: r.uriOf(s.Path), Version: r.versionOf(s.Path), Range: a.of(s.Path).Range(s.Span),
		Alternatives: append([]string{}, s.Alternatives...), Confidence: s.Confidence, Source: s.Source,
		Reason: s.Reason, Kind: KindDeduction, Notice: s.Notice,
	}
	if !s.Jump {
		item.NewText = &s.Text
	}
	if s.Kind == suggest.Guess {
		item.Kind = KindGuess
		item.Rule = s.Rule
	} else if s.Group != 0 && !s.Notice {
		item.Group = strconv.Itoa(s.Group)
	}
	return item
}
