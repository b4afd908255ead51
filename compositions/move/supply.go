package move

import (
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives moved code what it had around it at its old place.

// supply sees to the names that the moved code uses.
func (t *transfer) supply() {
	paths := t.wholeFiles
	if t.source != nil {
		paths = []string{t.to.file}
	}
	for _, f := range t.q.read(paths...) {
		d := t.q.draftOf(f)
		if tree, is := t.language.(rust); is {
			tree.declare(t.to, "", t.why)
		}
		names := t.freeNames(d.file())
		// Where the file has no order of imports yet, they keep that of the source.
		slices.SortStableFunc(names, func(a, b string) int { return t.placeOfImport(a) - t.placeOfImport(b) })
		for _, name := range names {
			t.supplyName(d, name)
		}
		t.pointAtCapturedNames(d)
		if t.from.qualified && f.Language.Has(sdk.GlobalFallback) {
			t.supplyOwnMembers(d)
		}
		if t.from.id != t.to.id {
			t.unqualify(d)
			t.importQualifier(d, module{}, t.from)
			t.keepExposed(d, t.from, t.borrowedNames(d.file()))
		}
	}
}

// borrowedNames returns the names that the moved code may have from its old module.
func (t *transfer) borrowedNames(f *sdk.File) []string {
	var names []string
	for _, i := range f.Facts.Imports {
		names = append(names, i.Symbol)
	}
	for _, use := range f.Facts.Uses {
		if name := use.In(f.Text); use.Form == sdk.Member && t.cut[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (t *transfer) placeOfImport(name string) int {
	if t.source == nil {
		return 0
	}
	if i := t.source.Facts.ImportOf(name); i != nil {
		return i.Item.Start
	}
	return len(t.source.Text)
}

// freeNames returns the names that came with the moved code, and that the file neither declares nor imports.
func (t *transfer) freeNames(f *sdk.File) []string {
	free := map[string]bool{}
	for _, use := range f.Facts.Uses {
		name := use.In(f.Text)
		if use.Decl < 0 && (use.Form == sdk.Plain || use.Form == sdk.Shorthand) && (t.cut == nil || t.cut[name]) {
			free[name] = f.Facts.ImportOf(name) == nil
		}
	}
	maps.DeleteFunc(free, func(_ string, isFree bool) bool { return !isFree })
	return slices.Sorted(maps.Keys(free))
}

func (t *transfer) supplyName(d *draft, name string) {
	if t.source != nil {
		bindings := imports.Where(t.source, func(i *sdk.Import) bool { return i.Name == name })
		for _, i := range bindings {
			t.copyImport(d, i)
		}
		if len(bindings) > 0 {
			return
		}
	}
	isAmongWildcards := t.source != nil && len(imports.Where(t.source, isWildcard)) > 0
	if t.from.id == t.to.id && !isAmongWildcards || d.file().Language.IsKeyword(name) && !t.sourceDeclares(name) {
		return
	}
	if _, own := t.declaration(t.to, name); own != nil {
		return
	}
	home := t.homeOf(name, t.from)
	if _, decl := t.declaration(home, name); decl == nil && t.source != nil {
		home = t.language.moduleOf(t.source) // the package around the class of a static member
	}
	if _, decl := t.declaration(home, name); decl == nil && t.source != nil {
		home = t.openedHomeOf(name, home)
	}
	t.reach(d, name, home)
	if home != t.from {
		t.importQualifier(d, module{}, home)
	}
}

// openedHomeOf returns the module of the project from which a wildcard import gave the source a name, or else other.
func (t *transfer) openedHomeOf(name string, other module) module {
	if len(imports.Where(t.source, isWildcard)) == 0 {
		return other
	}
	holders, _ := t.q.search(sdk.Query{Words: []string{name}, Near: t.to.file, Limit: maxCopyHolders})
	for _, holder := range holders {
		f := t.q.draftOf(holder).file()
		if m := t.language.moduleOf(f); topLevel(f, name) != nil && t.takesAllOf(t.source, m) {
			return m
		}
	}
	return other
}

func (t *transfer) sourceDeclares(name string) bool {
	return t.source != nil && topLevel(t.source, name) != nil
}

// homeOf returns the module that now has a name of m. It may have moved too, and to a third.
func (t *transfer) homeOf(name string, m module) module {
	for _, other := range t.q.transfers {
		if other.from.id == m.id && other.moves(name) {
			return other.to
		}
	}
	return m
}

// copyImport gives the destination an import of the source.
func (t *transfer) copyImport(d *draft, i *sdk.Import) {
	f := d.file()
	uses := freeUses(f, i.Name)
	if i.Bound != "" { // `import a.b` and `import a.c` bind one name
		uses = usesOfQualifier(f, i.Module)
	}
	isOfDestination := t.isFrom(t.source, i, t.to) && i.Symbol == "" || t.language.means(t.source, boundBy(i), t.to)
	isNamed := t.isFrom(t.source, i, t.to) && i.Symbol != ""
	if len(uses) == 0 || isOfDestination || isNamed {
		return
	}
	if !imports.IsTop(t.source, i) {
		d.point(t.why, uses[0], i.Name+" was imported behind a condition or in a function, which only you can copy")
		return
	}
	written := i.Module
	if m, isOwn := t.language.locate(t.source, referenceOf(i), t.from); isOwn {
		written = t.language.spell(site{File: f, peer: t.source, model: referenceOf(i), was: m, via: i}, m)
	}
	if written == "" {
		d.point(t.why, uses[0], "this file cannot import "+i.Module)
		return
	}
	statement := aloneFrom(t.source, i, written)
	if f.Language.Has(sdk.ModuleTree) {
		statement = statement[text.Find(statement, "use")[0].Start:] // it need not be passed on from here
	}
	d.addImport(t.why, statement, uses[0].Start)
}

// unqualify takes the qualifier off the names that the moved code had from what is now its own module.
func (t *transfer) unqualify(d *draft) {
	f, imported := d.file(), t.source
	if imported == nil {
		imported = d.before()
	}
	var qualifiers []text.Span
	for _, i := range imported.Facts.Imports {
		if i.Name == "" || !t.language.means(imported, boundBy(&i), t.to) {
			continue
		}
		for _, use := range usesOfQualifier(f, i.Name) {
			if use.End += len(separator(f.Language)); use.Fits(f.Text) && use.In(f.Text) == i.Name+separator(f.Language) {
				qualifiers = append(qualifiers, use)
			}
		}
	}
	d.replace(t.why, qualifiers, "")
	t.dropQualifier(d, t.to)
	// A class that has come into the package of another need not import it any longer.
	if t.source == nil {
		isOwn := func(f *sdk.File, i *sdk.Import) bool { return i.Name == i.Symbol && t.isFrom(f, i, t.to) }
		d.eachImport(isOwn, func(i *sdk.Import) { d.removeImport(t.why, i) })
	}
}

// dropImportsOfSource removes the imports that only the moved code used.
func (t *transfer) dropImportsOfSource() {
	files := t.q.read(t.from.file)
	// In Rust an import may be a trait, whose methods are called without its name.
	if t.source == nil || len(files) == 0 || t.source.Language.Has(sdk.ModuleTree) {
		return
	}
	d := t.q.draftOf(files[0])
	d.eachImport(func(f *sdk.File, i *sdk.Import) bool {
		old := t.source.Facts.ImportOf(i.Name)
		wasUsed := t.cut[i.Name] && old != nil && imports.IsUsed(t.source, old)
		return wasUsed && imports.IsTop(f, i) && !imports.IsUsed(f, i) && !imports.HasOtherPurpose(f, i)
	}, func(i *sdk.Import) { d.removeImport(t.why, i) })
}
