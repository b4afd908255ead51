package csharp

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file records members, keys and calls.

// The types that some identifiers are given, for [sorts] to know them by.
const (
	shortAttribute = "attribute without its suffix"
	setterValue    = "implicit parameter of a setter"
)

func visitExpression(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "identifier":
		if b.Text(n) == "value" && isInSetter(n) {
			n.Type = setterValue
		}
	case "member_access_expression":
		receiver := receiverOf(n)
		b.UseOf(nameOf(n), sdk.Member, receiver, origins(b, receiver))
	case "member_binding_expression":
		receiver := n.Parent.Get("condition")
		b.UseOf(nameOf(n), sdk.Member, receiver, origins(b, receiver))
	case "qualified_name":
		b.UseOf(nameOf(n), sdk.Member, n.Get("qualifier"), origins(b, n.Get("qualifier")))
	case "alias_qualified_name":
		useFromTop(b, n)
	case "tuple_element":
		b.Skip(n.Get("name"))
	case "tuple_expression":
		for _, element := range n.Items() {
			b.Skip(element.Get("name"))
		}
	case "anonymous_object_creation_expression":
		anonymousObject(b, n)
	case "initializer_expression":
		useKeys(b, n)
	case "with_initializer":
		b.UseOf(n.First(), sdk.Key, nil, origins(b, n.Parent.First()))
	case "subpattern":
		if key := leftmost(lastBefore(n, ":")); key != nil {
			b.UseOf(key, sdk.Key, nil, matchedOrigins(b, n.Parent.Up()))
		}
	case "attribute":
		attribute(b, n)
	case "argument_list":
		argumentList(b, n)
	}
}

// isInSetter reports whether n lies in an accessor that has the implicit parameter value.
func isInSetter(n *syntax.Node) bool {
	return n.Within("accessor_declaration").Find("set", "init", "add", "remove") != nil
}

// receiverOf also finds this and base, which are mere keywords to the grammar.
func receiverOf(access *syntax.Node) *syntax.Node {
	if receiver := access.Get("expression"); receiver != nil {
		return receiver
	}
	return access.Find("this", "base")
}

// leftmost returns the name that a chain of members begins with, or nil.
func leftmost(n *syntax.Node) *syntax.Node {
	for n.Is("member_access_expression", "qualified_name") {
		n = n.First()
	}
	if !n.Is("identifier") {
		return nil
	}
	return n
}

// anonymousObject keeps the names of the properties, also of those that take theirs from a value: new { cart.Total }.
func anonymousObject(b *syntax.Builder, n *syntax.Node) {
	for i, child := range n.Children {
		name := nameOf(child)
		switch {
		case name == nil || i == 0:
		case i+1 < len(n.Children) && n.Children[i+1].Is("="):
			b.Skip(child)
		case !n.Children[i-1].Is("=") && name.End == child.End:
			qualifier := b.Text(child)[:name.Start-child.Start]
			longhand := sdk.Longhand{Span: child.Span, At: name.Start, Pattern: "{key} = " + qualifier + "{value}"}
			b.Facts.Longhands = append(b.Facts.Longhands, longhand)
		}
	}
}

// useKeys records the properties that an object initializer sets.
func useKeys(b *syntax.Builder, initializer *syntax.Node) {
	var object syntax.Origins
	switch parent := initializer.Parent; {
	case parent.Is("object_creation_expression", "implicit_object_creation_expression"):
		object = origins(b, parent)
	case parent.Is("assignment_expression"):
		object = origins(b, parent.Get("left"))
	default:
		return
	}
	for _, item := range initializer.Items() {
		if key := item.Get("left"); item.Is("assignment_expression") && key.Is("identifier") {
			b.UseOf(key, sdk.Key, nil, object)
		}
	}
}

func attribute(b *syntax.Builder, n *syntax.Node) {
	written := n.Get("name")
	name := nameOf(written)
	if name == nil {
		return
	}
	if !strings.HasSuffix(b.Text(name), attributeSuffix) {
		name.Type = shortAttribute
		if written.Is("qualified_name") {
			b.UseOf(name, sdk.Member, written.Get("qualifier"), origins(b, written.Get("qualifier")))
		}
		b.UseAs(name, sdk.Plain, b.Text(name)+attributeSuffix)
		name.Type = "identifier"
	}
	list := n.Find("attribute_argument_list")
	setsProperty := false
	for _, argument := range list.Items() {
		if key := argument.Find("assignment_expression").Get("left"); key.Is("identifier") {
			setsProperty = true
			b.UseOf(key, sdk.Key, nil, syntax.Named(name).Then(sdk.Instance))
		} else if key := lastBefore(argument, "="); key.Is("identifier") {
			setsProperty = true
			b.UseOf(key, sdk.Key, nil, syntax.Named(name).Then(sdk.Instance))
		}
	}
	useKeywords(b, list, name, syntax.Named(name))
	if !setsProperty { // such an argument has no parameter
		b.Call(n, name, list, true, describeArgument(b))
	}
}

// argumentList records the call that a list of arguments belongs to.
func argumentList(b *syntax.Builder, list *syntax.Node) {
	call := list.Parent
	var name, callee *syntax.Node // as it is written, and as it is looked up
	switch call.Type {
	case "invocation_expression":
		name = nameOf(call.Get("function"))
		callee = name
	case "object_creation_expression", "primary_constructor_base_type":
		name = nameOf(call.Get("type"))
		callee = name
	case "implicit_object_creation_expression":
		name = call.Find("new")
		callee = nameOf(expectedType(call))
	case "base_list":
		name = nameOf(call.First())
		callee = name
		call = &syntax.Node{Span: call.First().Join(list.Span)}
	case "constructor_initializer":
		class := call.Within(typeDeclarations...)
		name = call.Find("this", "base")
		if callee = class.Get("name"); name.Is("base") {
			callee = nameOf(class.Find("base_list").First())
		}
		call = &syntax.Node{Span: list.Span}
		if name != nil {
			call.Start = name.Start
		}
	}
	useKeywords(b, list, name, syntax.Named(callee))
	if b.Text(name) == "nameof" || call.Up().Is("constant_pattern") {
		return
	}
	context, around := contextOf(b, call)
	isUsed := context != sdk.CallDiscarded && !around.Up().Is("expression_statement")
	b.Call(call, name, list, isUsed, describeArgument(b))
	b.PlaceCall(call, context, around)
}

func useKeywords(b *syntax.Builder, list, called *syntax.Node, callee syntax.Origins) {
	for _, argument := range list.Items() {
		b.UseOf(lastBefore(argument, ":"), sdk.Label, called, callee)
	}
}

func describeArgument(b *syntax.Builder) func(*syntax.Node, *sdk.Arg) {
	return func(n *syntax.Node, arg *sdk.Arg) {
		colon := slices.Index(n.Children, n.Find(":"))
		if colon > 0 && colon+1 < len(n.Children) {
			arg.Keyword = b.Text(lastBefore(n, ":"))
			arg.Value.Start = n.Children[colon+1].Start // with any ref or out
		}
	}
}
