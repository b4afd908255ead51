package csharp

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file declares types, their members and parameters.

func visitMember(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "class_declaration", "struct_declaration", "interface_declaration", "record_declaration", "enum_declaration",
		"delegate_declaration":
		typeDeclaration(b, n)
	case "type_parameter":
		b.Declare(n.Get("name"), sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Private: true})
		b.Link(n.Get("name"), sdk.ValueRole, constraintOrigins(b, n))
	case "method_declaration", "local_function_statement", "constructor_declaration", "destructor_declaration":
		function(b, n)
	case "property_declaration", "event_declaration":
		b.Declare(n.Get("name"), typed(b, n.Get("type"), member(b, n, sdk.Field, b.Outer())))
		b.Link(n.Get("name"), sdk.ValueRole, typeOrigins(b, n.Get("type")))
	case "indexer_declaration", "operator_declaration", "conversion_operator_declaration":
		useMentions(b, b.CommentAbove(n))
	case "field_declaration", "event_field_declaration":
		variables := n.Find("variable_declaration")
		d := typed(b, variables.Get("type"), member(b, n, sdk.Field, b.Scope))
		for _, declarator := range variables.Items() {
			if declarator.Is("variable_declarator") {
				b.Declare(declarator.Get("name"), d)
				b.Link(declarator.Get("name"), sdk.ValueRole, typeOrigins(b, variables.Get("type")))
			}
		}
	case "enum_member_declaration":
		b.Declare(n.Get("name"), member(b, n, sdk.Field, b.Scope))
		b.Link(n.Get("name"), sdk.ValueRole, classOf(n).Then(sdk.Instance))
	case "parameter_list", "bracketed_parameter_list":
		declareParameters(b, n)
	}
}

// member begins the declaration of what may lie in a type, and records the names in its documentation.
func member(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind, scope int) sdk.Decl {
	owner := n.Within(typeDeclarations...)
	d := sdk.Decl{Kind: kind, Scope: scope, Span: n.Span, Doc: b.CommentAbove(n), Owner: b.Text(owner.Get("name"))}
	publicByDefault := owner == nil || owner.Is("interface_declaration", "enum_declaration") ||
		n.Find("explicit_interface_specifier") != nil
	d.Private = !hasModifier(b, n, "public", "protected", "internal") &&
		(!publicByDefault || hasModifier(b, n, "private", "file"))
	useMentions(b, d.Doc)
	return d
}

func typed(b *syntax.Builder, written *syntax.Node, d sdk.Decl) sdk.Decl {
	if !written.Is("implicit_type") {
		d.Type, d.Holds = written.Where(), b.Text(nameOf(written))
	}
	return d
}

func typeDeclaration(b *syntax.Builder, n *syntax.Node) {
	d := member(b, n, sdk.Type, b.Outer())
	d.Abstract = n.Is("interface_declaration")
	for _, super := range supers(n) {
		d.Supers = append(d.Supers, b.Text(nameOf(super)))
		b.Link(n.Get("name"), sdk.SuperRole, typeOrigins(b, super))
	}
	if n.Is("delegate_declaration") {
		b.LinkResult(n.Get("name"), 0, typeOrigins(b, n.Get("type")))
	} else {
		d.ParamList, d.Params = n.Find("parameter_list").Where(), params(b, n.Find("parameter_list"))
	}
	b.Declare(n.Get("name"), d)
}

func supers(declaration *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(declaration.Find("base_list").Items(), func(n *syntax.Node) bool { return nameOf(n) == nil })
}

func resultOf(function *syntax.Node) *syntax.Node {
	if written := function.Get("returns"); written != nil {
		return written
	}
	return function.Get("type")
}

func function(b *syntax.Builder, n *syntax.Node) {
	d := typed(b, resultOf(n), member(b, n, sdk.Method, b.Outer()))
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n.Get("parameters"))
	switch n.Type {
	case "local_function_statement":
		d.Kind, d.Owner = sdk.Function, ""
	case "constructor_declaration":
		d.Kind = sdk.Constructor
	case "destructor_declaration": // it changes its name with the class, and nothing calls it
		d.Kind, d.ParamList = sdk.Constructor, text.Span{}
	default:
		d.Abstract = n.Get("body") == nil
	}
	if d.Kind != sdk.Constructor {
		b.LinkResult(n.Get("name"), 0, typeOrigins(b, resultOf(n)))
	}
	b.Declare(n.Get("name"), d)
}

// parameterNodes returns a node for each parameter. The grammar leaves the parts of a params array loose in the list.
func parameterNodes(b *syntax.Builder, list *syntax.Node) []*syntax.Node {
	all := slices.DeleteFunc(list.Items(), func(n *syntax.Node) bool { return !n.Is("parameter") })
	if last := len(all) - 1; last >= 0 { // before any other collection the keyword was masked
		lead := strings.TrimRight(b.Text(list)[:all[last].Start-list.Start], " \t\r\n")
		if start := list.Start + len(lead) - len("params"); strings.HasSuffix(lead, "params") {
			parts := append([]*syntax.Node{{Type: "params"}}, all[last].Children...)
			all[last] = &syntax.Node{Span: text.Span{Start: start, End: all[last].End}, Children: parts}
		}
	}
	if keyword, name := list.Find("params"), list.Get("name"); keyword != nil && name != nil {
		parts := slices.DeleteFunc([]*syntax.Node{keyword, list.Get("type"), name}, func(n *syntax.Node) bool {
			return n == nil
		})
		all = append(all, &syntax.Node{Span: keyword.Join(name.Span), Children: parts})
	}
	return all
}

func params(b *syntax.Builder, list *syntax.Node) []sdk.Param {
	var all []sdk.Param
	for _, n := range parameterNodes(b, list) {
		p := sdk.Param{Name: b.Text(n.Get("name")), Span: n.Span, Type: n.Get("type").Where()}
		p.Default = after(n, "=").Where()
		switch {
		case n.Find("params") != nil:
			p.Kind = sdk.Variadic
		case hasModifier(b, n, "this"):
			p.Kind = sdk.Receiver
		case !p.Default.Empty():
			p.Kind = sdk.Optional
		}
		all = append(all, p)
	}
	return all
}

func declareParameters(b *syntax.Builder, list *syntax.Node) {
	for i, n := range parameterNodes(b, list) {
		d := typed(b, n.Get("type"), sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span})
		if list.Parent.Is("record_declaration") { // it is a property too
			d.Kind, d.Owner = sdk.Field, b.Text(list.Parent.Get("name"))
		}
		value := typeOrigins(b, n.Get("type"))
		if n.Get("type") == nil && i == 0 {
			value = lambdaOrigins(b, list.Parent)
		}
		declareUnlessDiscard(b, n.Get("name"), d, value)
	}
}
