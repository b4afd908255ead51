package resolve

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A LostImport is the place of an import, and the deleted file that it leads to.
type LostImport struct {
	Place
	File string
}

// A deletion is some deleted files of one language.
type deletion struct {
	*moduleFinder
	gone map[string]bool
}

// LostImports returns the imports that surely lead to some deleted files, and to nothing else. The project must still
// list those files.
func LostImports(p Project, language *sdk.Language, deleted []string) []LostImport {
	d := deletion{moduleFinder: newModuleFinder(p, language), gone: map[string]bool{}}
	words := map[string]bool{}
	for _, file := range deleted {
		d.gone[file] = true
		name := filepath.Base(d.stem(file))
		if language.Has(sdk.PackageIsFolder) {
			name = filepath.Base(filepath.Dir(file))
		}
		maps.Copy(words, text.Words(name))
	}
	holders := map[string]bool{}
	for word := range words {
		for _, holder := range p.Holders(word) {
			holders[holder] = true
		}
	}
	var lost []LostImport
	for _, holder := range slices.Sorted(maps.Keys(holders)) {
		f := p.Parse(holder)
		if f == nil {
			continue
		}
		for _, i := range f.Facts.Imports {
			if files := d.filesOf(f, i); len(files) > 0 && d.areGone(files) {
				lost = append(lost, LostImport{Place{f.Path, placeOf(i)}, files[0]})
			}
		}
	}
	return slices.Compact(lost)
}

// placeOf returns what names the module of an import. One statement may import many modules, or many names of one.
func placeOf(i sdk.Import) text.Span {
	if i.Symbol == "" && !i.Item.Empty() {
		return i.Item
	}
	return i.Statement
}

func (d deletion) areGone(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !d.gone[file] })
}

// filesOf returns the files of which any one would keep an import working, or none if that is not sure.
func (d deletion) filesOf(f *sdk.File, i sdk.Import) []string {
	m := d.locate(f.Path, i.Target, i.Module)
	switch {
	case !m.sure:
		return nil
	case m.isPackage:
		return d.filesOfType(i)
	}
	if !d.areGone(d.contentsOf(m)) && i.Symbol != "" && !d.isNamedIn(m.files, i.Symbol) {
		if inner := d.within(m, i.Symbol); inner != nil { // as in `from shop import price`
			m = inner
		}
	}
	return d.contentsOf(m)
}

// contentsOf returns the files of a module. Where a folder is a module even without an index, those in it count too.
func (d deletion) contentsOf(m *module) []string {
	if d.rules.FromAnyFolder || d.language.Has(sdk.PackageIsFolder) {
		return slices.Concat(m.files, d.filesIn(m.folder))
	}
	return m.files
}

func (d deletion) isNamedIn(files []string, name string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		content, _ := d.project.Text(file)
		return len(text.Find(content, name)) > 0
	})
}

// filesOfType returns the files whose paths spell out an imported type, unless its package still declares it.
func (d deletion) filesOfType(i sdk.Import) []string {
	var files []string
	for _, base := range d.ending(path.Join(i.Target, i.Symbol)) {
		files = append(files, filter(d.filesIn(filepath.Dir(base)), func(file string) bool {
			return strings.TrimSuffix(file, filepath.Ext(file)) == base
		})...)
	}
	if len(files) == 0 || !d.areGone(files) {
		return nil
	}
	for _, f := range d.project.Holding(i.Symbol) {
		declares := func(decl sdk.Decl) bool { return decl.Name == i.Symbol && decl.Kind == sdk.Type }
		if strings.ReplaceAll(f.Facts.Package, d.rules.PackageSeparator, "/") == i.Target &&
			slices.ContainsFunc(f.Facts.Decls, declares) {
			return nil
		}
	}
	return files
}
