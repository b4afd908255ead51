package csharp

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about a file's namespaces, using directives and top-level statements.

func visitFile(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "compilation_unit":
		dropVerbatimMarks(b, n)
		openMain(b, n)
	case "file_scoped_namespace_declaration":
		b.Facts.Package = b.Text(n.Get("name"))
		b.Skip(n.Get("name"))
	case "namespace_declaration":
		if name := b.Text(n.Get("name")); holdsAllCode(n) {
			b.Facts.Package = name
		} else {
			b.Facts.Namespaces = append(b.Facts.Namespaces, sdk.Namespace{Span: n.Span, Name: name})
		}
		b.Skip(n.Get("name"))
	case "using_directive":
		using(b, n)
	case "preproc_if", "preproc_elif":
		b.Skip(n.Get("condition"))
	case "preproc_pragma", "preproc_define", "preproc_undef", "extern_alias_directive":
		b.Skip(n)
	}
}

// dropVerbatimMarks takes the @ out of names, since @count and count are one.
func dropVerbatimMarks(b *syntax.Builder, n *syntax.Node) {
	if n.Is("identifier", "implicit_parameter") && strings.HasPrefix(b.Text(n), "@") {
		n.Start++
	}
	for _, child := range n.Children {
		dropVerbatimMarks(b, child)
	}
}

// openMain gives the top-level statements the scope of the method that the compiler makes of them.
func openMain(b *syntax.Builder, unit *syntax.Node) {
	statements := slices.DeleteFunc(unit.Items(), func(n *syntax.Node) bool { return !n.Is("global_statement") })
	if len(statements) == 0 {
		return
	}
	main := &syntax.Node{Span: statements[0].Join(statements[len(statements)-1].Span)}
	b.OpenScope(main, sdk.FunctionScope)
	b.Body(sdk.Body{Span: main.Span, Code: main.Span, Async: true, AsyncAt: main.Start})
	for _, statement := range statements {
		b.MoveTo(b.Scope, statement)
	}
	b.Scope = 0
}

func holdsAllCode(namespace *syntax.Node) bool {
	outer := namespace.Outermost("preproc_if").Parent
	return outer.Is("compilation_unit") && !slices.ContainsFunc(slices.Concat(outer.Items(), namespace.Parent.Items()),
		func(n *syntax.Node) bool {
			return n != namespace && (n.Is(typeDeclarations...) || n.Is("namespace_declaration", "global_statement"))
		})
}

func using(b *syntax.Builder, n *syntax.Node) {
	items := n.Items()
	if len(items) == 0 {
		return
	}
	path, alias := items[len(items)-1], n.Get("name")
	i := sdk.Import{Item: n.Span, Statement: n.Span, Alone: text.Squeeze(b.Text(n))}
	i.Module = strings.TrimPrefix(b.Text(path), "global::")
	if path == alias {
		alias = nil
	}
	if alias == nil && n.Find("static") == nil {
		i.Target = strings.ReplaceAll(i.Module, ".", "/")
		b.Skip(n)
	} else {
		i.Target = useFromTop(b, path)
	}
	if alias != nil {
		i.Name, i.Symbol = b.Text(alias), b.Text(nameOf(path))
		b.Declare(alias, sdk.Decl{Kind: sdk.Type, Span: n.Span, Private: n.Find("global") == nil})
		b.Link(alias, sdk.ValueRole, origins(b, path))
	}
	b.Facts.Imports = append(b.Facts.Imports, i)
}

// useFromTop records each part of a name that begins at the global namespace, and returns it as an import's target.
func useFromTop(b *syntax.Builder, n *syntax.Node) string {
	name, qualifier := nameOf(n), ""
	if name == nil {
		return ""
	}
	if n.Is("qualified_name") {
		qualifier = useFromTop(b, n.Get("qualifier"))
	}
	b.Skip(n.Get("alias"))
	b.UseIn(name, qualifier)
	return strings.TrimPrefix(qualifier+"/"+b.Text(name), "/")
}
