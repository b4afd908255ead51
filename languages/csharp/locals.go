package csharp

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file declares the variables of statements, patterns and queries.

func visitLocal(b *syntax.Builder, n *syntax.Node) {
	local := sdk.Decl{Kind: sdk.Variable, Scope: b.Scope}
	switch n.Type {
	case "variable_declaration":
		if !n.Parent.Is("field_declaration", "event_field_declaration") {
			declareVariables(b, n)
		}
	case "foreach_statement":
		if name := n.Get("left"); name.Is("identifier") && n.Get("type") != nil {
			element := origins(b, n.Get("right")).Then(sdk.Iterated)
			declareUnlessDiscard(b, name, typed(b, n.Get("type"), local), writtenOr(b, n.Get("type"), element))
		}
		b.MoveTo(b.Outer(), n.Get("right"))
	case "declaration_expression", "declaration_pattern", "recursive_pattern", "catch_declaration", "list_pattern",
		"var_pattern":
		value := writtenOr(b, n.Get("type"), subjectOrigins(b, n))
		declareUnlessDiscard(b, n.Get("name"), typed(b, n.Get("type"), local), value)
	case "tuple_pattern", "parenthesized_variable_designation":
		for _, name := range n.All("name") {
			declareUnlessDiscard(b, name, local, syntax.Unknown())
		}
	case "lambda_expression":
		if name := n.Get("parameters"); name.Is("implicit_parameter", "identifier") {
			declareUnlessDiscard(b, name, sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope}, lambdaOrigins(b, n))
		}
	case "labeled_statement":
		b.Declare(n.First(), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Scope})
	case "from_clause", "join_clause":
		element := origins(b, after(n, "in")).Then(sdk.Iterated)
		declareRangeVariable(b, lastBefore(n, "in"), after(n, "in"), writtenOr(b, n.Get("type"), element))
	case "let_clause":
		declareRangeVariable(b, n.First(), n, origins(b, after(n, "=")))
	case "join_into_clause":
		declareRangeVariable(b, n.First(), n, syntax.Unknown())
	case "query_expression":
		for _, item := range n.Items() {
			if item.Is("identifier") { // it follows into
				declareRangeVariable(b, item, item, syntax.Unknown())
			}
		}
	}
}

func declareVariables(b *syntax.Builder, n *syntax.Node) {
	d := typed(b, n.Get("type"), sdk.Decl{Kind: sdk.Variable, Scope: b.Scope, Span: n.Span})
	if n.Parent.Is("local_declaration_statement") {
		d.Span = n.Parent.Span
		if n.Parent.Up().Is("switch_section") { // only the variables of its labels are a section's own
			d.Scope = b.Outer()
		}
	}
	for _, declarator := range n.Items() {
		if !declarator.Is("variable_declarator") {
			continue
		}
		value, own := after(declarator, "="), d
		if own.Type.Empty() && value.Is("object_creation_expression") {
			own.Holds = b.Text(nameOf(value.Get("type")))
		}
		b.Declare(declarator.Get("name"), own)
		b.Link(declarator.Get("name"), sdk.ValueRole, writtenOr(b, n.Get("type"), origins(b, value)))
	}
}

func declareUnlessDiscard(b *syntax.Builder, name *syntax.Node, d sdk.Decl, value syntax.Origins) {
	if name == nil || b.Text(name) == "_" {
		return
	}
	from := 0
	if d.Kind == sdk.Variable { // two branches without braces may each have an `out var` of one name
		from = name.Start
	}
	b.DeclareFrom(from, name, d)
	b.Link(name, sdk.ValueRole, value)
}

// declareRangeVariable declares a variable of a query, which is visible once its source has ended.
func declareRangeVariable(b *syntax.Builder, name, source *syntax.Node, value syntax.Origins) {
	if name.Is("identifier") {
		b.DeclareFrom(source.Where().End, name, sdk.Decl{Kind: sdk.Variable, Scope: b.Scope})
		b.Link(name, sdk.ValueRole, value)
	}
}

// lastBefore returns the last named child that precedes a token, or nil.
func lastBefore(n *syntax.Node, token string) *syntax.Node {
	var last *syntax.Node
	for _, item := range n.Items() {
		if item.End <= n.Find(token).Where().Start {
			last = item
		}
	}
	return last
}
