package rust

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file declares functions, types, their members and their type parameters.

func visitItem(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_item", "function_signature_item":
		function(b, n)
	case "struct_item", "enum_item", "union_item", "trait_item", "type_item", "associated_type":
		typeItem(b, n)
	case "const_item", "static_item":
		constant(b, n)
	case "impl_item":
		implementation(b, n)
	case "enum_variant":
		variant(b, n)
	case "field_declaration":
		field(b, n)
	case "type_parameters":
		typeParameters(b, n)
	case "for_lifetimes":
		for _, lifetime := range n.Items() {
			declareLifetime(b, lifetime)
		}
	case "lifetime":
		if b.Text(n) == "'static" {
			b.Skip(n)
		}
	}
}

// item returns what the declarations of all items have in common.
func item(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind, scope int) sdk.Decl {
	first := n
	for sibling(first, -1).Is("attribute_item") {
		first = sibling(first, -1)
	}
	return sdk.Decl{
		Kind: kind, Scope: scope, Span: n.Span, Doc: b.CommentAbove(first), Private: n.Find("visibility_modifier") == nil,
	}
}

// listAround returns the node that holds an item. A macro that is given items is taken to pass them on.
func listAround(item *syntax.Node) *syntax.Node {
	list := item.Up()
	for list.Is("token_tree", "macro_invocation", "expression_statement", reparsed) {
		list = list.Parent
	}
	return list
}

// ownerOf returns the impl block or the trait that an item is a member of, or nil.
func ownerOf(item *syntax.Node) *syntax.Node {
	if owner := listAround(item).Up(); owner.Is("impl_item", "trait_item") {
		return owner
	}
	return nil
}

// adopt makes d a member, if its item stands in an impl block or a trait. It reports whether it does.
func adopt(b *syntax.Builder, n *syntax.Node, d *sdk.Decl) bool {
	owner, name := ownerOf(n), n.Get("name")
	if owner == nil {
		return false
	}
	d.Scope = max(b.Facts.Scopes[d.Scope].Parent, 0)
	d.Owner = ownerName(b, owner)
	b.Link(name, sdk.OwnerRole, selfOrigins(b, owner))
	if trait := owner.Get("trait"); trait != nil {
		b.Link(name, sdk.SuperRole, pathOrigins(b, trait))
	}
	// What a trait has is as public as the trait.
	d.Private = d.Private && owner.Is("impl_item") && owner.Get("trait") == nil
	return true
}

func ownerName(b *syntax.Builder, owner *syntax.Node) string {
	if owner.Is("trait_item") {
		return b.Text(owner.Get("name"))
	}
	if name := bareType(b, owner.Get("type")); name != "" {
		return name
	}
	return text.Squeeze(b.Text(owner.Get("type")))
}

func function(b *syntax.Builder, n *syntax.Node) {
	name, list, result := n.Get("name"), n.Get("parameters"), n.Get("return_type")
	d := item(b, n, sdk.Function, b.Outer())
	d.Type, d.Holds = result.Where(), bareType(b, result)
	d.ParamList, d.Params = list.Where(), params(b, list)
	if adopt(b, n, &d) {
		d.Kind, d.Abstract = sdk.Method, n.Is("function_signature_item")
	}
	b.Declare(name, d)
	returned := syntax.Builtin()
	if result != nil {
		returned = typeOrigins(b, result)
	}
	if n.Find("function_modifiers").Find("async") != nil {
		returned = returned.Then(sdk.FutureOf)
	}
	b.LinkResult(name, 0, returned)
}

func params(b *syntax.Builder, list *syntax.Node) []sdk.Param {
	var all []sdk.Param
	for _, n := range withoutAttributes(list) {
		p := sdk.Param{Span: n.Span, Type: n.Get("type").Where()}
		switch pattern := n.Get("pattern"); {
		case n.Is("self_parameter"), pattern.Is("self"):
			p.Name, p.Kind = "self", sdk.Receiver
		case n.Is("variadic_parameter"):
			p.Kind = sdk.Variadic
		case pattern.Is("identifier"):
			p.Name = b.Text(pattern)
		}
		all = append(all, p)
	}
	return all
}

func typeItem(b *syntax.Builder, n *syntax.Node) {
	name := n.Get("name")
	d := item(b, n, sdk.Type, b.Outer())
	d.Abstract = n.Is("trait_item")
	adopt(b, n, &d)
	switch n.Type {
	case "type_item":
		b.Link(name, sdk.ValueRole, typeOrigins(b, n.Get("type")))
	case "associated_type":
		b.Link(name, sdk.ValueRole, boundOrigins(b, n.Get("bounds").Items()))
	case "trait_item":
		for _, bound := range n.Get("bounds").Items() {
			if super := bareType(b, bound); super != "" {
				d.Supers = append(d.Supers, super)
				b.Link(name, sdk.SuperRole, pathOrigins(b, bound))
			}
		}
	case "struct_item":
		linkPositions(b, name, n.Get("body"))
	}
	b.Declare(name, d)
}

// linkPositions gives the fields of a tuple struct or variant as the parameters of what they belong to.
func linkPositions(b *syntax.Builder, owner, list *syntax.Node) {
	for i, written := range list.All("type") {
		b.LinkParameter(owner, i, typeOrigins(b, written))
	}
}

