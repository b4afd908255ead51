package rename

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file points at the uses of an export that no reference leads to, since its module is a value there.

// exportingFiles returns the paths of the files that declare the symbol at their top.
func (s *symbol) exportingFiles() []string {
	var paths []string
	for _, d := range s.declarations {
		if isTopLevel(d.Decl) && !d.Private && !s.rebound {
			paths = append(paths, d.file.Path)
		}
	}
	return paths
}

func (s *symbol) isLoadedBy(f *sdk.File) bool {
	return slices.ContainsFunc(s.exportingFiles(), func(path string) bool { return imports.LoadsAtRunTime(f, path) })
}

// isModuleObject reports whether a name of f stands for the whole module that declares the symbol.
func (s *symbol) isModuleObject(f *sdk.File, name string) bool {
	i := f.Facts.ImportOf(name)
	return i != nil && i.Symbol == "" && slices.ContainsFunc(s.exportingFiles(), func(path string) bool {
		return imports.NamesScript(f.Path, i.Module, path)
	})
}

func (p *plan) addLoaded(f *sdk.File) {
	for _, path := range p.symbol.exportingFiles() {
		for _, word := range imports.TakenAtRunTime(f, path, p.old) {
			isKnown := slices.ContainsFunc(p.symbol.References, func(ref sdk.Reference) bool {
				return ref.Path == f.Path && ref.Span == word && ref.Certainty >= sdk.Likely
			})
			if !isKnown {
				p.pointers = append(p.pointers, p.pointer(place{f.Path, word}, "this file loads its module at run time"))
			}
		}
	}
}
