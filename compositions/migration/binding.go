package migration

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file tells a name from its namesakes, by what scopes and imports say of it.

type bindingKind int

const (
	noName       bindingKind = iota // a keyword, a member or a key
	freeName                        // nothing in the file declares it
	localName                       // a variable or a parameter
	topLevelName                    // declared at the top of the file, or in its class
	importedName
	declaredName // this is its declaration
)

// A binding is what a name stands for at one place.
type binding struct {
	kind   bindingKind
	name   string
	file   *code
	source *sdk.Import // of an imported name
}

// isModule reports whether the name stands for a module or for a class of another one.
func (b binding) isModule() bool {
	isCapitalised := b.name != "" && strings.ToLower(b.name[:1]) != b.name[:1]
	isClass := (b.kind == importedName || b.kind == freeName) && isCapitalised
	return isClass || b.kind == importedName && b.source.Symbol == ""
}

// bindingAt returns the binding of the token i.
func (c *code) bindingAt(i int) binding {
	t := c.at(i)
	if t.kind != sdk.Identifier || c.isSelector(i-1) {
		return binding{}
	}
	if c.declsByStart[t.Start] != nil {
		return binding{kind: declaredName, name: t.text, file: c}
	}
	use := c.Facts.UseAt(t.Start)
	switch {
	case use == nil && c.isLabel(i), use != nil && use.Form != sdk.Plain:
		return binding{}
	case use == nil || use.Decl < 0:
		return c.bindingOf(t.text, nil)
	}
	return c.bindingOf(t.text, &c.Facts.Decls[use.Decl])
}

// lookUp returns what a name would stand for if it were written at an offset.
func (c *code) lookUp(name string, offset int) binding {
	var inner *sdk.Decl
	for _, d := range c.declsByName[name] {
		scope := c.Facts.Scopes[d.Scope]
		isNamedPlainly := !d.IsMember() || c.Language.Has(sdk.ImplicitSelf)
		isComplete := scope.Kind <= sdk.TypeScope || d.Kind != sdk.Variable || d.Span.End <= offset
		if scope.Has(offset) && isNamedPlainly && isComplete && (inner == nil || d.Scope >= inner.Scope) {
			inner = d
		}
	}
	return c.bindingOf(name, inner)
}

func (c *code) bindingOf(name string, d *sdk.Decl) binding {
	b := binding{kind: freeName, name: name, file: c}
	switch source := c.Facts.ImportOf(name); {
	case source != nil && (d == nil || d.Kind == sdk.Imported):
		b.kind = importedName
		b.source = source
	case d == nil:
	case c.Facts.Scopes[d.Scope].Kind <= sdk.TypeScope:
		b.kind = topLevelName
	default:
		b.kind = localName
	}
	return b
}

// agrees reports whether two bindings of one name stand for the same thing. Two variables count as that, since
// people give one name to those that have one role.
func agrees(a, b binding) bool {
	if a.kind > b.kind {
		a, b = b, a
	}
	samePackage := a.file != nil && sharePackage(a.file, b.file)
	switch [2]bindingKind{a.kind, b.kind} {
	case [2]bindingKind{noName, noName}, [2]bindingKind{localName, localName}:
		return true
	case [2]bindingKind{freeName, freeName}:
		return samePackage || !a.file.Language.Has(sdk.PackageIsFolder) || a.file.Language.IsKeyword(a.name)
	case [2]bindingKind{freeName, topLevelName}:
		return samePackage || a.file.Facts.Global && b.file.Facts.Global || a.file.importsAllOf(b.file)
	case [2]bindingKind{freeName, importedName}:
		// The user may have begun by changing the import.
		return a.file.Path == b.file.Path || a.file.hasWildcard(b.source.Module)
	case [2]bindingKind{topLevelName, topLevelName}:
		return a.file.Path == b.file.Path || a.file.hasSameDeclaration(b.file, a.name)
	case [2]bindingKind{topLevelName, importedName}:
		return leadsTo(b.source, a.file.Path)
	case [2]bindingKind{importedName, importedName}:
		return isSameImport(a.source, b.source)
	}
	return false
}

func sharePackage(a, b *code) bool {
	sameFolder := filepath.Dir(a.Path) == filepath.Dir(b.Path) || !a.Language.Has(sdk.PackageIsFolder)
	return a.Path == b.Path || a.Language.Has(sdk.PackageScope) && a.Facts.Package == b.Facts.Package && sameFolder
}

func (c *code) hasWildcard(module string) bool {
	return slices.ContainsFunc(c.Facts.Imports, func(i sdk.Import) bool { return i.Name == "" && i.Module == module })
}

func (c *code) importsAllOf(other *code) bool {
	return slices.ContainsFunc(c.Facts.Imports, func(i sdk.Import) bool { return i.Name == "" && leadsTo(&i, other.Path) })
}

// hasSameDeclaration reports whether two files make a variable in the same way, as each makes its own logger.
func (c *code) hasSameDeclaration(other *code, name string) bool {
	head := func(c *code) string {
		d := c.declsByName[name][0]
		if d.Kind != sdk.Variable && d.Kind != sdk.Field {
			return ""
		}
		value, _, _ := strings.Cut(c.key(c.rangeOf(d.Span)), "(")
		return value
	}
	return head(c) != "" && head(c) == head(other)
}

// leadsTo reports whether an import can be of the file at a path.
func leadsTo(i *sdk.Import, path string) bool {
	module := filepath.ToSlash(strings.TrimSuffix(path, filepath.Ext(path)))
	target := "/" + strings.TrimPrefix(i.Target, "/")
	return slices.ContainsFunc([]string{"", "/index", "/__init__", "/" + i.Symbol}, func(suffix string) bool {
		return strings.HasSuffix(module, target+suffix)
	})
}

// isSameImport also holds for a relative and an absolute import of one module.
func isSameImport(a, b *sdk.Import) bool {
	short, long := strings.TrimSuffix(a.Target, "/index"), strings.TrimSuffix(b.Target, "/index")
	if len(short) > len(long) {
		short, long = long, short
	}
	short = strings.TrimPrefix(short, "node:")
	long = strings.TrimPrefix(long, "node:")
	isRelative := strings.HasPrefix(a.Module, ".") != strings.HasPrefix(b.Module, ".")
	sameModule := short == long || isRelative && strings.HasSuffix(long, "/"+short)
	isWhole := func(i *sdk.Import) bool { return i.Symbol == "" || i.Symbol == "default" }
	return sameModule && (a.Symbol == b.Symbol || isWhole(a) && isWhole(b))
}
