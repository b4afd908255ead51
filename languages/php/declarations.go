package php

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file declares classes, their members, functions and constants.

func visitDeclaration(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration":
		d := sdk.Decl{Kind: sdk.Type, Span: n.Span, Doc: b.CommentAbove(n), Abstract: n.Is("interface_declaration")}
		d.Supers = linkSupers(b, n, n.Get("name"))
		b.Declare(n.Get("name"), d)
	case "object_creation_expression":
		if body := n.Find("declaration_list"); body != nil {
			linkSupers(b, n, body)
		}
	case "function_definition": // it is global wherever it stands
		function(b, n, sdk.Decl{Kind: sdk.Function, Span: n.Span, Doc: b.CommentAbove(n)})
	case "method_declaration":
		d := member(b, n, n.Get("name"), sdk.Method, b.Outer())
		if d.Abstract = n.Get("body") == nil; strings.EqualFold(b.Text(n.Get("name")), "__construct") {
			d.Kind = sdk.Constructor
		}
		function(b, n, d)
	case "property_declaration":
		for _, element := range n.Items() {
			if name := element.Find("variable_name"); element.Is("property_element") {
				b.Declare(name, typed(b, n.Get("type"), member(b, n, name, sdk.Field, b.Scope)))
				b.Link(name, sdk.ValueRole, propertyOrigins(b, n, name))
			}
		}
	case "const_declaration":
		declareConstants(b, n)
	case "enum_case":
		b.Declare(n.Get("name"), member(b, n, n.Get("name"), sdk.Field, b.Scope))
		if isCase(b, n) {
			b.Link(n.Get("name"), sdk.ValueRole, classOf(n).Then(sdk.Instance))
		}
	case "named_label_statement":
		b.Declare(n.First(), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Scope, Private: true})
	}
}

// isCase tells the case of an enum from a constant, which [parse] has masked as one.
func isCase(b *syntax.Builder, n *syntax.Node) bool {
	return n.Is("enum_case") && b.Text(n.Find("case")) == "case"
}

// linkSupers records what a class extends, implements and takes from traits, and returns their bare names.
func linkSupers(b *syntax.Builder, class, at *syntax.Node) []string {
	written := append(class.Find("base_clause").Items(), class.Find("class_interface_clause").Items()...)
	for _, item := range class.Find(typeBodies...).Items() {
		if item.Is("use_declaration") {
			written = append(written, item.Items()...)
		}
	}
	var names []string
	for _, super := range written {
		if name := nameOf(super); name != nil {
			names = append(names, b.Text(name))
			b.Link(at, sdk.SuperRole, syntax.Named(name).Then(sdk.Instance))
		}
	}
	return names
}

func member(b *syntax.Builder, n, name *syntax.Node, kind sdk.DeclKind, scope int) sdk.Decl {
	d := sdk.Decl{Kind: kind, Scope: scope, Span: n.Span, Doc: b.CommentAbove(n)}
	d.Private = b.Text(n.Find("visibility_modifier")) == "private"
	class := n.Within(typeBodies...).Up()
	if d.Owner = b.Text(class.Get("name")); d.Owner == "" { // an anonymous class goes by its supertype
		d.Owner = b.Text(nameOf(class.Find("base_clause", "class_interface_clause").First()))
		b.Link(name, sdk.OwnerRole, classOf(n))
	}
	return d
}

func typed(b *syntax.Builder, written *syntax.Node, d sdk.Decl) sdk.Decl {
	d.Type = written.Where()
	if written.Is("optional_type") {
		written = written.First()
	}
	if !isRelative(b, written) {
		d.Holds = b.Text(nameOf(written))
	}
	return d
}

func declareConstants(b *syntax.Builder, n *syntax.Node) {
	for _, element := range n.Items() {
		switch name := element.First(); {
		case !element.Is("const_element"):
		case n.Parent.Is(typeBodies...):
			b.Declare(name, member(b, n, name, sdk.Field, b.Scope))
		default:
			b.Declare(name, sdk.Decl{Kind: sdk.Variable, Span: n.Span, Doc: b.CommentAbove(n)})
		}
	}
}

func function(b *syntax.Builder, n *syntax.Node, d sdk.Decl) {
	d = typed(b, n.Get("return_type"), d)
	d.ParamList = n.Get("parameters").Where()
	for _, parameter := range n.Get("parameters").Items() {
		p := sdk.Param{
			Name: b.Text(variableIn(parameter.Get("name"))), Span: parameter.Span,
			Type: parameter.Get("type").Where(), Default: parameter.Get("default_value").Where(),
		}
		if parameter.Is("variadic_parameter") {
			p.Kind = sdk.Variadic
		} else if !p.Default.Empty() {
			p.Kind = sdk.Optional
		}
		d.Params = append(d.Params, p)
	}
	b.Declare(n.Get("name"), d)
	b.LinkResult(n.Get("name"), 0, declaredOrigins(b, n.Get("return_type"), docType(b, n, "return", "")))
}

func declareParameter(b *syntax.Builder, n *syntax.Node) {
	name := variableIn(n.Get("name"))
	d := sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span}
	if n.Is("property_promotion_parameter") {
		d = member(b, n, name, sdk.Parameter, b.Scope)
		d.Private = false // any file can name the parameter in a call
	}
	b.Declare(name, typed(b, n.Get("type"), d))
	b.Link(name, sdk.ValueRole, parameterOrigins(b, n))
}
