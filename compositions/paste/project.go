package paste

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// maxSearches bounds the questions of one run. A name that is not asked about counts as missing.
const maxSearches = 200

// A project asks the host each question once. It keeps the first error, after which all answers are empty.
type project struct {
	ctx   context.Context
	pass  *sdk.Pass
	files map[string]*sdk.File
	found map[search]bool
	err   error
}

type search struct{ name, near string }

func newProject(ctx context.Context, pass *sdk.Pass) *project {
	return &project{ctx: ctx, pass: pass, files: map[string]*sdk.File{}, found: map[search]bool{}}
}

// file returns a file with its facts, or nil.
func (p *project) file(path string) *sdk.File {
	f, asked := p.files[path]
	if asked || p.err != nil {
		return f
	}
	var files []*sdk.File
	files, p.err = p.pass.Files(p.ctx, sdk.FilesQuestion{Paths: []string{path}, Facts: true})
	if len(files) > 0 {
		f = files[0]
	}
	p.files[path] = f
	return f
}

// hasElsewhere reports whether a file other than near, and of its language, has a name.
func (p *project) hasElsewhere(name, near string) bool {
	key := search{name, near}
	if found, asked := p.found[key]; asked || p.err != nil || len(p.found) == maxSearches {
		return found
	}
	var hits []sdk.Hits
	hits, p.err = p.pass.Search(p.ctx, sdk.Query{Words: []string{name}, Near: near, Limit: 2})
	p.found[key] = len(hits) > 0 && slices.ContainsFunc(hits[0].Paths, func(path string) bool { return path != near })
	return p.found[key]
}

// resolves reports whether the name at an offset surely leads to a declaration, in any file.
func (p *project) resolves(path string, offset int) bool {
	if p.err != nil {
		return false
	}
	var symbol sdk.Symbol
	symbol, p.err = p.pass.Definition(p.ctx, sdk.SymbolQuestion{Path: path, Offset: offset})
	return symbol.External || slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool {
		return ref.Declares && ref.Certainty >= sdk.Scoped
	})
}
