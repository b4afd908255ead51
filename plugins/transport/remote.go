package transport

import (
	"context"
	"errors"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// held is the files that a plugin has been sent, by digest, so that those
// which have not changed need not travel again.
type held = lru.Cache[uint64, *sdk.File]

func newHeld() *held {
	cache, _ := lru.New[uint64, *sdk.File](160) // fails only for a size below one
	return cache
}

// Facts take ten times the room of their text, so they are held for only so many bytes of it.
const heldWithFacts = 768 << 10

func trim(h *held) {
	size := 0
	for _, digest := range slices.Backward(h.Keys()) {
		if f, ok := h.Peek(digest); ok && f.Facts != nil {
			if size += len(f.Text); size > heldWithFacts {
				h.Remove(digest)
			}
		}
	}
}

// remoteHost is the host as a composition's process sees it.
type remoteHost struct {
	mu     sync.Mutex // one question at a time
	stream wire.Plugin_SuggestServer
	held   *held
}

func (h *remoteHost) ask(q *wire.Question) (*wire.Answer, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.stream.Send(&wire.PluginMessage{Message: &wire.PluginMessage_Question{Question: q}}); err != nil {
		return nil, err
	}
	reply, err := h.stream.Recv()
	if err != nil {
		return nil, err
	}
	if problem := reply.GetAnswer().GetError(); problem != "" {
		return nil, errors.New(problem)
	}
	return reply.GetAnswer(), nil
}

func (h *remoteHost) Files(_ context.Context, q sdk.FilesQuestion) ([]*sdk.File, error) {
	wanted := make(map[string]bool, len(q.Paths))
	for _, path := range q.Paths {
		wanted[path] = true
	}
	question := &wire.FilesQuestion{Paths: q.Paths, Facts: q.Facts, Undo: each(q.Undo, putChange)}
	question.FactsLayout = factsLayout
	offered := map[uint64]*sdk.File{}
	for _, digest := range h.held.Keys() {
		if f, ok := h.held.Peek(digest); ok && wanted[f.Path] {
			offered[digest] = f
			question.Held = append(question.Held, digest)
		}
	}
	answer, err := h.ask(&wire.Question{Question: &wire.Question_Files{Files: question}})
	if err != nil {
		return nil, err
	}
	languages := map[string]*sdk.Language{}
	for _, l := range answer.Languages {
		languages[l.Name] = getLanguage(l)
	}
	files := make([]*sdk.File, len(answer.Files))
	for i, w := range answer.Files {
		files[i] = offered[w.Digest]
		if !w.Held {
			files[i] = &sdk.File{Path: w.Path, Text: w.Text, Language: languages[w.Language]}
			if files[i].Facts, err = factsOf(w); err != nil {
				return nil, err
			}
		}
		h.held.Add(w.Digest, files[i])
	}
	trim(h.held)
	return files, nil
}

// factsOf returns nil for a file that came without facts.
func factsOf(w *wire.File) (facts *sdk.Facts, err error) {
	if w.PackedFacts != nil {
		facts, err = unpackFacts(w.PackedFacts)
	} else if w.Facts != nil {
		facts, err = getFacts(w.Facts, len(w.Text))
	}
	return facts, err
}

func (h *remoteHost) Search(_ context.Context, queries ...sdk.Query) ([]sdk.Hits, error) {
	answer, err := h.ask(&wire.Question{Question: &wire.Question_Search{Search: &wire.SearchQuestion{Queries: each(queries, putQuery)}}})
	return each(answer.GetHits(), getHits), err
}

func (h *remoteHost) References(_ context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	answer, err := h.ask(&wire.Question{Question: &wire.Question_References{References: putSymbolQuestion(q)}})
	return getSymbol(answer.GetSymbol()), err
}

func (h *remoteHost) Definition(_ context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	answer, err := h.ask(&wire.Question{Question: &wire.Question_Definition{Definition: putSymbolQuestion(q)}})
	return getSymbol(answer.GetSymbol()), err
}

func (h *remoteHost) Diagnostics(_ context.Context, await ...string) ([]sdk.Diagnostic, error) {
	answer, err := h.ask(&wire.Question{Question: &wire.Question_Diagnostics{Diagnostics: &wire.DiagnosticsQuestion{Await: await}}})
	return each(answer.GetDiagnostics(), getDiagnostic), err
}

func (h *remoteHost) QuickFixes(_ context.Context, d sdk.Diagnostic) ([]sdk.Fix, error) {
	answer, err := h.ask(&wire.Question{Question: &wire.Question_QuickFixes{QuickFixes: putDiagnostic(d)}})
	return each(answer.GetFixes(), getFix), err
}
