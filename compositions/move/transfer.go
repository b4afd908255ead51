package move

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file takes the users of some declarations along to their new module.

// A transfer is the move of some declarations from one module to another.
type transfer struct {
	q        *inquiry
	language dialect
	why      motive
	from, to module
	names    []string // by which other code reaches them; a method has none
	// source is the file that they were cut from, as it was, and cut the words that it has lost.
	// Both are nil where whole files have moved, or where only the user's import tells of the move.
	source *sdk.File
	cut    map[string]bool
	// wholeFiles are those that have changed their module with all that they hold.
	wholeFiles []string
}

// transferBetween returns the transfer between two modules, which it adds if need be.
func (q *inquiry) transferBetween(language dialect, from, to module, why motive) *transfer {
	for _, t := range q.transfers {
		if t.from == from && t.to == to {
			return t
		}
	}
	t := &transfer{q: q, language: language, why: why, from: from, to: to}
	q.transfers = append(q.transfers, t)
	return t
}

func (t *transfer) moves(name string) bool { return slices.Contains(t.names, name) }

func (t *transfer) follow() {
	t.names = slices.Compact(slices.Sorted(slices.Values(t.names)))
	destination := t.q.read(t.to.file)
	switch includes, isC := t.language.(headers); {
	case len(destination) == 0:
		return
	case len(t.names) > maxNames:
		t.q.notify(t.to.file, t.why, fmt.Sprintf("over %d declarations moved at once, so no import follows", maxNames))
		return
	case isC:
		includes.followDeclarations(t)
		return
	}
	// The order matters: whether an import would close a cycle depends on those that go.
	t.dropImportsOfSource()
	users := t.users()
	for _, f := range users {
		if d := t.q.draftOf(f); t.isInside(d.file(), t.to) {
			t.update(d)
		}
	}
	t.supply()
	for _, f := range users {
		if d := t.q.draftOf(f); !t.isInside(d.file(), t.to) {
			t.update(d)
		}
	}
	t.q.shield(t.from, t.to)
}

// users returns the files that may name what has moved.
func (t *transfer) users() []*sdk.File {
	if t.from.id == t.to.id || len(t.names) == 0 {
		return nil
	}
	words := append(slices.DeleteFunc(slices.Clone(t.names), func(name string) bool { return name == "default" }),
		lastWord(t.from.name))
	return slices.DeleteFunc(t.q.holders(t.to.file, words, t.why), func(f *sdk.File) bool {
		hasName := slices.ContainsFunc(t.names, func(name string) bool { return len(text.Find(f.Text, name)) > 0 })
		takesAll := strings.Contains(f.Text, "export *") || strings.Contains(f.Text, "import *") ||
			strings.Contains(f.Text, "pub use")
		return !hasName && !takesAll && !t.moves("default") && f.Path != t.from.file
	})
}

func lastWord(name string) string {
	words := slices.DeleteFunc(text.TokenTexts(name), func(token string) bool { return !text.IsWord(token) })
	return append([]string{name}, words...)[len(words)]
}

// isInside reports whether a file sees the names of a module as its own.
func (t *transfer) isInside(f *sdk.File, m module) bool {
	own := t.language.moduleOf(f).id
	isNested := f.Language.Has(sdk.UsingDirectives) && !m.qualified && strings.HasPrefix(own, m.id+"/")
	return f.Path == m.file && !slices.Contains(t.wholeFiles, f.Path) || own == m.id || isNested
}

// takesAllOf reports whether a file has a wildcard import of a module.
func (t *transfer) takesAllOf(f *sdk.File, m module) bool {
	return slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		return isWildcard(&i) && t.language.means(f, referenceOf(&i), m)
	})
}

// isOpenEverywhere reports whether the project of a file opens the old namespace for all its files, as C# can.
func (t *transfer) isOpenEverywhere(f *sdk.File) bool {
	if !f.Language.Has(sdk.UsingDirectives) {
		return false
	}
	files, _ := t.q.search(sdk.Query{Words: []string{"global", "using", t.from.name}, Near: f.Path, Limit: maxCopyHolders})
	opens := func(m module) bool {
		directive := "global using " + t.language.spell(site{}, m) + ";"
		return slices.ContainsFunc(files, func(other *sdk.File) bool { return strings.Contains(other.Text, directive) })
	}
	return opens(t.from) && !opens(t.to)
}