func constant(b *syntax.Builder, n *syntax.Node) {
	d := item(b, n, sdk.Variable, b.Scope)
	d.Type, d.Holds = n.Get("type").Where(), bareType(b, n.Get("type"))
	if adopt(b, n, &d) {
		d.Kind, d.Abstract = sdk.Field, n.Get("value") == nil
	}
	if b.Text(n.Get("name")) != "_" {
		b.Declare(n.Get("name"), d)
		b.Link(n.Get("name"), sdk.ValueRole, typeOrigins(b, n.Get("type")))
	}
}

// implementation links the type of an impl block to the trait, whose default methods it gains.
// With Deref it gains the members of the target.
func implementation(b *syntax.Builder, n *syntax.Node) {
	trait := n.Get("trait")
	if trait == nil || n.Find("!") != nil {
		return
	}
	at := typeName(b, n.Get("type"))
	if at == nil {
		at = n.Get("type")
	}
	if target := n.Get("body").Find("type_item"); target != nil && bareType(b, trait) == "Deref" {
		b.Link(at, sdk.SuperRole, typeOrigins(b, target.Get("type")))
	} else {
		b.Link(at, sdk.SuperRole, pathOrigins(b, trait))
	}
}

// variant declares a member of an enum. One that has fields is also a type without a name, which owns them.
func variant(b *syntax.Builder, n *syntax.Node) {
	name, body, enum := n.Get("name"), n.Get("body"), n.Within("enum_item").Get("name")
	d := item(b, n, sdk.Field, b.Outer())
	d.Owner, d.Private = b.Text(enum), false
	b.Declare(name, d)
	b.Link(name, sdk.OwnerRole, syntax.Named(enum))
	value := syntax.Named(enum).Then(sdk.Instance)
	if body == nil {
		b.Link(name, sdk.ValueRole, value)
		return
	}
	b.Link(name, sdk.ValueRole, syntax.Body(body).Then(sdk.Instance))
	b.Link(body, sdk.SuperRole, value)
	b.LinkResult(body, 0, value)
	linkPositions(b, body, body)
}

func field(b *syntax.Builder, n *syntax.Node) {
	name, owner := n.Get("name"), n.Parent.Up()
	d := item(b, n, sdk.Field, b.Outer())
	d.Owner, d.Type, d.Holds = b.Text(owner.Get("name")), n.Get("type").Where(), bareType(b, n.Get("type"))
	d.Private = d.Private && !owner.Is("enum_variant")
	b.Declare(name, d)
	b.Link(name, sdk.OwnerRole, fieldOwner(owner))
	b.Link(name, sdk.ValueRole, typeOrigins(b, n.Get("type")))
}

// fieldOwner returns the origins of the type that has the fields of a struct or a variant.
func fieldOwner(item *syntax.Node) syntax.Origins {
	if item.Is("enum_variant") {
		return syntax.Body(item.Get("body"))
	}
	return syntax.Named(item.Get("name"))
}

func typeParameters(b *syntax.Builder, list *syntax.Node) {
	for _, n := range list.Items() {
		name := n
		if name.Is("optional_type_parameter", "const_parameter") {
			name = name.Get("name")
		}
		bounds := name.Get("bounds").Items()
		if name.Is("constrained_type_parameter") {
			name = name.Get("left")
		}
		switch {
		case name.Is("lifetime"):
			declareLifetime(b, name)
		case n.Is("const_parameter"):
			b.Declare(name, sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span, Type: n.Get("type").Where()})
		case name.Is("type_identifier"):
			for _, predicate := range list.Parent.Find("where_clause").Items() {
				if b.Text(predicate.Get("left")) == b.Text(name) {
					bounds = append(bounds, predicate.Get("bounds").Items()...)
				}
			}
			b.Declare(name, sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Span: n.Span})
			b.Link(name, sdk.ValueRole, boundOrigins(b, bounds))
		}
	}
}

// A lifetime is declared as a label is: it looks like one, and is neither a value nor a type.
func declareLifetime(b *syntax.Builder, lifetime *syntax.Node) {
	b.Declare(lifetime.First(), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Scope})
}

// completeMembers adds what is known only once the whole file has been read.
func completeMembers(facts *sdk.Facts, source string) {
	// The modules below this one see its private names.
	hasChildren := slices.ContainsFunc(facts.Exports, func(e sdk.Export) bool { return e.Target != "" })
	for i := range facts.Decls {
		d := &facts.Decls[i]
		d.Private = d.Private && !hasChildren
		// Libraries have many methods, but few public fields.
		d.Common = d.Common && (d.Kind != sdk.Field || d.Name == "start" || d.Name == "end")
	}
	for _, link := range facts.Links {
		if link.Role != sdk.SuperRole || len(link.Origin.Steps) > 0 {
			continue
		}
		implementor, trait := facts.UseAt(link.At), facts.UseAt(link.Origin.At)
		if implementor == nil || trait == nil || implementor.Decl < 0 {
			continue
		}
		if d := &facts.Decls[implementor.Decl]; d.Kind == sdk.Type && !slices.Contains(d.Supers, trait.In(source)) {
			d.Supers = append(d.Supers, trait.In(source))
		}
	}
}
