package rust

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file declares the variables that patterns bind, and the labels of loops.

func visitBinding(b *syntax.Builder, n *syntax.Node) {
	pattern, value := n.Get("pattern"), n.Get("value")
	local := binder{b, n.End, sdk.Decl{Scope: b.Scope, Span: n.Span}}
	switch n.Type {
	case "let_declaration":
		if written := n.Get("type"); written != nil {
			local.bindTyped(pattern, written)
			return
		}
		if value.Is("struct_expression") && pattern.Is("identifier") {
			local.decl.Holds = bareType(b, value.Get("name"))
		}
		local.bind(pattern, origins(b, value))
	case "let_condition":
		local.bind(pattern, origins(b, value))
	case "if_expression":
		b.MoveTo(b.Outer(), n.Get("alternative")) // it does not see what `if let` binds
	case "for_expression":
		local.from, local.decl.Span = value.Where().End, pattern.Where()
		local.bind(pattern, origins(b, value).Then(sdk.Iterated))
	case "match_arm":
		pattern = pattern.First()
		local.from, local.decl.Span = pattern.Where().End, pattern.Where()
		if pattern != nil && pattern.Field != "condition" {
			local.bind(pattern, origins(b, n.Parent.Up().Get("value")))
		}
	case "parameter":
		local.from, local.decl.Kind = n.Parent.End, sdk.Parameter
		local.bindTyped(pattern, n.Get("type"))
	case "closure_parameters":
		local.decl.Kind = sdk.Parameter
		for _, untyped := range n.Items() {
			local.decl.Span = untyped.Span
			local.bind(untyped, closureArgument(b, n))
		}
	case "label":
		if !n.Parent.Is("break_expression", "continue_expression") {
			b.Declare(n.First(), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Scope})
		}
	}
}

// A binder declares the variables of one pattern.
type binder struct {
	*syntax.Builder
	from int      // where they become visible
	decl sdk.Decl // what they have in common
}

func (b binder) bindTyped(pattern, written *syntax.Node) {
	if pattern.Is("identifier") {
		b.decl.Type, b.decl.Holds = written.Where(), bareType(b.Builder, written)
	}
	b.bind(pattern, typeOrigins(b.Builder, written))
}

// bind declares the variables of a pattern that is matched against a value.
func (b binder) bind(pattern *syntax.Node, value syntax.Origins) {
	if pattern == nil {
		return
	}
	switch pattern.Type {
	case "identifier":
		// Only its spelling tells a variable from a constant or a variant.
		if !isCapitalised(b.Text(pattern)) {
			b.DeclareFrom(b.from, pattern, b.decl)
			b.Link(pattern, sdk.ValueRole, value)
		}
	case "ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern":
		for _, part := range pattern.Items() {
			b.bind(part, value)
		}
	case "slice_pattern":
		for _, part := range pattern.Items() {
			if part.Is("captured_pattern") {
				b.bind(part, syntax.Unknown())
			} else {
				b.bind(part, value.Then(sdk.Indexed))
			}
		}
	case "tuple_pattern":
		b.bindPositions(pattern, value)
	case "tuple_struct_pattern":
		b.bindVariant(pattern, value)
	case "struct_pattern":
		b.bindFields(pattern)
	}
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (b binder) bindVariant(pattern *syntax.Node, value syntax.Origins) {
	path := pattern.Get("type")
	if name := b.Text(path); name != "Some" && name != "Ok" {
		b.bindPositions(pattern, pathOrigins(b.Builder, path).Then(sdk.Instance))
		return
	}
	for _, part := range pattern.Items()[1:] {
		b.bind(part, value.Then(sdk.Iterated))
	}
}

func (b binder) bindPositions(pattern *syntax.Node, tuple syntax.Origins) {
	position := 0
	for _, part := range pattern.Children {
		switch {
		case part.Is(","):
			position++
		case part.Is("remaining_field_pattern"): // what follows is counted from the end
			tuple = syntax.Unknown()
		case part.Field != "type":
			b.bind(part, tuple.With(sdk.Step{Kind: sdk.Argument, Index: position}))
		}
	}
}

func (b binder) bindFields(pattern *syntax.Node) {
	path := pattern.Get("type")
	owner := pathOrigins(b.Builder, path)
	for _, part := range pattern.Items() {
		name := part.Get("name")
		if name.Is("field_identifier") {
			b.UseOf(name, sdk.Key, path, owner)
			b.bind(part.Get("pattern"), syntax.Named(name))
		} else if name.Is("shorthand_field_identifier") {
			if name.Start > part.Start { // `ref mut size` is `size: ref mut size`
				modifiers := b.Text(part)[:name.Start-part.Start]
				b.Facts.Longhands = append(b.Facts.Longhands,
					sdk.Longhand{Span: part.Span, At: name.Start, Pattern: "{key}: " + modifiers + "{value}"})
			}
			shorthand := b.decl
			shorthand.Shorthand = true
			b.DeclareFrom(b.from, name, shorthand)
			b.Link(name, sdk.ReceiverRole, owner)
			b.Link(name, sdk.ValueRole, owner.Select(b.Text(name)))
		}
	}
}

// closureArgument returns what a closure is given, if it is passed to a method such as map.
func closureArgument(b *syntax.Builder, parameters *syntax.Node) syntax.Origins {
	closure := parameters.Parent
	method := withoutArguments(closure.Up().Up().Get("function"))
	isLast := slices.Index(closure.Up().Items(), closure) == len(closure.Up().Items())-1
	if !method.Is("field_expression") || !visitsElements[b.Text(method.Get("field"))] || !isLast {
		return syntax.Unknown()
	}
	return origins(b, method.Get("value")).Then(sdk.Iterated)
}
