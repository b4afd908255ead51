package rust

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file declares modules, and takes the trees of use declarations apart.

func visitModule(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "mod_item":
		module(b, n)
	case "declaration_list":
		if n.Parent.Is("mod_item") {
			b.OpenScope(n, sdk.FileScope)
		}
	case "use_declaration":
		useTree{Builder: b, statement: n}.walk(n.Get("argument"))
	case "extern_crate_declaration":
		externCrate(b, n)
	}
}

func module(b *syntax.Builder, n *syntax.Node) {
	name := n.Get("name")
	b.Declare(name, item(b, n, sdk.Module, b.Scope))
	if name == nil || n.Get("body") != nil {
		return
	}
	folder, inline := filepath.ToSlash(filepath.Dir(b.Path)), inlinePath(b, n)
	stem := strings.TrimPrefix(b.Text(name), "r#")
	// The children of a crate's root lie beside it, and any file in tests or examples may be one.
	targets := []string{path.Join(fileModule(b.Path), inline, stem), path.Join(folder, inline, stem)}
	if file := pathAttribute(b, n); file != "" {
		targets = []string{fileModule(path.Join(folder, inline, file))}
	}
	for _, target := range slices.Compact(targets) {
		b.Facts.Exports = append(b.Facts.Exports, sdk.Export{Name: b.Text(name), At: name.Start, Target: target})
	}
}

// pathAttribute returns the file that #[path = "file.rs"] gives a module, or "".
func pathAttribute(b *syntax.Builder, module *syntax.Node) string {
	for n := sibling(module, -1); n.Is("attribute_item"); n = sibling(n, -1) {
		if attribute := n.First(); b.Text(attribute.First()) == "path" {
			return strings.Trim(b.Text(attribute.Get("value")), `"`)
		}
	}
	return ""
}

// fileModule returns the module of a file as a target: its path without the suffix.
func fileModule(file string) string {
	folder, name := path.Split(filepath.ToSlash(file))
	if name == "mod.rs" || name == "lib.rs" || name == "main.rs" {
		return path.Clean(folder)
	}
	return folder + strings.TrimSuffix(name, ".rs")
}

// inlinePath returns the path of the modules within the file that hold n.
func inlinePath(b *syntax.Builder, n *syntax.Node) string {
	inline := ""
	for n = n.Within("mod_item"); n != nil; n = n.Within("mod_item") {
		inline = path.Join(b.Text(n.Get("name")), inline)
	}
	return inline
}

// crateFolder returns where the modules of a file's crate lie, as far as its path tells.
func crateFolder(file string) string {
	own := path.Dir(filepath.ToSlash(file))
	for folder := own; path.Dir(folder) != folder; folder = path.Dir(folder) {
		if slices.Contains([]string{"src", "tests", "examples", "benches"}, path.Base(folder)) {
			// A module of the crate may be called tests too.
			if outer := strings.LastIndex(folder, "/src/"); outer >= 0 && strings.Count(folder[outer:], "/") <= 2 {
				return folder[:outer+len("/src")]
			}
			return folder
		}
	}
	return own
}

func externCrate(b *syntax.Builder, n *syntax.Node) {
	name, bound := n.Get("name"), n.Get("alias")
	if bound == nil {
		bound = name
	} else {
		b.Use(name, sdk.Foreign, nil)
		b.Link(bound, sdk.ValueRole, pathOrigins(b, name))
	}
	if b.Text(bound) != "_" {
		b.Declare(bound, sdk.Decl{Kind: sdk.Imported, Scope: b.Scope, Span: n.Span})
	}
}

// isOwnImport reports whether a name is imported from the file's own crate.
func isOwnImport(b *syntax.Builder, name string) bool {
	i := b.Facts.ImportOf(name)
	return i != nil && isOwnPath(i.Module)
}

func isOwnPath(module string) bool {
	first, _, _ := strings.Cut(module, "::")
	return first == "crate" || first == "super" || first == "self"
}

// A useTree is a branch of a use declaration.
type useTree struct {
	*syntax.Builder
	statement *syntax.Node
	prefix    []*syntax.Node // the segments that lead to the branch
}

func (t useTree) walk(n *syntax.Node) {
	if n == nil {
		return
	}
	switch n.Type {
	case "use_list":
		// `self` comes first, since it makes a declaration of the name before the list.
		items := n.Items()
		slices.SortStableFunc(items, func(x, y *syntax.Node) int { return t.rank(x) - t.rank(y) })
		for _, item := range items {
			t.walk(item)
		}
	case "scoped_use_list":
		t.then(n.Get("path")).walk(n.Get("list"))
	case "use_wildcard":
		t = t.then(n.First())
		t.usePrefix()
		t.Link(n.Find("*"), sdk.ReceiverRole, t.origins(len(t.prefix)))
		t.record(n, "", "", "*")
	case "use_as_clause":
		t.then(n.Get("path")).leaf(n, n.Get("alias"))
	case "identifier", "scoped_identifier", "self":
		t.then(n).leaf(n, nil)
	}
}

func (t useTree) rank(item *syntax.Node) int {
	if item.Is("self") {
		return 0
	}
	return 1
}

