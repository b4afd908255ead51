package csharp

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about enums, switches and abstract members.

var stubs = sdk.Stubs{
	Method: "public {override}{signature}\n{\n\tthrow new System.NotImplementedException();\n}",
	Arm:    "throw new System.NotImplementedException(),",
}

func visitCases(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "enum_declaration":
		var cases []*syntax.Node
		for _, item := range n.Get("body").Items() {
			cases = append(cases, item.Get("name"))
		}
		b.Enum(n, n.Get("name"), cases)
	case "switch_statement":
		b.Switch(n, arms(n.Get("body"), "switch_section", ":"), false)
	case "switch_expression":
		// It compiles without an arm for each value, but with a warning, and then throws.
		b.Switch(n, arms(n, "switch_expression_arm", "=>"), true)
	case "method_declaration", "property_declaration":
		if isRequired(b, n) {
			b.Require(n.Get("name"), signature(b, n))
		}
	}
}

func arms(body *syntax.Node, kind, mark string) []sdk.Arm {
	var all []sdk.Arm
	for _, branch := range body.Items() {
		if !branch.Is(kind) {
			continue
		}
		var labels []*syntax.Node
		if branch.Find("default") == nil {
			labels = alternatives(branch.First())
		}
		arm := syntax.Arm(branch, branch.Find(mark), labels...)
		// The comma belongs to the arm, so that a new one can follow it.
		if next := slices.Index(body.Children, branch) + 1; next < len(body.Children) && body.Children[next].Is(",") {
			arm.End = body.Children[next].End
		}
		all = append(all, arm)
	}
	return all
}

func alternatives(pattern *syntax.Node) []*syntax.Node {
	switch {
	case pattern.Is("or_pattern"):
		return append(alternatives(pattern.Get("left")), alternatives(pattern.Get("right"))...)
	case pattern.Is("discard"):
		return nil
	case pattern.Get("type") != nil:
		return []*syntax.Node{pattern.Get("type")}
	}
	return []*syntax.Node{pattern}
}

func isRequired(b *syntax.Builder, n *syntax.Node) bool {
	hasCode := func(part *syntax.Node) bool { return part.Find("block", "arrow_expression_clause") != nil }
	if hasCode(n) || slices.ContainsFunc(n.Get("accessors").Items(), hasCode) {
		return false
	}
	return hasModifier(b, n, "abstract") || n.Within(typeDeclarations...).Is("interface_declaration")
}

// signature is empty for a property, and for a member whose stub would need another modifier than public.
func signature(b *syntax.Builder, n *syntax.Node) text.Span {
	if resultOf(n) == nil || n.Get("parameters") == nil || n.Find(";") == nil ||
		hasModifier(b, n, "protected", "internal", "static") {
		return text.Span{}
	}
	return text.Span{Start: resultOf(n).Start, End: n.Find(";").Start}
}
