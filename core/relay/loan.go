package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
)

// This file puts our own questions to the server without the editor noticing.
// We ask only while the editor has no request open, and at its next message we
// abandon the question and give the server the editor's text back.

// lentVersion marks a text that the editor never had, and so the diagnostics for it.
const lentVersion = 1 << 30

var errYielded = errors.New("the editor needs the server")

// isInterruption reports whether a call ended before the server had answered, so that no other may follow it.
func isInterruption(err error) bool {
	return errors.Is(err, errYielded) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// A loan is one stretch of our questions, and the texts that the server has for it.
type loan struct {
	lent []string // paths
	over chan struct{}
}

type loans struct {
	loan *loan
	// stirred is closed and replaced whenever the server may have become free.
	stirred chan struct{}
	// question is the id of our request that the server has yet to answer, if any. It may outlast its loan,
	// and no other is sent meanwhile: abandoned questions would pile up ahead of the editor's.
	question string
	// unresolved says that the editor holds code actions of the server which it may still ask to resolve.
	unresolved bool
}

func newLoans() loans { return loans{stirred: make(chan struct{})} }

func (r *relay) stir() {
	close(r.stirred)
	r.stirred = make(chan struct{})
}

func (r *relay) busy() bool {
	for _, asked := range r.asked {
		if !asked.cancelled && asked.Method != methodPullAll { // which a server may keep open for good
			return true
		}
	}
	return r.question != "" || r.unseen > 0 || len(r.missed) > 0 || !r.agreed
}

// A call sends one request within a loan.
type call func(method string, params any) (gjson.Result, error)

// borrow runs do once the server is free, with the texts of lend in place, and again whenever it had to yield.
func (r *relay) borrow(ctx context.Context, lend, languageIDs map[string]string, do func(call) error) error {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		l, stirred, err := r.begin(ctx, lend, languageIDs)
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
func (r *relay) begin(ctx context.Context, lend, languageIDs map[string]string) (*loan, <-chan struct{}, error) {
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
	lent, err := r.lendable(lend)
	if err != nil {
		return nil, nil, err
	}
	r.loan = &loan{lent: lent, over: make(chan struct{})}
	for _, path := range lent {
		if doc := r.byPath[path]; doc != nil {
			r.setText(doc.uri, lentVersion, lend[path])
			continue
		}
		id := cmp.Or(languageIDs[filepath.Ext(path)], lsp.LanguageID(path))
		params := protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{
			URI: r.uriOf(path), LanguageID: id, Version: lentVersion, Text: lend[path],
		}}
		r.toServer.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidOpen, params))
	}
	if len(lent) > 0 {
		r.beginHolding()
	}
	return r.loan, nil, nil
}

// lendable returns the paths whose text the server lacks, or why it cannot be given one of them safely.
func (r *relay) lendable(lend map[string]string) (paths []string, err error) {
	for _, path := range slices.Sorted(maps.Keys(lend)) {
		switch doc := r.byPath[path]; {
		case doc != nil && (doc.lost || doc.disputed):
			return nil, fmt.Errorf("the server's copy of %s may differ from the editor's", filepath.Base(path))
		case doc == nil || doc.text != lend[path]:
			paths = append(paths, path)
		}
	}
	for _, asked := range r.asked {
		if len(paths) > 0 && asked.Method == methodPullAll && !asked.cancelled {
			return nil, errors.New("the server would report on a lent text in answer to the editor's " + methodPullAll)
		}
	}
	return paths, nil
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
			r.question = r.ask(r.toServer, method, params, func(m jsonrpc.Message) {
				r.question = ""
				r.stir()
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
	if r.question != "" && survivesCancel.MatchString(r.identity()) {
		params := map[string]any{"id": json.RawMessage(r.question)}
		r.toServer.Send(jsonrpc.Notification(protocol.MethodCancelRequest, params))
	}
	for _, path := range l.lent {
		if doc := r.byPath[path]; doc != nil {
			r.setText(doc.uri, doc.version, doc.text)
		} else {
			r.toServer.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidClose, protocol.DidCloseTextDocumentParams{TextDocument: identify(r.uriOf(path))}))
		}
	}
	if len(l.lent) > 0 {
		r.endHolding()
	}
}