// then returns the branch that a path leads to.
func (t useTree) then(path *syntax.Node) useTree {
	var segments []*syntax.Node
	for ; path.Is("scoped_identifier"); path = path.Get("path") {
		segments = append(segments, path.Get("name"))
	}
	segments = slices.DeleteFunc(append(segments, path), func(n *syntax.Node) bool { return n == nil })
	slices.Reverse(segments)
	t.prefix = slices.Concat(t.prefix, segments)
	return t
}

// origins returns those of what the first segments name.
func (t useTree) origins(count int) syntax.Origins {
	switch {
	case count == 0:
		return syntax.Unknown()
	case count > 1 && t.prefix[count-1].Is("super"):
		return t.origins(count - 1).Then(sdk.Super)
	}
	return pathOrigins(t.Builder, t.prefix[count-1])
}

func (t useTree) usePrefix() {
	for i, segment := range t.prefix {
		if i == 0 || !segment.Is("identifier") {
			continue
		}
		t.UseOf(segment, sdk.Member, t.prefix[i-1], t.origins(i))
		// In `a::{self, b::*}` the receiver of b is a declaration, to which only a link leads.
		if t.Declared(t.Scope, t.Text(t.prefix[i-1])) != nil {
			t.Link(segment, sdk.ReceiverRole, t.origins(i))
		}
	}
}

// leaf records the import of the branch's last segment, under an alias if that is not nil.
func (t useTree) leaf(item, alias *syntax.Node) {
	bindsModule := len(t.prefix) > 1 && t.prefix[len(t.prefix)-1].Is("self")
	if bindsModule {
		t.prefix = t.prefix[:len(t.prefix)-1]
	}
	last := len(t.prefix) - 1
	if last < 0 {
		return
	}
	name, bound := t.prefix[last], t.prefix[last]
	if name.Is("identifier") && last > 0 && (alias == nil || !bindsModule) {
		t.Link(name, sdk.ReceiverRole, t.origins(last))
	}
	rest := ""
	if alias != nil {
		bound, rest = alias, " as "+t.Text(alias)
		if name.Is("identifier") && !bindsModule {
			t.Use(name, sdk.Foreign, nil)
		}
		t.Link(alias, sdk.ValueRole, t.origins(last+1))
	}
	if bound.Is("identifier") && t.Text(bound) != "_" {
		t.Declare(bound, sdk.Decl{Kind: sdk.Imported, Scope: t.Scope, Span: item.Join(bound.Span)})
	}
	t.usePrefix()
	if bindsModule || last == 0 {
		t.record(item, t.Text(bound), "", rest)
		return
	}
	t.prefix = t.prefix[:last]
	t.record(item, t.Text(bound), t.Text(name), t.Text(name)+rest)
}

// record adds an import from the module that the branch leads to. In a statement of its own, tail would follow that.
func (t useTree) record(item *syntax.Node, bound, symbol, tail string) {
	var segments []string
	for _, segment := range t.prefix {
		segments = append(segments, t.Text(segment))
	}
	i := sdk.Import{
		Name: bound, Symbol: symbol, Module: strings.Join(segments, "::"), Target: t.target(segments),
		Item: item.Span, Statement: t.statement.Span,
	}
	if symbol != "" || tail == "*" {
		tail = "::" + tail
	}
	i.Alone = "use " + i.Module + tail + ";"
	// Only in a list of bare names does each belong to the same module.
	if list := item.Parent; list.Is("use_list") && !strings.Contains(t.Text(list), "::") {
		i.List = list.Span
	}
	t.Facts.Imports = append(t.Facts.Imports, i)
}

// target returns a module as [sdk.Import.Target] has it.
func (t useTree) target(segments []string) string {
	if len(segments) == 0 || !isOwnPath(segments[0]) {
		return strings.Join(segments, "/")
	}
	target := path.Join(fileModule(t.Path), inlinePath(t.Builder, t.statement))
	for _, segment := range segments {
		switch segment {
		case "crate":
			target = crateFolder(t.Path)
		case "super":
			target = path.Dir(target)
		case "self":
		default:
			target = path.Join(target, segment)
		}
	}
	return target
}

// closeModules unties the uses in an inline module from the declarations around it. It sees those only through
// `use super::*`, but for macros, which are seen by all that follows them.
func closeModules(facts *sdk.Facts) {
	for index, module := range facts.Scopes {
		if index == 0 || module.Kind != sdk.FileScope {
			continue
		}
		if slices.ContainsFunc(facts.Imports, func(i sdk.Import) bool {
			return i.Alone == "use super::*;" && module.Contains(i.Statement)
		}) {
			continue
		}
		first, _ := slices.BinarySearchFunc(facts.Uses, module.Start, func(u sdk.Use, at int) int { return u.Start - at })
		for k := first; k < len(facts.Uses) && facts.Uses[k].Start < module.End; k++ {
			use := &facts.Uses[k]
			if use.Decl >= 0 && facts.Decls[use.Decl].Scope < index && facts.Decls[use.Decl].Kind != sdk.Macro {
				use.Decl = -1
			}
		}
	}
	// In `use log::log`, the first name is not the one that the second declares.
	for k := range facts.Uses {
		use := &facts.Uses[k]
		if use.Decl >= 0 && facts.Decls[use.Decl].Kind == sdk.Imported {
			if i := facts.ImportOf(facts.Decls[use.Decl].Name); i != nil && i.Statement.Has(use.Start) {
				use.Decl = -1
			}
		}
	}
}
