package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file puts our own questions to the server without the editor noticing.
// We ask only while the editor has no request open, and at its next message we
// withdraw the question and give the server the editor's text back.

const (
	// lentVersion marks a text that the editor never had, and so the diagnostics for it.
	lentVersion = 1 << 30
	// For this long after a loan, diagnostics may still be those of the lent text.
	loanEcho = 200 * time.Millisecond
)

var errYielded = errors.New("the editor needs the server")

// A loan is one stretch of our questions, and the texts that the server has for it.
type loan struct {
	lent    []string // paths
	request string   // the id of the open question, if any
	over    chan struct{}
}

type loans struct {
	loan *loan
	// stirred is closed and replaced whenever the server may have become free.
	stirred chan struct{}
	// held are the last diagnostics pushed for each URI during a loan and its echo; nil at other times.
	held map[string]jsonrpc.Message
	echo *time.Timer
}

func newLoans() loans { return loans{stirred: make(chan struct{})} }

func (r *relay) stir() {
	close(r.stirred)
	r.stirred = make(chan struct{})
}

func (r *relay) busy() bool {
	for _, asked := range r.asked {
		if !asked.cancelled && asked.Method != "workspace/diagnostic" { // which a server may keep open for good
			return true
		}
	}
	return r.unseen > 0 || len(r.missed) > 0 || !r.agreed
}

// A call sends one request within a loan.
type call func(method string, params any) (gjson.Result, error)

// borrow runs do once the server is free, with the texts of lend in place, and again whenever it had to yield.
func (r *relay) borrow(ctx context.Context, lend []string, textOf suggest.TextOf, do func(call) error) error {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		l, stirred, err := r.begin(ctx, lend, textOf)
		if err != nil {
			return err
		}
		if l == nil {
			select {
			case <-stirred:
			case <-ctx.Done():
			}
			continue
		}
		err = do(func(method string, params any) (gjson.Result, error) { return r.call(ctx, l, method, params) })
		r.locked(r.yield)
		if !errors.Is(err, errYielded) {
			return err
		}
	}
}

// begin opens a loan, or returns what to wait for.
func (r *relay) begin(ctx context.Context, lend []string, textOf suggest.TextOf) (*loan, <-chan struct{}, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case r.leaving || r.unwanted[protocol.MethodTextDocumentDidChange] || r.unwanted[protocol.MethodTextDocumentDidOpen]:
		return nil, nil, errors.New("the server does not follow the editor's text")
	case r.busy():
		return nil, r.stirred, nil
	}
	r.loan = &loan{over: make(chan struct{})}
	for _, path := range lend {
		content, known := textOf(path)
		switch doc := r.byPath[path]; {
		case !known || doc != nil && (doc.lost || doc.text == content):
			continue
		case doc != nil:
			r.setText(doc.uri, lentVersion, content)
		default:
			r.toServer.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidOpen, protocol.DidOpenTextDocumentParams{
				TextDocument: protocol.TextDocumentItem{URI: r.uriOf(path), LanguageID: lsp.LanguageID(path), Version: lentVersion, Text: content},
			}))
		}
		r.loan.lent = append(r.loan.lent, path)
	}
	if len(r.loan.lent) > 0 {
		if r.echo != nil {
			r.echo.Stop()
			r.echo = nil
		}
		if r.held == nil {
			r.held = map[string]jsonrpc.Message{}
		}
	}
	return r.loan, nil, nil
}

func identify(uri string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri}
}

func (r *relay) setText(uri string, version protocol.Integer, content string) {
	r.toServer.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidChange, protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: identify(uri), Version: version},
		ContentChanges: wholeText(content),
	}))
}

func (r *relay) call(ctx context.Context, l *loan, method string, params any) (gjson.Result, error) {
	replies := make(chan jsonrpc.Message, 1)
	r.locked(func() {
		if r.loan == l {
			l.request = r.ask(r.toServer, method, params, func(m jsonrpc.Message) {
				l.request = ""
				if r.loan == l { // a later answer may be about the text that was given back
					replies <- m
				}
			})
		}
	})
	select {
	case m := <-replies:
		if failure := m.Get("error"); failure.IsObject() {
			return gjson.Result{}, fmt.Errorf("%s: %s", method, failure.Get("message").Str)
		}
		return m.Get("result"), nil
	case <-l.over:
		return gjson.Result{}, errYielded
	case <-ctx.Done():
		return gjson.Result{}, ctx.Err()
	}
}

// yield ends the loan, if there is one.
func (r *relay) yield() {
	l := r.loan
	if l == nil {
		return
	}
	r.loan = nil
	close(l.over)
	if l.request != "" {
		r.toServer.Send(jsonrpc.Notification(protocol.MethodCancelRequest, map[string]any{"id": json.RawMessage(l.request)}))
	}
	for _, path := range l.lent {
		if doc := r.byPath[path]; doc != nil {
			r.setText(doc.uri, doc.version, doc.text)
		} else {
			r.toServer.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidClose, protocol.DidCloseTextDocumentParams{TextDocument: identify(r.uriOf(path))}))
		}
	}
	if len(l.lent) > 0 {
		var echo *time.Timer
		echo = time.AfterFunc(loanEcho, func() {
			r.locked(func() {
				if r.echo == echo {
					r.release()
				}
			})
		})
		r.echo = echo
	}
}

// hold keeps back a push that may be about a lent text. Only one that surely
// is can be dropped: a server does not repeat what it believes the editor has.
func (r *relay) hold(push jsonrpc.Message) bool {
	if push.Get("params.version").Int() == lentVersion {
		return true
	}
	if r.held != nil {
		r.held[push.Get("params.uri").Str] = push
	}
	return r.held != nil
}

func (r *relay) release() {
	held := r.held
	r.held, r.echo = nil, nil
	for _, uri := range slices.Sorted(maps.Keys(held)) {
		r.push(held[uri], r.toEditor.Send)
	}
}
