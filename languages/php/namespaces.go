package php

import (
	"path"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about namespaces, imports and qualified names.

const separator = `\`

func asTarget(name string) string {
	return strings.Trim(strings.ReplaceAll(name, separator, "/"), "/")
}

func visitNamespace(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "program":
		namespaces(b, n)
	case "namespace_definition":
		b.Skip(n.Get("name"))
	case "namespace_use_declaration":
		imports(b, n)
	case "qualified_name":
		prefix := n.Find("namespace_name_as_prefix")
		useQualified(b, b.Text(prefix), prefix.Find("namespace_name").First(), nameOf(n))
		b.Skip(n)
	}
}

// namespaces records those of the file, and the place for its first import.
func namespaces(b *syntax.Builder, program *syntax.Node) {
	all := slices.DeleteFunc(program.Items(), func(n *syntax.Node) bool { return !n.Is("namespace_definition") })
	b.Facts.Head = -1
	switch len(all) {
	case 0:
		b.Facts.Head = lineBelow(b, program, prologueEnd(b, program))
	case 1:
		b.Facts.Package = b.Text(all[0].Get("name"))
		end := all[0].End
		if body := all[0].Get("body"); body != nil {
			end = body.Start + len("{")
		}
		b.Facts.Head = lineBelow(b, program, end)
	default:
		for i, n := range all {
			namespace := sdk.Namespace{Span: text.Span{Start: n.Start, End: program.End}, Name: b.Text(n.Get("name"))}
			if i+1 < len(all) {
				namespace.End = all[i+1].Start
			}
			b.Facts.Namespaces = append(b.Facts.Namespaces, namespace)
		}
	}
}

// prologueEnd returns the end of the opening tag, or of what must follow it directly. It is -1 if there is no tag.
func prologueEnd(b *syntax.Builder, program *syntax.Node) int {
	tag := program.Find("php_tag")
	if b.Text(tag) != "<?php" {
		return -1
	}
	end := tag.End
	rest := program.Children[slices.Index(program.Children, tag)+1:]
	for i, n := range rest {
		isDetached := i+1 < len(rest) && strings.Count(between(b, n.End, rest[i+1].Start), "\n") > 1
		if n.Is("declare_statement") || n.Is("comment") && isDetached && i == 0 {
			end = n.End
		} else if !n.Is("comment") {
			break
		}
	}
	return end
}

func between(b *syntax.Builder, start, end int) string {
	return b.Text(&syntax.Node{Span: text.Span{Start: start, End: end}})
}

// lineBelow returns where the next line begins, or -1 if more code follows an offset on its own.
func lineBelow(b *syntax.Builder, program *syntax.Node, offset int) int {
	if offset < 0 {
		return -1
	}
	rest, _, hasEnd := strings.Cut(between(b, offset, program.End), "\n")
	isComment := strings.HasPrefix(strings.TrimSpace(rest), "//") && !strings.Contains(rest, "?>")
	if !hasEnd || !text.IsBlank(rest) && !isComment {
		return -1
	}
	return offset + len(rest) + 1
}

// importKind returns "function ", "const " or "" for a clause.
func importKind(clause *syntax.Node) string {
	for _, holder := range []*syntax.Node{clause, clause.Within("namespace_use_declaration")} {
		if keyword := holder.Find("function", "const"); keyword != nil {
			return keyword.Type + " "
		}
	}
	return ""
}

func importSorts(name *syntax.Node) uint {
	kinds := map[string]uint{"function ": functionNames, "const ": constants, "": classes}
	return kinds[importKind(name.Within("namespace_use_clause", "namespace_use_group_clause"))]
}

func holdsBareClasses(group *syntax.Node) bool {
	return !slices.ContainsFunc(group.Items(), func(clause *syntax.Node) bool {
		return len(clause.First().Items()) > 1 || importKind(clause) != ""
	})
}

func imports(b *syntax.Builder, statement *syntax.Node) {
	clauses, prefix := statement.Items(), ""
	group := statement.Find("namespace_use_group")
	if group != nil {
		clauses, prefix = group.Items(), b.Text(statement.Find("namespace_name"))+separator
	}
	for _, clause := range clauses {
		symbol := nameOf(clause.First())
		if symbol == nil {
			continue
		}
		bound := symbol
		if alias := clause.Find("namespace_aliasing_clause").First(); alias != nil {
			bound = alias
		}
		whole := prefix + b.Text(clause.First())
		i := sdk.Import{Name: b.Text(bound), Symbol: b.Text(symbol), Item: clause.Span, Statement: statement.Span}
		i.Module = strings.Trim(strings.TrimSuffix(whole, i.Symbol), separator)
		i.Target = asTarget(i.Module)
		i.Alone = "use " + importKind(clause) + whole + between(b, symbol.End, clause.End) + ";"
		if i.Module == "" {
			i.Module = separator
		}
		// In any other list an item means something else than it would in this one.
		if group != nil && holdsBareClasses(group) {
			i.List = group.Span
		}
		b.Facts.Imports = append(b.Facts.Imports, i)
		b.Declare(bound, sdk.Decl{Kind: sdk.Imported, Span: clause.Span})
		b.UseIn(symbol, i.Target)
	}
	b.Skip(statement)
}

// useQualified records a name that follows a prefix such as \Shop\ or Util\. The first part of that may be imported.
func useQualified(b *syntax.Builder, prefix string, first, name *syntax.Node) {
	if name == nil {
		return
	}
	target := asTarget(prefix)
	start, rest, _ := strings.Cut(target, "/")
	imported := b.Facts.ImportOf(start)
	switch {
	case strings.HasPrefix(prefix, separator):
	case start == "namespace":
		target = path.Join(namespaceAt(b, name.Start), rest)
	case imported != nil:
		target = path.Join(imported.Target, imported.Symbol, rest)
		b.Use(first, sdk.Plain, nil)
	default:
		target = path.Join(namespaceAt(b, name.Start), target)
	}
	b.UseIn(name, target)
}

func namespaceAt(b *syntax.Builder, offset int) string {
	for _, namespace := range b.Facts.Namespaces {
		if namespace.Has(offset) {
			return asTarget(namespace.Name)
		}
	}
	return asTarget(b.Facts.Package)
}
