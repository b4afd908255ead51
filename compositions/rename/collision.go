package rename

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the declarations that have the new name already, where the symbol may not have it too.

// maxPackageFiles is how many of the nearest files that hold the new name are searched for those of the package.
const maxPackageFiles = 200

// rivalsIn returns the declarations of the new name in the present text of f that are not the symbol's.
func (c *checker) rivalsIn(f *sdk.File) []declaration {
	return slices.DeleteFunc(c.withNewName(f), func(d declaration) bool { return c.isSwapped(f.Path, d.NameSpan) })
}

// withNewName returns the declarations of the new name in f, apart from an import of the symbol.
func (c *checker) withNewName(f *sdk.File) []declaration {
	var found []declaration
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		if d.Name == c.now && d.Kind != sdk.Constructor && (d.Kind != sdk.Imported || !c.importsSymbol(f)) {
			found = append(found, declaration{d, f})
		}
	}
	return found
}

func (c *checker) declaredAlready(rival declaration) string {
	if isMember(rival.Decl) && rival.Owner != "" {
		return fmt.Sprintf("%s has a member %s already, in %s", rival.Owner, c.now, rival.where())
	}
	if rival.Kind == sdk.Imported {
		return fmt.Sprintf("%s is imported already in %s", c.now, rival.where())
	}
	return fmt.Sprintf("%s is declared already in %s", c.now, rival.where())
}

// collisionInFile checks the scope of each declaration and of each import of the symbol. It reads the text before
// the rename, since in some languages the second of two declarations becomes a mere assignment.
func (c *checker) collisionInFile() (string, error) {
	for _, f := range c.holders {
		before, err := c.before(c.ctx, c.pass, f.Path)
		if err != nil {
			return "", err
		}
		rivals := c.withNewName(before)
		for _, own := range c.declarationsBefore(f, before) {
			for _, rival := range rivals {
				if shareScope(own, rival) && c.conflict(own, rival) {
					return c.declaredAlready(rival), nil
				}
			}
		}
	}
	return "", nil
}

// declarationsBefore returns the declarations and imports of the symbol in a file, as they were before the rename.
func (c *checker) declarationsBefore(f, before *sdk.File) []declaration {
	moved := c.offsetsIn(f.Path)
	var found []declaration
	for _, span := range append(text.Find(f.Text, c.old), text.Find(f.Text, c.now)...) {
		if _, renamed := c.renamed[place{f.Path, span}]; !renamed {
			continue
		}
		if d := before.Facts.DeclAt(moved.before(span.Start)); d != nil && d.Kind != sdk.Constructor {
			found = append(found, declaration{d, before})
		}
	}
	return found
}

// shareScope reports whether two declarations of a file are in one scope or type, as the language counts them.
func shareScope(a, b declaration) bool {
	if a.Scope > b.Scope {
		a, b = b, a
	}
	// Fields that the language declares in a list are of one type if they are in one list, whatever its name.
	if a.Kind == sdk.Field && b.Kind == sdk.Field && (a.Owner == "" || !a.file.Language.Has(sdk.DynamicMembers)) {
		return a.brackets() >= 0 && a.brackets() == b.brackets()
	}
	if isMember(a.Decl) || isMember(b.Decl) {
		if isMember(a.Decl) && isMember(b.Decl) && a.Owner != "" && a.Owner == b.Owner {
			return a.Scope == b.Scope || a.Kind == sdk.Parameter || b.Kind == sdk.Parameter || a.Scope == 0
		}
		// A parameter that is also a property is in a scope too.
		if a.IsMember() && isMember(a.Decl) || b.IsMember() && isMember(b.Decl) {
			return false
		}
	}
	outer, inner := a.file.Facts.Scopes[a.Scope], a.file.Facts.Scopes[b.Scope]
	isBody := inner.Parent == a.Scope && inner.Kind == sdk.BlockScope && inner.End == outer.End &&
		a.file.Text[inner.Start] == '{' && outer.Kind == sdk.FunctionScope
	if a.Scope == b.Scope || isBody {
		return true
	}
	return a.file.Language.Has(sdk.LocalsCannotShadow) && isLocal(a.Decl) && isLocal(b.Decl) &&
		a.NameSpan.Start < b.NameSpan.Start && nestsInFunction(a.file.Facts, b.Scope, a.Scope)
}

// nestsInFunction reports whether one scope lies in another with no type between them.
func nestsInFunction(facts *sdk.Facts, inner, outer int) bool {
	for inner > outer && facts.Scopes[inner].Kind != sdk.TypeScope {
		inner = facts.Scopes[inner].Parent
	}
	return inner == outer
}

// conflict reports whether two declarations that meet could not have one name.
func (c *checker) conflict(own, rival declaration) bool {
	language := own.file.Language
	switch {
	case (own.Kind == sdk.JumpLabel) != (rival.Kind == sdk.JumpLabel):
		return false
	case !sdk.ShareSort(own.Sorts, rival.Sorts):
		return false
	case (own.rebinds() || rival.rebinds()) && own.Span != rival.Span:
		return false // the later one hides the other, which matters only to a use that it captures
	case language.Has(sdk.SeparateNamespaces) && !sameNamespace(own.Decl, rival.Decl):
		return false
	case own.Abstract != rival.Abstract && c.written.contain(rival.file.Path, rival.NameSpan):
		return false // the user has given the new name to the prototype, or to an implementation
	case language.Has(sdk.Overloads) && own.Kind == sdk.Method && rival.Kind == sdk.Method:
		return filepath.Ext(own.file.Path) == ".c" || filepath.Ext(rival.file.Path) == ".c" || compete(own, rival)
	}
	return true
}

