package php

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about bodies, results, enums, switches and abstract methods.

var stubs = sdk.Stubs{
	Method: "public {signature}\n{\n\tthrow new \\LogicException('Not implemented');\n}",
	Arm:    "throw new \\LogicException('Not implemented'),",
}

func visitFlow(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_definition", "method_declaration", closure, "arrow_function":
		functionBody(b, n)
	case "return_statement":
		b.Return(n, n.First())
	case "yield_expression":
		b.Yield(n)
	case "arguments":
		context, around := contextOf(n.Parent)
		b.PlaceCall(n.Parent, context, around)
	case "enum_declaration":
		var cases []*syntax.Node
		for _, item := range n.Get("body").Items() {
			if isCase(b, item) {
				cases = append(cases, item.Get("name"))
			}
		}
		b.Enum(n, n.Get("name"), cases)
	case "switch_statement":
		var arms []sdk.Arm
		for _, branch := range n.Get("body").Items() {
			arms = append(arms, syntax.Arm(branch, branch.Find(":", ";"), branch.Get("value")))
		}
		b.Switch(n, arms, false)
	case "match_expression": // it throws for a value that has no arm
		b.Switch(n, matchArms(n.Get("body")), true)
	}
}

func functionBody(b *syntax.Builder, n *syntax.Node) {
	code := n.Get("body")
	b.Body(sdk.Body{
		Span: n.Span, Name: n.Get("name").Where(), Code: code.Where(), Result: n.Get("return_type").Where(),
		AsyncAt: n.Start, Fixed: true,
	})
	switch keyword, end := n.Find("static_modifier", "function"), n.Find(";"); {
	case n.Is("arrow_function") && code != nil:
		b.Return(code, code)
	case code == nil && keyword != nil && end != nil:
		b.Require(n.Get("name"), text.Span{Start: keyword.Start, End: end.Start})
	}
}

func contextOf(call *syntax.Node) (sdk.CallContext, *syntax.Node) {
	switch parent := call.Outermost("parenthesized_expression").Up(); {
	case parent.Is("expression_statement"):
		return sdk.CallDiscarded, parent
	case parent.Is("assignment_expression"):
		return sdk.CallAssigned, parent
	case parent.Is("return_statement", "arrow_function"):
		return sdk.CallReturned, parent
	case call.Field == "object":
		return sdk.CallChained, nil
	}
	return sdk.CallOperand, nil
}

func matchArms(body *syntax.Node) []sdk.Arm {
	if body == nil {
		return nil
	}
	var arms []sdk.Arm
	for _, child := range body.Children {
		if child.Is("match_conditional_expression", "match_default_expression") {
			arms = append(arms, syntax.Arm(child, child.Find("=>"), child.Get("conditional_expressions").Items()...))
		} else if child.Is(",") && len(arms) > 0 { // it belongs to the arm, so that a new one can follow it
			arms[len(arms)-1].End = child.End
		}
	}
	return arms
}
