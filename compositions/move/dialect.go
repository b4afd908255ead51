package move

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A module is what other files name to reach a declaration: a file, a package, or the class of a static member.
type module struct {
	// id is the path of a file without its suffix, or the path by which a package is imported.
	id   string
	name string // by which code usually qualifies its names
	file string // a file of it, which need not exist any longer
	// qualified says that other modules write its names as name.member, and do not import them one by one.
	qualified bool
}

// A reference is a module as a file names it.
type reference struct {
	target  string // as [sdk.Import.Target]
	written string
}

func referenceOf(i *sdk.Import) reference { return reference{i.Target, i.Module} }

// boundBy returns what the name of an import stands for, if that is a module.
func boundBy(i *sdk.Import) reference {
	switch {
	case i.Bound != "":
		return reference{i.Bound, i.Bound}
	case i.Symbol != "":
		return reference{target: path.Join(i.Target, i.Symbol)}
	}
	return referenceOf(i)
}

// A site is a file that is to name a module.
type site struct {
	*sdk.File
	// peer shows the project's habits, if the file has no import to show them. It may be nil.
	peer *sdk.File
	// model is how the file has named the module was, and via the import by which it did. Each may be missing.
	model reference
	was   module
	via   *sdk.Import
}

// habits returns the imports to take an example from, those of the file itself first.
func (s site) habits() []sdk.Import {
	if s.peer == nil {
		return s.Facts.Imports
	}
	return slices.Concat(s.Facts.Imports, s.peer.Facts.Imports)
}

// A dialect knows how one family of languages names modules.
type dialect interface {
	moduleOf(f *sdk.File) module
	// means reports whether a reference in f leads to a module.
	means(f *sdk.File, r reference, m module) bool
	// locate returns the module that a reference in f would lead to, whether or not it exists. Near is a module of
	// the same project. It fails for what may be a library's.
	locate(f *sdk.File, r reference, near module) (module, bool)
	// unbound returns what a qualifier at an offset may mean, whose first name no import binds.
	unbound(f *sdk.File, offset int, qualifier []string) []reference
	// spell returns a module as a site writes it in an import, or "" if it cannot import it.
	spell(s site, m module) string
	// importName returns a statement that imports one name, declared by decl in home, from a module so written.
	importName(s site, written string, home *sdk.File, decl *sdk.Decl) string
	// importModule returns how a site qualifies the names of a module, and the statement that this takes, if any.
	importModule(s site, m module) (qualifier, statement string)
	// expose lets a file of another module name a declaration, and reports whether it can.
	expose(home *draft, decl *sdk.Decl, user *sdk.File, why motive) bool
	// followFiles mends what names some moved files of the language.
	followFiles(moved []relocation)
}

// dialectOf returns nil for a language whose modules are unknown.
func (q *inquiry) dialectOf(l *sdk.Language) dialect {
	switch {
	case l.Name == "c":
		return headers{q: q}
	case l.Name == "python":
		return python{q, l}
	case l.Name == "typescript" || slices.Contains(l.Modules.Suffixes, "/index.js"):
		return script{q, l}
	case l.Has(sdk.ModuleTree):
		return rust{q, l}
	case l.Has(sdk.PackageIsFolder):
		return golang{q, l}
	case l.Has(sdk.PackageFollowsFolder) || l.Has(sdk.UsingDirectives) || l.Has(sdk.GlobalFallback):
		return packages{q, l}
	}
	return nil
}

// separator returns what stands between a qualifier and its name.
func separator(l *sdk.Language) string {
	if l.Has(sdk.ModuleTree) {
		return "::"
	}
	return cmp.Or(l.Modules.PackageSeparator, ".")
}

// separatorAfter is the same for one module. PHP has another after a class than after a namespace.
func separatorAfter(l *sdk.Language, m module) string {
	if m.qualified && l.Has(sdk.GlobalFallback) {
		return "::"
	}
	return separator(l)
}