// sameNamespace is for a language that keeps types, methods and variables apart. An import may be any of them.
func sameNamespace(a, b *sdk.Decl) bool {
	if a.Kind == sdk.Imported || b.Kind == sdk.Imported {
		return true
	}
	return (a.Kind == sdk.Type) == (b.Kind == sdk.Type) && (a.Kind == sdk.Method) == (b.Kind == sdk.Method)
}

// compete reports whether some call could go to either of two overloads.
func compete(a, b declaration) bool {
	for i := range min(len(a.Params), len(b.Params)) {
		p, q := a.Params[i], b.Params[i]
		if a.file.Language.Name == "java" && p.Kind == sdk.Positional && q.Kind == sdk.Positional &&
			disjoint(p.Type.In(a.file.Text), q.Type.In(b.file.Text)) {
			return false
		}
	}
	for n := range max(len(a.Params), len(b.Params)) + 1 {
		if a.Accepts(n) && b.Accepts(n) {
			return true
		}
	}
	return false
}

var (
	// finalTypes are Java's types that no class extends, in groups that convert into each other.
	finalTypes = []map[string]bool{
		text.Words("byte short char int long float double Byte Short Character Integer Long Float Double"),
		text.Words("boolean Boolean"),
		text.Words("String"),
	}
	// superOfFinal matches the types that can hold one of those. A single capital is a type parameter.
	superOfFinal = regexp.MustCompile(`^(Object|Number|CharSequence|Comparable|Serializable|[A-Z]\d?)\b|\.`)
)

// disjoint reports whether no value but null can be of two of Java's types.
func disjoint(a, b string) bool {
	if superOfFinal.MatchString(a) || superOfFinal.MatchString(b) {
		return false
	}
	return slices.ContainsFunc(finalTypes, func(group map[string]bool) bool { return group[a] != group[b] })
}

// collisionInPackage checks the other files that see the symbol without an import of its name.
func (c *checker) collisionInPackage() (string, error) {
	for _, own := range c.symbol.declarations {
		if isLocal(own.Decl) || own.Kind == sdk.Constructor {
			continue
		}
		files, err := c.neighbours(own.file)
		if err != nil {
			return "", err
		}
		for _, f := range files {
			if clash := c.collisionWith(own, f); clash != "" {
				return clash, nil
			}
		}
		break // the others are its overrides or its prototype
	}
	return "", nil
}

// neighbours returns the files that hold the new name, and either are in the package of home or use the symbol.
func (c *checker) neighbours(home *sdk.File) ([]*sdk.File, error) {
	if !home.Language.Has(sdk.PackageScope) {
		return c.holders, nil
	}
	query := sdk.Query{Words: []string{c.now}, Near: home.Path, Limit: maxPackageFiles}
	return filesWhere(c.ctx, c.pass, query, func(f *sdk.File) bool {
		if home.Language.Has(sdk.PackageIsFolder) {
			return filepath.Dir(f.Path) == filepath.Dir(home.Path)
		}
		return strings.Contains(f.Text, home.Facts.Package)
	})
}

func (c *checker) collisionWith(own declaration, f *sdk.File) string {
	together := samePackage(own.file, f) && (f.Path == own.file.Path || !isConditional(f) || !isConditional(own.file))
	for _, rival := range c.rivalsIn(f) {
		if together && f.Path != own.file.Path && c.meetInPackage(own, rival) && c.conflict(own, rival) {
			return c.declaredAlready(rival)
		}
	}
	if !isTopLevel(own.Decl) {
		return ""
	}
	if i := f.Facts.ImportOf(c.now); together && i != nil && f.Language.Has(sdk.PackageIsFolder) {
		return fmt.Sprintf("%s is imported already in %s", c.now, f.Where(i.Item.Start))
	}
	// A wildcard import brings the name too, unless the package does.
	sees := together && (!own.Private || f.Language.Has(sdk.PackageIsFolder)) ||
		!f.Language.Has(sdk.PackageScope) && slices.ContainsFunc(f.Facts.Imports, isWildcard)
	if !sees || !f.Language.IsKeyword(c.now) {
		return ""
	}
	for _, span := range c.othersIn(f) {
		use := f.Facts.UseAt(span.Start)
		if use != nil && use.Form == sdk.Plain && use.Decl < 0 && !c.written.contain(f.Path, span) {
			return fmt.Sprintf("it would shadow the built-in %s, which is used in %s", c.now, f.Where(span.Start))
		}
	}
	return ""
}

// meetInPackage reports whether declarations in two files of a package are in one scope or type.
func (c *checker) meetInPackage(own, rival declaration) bool {
	if isMember(own.Decl) {
		return isMember(rival.Decl) && own.Owner != "" && own.Owner == rival.Owner
	}
	if !isTopLevel(own.Decl) || !isTopLevel(rival.Decl) {
		return false
	}
	if own.file.Facts.Package != "" {
		return true
	}
	// Without named packages a project may hold many programs. Two names meet in the linker if they are public,
	// and in the compiler if one file includes the other.
	return !own.Private && !rival.Private && (filepath.Dir(own.file.Path) == filepath.Dir(rival.file.Path) ||
		c.users[rival.file.Path]) || c.isIncluded(rival.file)
}

// isIncluded reports whether a file that uses the symbol includes a header.
func (c *checker) isIncluded(header *sdk.File) bool {
	for path := range c.users {
		if slices.ContainsFunc(c.symbol.files[path].Facts.Imports, func(i sdk.Import) bool {
			return filepath.Base(i.Module) == filepath.Base(header.Path)
		}) {
			return true
		}
	}
	return false
}
