package php

import (
	"fmt"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file records members and calls, and the strings that PHP takes for names.

// The types of the nodes that are made for such strings.
const (
	quotedMethod   = "quoted method"
	quotedVariable = "quoted variable"
)

func visitExpression(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "name":
		if isRelative(b, n) && sorts(n) == classes || n.Parent.Is("declare_directive") {
			b.Skip(n)
		}
	case "member_access_expression", "nullsafe_member_access_expression", "member_call_expression",
		"nullsafe_member_call_expression":
		if name := n.Get("name"); name.Is("name") {
			b.UseOf(name, sdk.Member, receiverName(n.Get("object")), origins(b, n.Get("object")))
		}
	case "scoped_call_expression", "scoped_property_access_expression", "class_constant_access_expression":
		useStatic(b, n)
	case "use_as_clause":
		if method := n.First(); method.Is("name") {
			b.UseOf(method, sdk.Member, nil, classOf(n).Then(sdk.Super))
		}
		if alias := lastItem(n); alias != n.First() {
			b.Skip(alias)
		}
	case "dynamic_variable_name":
		if name := n.First(); name.Is("name") && n.Parent.Is("encapsed_string", "heredoc_body") { // "${total}"
			b.UseAs(name, sdk.Plain, "$"+b.Text(name))
		}
	case "subscript_expression":
		if key := lastItem(n); key.Is("name") && n.Parent.Is("encapsed_string", "heredoc_body") { // "$row[id]"
			b.Skip(key)
		}
	case "array_creation_expression":
		useCallable(b, n)
	case "arguments":
		call(b, n)
	}
}

// receiverName returns the node to give as a receiver. A variable is one token, though it has parts.
func receiverName(n *syntax.Node) *syntax.Node {
	if n.Is("variable_name") {
		return &syntax.Node{Span: n.Span}
	}
	if n.Is("scoped_property_access_expression") {
		return receiverName(n.Get("name"))
	}
	return n
}

func useStatic(b *syntax.Builder, n *syntax.Node) {
	class, name := n.First(), memberOf(n)
	switch {
	case name == class:
	case b.Text(name) == "class":
		b.Skip(name)
	case name.Is("name"), n.Is("scoped_property_access_expression"):
		b.UseOf(name, sdk.Member, receiverName(class), classOrigins(b, class))
	}
}

// memberOf returns what follows the arrow or the colons.
func memberOf(n *syntax.Node) *syntax.Node {
	if name := n.Get("name"); name != nil {
		return name
	}
	return lastItem(n)
}

// contentOf returns a node of a given type for the one word that a string consists of, or nil.
func contentOf(b *syntax.Builder, n *syntax.Node, kind string) *syntax.Node {
	content := n.First()
	if !n.Is("string", "encapsed_string") || len(n.Items()) != 1 || !content.Is("string_content") ||
		!text.IsName(b.Text(content)) {
		return nil
	}
	return &syntax.Node{Span: content.Span, Type: kind}
}

// useCallable records the method of [$this, 'handle'] and [Cart::class, 'handle'].
func useCallable(b *syntax.Builder, array *syntax.Node) {
	items := array.Items()
	if len(items) != 2 || len(items[0].Items()) != 1 || len(items[1].Items()) != 1 {
		return
	}
	object, method := items[0].First(), contentOf(b, items[1].First(), quotedMethod)
	if b.Text(object) == "$this" {
		b.UseOf(method, sdk.Member, nil, origins(b, object))
	} else if strings.HasSuffix(b.Text(object), "::class") {
		b.UseOf(method, sdk.Member, nil, classOrigins(b, object.First()))
	}
}

// call records the call that a list of arguments belongs to.
func call(b *syntax.Builder, list *syntax.Node) {
	n := list.Parent
	var name *syntax.Node
	var callee syntax.Origins
	switch {
	case n.Is("object_creation_expression", "attribute") && n.Find("declaration_list") == nil:
		name, callee = nameOf(n.Find("name", "qualified_name")), classNamed(b, n.Find("name", "qualified_name"))
	case n.Is("function_call_expression"):
		name = nameOf(n.Get("function"))
		callee = syntax.Named(name)
	case strings.HasPrefix(b.Text(n), "parent::__construct"):
		name, callee = n.Get("name"), classNamed(b, n.First())
	default:
		name = nameOf(n.Get("name"))
		callee = syntax.Named(name)
	}
	for _, argument := range list.Items() {
		b.UseOf(argument.Get("name"), sdk.Label, name, callee)
	}
	if b.Text(name) == "compact" {
		useCompacted(b, n, list)
	}
	if list.Find("variadic_placeholder") != nil { // f(...) calls nothing
		return
	}
	b.Call(n, name, list, !n.Parent.Is("expression_statement"), func(item *syntax.Node, arg *sdk.Arg) {
		arg.Spread = item.Find("variadic_unpacking") != nil
		if keyword := item.Get("name"); keyword != nil {
			arg.Keyword, arg.Value = "$"+b.Text(keyword), lastItem(item).Span
		}
	})
}

// useCompacted records the variables of compact('a', 'b'). Once one has another name, the array is written out.
func useCompacted(b *syntax.Builder, call, list *syntax.Node) {
	var names []*syntax.Node
	for _, argument := range list.Items() {
		name := contentOf(b, argument.First(), quotedVariable)
		if name == nil {
			return
		}
		names = append(names, name)
	}
	for _, name := range names {
		entries := make([]string, len(names))
		for i, other := range names {
			if entries[i] = fmt.Sprintf("'%s' => $%[1]s", b.Text(other)); other == name {
				entries[i] = "'{key}' => ${value}"
			}
		}
		b.UseAs(name, sdk.Plain, "$"+b.Text(name))
		pattern := "[" + strings.Join(entries, ", ") + "]"
		b.Facts.Longhands = append(b.Facts.Longhands, sdk.Longhand{Span: call.Span, At: name.Start, Pattern: pattern})
	}
}