// isForwarded reports whether the user has made the old module pass a name on, so that its users need not change.
func (t *transfer) isForwarded(name string) bool {
	files := t.q.read(t.from.file)
	if len(files) == 0 || t.source == nil {
		return false
	}
	f := t.q.draftOf(files[0]).file()
	passesAll := slices.ContainsFunc(f.Facts.Exports, func(e sdk.Export) bool {
		return e.Name == "*" && t.language.means(f, reference{target: e.Target}, t.to)
	})
	return passesAll || slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		// In Python any import passes its name on, and one that the file does not use is there for nothing else.
		onPurpose := passesOn(f, &i) || f.Language.Name == "python" && !imports.IsUsed(f, &i)
		return i.Symbol == name && onPurpose && t.language.means(f, referenceOf(&i), t.to)
	})
}

// update mends one file that may name what has moved.
func (t *transfer) update(d *draft) {
	names := t.names
	if !t.isInside(d.file(), t.to) {
		names = slices.DeleteFunc(slices.Clone(names), t.isForwarded)
	}
	for _, name := range names {
		t.requalify(d, name, t.from, t.to)
	}
	t.retarget(d, names)
	switch language := t.language.(type) {
	case script:
		language.followExports(t, d, names)
	case packages:
		language.followNested(t, d)
	}
	f := d.file()
	if t.isInside(f, t.from) || t.takesAllOf(f, t.from) || t.isOpenEverywhere(f) {
		for _, name := range names {
			t.reach(d, name, t.to)
		}
	}
	t.followWildcard(d, names)
	t.importQualifier(d, t.from, t.to)
	t.dropQualifier(d, t.from)
	t.keepExposed(d, t.to, names)
	t.pointAtHiddenMembers(d)
	t.pointAtLoadedNames(d, names)
	if _, isPython := t.language.(python); isPython {
		t.pointAtListedNames(d, names)
	}
}

// siteOf returns a file as one that has named the module was, by whatever import it has or had for that.
func (t *transfer) siteOf(d *draft, was module) site {
	s := site{File: d.file(), peer: t.source, was: was}
	for _, i := range slices.Concat(imports.Where(s.File, func(*sdk.Import) bool { return true }), d.replaced()) {
		if i.Name != "" && t.language.means(s.File, boundBy(i), was) || i.Bound != "" && t.isFrom(s.File, i, was) {
			s.via, s.model = i, referenceOf(i)
			return s
		}
		if s.model.written == "" && t.isFrom(s.File, i, was) {
			s.model = referenceOf(i)
		}
	}
	return s
}

func (t *transfer) isFrom(f *sdk.File, i *sdk.Import, m module) bool {
	return t.language.means(f, referenceOf(i), m)
}

// qualifierOf returns how a site qualifies the names of a module, and the import that it lacks for that, if any.
func (t *transfer) qualifierOf(s site, m module) (qualifier, statement string) {
	for k := range s.Facts.Imports {
		switch i := &s.Facts.Imports[k]; {
		case !imports.IsTop(s.File, i) || isWildcard(i):
		case i.Bound != "" && t.isFrom(s.File, i, m):
			return i.Module, ""
		case i.Name != "" && t.language.means(s.File, boundBy(i), m):
			if m.qualified && strings.HasPrefix(i.Item.In(s.Text), `"`) { // it has no alias
				return m.name, ""
			}
			return i.Name, ""
		}
	}
	return t.language.importModule(s, m)
}

// requalify changes the qualifier of each use of a name that leads to one module, so that it leads to another.
func (t *transfer) requalify(d *draft, name string, from, to module) {
	var viaImport, direct []text.Span
	f := d.file()
	for _, word := range inCode(f, name) {
		qualifier, span := qualifierBefore(f, word.Start)
		switch via, leads := leadsTo(t.language, d, span.Start, qualifier, from); {
		case leads && via == nil:
			direct = append(direct, span)
		case leads:
			viaImport = append(viaImport, span)
		}
	}
	spans := slices.Concat(viaImport, direct)
	if len(spans) == 0 {
		return
	}
	s := t.siteOf(d, from)
	if len(viaImport) == 0 {
		s.via = nil
		s.model = reference{written: strings.TrimSuffix(direct[0].In(f.Text), separatorAfter(f.Language, from))}
	}
	t.qualify(d, s, name, to, spans)
}

