package java

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about enums, switches and abstract methods.

var stubs = sdk.Stubs{
	Method: "@Override\npublic {signature} {\n\tthrow new UnsupportedOperationException();\n}",
	Arm:    "throw new UnsupportedOperationException();",
}

func visitCases(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "enum_declaration":
		var cases []*syntax.Node
		for _, item := range n.Get("body").Items() {
			if item.Is("enum_constant") {
				cases = append(cases, item.Get("name"))
			}
		}
		b.Enum(n, n.Get("name"), cases)
	case "switch_expression":
		var arms []sdk.Arm
		for _, branch := range n.Get("body").Items() {
			arms = append(arms, arm(branch))
		}
		isStatement := n.Parent.Is("block", "constructor_body", "switch_block_statement_group", "labeled_statement",
			"expression_statement", "if_statement")
		b.Switch(n, arms, !isStatement)
	case "method_declaration":
		if n.Find(";") != nil && n.Get("type") != nil && n.Find("modifiers").Find("native") == nil {
			start := n.Get("type").Start
			if generic := n.Get("type_parameters"); generic != nil {
				start = generic.Start
			}
			b.Require(n.Get("name"), text.Span{Start: start, End: n.Find(";").Start})
		}
	}
}

func arm(branch *syntax.Node) sdk.Arm {
	var labels []*syntax.Node
	var mark *syntax.Node
	isDefault := false
	for _, child := range branch.Children {
		if child.Is("switch_label") {
			labels = slices.Concat(labels, child.Items())
			isDefault = isDefault || child.Find("default") != nil
		} else if child.Is(":", "->") {
			mark = child
		}
	}
	if isDefault && len(labels) <= 1 { // as in `case null, default`
		labels = nil
	}
	return syntax.Arm(branch, mark, labels...)
}
