package golang

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file gives the facts about results, switches, blocks of constants and the methods of interfaces.

var (
	failure = sdk.Failure{Type: "error"}
	stubs   = sdk.Stubs{Method: "func {receiver} {signature} {\n\tpanic(\"not implemented\")\n}"}
)

func visitFlow(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_declaration", "method_declaration", "func_literal":
		b.Body(sdk.Body{
			Span: n.Span, Name: n.Get("name").Where(), Code: n.Get("body").Where(), Result: n.Get("result").Where(),
			Results: results(n.Get("result")), Fixed: true, FallsOff: !terminates(b, n.Get("body")),
		})
	case "return_statement":
		b.Return(n, n.First().Items()...)
	case "call_expression":
		context, around := contextOf(n)
		b.PlaceCall(n, context, around)
	case "method_elem":
		b.Require(n.Get("name"), n.Span)
	case "const_declaration":
		constants(b, n)
	case "expression_switch_statement":
		if n.Get("value") == nil {
			return
		}
		var arms []sdk.Arm
		for _, clause := range clauses(n) {
			arms = append(arms, syntax.Arm(clause, clause.Find(":"), clause.Get("value").Items()...))
		}
		b.Switch(n, arms, false)
	}
}

func results(written *syntax.Node) []sdk.Result {
	if written == nil {
		return nil
	}
	if !written.Is("parameter_list") {
		return []sdk.Result{{Type: written.Span}}
	}
	var all []sdk.Result
	for _, group := range written.Items() {
		names := group.All("name")
		if len(names) == 0 {
			names = []*syntax.Node{nil}
		}
		for _, name := range names {
			all = append(all, sdk.Result{Name: name.Where(), Type: group.Get("type").Where()})
		}
	}
	return all
}

func contextOf(call *syntax.Node) (sdk.CallContext, *syntax.Node) {
	parent := call.Outermost("parenthesized_expression").Parent
	switch {
	case parent.Is("expression_statement"):
		return sdk.CallDiscarded, parent
	case parent.Is("go_statement", "defer_statement"):
		return sdk.CallDetached, parent
	case call.Field == "operand" && !parent.Is("unary_expression"), call.Field == "function":
		return sdk.CallChained, nil
	case !parent.Is("expression_list") || len(parent.Items()) > 1:
		return sdk.CallOperand, nil
	}
	switch statement := parent.Parent; {
	case statement.Is("return_statement"):
		return sdk.CallReturned, statement
	case statement.Is("var_spec"):
		return sdk.CallAssigned, withKeyword(statement)
	case statement.Is("short_var_declaration", "assignment_statement") && statement.Find("=", ":=") != nil:
		return sdk.CallAssigned, statement
	}
	return sdk.CallOperand, nil
}

func clauses(n *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(n.Items(), func(item *syntax.Node) bool {
		return !item.Is("expression_case", "type_case", "communication_case", "default_case")
	})
}

// terminates reports whether n is what the language calls a terminating statement, after which no return is needed.
func terminates(b *syntax.Builder, n *syntax.Node) bool {
	items := n.Items()
	switch {
	case n.Is("return_statement", "goto_statement", "fallthrough_statement"):
		return true
	case n.Is("expression_statement"):
		return b.Text(n.First().Get("function")) == "panic"
	case n.Is("block", "labeled_statement", "expression_case", "type_case", "communication_case", "default_case"):
		return len(items) > 0 && terminates(b, items[len(items)-1])
	case n.Is("if_statement"):
		return terminates(b, n.Get("consequence")) && terminates(b, n.Get("alternative"))
	case n.Is("for_statement"):
		endless := len(items) == 1 || n.First().Is("for_clause") && n.First().Get("condition") == nil
		return endless && !breaks(n, true)
	case n.Is("expression_switch_statement", "type_switch_statement", "select_statement"):
		fallsOff := slices.ContainsFunc(clauses(n), func(clause *syntax.Node) bool { return !terminates(b, clause) })
		return !fallsOff && !breaks(n, true) && (n.Is("select_statement") || n.Find("default_case") != nil)
	}
	return false
}

// breaks reports whether a break within n may leave the statement in question. One without a label does so if direct.
func breaks(n *syntax.Node, direct bool) bool {
	return slices.ContainsFunc(n.Children, func(child *syntax.Node) bool {
		if child.Is("break_statement") {
			return direct || child.First() != nil
		}
		nested := child.Is("for_statement", "expression_switch_statement", "type_switch_statement", "select_statement")
		return breaks(child, direct && !nested)
	})
}

// constants records each run of constants of one type in a block. Those that count with iota need no type.
func constants(b *syntax.Builder, n *syntax.Node) {
	var name *syntax.Node
	var cases []*syntax.Node
	counts := false
	for _, spec := range n.Items() {
		written, value := spec.Get("type"), spec.Get("value")
		if value != nil && (written == nil || b.Text(written) != b.Text(name)) {
			b.Enum(n, name, cases)
			name, cases = written, nil
			counts = mentionsIota(value)
		}
		if constant := spec.Get("name"); (name != nil || counts) && b.Text(constant) != "_" {
			cases = append(cases, constant)
		}
	}
	b.Enum(n, name, cases)
}

func mentionsIota(n *syntax.Node) bool {
	return n.Is("iota") || slices.ContainsFunc(n.Children, mentionsIota)
}
