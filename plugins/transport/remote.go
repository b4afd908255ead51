package transport

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// remoteHost is the host as a composition's process sees it.
type remoteHost struct {
	mu     sync.Mutex // one question at a time
	stream wire.Plugin_SuggestServer
	held   *heldFiles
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
	if q.Facts && len(q.Paths) == 1 { // a question for many files may take long, and must not hold up the others
		h.held.fetching.Lock()
		defer h.held.fetching.Unlock()
	}
	offered := h.held.offer(q)
	question := &wire.FilesQuestion{
		Paths: q.Paths, Facts: q.Facts, Undo: each(q.Undo, putChange),
		Held: slices.Collect(maps.Keys(offered)), FactsLayout: factsLayout,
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
	used := make([]heldFile, len(answer.Files))
	for i, w := range answer.Files {
		files[i] = offered[w.Digest]
		if !w.Held {
			files[i] = &sdk.File{Path: w.Path, Text: w.Text, Language: languages[w.Language]}
			if files[i].Facts, err = factsOf(w); err != nil {
				return nil, err
			}
		}
		used[i] = heldFile{digest: w.Digest, alone: len(files) == 1, File: files[i]}
	}
	h.held.keep(used)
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
