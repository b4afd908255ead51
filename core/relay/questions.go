package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file makes the relay the engine's [suggest.Server].

// maxResolved is how many quick fixes are resolved. A server may keep few, and the user's must not be pushed out.
const maxResolved = 2

var errLoneCR = errors.New("a file has a lone CR, so the server may count its lines in another way")

var lookups = map[suggest.Lookup]struct{ method, capability string }{
	suggest.FindReferences:      {protocol.MethodTextDocumentReferences, "referencesProvider"},
	suggest.FindDefinition:      {protocol.MethodTextDocumentDefinition, "definitionProvider"},
	suggest.FindImplementations: {protocol.MethodTextDocumentImplementation, "implementationProvider"},
}

// An atlas maps the files that one question is about.
type atlas struct {
	encoding lsp.Encoding
	textOf   suggest.TextOf
	mappers  map[string]*lsp.Mapper
}

func newAtlas(encoding lsp.Encoding, textOf suggest.TextOf) atlas {
	return atlas{encoding, textOf, map[string]*lsp.Mapper{}}
}

// of returns the mapper of a file, or nil if it is not part of the project.
func (a atlas) of(path string) *lsp.Mapper {
	if content, known := a.textOf(path); known && a.mappers[path] == nil {
		a.mappers[path] = a.encoding.Map(content)
	}
	return a.mappers[path]
}

// about returns what is needed to ask about a file.
func (r *relay) about(path string, textOf suggest.TextOf) (uri string, a atlas, capabilities gjson.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.uriOf(path), newAtlas(r.encoding, textOf), r.server
}