// qualify puts the qualifier of a module at some spans before a name. [transfer.importQualifier] adds its import.
func (t *transfer) qualify(d *draft, s site, name string, m module, spans []text.Span) {
	first, prefix, obstacle := name, "", ""
	if t.isInside(s.File, m) && separatorAfter(s.Language, m) != separator(s.Language) {
		prefix = "self::" // PHP has no bare name for a member
	} else if !t.isInside(s.File, m) {
		qualifier, statement := t.qualifierOf(s, m)
		first, prefix = qualifier, qualifier+separatorAfter(s.Language, m)
		switch {
		case qualifier == "":
			obstacle = "this file cannot import " + m.name
		case statement != "" && (s.Facts.ImportOf(qualifier) != nil || topLevel(s.File, qualifier) != nil):
			obstacle = qualifier + " means something else in this file"
		default:
			obstacle = t.admit(s.File, name, m)
		}
	}
	var free []text.Span
	for _, span := range spans {
		whole := text.Span{Start: span.Start, End: span.End + len(name)}
		switch {
		case obstacle != "":
			d.point(t.why, whole, obstacle)
		case !s.Language.Has(sdk.ModuleTree) && isHidden(s.File, first, []text.Span{span}):
			d.point(t.why, whole, first+" is a variable here")
		default:
			free = append(free, span)
		}
	}
	d.replace(t.why, free, prefix)
}

// isHidden reports whether a local variable has a name at any of some places.
func isHidden(f *sdk.File, name string, places []text.Span) bool {
	return slices.ContainsFunc(places, func(place text.Span) bool {
		return slices.ContainsFunc(f.Facts.Visible(place.Start), func(d *sdk.Decl) bool {
			return d.Name == name && f.Facts.Scopes[d.Scope].Kind > sdk.TypeScope && d.Kind != sdk.Imported
		})
	})
}

// importQualifier adds the import of a module whose qualifier a changed file uses.
func (t *transfer) importQualifier(d *draft, was, m module) {
	if d.text == d.before().Text || t.isInside(d.file(), m) {
		return
	}
	qualifier, statement := t.qualifierOf(t.siteOf(d, was), m)
	uses := usesOfQualifier(d.file(), qualifier)
	isNew := len(uses) > len(usesOfQualifier(d.before(), qualifier))
	if statement != "" && isNew && d.file().Facts.ImportOf(qualifier) == nil {
		d.addImport(t.why, statement, uses[0].Start)
	}
}

// dropQualifier removes the import of a module once its last qualified name has gone.
func (t *transfer) dropQualifier(d *draft, m module) {
	d.eachImport(func(f *sdk.File, i *sdk.Import) bool {
		qualifier := i.Name
		switch {
		case i.Bound != "" && t.isFrom(f, i, m):
			qualifier = i.Module
		case i.Name == "" || passesOn(f, i) || !t.language.means(f, boundBy(i), m):
			return false
		case m.qualified && strings.HasPrefix(i.Item.In(f.Text), `"`):
			qualifier = m.name
		}
		return len(usesOfQualifier(f, qualifier)) == 0 && len(usesOfQualifier(d.before(), qualifier)) > 0
	}, func(i *sdk.Import) { d.removeImport(t.why, i) })
}

