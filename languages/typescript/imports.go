package typescript

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// visitModule records what a file imports and exports.
func visitModule(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "program":
		source := b.Text(n)
		b.Facts.Global = n.Find("import_statement", "export_statement") == nil &&
			!strings.Contains(source, "require(") && !strings.Contains(source, "exports")
	case "import_statement":
		importStatement(b, n)
	case "export_statement":
		exportStatement(b, n)
	case "export_specifier":
		exportSpecifier(b, n)
	case "assignment_expression":
		if b.Text(n.Get("left")) == "module.exports" {
			moduleExports(b, n)
		}
	}
}

// export records that a module offers a declaration or a variable under a name.
func export(b *syntax.Builder, name string, offered *syntax.Node) {
	if !offered.Is("identifier", "property_identifier") {
		offered = offered.Get("name")
	}
	if offered != nil {
		b.Facts.Exports = append(b.Facts.Exports, sdk.Export{Name: name, At: offered.Start})
	}
}

func exportStatement(b *syntax.Builder, n *syntax.Node) {
	passed := sdk.Export{Name: "*"}
	switch {
	case n.Find("default") != nil:
		items := n.Items()
		if len(items) > 0 {
			export(b, "default", items[len(items)-1])
		}
		return
	case n.Find("=") != nil:
		export(b, "", n.First())
		return
	case n.Find("namespace_export") != nil:
		passed.Name = b.Text(n.Find("namespace_export").First())
		b.Skip(n.Find("namespace_export"))
	case n.Find("*") == nil:
		return
	}
	if source := n.Get("source"); source != nil {
		passed.Target = importOf(b, n, source).Target
		b.Facts.Exports = append(b.Facts.Exports, passed)
	}
}

// moduleExports deals with `module.exports = value`. A shorthand in it offers a top-level name, as any module does.
func moduleExports(b *syntax.Builder, n *syntax.Node) {
	value := n.Get("right")
	switch {
	case value.Is("object"):
		for _, item := range value.Items() {
			if item.Is("method_definition") {
				export(b, b.Text(item.Get("name")), item.Get("name"))
			} else if item.Get("value").Is(functionValues...) {
				export(b, b.Text(item.Get("key")), item.Get("key"))
			}
		}
	case b.Text(value.Get("function")) == "require" && value.Get("arguments").First().Is("string"):
		target := importOf(b, n, value.Get("arguments").First()).Target
		b.Facts.Exports = append(b.Facts.Exports, sdk.Export{Name: "*", Target: target})
	case !strings.Contains(b.Text(n.Within("program")), "exports."): // else it is more than that value
		export(b, "", value)
	}
}

// importOf begins the record of an import in statement from the module that source names.
func importOf(b *syntax.Builder, statement, source *syntax.Node) sdk.Import {
	module := strings.Trim(b.Text(source), `"'`)
	target := strings.TrimLeft(module, "@~#/") // the usual prefixes of a path alias
	if strings.HasPrefix(module, ".") {
		target = filepath.ToSlash(filepath.Join(filepath.Dir(b.Path), module))
	}
	if slices.Contains(extensions, filepath.Ext(target)) {
		target = strings.TrimSuffix(target, filepath.Ext(target))
	}
	return sdk.Import{Module: module, Target: target, Item: statement.Span, Statement: statement.Span, Alone: b.Text(statement)}
}

// narrowed returns the text of statement with only item in the place of list.
func narrowed(b *syntax.Builder, statement, list *syntax.Node, item string) string {
	whole := b.Text(statement)
	return whole[:list.Start-statement.Start] + item + whole[list.End-statement.Start:]
}

// braced writes one item in braces, spaced as those of list are.
func braced(b *syntax.Builder, list, item *syntax.Node) string {
	if list.First().Start == list.Start+1 {
		return "{" + b.Text(item) + "}"
	}
	return "{ " + b.Text(item) + " }"
}

func addImport(b *syntax.Builder, i sdk.Import, bound *syntax.Node, scope int) {
	i.Name = b.Text(bound)
	b.Facts.Imports = append(b.Facts.Imports, i)
	b.Declare(bound, sdk.Decl{Kind: sdk.Imported, Scope: scope, Span: i.Item})
}

func importStatement(b *syntax.Builder, n *syntax.Node) {
	clause := n.Find("import_clause")
	if clause == nil {
		if equals := n.Find("import_require_clause"); equals != nil {
			addImport(b, importOf(b, n, equals.Find("string")), equals.First(), b.Scope)
		} else {
			addImport(b, importOf(b, n, n.Get("source")), nil, b.Scope)
		}
		return
	}
	for _, part := range clause.Items() {
		i := importOf(b, n, n.Get("source"))
		if !part.Is("named_imports") {
			if i.Item, i.Alone = part.Span, narrowed(b, n, clause, b.Text(part)); part.Is("identifier") {
				i.Symbol = "default"
			}
			addImport(b, i, b.LastName(part), b.Scope)
			continue
		}
		for _, item := range part.Items() {
			i.Symbol, i.Item, i.List = b.Text(item.Get("name")), item.Span, part.Span
			i.Alone = narrowed(b, n, clause, braced(b, part, item))
			addImport(b, i, b.LastName(item), b.Scope)
			b.Use(item.Get("name"), sdk.Foreign, nil)
		}
	}
}

// exportSpecifier records `export {name} from "module"` as an import that binds nothing.
func exportSpecifier(b *syntax.Builder, n *syntax.Node) {
	export(b, b.Text(b.LastName(n)), n.Get("name"))
	b.Skip(n.Get("alias"))
	if statement := n.Parent.Up(); statement.Get("source") != nil {
		i := importOf(b, statement, statement.Get("source"))
		i.Symbol, i.Item = b.Text(n.Get("name")), n.Span
		addImport(b, i, nil, 0)
		b.Use(n.Get("name"), sdk.Foreign, nil)
	}
}

// require records a declarator whose value is require("module") as imports, and reports whether it is one.
func require(b *syntax.Builder, n *syntax.Node, d sdk.Decl) bool {
	name, value := n.Get("name"), n.Get("value")
	var property *syntax.Node
	if value.Is("member_expression") {
		value, property = value.Get("object"), value.Get("property")
	}
	source := value.Get("arguments").First()
	if b.Text(value.Get("function")) != "require" || !source.Is("string") {
		return false
	}
	statement := n.Parent
	i := importOf(b, statement, source)
	if i.Item = n.Span; len(statement.Items()) > 1 {
		i.Alone = b.Text(statement.Children[0]) + " " + b.Text(n) + b.Text(statement.Find(";"))
	}
	if name.Is("identifier") {
		i.Symbol = b.Text(property)
		addImport(b, i, name, d.Scope)
		b.Use(property, sdk.Foreign, nil)
		return true
	}
	for _, item := range name.Items() {
		if bound := b.LastName(item); item.Is("shorthand_property_identifier_pattern", "pair_pattern") && bound != nil {
			if i.Symbol, i.Item, i.List = b.Text(item), item.Span, name.Span; item.Is("pair_pattern") {
				i.Symbol = b.Text(item.Get("key"))
				b.Use(item.Get("key"), sdk.Foreign, nil)
			}
			i.Alone = narrowed(b, statement, name, braced(b, name, item))
			addImport(b, i, bound, d.Scope)
		}
	}
	return false // whatever else the pattern holds is still to be declared
}