func (r *relay) Locate(ctx context.Context, q suggest.Question) ([][]suggest.Place, error) {
	uri, atlas, capabilities := r.about(q.Path, q.TextOf)
	at := protocol.TextDocumentPositionParams{TextDocument: identify(uri), Position: atlas.of(q.Path).Position(q.Offset)}
	results := make([]gjson.Result, len(q.Lookups))
	lend, err := r.textsToLend(q)
	if err != nil {
		return nil, err
	}
	err = r.borrow(ctx, lend, q.LanguageIDs, func(call call) (err error) {
		if err := r.awaitLoaded(call, q, at); err != nil {
			return err
		}
		for i, lookup := range q.Lookups {
			var params any = at
			if lookup == suggest.FindReferences {
				params = map[string]any{
					"textDocument": at.TextDocument, "position": at.Position,
					"context": protocol.ReferenceContext{IncludeDeclaration: true}, "workDoneToken": r.questionToken(),
				}
			}
			// The first is asked in any case, since a server may have registered it later.
			if i == 0 || granted(capabilities.Get(lookups[lookup].capability)) {
				if results[i], err = call(lookups[lookup].method, params); err != nil && (i == 0 || isInterruption(err)) {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return atlas.places(results)
}

// awaitLoaded asks what the server answers only once it has read all that a question needs. An error is an answer too.
func (r *relay) awaitLoaded(call call, q suggest.Question, at protocol.TextDocumentPositionParams) error {
	if answersWhileLoading.MatchString(r.Identity()) {
		if _, err := call(protocol.MethodTextDocumentTypeDefinition, at); isInterruption(err) {
			return err
		}
	}
	for _, path := range q.Lend {
		if !q.Await || path == q.Path {
			continue
		}
		uri, _, _ := r.about(path, q.TextOf)
		start := protocol.TextDocumentPositionParams{TextDocument: identify(uri)}
		if _, err := call(protocol.MethodTextDocumentHover, start); isInterruption(err) {
			return err
		}
	}
	return nil
}

// questionToken is the one under which the server reports its progress on our questions, which we then drop.
// Without a token pyright makes its own, and the editor shows "Finding references" though the user has asked nothing.
func (r *relay) questionToken() string { return r.instance + "-question" }

// textsToLend returns the texts that a question needs the server to have, by path.
func (r *relay) textsToLend(q suggest.Question) (map[string]string, error) {
	if content, _ := q.TextOf(q.Path); lsp.HasLoneCR(content) {
		return nil, errLoneCR
	}
	texts := map[string]string{}
	for _, path := range q.Lend {
		content, known := q.TextOf(path)
		if !known {
			continue
		}
		// Opening a file can load a project or fill an index, which closing it does not take back.
		// So that is done only for a server whose adapter asks for it.
		if !q.Await && !r.isOpen(path) {
			if onDisk, err := workspace.Read(path); err != nil || onDisk != content {
				return nil, fmt.Errorf("%s is not open, so it is not lent", filepath.Base(path))
			}
		}
		texts[path] = content
	}
	return texts, nil
}

func (r *relay) isOpen(path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byPath[path] != nil
}

// places reads the locations in the results of some lookups.
func (a atlas) places(results []gjson.Result) ([][]suggest.Place, error) {
	answers := make([][]suggest.Place, len(results))
	for i, result := range results {
		for _, location := range result.Array() {
			place := suggest.Place{Path: lsp.Path(cmp.Or(location.Get("uri").Str, location.Get("targetUri").Str))}
			if mapper := a.of(place.Path); mapper != nil {
				if lsp.HasLoneCR(mapper.Text) {
					return nil, errLoneCR
				}
				place.Span = mapper.Span(gjson.Parse(cmp.Or(location.Get("range").Raw, location.Get("targetSelectionRange").Raw)))
			}
			answers[i] = append(answers[i], place)
		}
	}
	return answers, nil
}

func (r *relay) QuickFixes(
	ctx context.Context, path string, d suggest.Diagnostic, textOf suggest.TextOf,
) ([]sdk.Fix, error) {
	uri, atlas, capabilities := r.about(path, textOf)
	if !granted(capabilities.Get("codeActionProvider")) {
		return nil, nil
	}
	where := atlas.of(path).Range(d.Span)
	params := map[string]any{"textDocument": identify(uri), "range": where, "context": map[string]any{
		"diagnostics": []any{json.RawMessage(jsonrpc.Message{Body: d.Raw}.With("range", jsonrpc.Encode(where)).Body)},
		"only":        []string{protocol.CodeActionKindQuickFix},
	}}
	var fixes []sdk.Fix
	err := r.borrow(ctx, nil, nil, func(call call) error {
		if r.wouldEvictActions() {
			return errors.New("the editor may still resolve the code actions that it was given")
		}
		result, err := call(protocol.MethodTextDocumentCodeAction, params)
		fixes = nil
		for i, action := range result.Array() {
			if i < maxResolved && awaitsResolve(action) && capabilities.Get("codeActionProvider.resolveProvider").Bool() {
				if action, err = call(protocol.MethodCodeActionResolve, json.RawMessage(action.Raw)); err != nil {
					return err
				}
			}
			if fix, usable := atlas.fix(action); usable {
				fixes = append(fixes, fix)
			}
		}
		return err
	})
	return fixes, err
}

func awaitsResolve(action gjson.Result) bool {
	return action.Get("data").Exists() && !action.Get("edit").Exists()
}

// wouldEvictActions reports whether asking for code actions could make the server forget those in the user's menu.
func (r *relay) wouldEvictActions() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.unresolved && !resolvesWithoutState.MatchString(r.identity())
}

// fix reads a code action whose edit is inline, or is the argument of its command.
func (a atlas) fix(action gjson.Result) (sdk.Fix, bool) {
	fix := sdk.Fix{Title: action.Get("title").Str, Preferred: action.Get("isPreferred").Bool()}
	files, whole := lsp.FileEdits(gjson.Parse(cmp.Or(action.Get("edit").Raw, action.Get("command.arguments.0").Raw, action.Get("arguments.0").Raw)))
	for _, f := range files {
		path := lsp.Path(f.URI)
		mapper := a.of(path)
		if mapper == nil || lsp.HasLoneCR(mapper.Text) {
			return fix, false
		}
		changes, valid := mapper.Changes(f.Edits)
		for _, c := range changes {
			fix.Changes = append(fix.Changes, sdk.Change{Path: path, Change: c})
		}
		whole = whole && valid
	}
	return fix, whole && len(fix.Changes) > 0
}