// retarget makes the imports of some names lead to the new module.
func (t *transfer) retarget(d *draft, names []string) {
	isStale := func(f *sdk.File, i *sdk.Import) bool {
		return slices.Contains(names, i.Symbol) && t.isFrom(f, i, t.from)
	}
	d.eachImport(isStale, func(i *sdk.Import) {
		f := d.file()
		isOwn := t.isInside(f, t.to)
		if isOwn && i.Name != i.Symbol && i.Name != "" {
			d.point(t.why, i.Item, "it goes by another name in this file")
			return
		}
		if isOwn || t.hasImport(f, i) {
			d.removeImport(t.why, i)
			return
		}
		written, obstacle := t.spellFor(f, i)
		if obstacle != "" {
			d.point(t.why, i.Item, obstacle)
			return
		}
		allMove := !slices.ContainsFunc(fellowsOf(f, i), func(o *sdk.Import) bool { return !isStale(f, o) })
		canJoin := slices.ContainsFunc(f.Facts.Imports, func(o sdk.Import) bool {
			return imports.IsTop(f, i) && imports.CanShareList(f, &o, &o) && !i.List.Empty() && t.isFrom(f, &o, t.to)
		})
		if !allMove || canJoin || !d.respell(t.why, i, written) {
			d.substitute(t.why, i, aloneFrom(f, i, written))
		}
	})
	// The user may have accepted the removal of an import before the line that takes its place.
	for _, i := range d.replaced() {
		f, before := d.file(), d.before()
		isNeeded := len(freeUses(f, i.Name)) > 0 || passesOn(before, i)
		if !isStale(before, i) || !isNeeded || t.isInside(f, t.to) || t.hasImport(f, i) || f.Facts.ImportOf(i.Name) != nil &&
			i.Name != "" {
			continue
		}
		if written, obstacle := t.spellFor(f, i); obstacle == "" {
			d.addImport(t.why, aloneFrom(before, i, written), firstUse(f, i.Name))
		}
	}
}

// hasImport reports whether a file has from the new module what an import takes from the old.
func (t *transfer) hasImport(f *sdk.File, old *sdk.Import) bool {
	return slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		servesIt := imports.IsTop(f, &i) || strings.Count(between(f, i.Statement, old.Statement), "\n") <= 1
		return i.Name == old.Name && i.Symbol == old.Symbol && servesIt && t.isFrom(f, &i, t.to)
	})
}

// between returns the text that separates two spans, as far as they lie in the file.
func between(f *sdk.File, a, b text.Span) string {
	start, end := min(a.End, b.End, len(f.Text)), min(max(a.Start, b.Start), len(f.Text))
	return f.Text[start:max(start, end)]
}

// spellFor returns the new module in the style of an import of the old one, or why the file cannot import it.
func (t *transfer) spellFor(f *sdk.File, i *sdk.Import) (written, obstacle string) {
	written = t.language.spell(site{File: f, peer: t.source, model: referenceOf(i), was: t.from, via: i}, t.to)
	if written == "" {
		return "", "this file cannot import " + t.to.name
	}
	for _, fellow := range fellowsOf(f, i) {
		if fellow != i && t.moves(fellow.Symbol) {
			t.admit(f, fellow.Symbol, t.to) // the statement may be changed as a whole
		}
	}
	if obstacle = t.admit(f, i.Symbol, t.to); obstacle == closesCycle && !imports.IsTop(f, i) {
		return written, "" // such an import is often there to break the cycle
	}
	return written, obstacle
}

// followWildcard adds the names that a file has passed on by a wildcard import of the old module.
func (t *transfer) followWildcard(d *draft, names []string) {
	f := d.file()
	wildcards := imports.Where(f, func(i *sdk.Import) bool {
		isPublic := filepath.Base(f.Path) == "__init__.py" || strings.HasPrefix(i.Statement.In(f.Text), "pub")
		return isWildcard(i) && isPublic && t.isFrom(f, i, t.from)
	})
	if len(wildcards) == 0 || t.isInside(f, t.to) || t.takesAllOf(f, t.to) {
		return
	}
	all := wildcards[0]
	written := t.language.spell(site{File: f, model: referenceOf(all), was: t.from, via: all}, t.to)
	var lines string
	for _, name := range names {
		home, decl := t.declaration(t.to, name)
		if written != "" && decl != nil && !decl.Private && name[0] != '_' && home != d && f.Facts.ImportOf(name) == nil {
			lines += strings.Replace(aloneFrom(f, all, written), "*", name, 1) + "\n"
		}
	}
	d.change(t.why, insertion(text.WholeLines(f.Text, all.Statement).End, lines))
}

// reach makes the bare uses of a name in a file lead to the module that has it.
func (t *transfer) reach(d *draft, name string, m module) {
	f := d.file()
	uses := freeUses(f, name)
	home, decl := t.declaration(m, name)
	if len(uses) == 0 || decl == nil || t.isInside(f, m) {
		return
	}
	s := site{File: f, peer: t.source}
	if m.qualified && !t.takesAllOf(f, m) {
		for i := range uses {
			uses[i].End = uses[i].Start
		}
		t.qualify(d, s, name, m, uses)
		return
	}
	declared := home.file()
	written, obstacle := t.language.spell(s, m), t.admit(f, name, m)
	switch {
	case obstacle != "":
		d.point(t.why, uses[0], obstacle)
	case t.takesAllOf(f, m):
	case written == "":
		d.point(t.why, uses[0], "this file cannot import "+m.name)
	default:
		d.addImport(t.why, t.language.importName(s, written, declared, decl), uses[0].Start)
	}
}

