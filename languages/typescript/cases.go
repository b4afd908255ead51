package typescript

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about enums, unions, switches and the members of interfaces.

var stubs = sdk.Stubs{Method: "{signature} {\n\tthrow new Error('Not implemented');\n}"}

func visitCases(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "enum_declaration":
		cases := n.Get("body").Items()
		for i, item := range cases {
			if item.Is("enum_assignment") {
				cases[i] = item.Get("name")
			}
		}
		b.Enum(n, n.Get("name"), cases)
	case "type_alias_declaration":
		if value := n.Get("value"); value.Is("union_type") {
			b.Enum(n, n.Get("name"), unionCases(b, n, unionMembers(value)))
		}
	case "switch_statement":
		var arms []sdk.Arm
		for _, clause := range n.Get("body").Items() {
			arms = append(arms, syntax.Arm(clause, clause.Find(":"), clause.Get("value")))
		}
		b.Switch(n, arms, false)
	case "method_signature", "abstract_method_signature", "property_signature", "public_field_definition":
		requirement(b, n)
	}
}

func requirement(b *syntax.Builder, n *syntax.Node) {
	inInterface := n.Parent.Up().Is("interface_declaration", "type_alias_declaration")
	name := n.Get("name")
	if name == nil || n.Find("?") != nil || !inInterface && n.Find("abstract") == nil {
		return
	}
	var signature text.Span
	if n.Get("parameters") != nil && n.Find("get", "set") == nil {
		signature = text.Span{Start: name.Start, End: n.End}
	}
	b.Require(name, signature)
}

func unionMembers(n *syntax.Node) []*syntax.Node {
	if !n.Is("union_type") {
		return []*syntax.Node{n}
	}
	var members []*syntax.Node
	for _, item := range n.Items() {
		members = append(members, unionMembers(item)...)
	}
	return members
}

// unionCases returns the strings of a union, or those by which its object types are told apart.
func unionCases(b *syntax.Builder, alias *syntax.Node, members []*syntax.Node) []*syntax.Node {
	var cases []*syntax.Node
	tag := ""
	for _, member := range members {
		if member.Is("literal_type") {
			cases = append(cases, member.Find("string"))
			continue
		}
		for _, property := range objectType(b, alias, member).Items() {
			literal, name := property.Get("type").Find("literal_type").Find("string"), b.Text(property.Get("name"))
			if literal != nil && (tag == "" || tag == name) {
				tag = name
				cases = append(cases, literal)
				break
			}
		}
	}
	return cases
}

// objectType returns the braces of a type that is written in place, or declared beside alias.
func objectType(b *syntax.Builder, alias, written *syntax.Node) *syntax.Node {
	if written.Is("object_type") {
		return written
	}
	if !written.Is("type_identifier") {
		return nil
	}
	declared := func(statement *syntax.Node) *syntax.Node {
		if statement.Is("export_statement") {
			return statement.Get("declaration")
		}
		return statement
	}
	statements := alias.Outermost("export_statement").Parent.Children
	i := slices.IndexFunc(statements, func(statement *syntax.Node) bool {
		return b.Text(declared(statement).Get("name")) == b.Text(written)
	})
	if i < 0 {
		return nil
	}
	return declared(statements[i]).Find("interface_body", "object_type")
}
