package rust

import (
	"slices"

	"github.com/smacker/go-tree-sitter/rust"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

var grammar = syntax.Grammar{
	Language:      rust.GetLanguage(),
	Visit:         visit,
	Namespaces:    sortsOf,
	CommonMembers: commonMembers,
	Inlays:        []string{nameInString},
	Tokens: map[string]sdk.TokenKind{
		"identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "field_identifier": sdk.Identifier,
		"shorthand_field_identifier": sdk.Identifier, "metavariable": sdk.Identifier, nameInString: sdk.Identifier,
		"line_comment": sdk.Comment, "block_comment": sdk.Comment, "shebang": sdk.Comment,
		"string_literal": sdk.String, "raw_string_literal": sdk.String, "char_literal": sdk.String,
		"integer_literal": sdk.Number, "float_literal": sdk.Number,
	},
	Scopes: map[string]sdk.ScopeKind{
		"function_item": sdk.FunctionScope, "function_signature_item": sdk.FunctionScope,
		"closure_expression": sdk.FunctionScope, "function_type": sdk.BlockScope, "macro_rule": sdk.BlockScope,
		// These hold only their type parameters. A member is never reached by its plain name.
		"struct_item": sdk.BlockScope, "enum_item": sdk.BlockScope, "union_item": sdk.BlockScope,
		"trait_item": sdk.BlockScope, "impl_item": sdk.BlockScope, "type_item": sdk.BlockScope,
		"associated_type": sdk.BlockScope, "higher_ranked_trait_bound": sdk.BlockScope,
		"block": sdk.BlockScope, "if_expression": sdk.BlockScope, "while_expression": sdk.BlockScope,
		"for_expression": sdk.BlockScope, "loop_expression": sdk.BlockScope, "match_arm": sdk.BlockScope,
	},
}

func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	facts, err := grammar.ParseWith(backports, path, source, errorsOnly)
	if err != nil {
		return nil, err
	}
	if facts.Errors += countMisplaced(source); errorsOnly {
		return facts, nil
	}
	closeModules(facts)
	completeMembers(facts, source)
	return facts, nil
}

func visit(b *syntax.Builder, n *syntax.Node) {
	if n.Parent == nil {
		prepare(b, n, 0)
	}
	visitItem(b, n)
	visitModule(b, n)
	visitBinding(b, n)
	visitExpression(b, n)
	visitMacro(b, n)
	visitFlow(b, n)
}

func visitExpression(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "identifier", "type_identifier", "metavariable":
		if name := b.Text(n); name == "Self" || name == "_" || name == "$crate" {
			b.Skip(n)
		}
	case "scoped_identifier", "scoped_type_identifier":
		if path := n.Get("path"); path != nil && n.Get("name").Is("identifier", "type_identifier") {
			b.UseOf(n.Get("name"), sdk.Member, path, pathOrigins(b, path))
		}
	case "field_expression":
		if field := n.Get("field"); field.Is("field_identifier") {
			b.UseOf(field, sdk.Member, n.Get("value"), origins(b, n.Get("value")))
		}
	case "type_binding": // the Item of Iterator<Item = u8>
		bound := n.Parent.Up().Get("type")
		b.UseOf(n.Get("name"), sdk.Member, bound, pathOrigins(b, bound))
	case "struct_expression":
		useKeys(b, n)
	case "call_expression":
		call(b, n)
	case "tuple_expression":
		for i, item := range withoutAttributes(n) {
			b.LinkParameter(n, i, origins(b, item))
		}
	case "tuple_type":
		for i, item := range n.Items() {
			b.LinkParameter(n, i, typeOrigins(b, item))
		}
	}
}

func useKeys(b *syntax.Builder, literal *syntax.Node) {
	path := withoutArguments(literal.Get("name"))
	of := pathOrigins(b, path)
	for _, item := range literal.Get("body").Items() {
		switch item.Type {
		case "field_initializer":
			b.UseOf(item.Find("field_identifier"), sdk.Key, path, of)
		case "shorthand_field_initializer":
			b.UseOf(item.Find("identifier"), sdk.Shorthand, path, of)
		}
	}
}

func call(b *syntax.Builder, n *syntax.Node) {
	list := n.Get("arguments")
	if list.Find("attribute_item") != nil { // an argument that may be compiled out has no fixed position
		return
	}
	function := withoutArguments(n.Get("function"))
	if function.Is("identifier", "scoped_identifier", "field_expression") {
		b.Call(n, b.LastName(function), list, !isStatement(n), nil)
	}
}

// isStatement reports whether the value of an expression is dropped.
func isStatement(n *syntax.Node) bool {
	for n.Parent.Is("await_expression") {
		n = n.Parent
	}
	return n.Parent.Is("expression_statement")
}

// withoutArguments returns the path of a function or a type that may have type arguments.
func withoutArguments(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("generic_function"):
		return n.Get("function")
	case n.Is("generic_type", "generic_type_with_turbofish"):
		return n.Get("type")
	}
	return n
}

func withoutAttributes(list *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(list.Items(), func(n *syntax.Node) bool { return n.Is("attribute_item") })
}

// sibling returns the node that stands some places after n in its parent, or before it, or nil.
func sibling(n *syntax.Node, distance int) *syntax.Node {
	if n.Up() == nil {
		return nil
	}
	all := n.Parent.Children
	i, _ := slices.BinarySearchFunc(all, n.Start, func(c *syntax.Node, at int) int { return c.Start - at })
	if i += distance; i < 0 || i >= len(all) {
		return nil
	}
	return all[i]
}