const closesCycle = "to import it here would close a cycle of imports"

// admit prepares a module for a file that is to use one of its names. It returns why that cannot be, or "".
func (t *transfer) admit(user *sdk.File, name string, m module) string {
	if t.importsBack(m, user) {
		return closesCycle
	}
	home, decl := t.declaration(m, name)
	if decl != nil && !t.language.expose(home, decl, user, t.why) {
		return name + " is private to " + m.name
	}
	return ""
}

// importsBack reports whether a module imports that of a file, in a language where the two cannot import each other.
// Longer cycles are left to the compiler.
func (t *transfer) importsBack(m module, user *sdk.File) bool {
	own := t.language.moduleOf(user)
	files := t.q.read(m.file)
	switch t.language.(type) {
	case golang:
		files = slices.DeleteFunc(t.q.inFolder(filepath.Dir(m.file), user.Path), func(f *sdk.File) bool {
			return !strings.Contains(t.q.draftOf(f).text, `"`+own.id+`"`)
		})
	case python:
	default:
		return false
	}
	return slices.ContainsFunc(files, func(other *sdk.File) bool {
		f := t.q.draftOf(other).file()
		return t.isInside(f, m) && slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
			// A package's __init__.py has begun to run before any of its modules, so it is no new cycle to name it.
			return imports.IsTop(f, &i) && t.isFrom(f, &i, own) && !t.moves(i.Symbol)
		})
	})
}

// declaration returns where a module declares a name, or nil.
func (t *transfer) declaration(m module, name string) (*draft, *sdk.Decl) {
	files := t.q.read(m.file)
	switch t.language.(type) {
	case golang, packages:
		query := sdk.Query{Words: []string{name}, Within: filepath.Dir(m.file), Near: t.to.file, Limit: maxHolders}
		siblings, _ := t.q.search(query)
		namesakes, _ := t.q.search(sdk.Query{Named: name + filepath.Ext(m.file), Limit: maxCopyHolders})
		files = slices.Concat(files, namesakes, slices.DeleteFunc(siblings, func(f *sdk.File) bool {
			return filepath.Dir(f.Path) != filepath.Dir(m.file)
		}))
	}
	for _, f := range files {
		if !strings.Contains(f.Text, name) {
			continue
		}
		d := t.q.draftOf(f)
		own := t.language.moduleOf(d.file()).id
		for i, decl := range d.file().Facts.Decls {
			isOfClass := decl.IsMember() && path.Join(own, decl.Owner) == m.id && decl.Owner != ""
			if decl.Name == name && (isTopLevel(&decl) && own == m.id || isOfClass) {
				return d, &d.file().Facts.Decls[i]
			}
		}
	}
	return nil, nil
}

// shield keeps other sources from spreading what the user has changed for the move. That one import of util now
// names text is no reason for those that take other names from util.
func (q *inquiry) shield(from, to module) {
	causes := map[sdk.Swap]int{}
	for _, e := range q.Edits {
		for _, swap := range e.Swaps() {
			if slices.Contains(text.Texts(text.LexAll(from.id+" "+from.name)), swap.Old) &&
				slices.Contains(text.Texts(text.LexAll(to.id+" "+to.name)), swap.New) {
				causes[sdk.Swap{Old: swap.Old, New: swap.New}] = e.ID
			}
		}
	}
	for swap := range maps.Keys(causes) {
		files, _ := q.search(sdk.Query{Words: []string{swap.Old}, Near: to.file, Limit: maxShielded})
		for _, f := range files {
			for _, word := range text.Find(f.Text, swap.Old) {
				q.found = append(q.found, sdk.Suggestion{
					Change: sdk.Change{Path: f.Path, Change: text.Change{Span: word, Text: swap.New}},
					Kind:   sdk.Veto, Confidence: deduced, Cause: causes[swap],
				})
			}
		}
	}
}

// maxShielded is in how many files that is done, the nearest first.
const maxShielded = 100
