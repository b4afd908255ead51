package host

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/core/resolve"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// nearHolders is how many of the files that have a name are parsed to find out what it means.
	nearHolders = 100
	// MaxHolders is how many are parsed to find all uses of a name that the project declares.
	MaxHolders = 20_000
)

// References implements [sdk.Host].
func (h *Host) References(ctx context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	return h.symbol(ctx, q, suggest.FindReferences)
}

// Definition implements [sdk.Host].
func (h *Host) Definition(ctx context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	symbol, err := h.symbol(ctx, q, suggest.FindDefinition)
	symbol.References = slices.DeleteFunc(symbol.References, func(ref sdk.Reference) bool {
		return !ref.Declares || ref.Certainty == sdk.Namesake
	})
	return symbol, err
}

// symbol resolves a name from syntax, and lays the server's answer over that.
func (h *Host) symbol(ctx context.Context, q sdk.SymbolQuestion, lookup suggest.Lookup) (sdk.Symbol, error) {
	v, err := newView(h.Input.Snapshot, q.Undo)
	if err != nil {
		return sdk.Symbol{}, err
	}
	offset := q.Offset
	if !q.Undone {
		moved, _ := text.Move(text.Span{Start: offset, End: offset + 1}, v.undone[q.Path]...)
		offset = moved.Start
	}
	file := v.File(q.Path)
	if file == nil || !(text.Span{Start: offset, End: offset}).Fits(file.Text) {
		return sdk.Symbol{}, fmt.Errorf("%s has no offset %d", filepath.Base(q.Path), q.Offset)
	}
	parsed := h.Parser.Parse(ctx, file)
	if resolve.NameAt(parsed, offset) == "" {
		return sdk.Symbol{}, nil
	}

	p := &project{view: v, ctx: ctx, host: h, from: q.Path, limit: nearHolders}
	symbol := resolve.References(p, parsed, offset)
	if lookup == suggest.FindReferences && p.searched && isDeclared(symbol) {
		// Most changed names are a library's or were never declared, and only the others are worth a parse of all.
		if p.truncated {
			p.limit, p.truncated = MaxHolders, false
			symbol = resolve.References(p, parsed, offset)
			symbol.Incomplete = p.truncated
		}
		symbol.LeftOut = p.leftOutHolding(resolve.NameAt(parsed, offset))
	}
	answer, err := h.askServer(p, lookup, offset, symbol)
	if err == nil {
		resolve.Confirm(&symbol, p, parsed, offset, answer)
	} else {
		h.noteServerFailure(err)
	}
	symbol.References = h.toPresent(v, symbol.References)
	return symbol, ctx.Err()
}

// isDeclared reports whether the project has the declaration of a symbol.
func isDeclared(symbol sdk.Symbol) bool {
	return slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool {
		return ref.Declares && ref.Certainty > sdk.Namesake
	})
}

// toPresent carries references from a view over to the present text.
func (h *Host) toPresent(v view, refs []sdk.Reference) []sdk.Reference {
	redo := map[string][]text.Change{}
	for path, undone := range v.undone {
		redo[path] = text.Invert(h.Input.Text(path), undone)
	}
	var present []sdk.Reference
	for _, ref := range refs {
		moved, intact := text.Move(ref.Span, redo[ref.Path]...)
		isRedone := slices.ContainsFunc(redo[ref.Path], func(c text.Change) bool { return c.Span == ref.Span })
		if intact || isRedone {
			ref.Span = moved
			present = append(present, ref)
		}
	}
	return present
}

// A project is a view as the resolver sees it, from one file.
type project struct {
	view
	ctx  context.Context
	host *Host
	from string
	// limit is how many files Holding parses.
	limit int
	// searched says that Holding was called, since other files can see the name, and truncated that it met its limit.
	searched, truncated bool
}

// Holders returns the files that have a word, the nearest first.
func (p *project) Holders(word string) []string {
	query := sdk.Query{Words: []string{word}, Near: p.from, Limit: MaxHolders + 1}
	return p.Search(query, p.host.Parser.SameLanguage(p.from)).Paths
}

// Holding returns those files with their facts. The files that the run was asked about come first.
func (p *project) Holding(word string) []*sdk.File {
	var wanted, others []string
	for _, path := range p.Holders(word) {
		if p.host.Input.Wants(path) {
			wanted = append(wanted, path)
		} else {
			others = append(others, path)
		}
	}
	paths := slices.Concat(wanted, others)
	p.searched = true
	p.truncated = p.truncated || len(paths) > p.limit // a name may be looked for in several spellings
	paths = paths[:min(len(paths), p.limit)]

	size := 0
	for _, path := range paths {
		size += len(p.File(path).Text)
	}
	p.host.Parser.cache.reserve(size)
	p.host.farFiles.Add(int64(max(0, len(paths)-nearHolders)))
	return p.host.Parser.Files(p.ctx, p.Snapshot, paths, true)
}

// leftOutHolding returns the files of the same project and language that hold a word, but get no suggestions.
func (p *project) leftOutHolding(word string) []sdk.LeftOut {
	sameLanguage := p.host.Parser.SameLanguage(p.from)
	related := func(path string) bool { return sameLanguage(path) && p.Together(p.from, path) }
	var files []sdk.LeftOut
	for _, f := range p.LeftOutHolding(word, related) {
		files = append(files, sdk.LeftOut{Path: f.Path, Reason: f.Reason})
	}
	return files
}

// Parse returns a file with its facts, or nil if the project lacks it.
func (p *project) Parse(path string) *sdk.File {
	if f := p.File(path); f != nil {
		return p.host.Parser.Parse(p.ctx, f)
	}
	return nil
}