// qualifierBefore returns the names that lead to the one at an offset, and their span with the last separator.
func qualifierBefore(f *sdk.File, offset int) (names []string, span text.Span) {
	span = text.Span{Start: offset, End: offset}
	mark := separatorAfter(f.Language, module{qualified: strings.HasSuffix(f.Text[:offset], "::")})
	for ; strings.HasSuffix(f.Text[:span.Start], mark); mark = separator(f.Language) {
		end := span.Start - len(mark)
		start := end
		for start > 0 && text.IsWordByte(f.Text[start-1]) {
			start--
		}
		if start == end && mark == `\` { // the name begins at the top
			return names, text.Span{Start: end, End: offset}
		}
		if start == end {
			if strings.HasSuffix(f.Text[:span.Start], "..") { // a spread or a range
				break
			}
			return nil, text.Span{} // it is a member of some value
		}
		names = slices.Insert(names, 0, f.Text[start:end])
		span.Start = start
	}
	return names, span
}

// isShadowed reports whether the name at an offset is a variable of the file, and so no module.
func isShadowed(f *sdk.File, offset int) bool {
	use := f.Facts.UseAt(offset)
	if use == nil || use.Decl < 0 {
		return f.Facts.DeclAt(offset) != nil
	}
	return !slices.Contains([]sdk.DeclKind{sdk.Imported, sdk.Module, sdk.Type}, f.Facts.Decls[use.Decl].Kind)
}

// leadsTo reports whether a qualifier at an offset of a draft means a module, and through which import. An import
// that the user has just removed still counts, since its uses are yet to follow.
func leadsTo(language dialect, d *draft, offset int, qualifier []string, m module) (via *sdk.Import, leads bool) {
	f := d.file()
	if len(qualifier) == 0 || isShadowed(f, offset) {
		return nil, false
	}
	isBound := false
	for _, i := range slices.Concat(imports.Where(f, func(*sdk.Import) bool { return true }), d.replaced()) {
		r := boundBy(i)
		// A package of Go need not have the name of its folder.
		isPackageName := m.qualified && i.Symbol == "" && qualifier[0] == m.name && language.means(f, r, m)
		if i.Name != qualifier[0] && !isPackageName {
			continue
		}
		isBound = true
		if len(qualifier) > 1 {
			r = reference{target: path.Join(r.target, path.Join(qualifier[1:]...))}
		}
		if language.means(f, r, m) {
			return i, true
		}
	}
	means := func(r reference) bool { return language.means(f, r, m) }
	return nil, !isBound && slices.ContainsFunc(language.unbound(f, offset, qualifier), means)
}

// inCode returns the places at which a name stands in code, outside the imports.
func inCode(f *sdk.File, name string) []text.Span {
	return slices.DeleteFunc(text.Find(f.Text, name), func(word text.Span) bool {
		return f.Facts.InImport(word.Start) || f.Facts.InProse(word.Start) && f.Facts.UseAt(word.Start) == nil
	})
}

// usesOfQualifier returns the places at which code begins a name with a qualifier, such as "os.path".
func usesOfQualifier(f *sdk.File, qualifier string) []text.Span {
	head, _, _ := strings.Cut(qualifier, separator(f.Language))
	var spans []text.Span
	for _, word := range inCode(f, head) {
		span := text.Span{Start: word.Start, End: word.Start + len(qualifier)}
		use := f.Facts.UseAt(word.Start)
		isWhole := strings.HasPrefix(f.Text[span.Start:], qualifier) && !text.IsWord(f.Text[span.End:])
		if isWhole && use != nil && use.Form == sdk.Plain && !isShadowed(f, word.Start) {
			spans = append(spans, span)
		}
	}
	return spans
}

// freeUses returns the uses of a name that nothing in the file declares or imports.
func freeUses(f *sdk.File, name string) []text.Span {
	if f.Facts.ImportOf(name) != nil {
		return nil
	}
	return slices.DeleteFunc(inCode(f, name), func(word text.Span) bool {
		use := f.Facts.UseAt(word.Start)
		return use == nil || use.Decl >= 0 || use.Form != sdk.Plain && use.Form != sdk.Shorthand
	})
}

// firstUse returns the offset at which code first has a name, or the end of the file.
func firstUse(f *sdk.File, name string) int {
	if uses := inCode(f, name); name != "" && len(uses) > 0 {
		return uses[0].Start
	}
	return len(f.Text)
}

// isTaken reports whether a name that is to be imported would mean something else at any of some places.
func isTaken(f *sdk.File, name string, places []text.Span) bool {
	return f.Facts.ImportOf(name) != nil || slices.ContainsFunc(places, func(place text.Span) bool {
		return slices.ContainsFunc(f.Facts.Visible(place.Start), func(d *sdk.Decl) bool {
			return d.Name == name && !d.IsMember() && d.Kind != sdk.Module
		})
	})
}

// isWildcard reports whether an import brings all the names of its module.
func isWildcard(i *sdk.Import) bool {
	bindsNothing := i.Name == "" && i.Symbol == ""
	return bindsNothing && (strings.Contains(i.Alone, "*") || strings.Contains(i.Alone, "using ")) ||
		strings.HasPrefix(i.Alone, `import . "`)
}

// topLevel returns the declaration of a name at the top of a file, or nil.
func topLevel(f *sdk.File, name string) *sdk.Decl {
	for i := range f.Facts.Decls {
		if d := &f.Facts.Decls[i]; d.Name == name && isTopLevel(d) {
			return d
		}
	}
	return nil
}

func isTopLevel(d *sdk.Decl) bool {
	isMember := (d.IsMember() || d.Kind == sdk.Constructor) && d.Owner != sdk.GlobalOwner
	return d.Scope == 0 && !isMember && d.Kind != sdk.Imported && d.Kind != sdk.Module
}

// leadOf returns the text between the start of a declaration and its name, with the keywords before it on its line.
func leadOf(f *sdk.File, d *sdk.Decl) string {
	return f.Text[text.LineStart(f.Text, min(d.Span.Start, d.NameSpan.Start)):d.NameSpan.Start]
}

// codeStart returns where the code begins on the line of a declaration's name.
func codeStart(f *sdk.File, d *sdk.Decl) int {
	return text.LineStart(f.Text, d.NameSpan.Start) + len(text.IndentAt(f.Text, d.NameSpan.Start))
}
