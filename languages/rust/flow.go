package rust

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about results, matches, enums and the methods that traits require.

var (
	async = sdk.Async{
		Keyword: "async", Await: "%s.await",
		Futures: strings.Fields("Future BoxFuture LocalBoxFuture JoinHandle"),
		Members: strings.Fields("boxed boxed_local fuse instrument now_or_never"),
		Takers:  strings.Fields("spawn spawn_local block_on join try_join join_all try_join_all timeout Box::pin"),
	}
	failure = sdk.Failure{Type: "Result", Success: "Ok(%s)", Propagate: "%s?", Assert: "%s.unwrap()"}
	stubs   = sdk.Stubs{Method: "{signature} {\n\ttodo!()\n}", Arm: "todo!(),"}
)

// diverging are the macros that give no value.
var diverging = syntax.Set("bail panic todo unimplemented unreachable")

func visitFlow(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_item":
		functionBody(b, n)
	case "closure_expression":
		code := n.Get("body")
		body(b, sdk.Body{Span: n.Span, Result: n.Get("return_type").Where(), Fixed: true}, code)
	case "async_block":
		body(b, sdk.Body{Span: n.Span, Async: true, AsyncAt: n.Start, Fixed: true}, n.Find("block"))
	case "return_expression":
		b.Return(n, n.Items()...)
	case "call_expression":
		context, around := contextOf(n)
		if context != sdk.CallAwaited && isPolled(b, n) {
			context, around = sdk.CallDetached, nil
		}
		b.PlaceCall(n, context, around)
	case "function_signature_item":
		if ownerOf(n).Is("trait_item") {
			b.Require(n.Get("name"), text.Span{Start: n.Start, End: n.Start + len(strings.TrimRight(b.Text(n), "; \t\r\n"))})
		}
	case "enum_item":
		var cases []*syntax.Node
		for _, variant := range withoutAttributes(n.Get("body")) {
			cases = append(cases, variant.Get("name"))
		}
		b.Enum(n, n.Get("name"), cases)
	case "match_block":
		if n.Find("}") != nil { // that of matches! has none, and need not cover anything
			matchArms(b, n)
		}
	}
}

func functionBody(b *syntax.Builder, n *syntax.Node) {
	modifiers := n.Find("function_modifiers")
	// async comes before unsafe and extern.
	first := modifiers
	if first == nil {
		first = n.Find("fn")
	}
	isEntry := b.Text(n.Get("name")) == "main" && ownerOf(n) == nil
	for attribute := sibling(n, -1); attribute.Is("attribute_item"); attribute = sibling(attribute, -1) {
		isEntry = isEntry || b.Text(attribute) == "#[test]"
	}
	body(b, sdk.Body{
		Span: n.Span, Name: n.Get("name").Where(), Result: n.Get("return_type").Where(),
		Async: modifiers.Find("async") != nil, AsyncAt: first.Where().Start,
		Fixed: isEntry || modifiers.Find("const", "extern_modifier") != nil,
	}, n.Get("body"))
}

func body(b *syntax.Builder, described sdk.Body, code *syntax.Node) {
	if code == nil {
		return
	}
	described.Code = code.Span
	leaves, fallsOff := tails(b, code)
	described.FallsOff = fallsOff
	for _, leaf := range leaves {
		described.Returns = append(described.Returns, sdk.Return{Span: leaf.Span, Values: syntax.Spans(leaf)})
	}
	b.Body(described)
}

// tails returns the expressions that may give n its value, and whether it may end without one.
func tails(b *syntax.Builder, n *syntax.Node) (leaves []*syntax.Node, fallsOff bool) {
	var branches []*syntax.Node
	switch {
	case n.Is("block", "else_clause"):
		items := n.Items()
		if len(items) == 0 {
			return nil, true
		}
		branches = items[len(items)-1:]
	case n.Is("expression_statement") && n.Find(";") == nil, n.Is("unsafe_block"):
		branches = n.Items()
	case n.Is("if_expression") && n.Get("alternative") != nil:
		branches = []*syntax.Node{n.Get("consequence"), n.Get("alternative")}
	case n.Is("match_expression"):
		for _, arm := range n.Get("body").Items() {
			branches = append(branches, arm.Get("value"))
		}
	case diverges(b, n), n.Is("expression_statement") && diverges(b, n.First()):
		return nil, false
	case n == nil, n.Is("expression_statement", "let_declaration", "if_expression", "for_expression", "while_expression"),
		strings.HasSuffix(n.Type, "_item"), n.Is("empty_statement", "use_declaration"):
		return nil, true
	default:
		return []*syntax.Node{n}, false
	}
	for _, branch := range branches {
		inner, ends := tails(b, branch)
		leaves, fallsOff = append(leaves, inner...), fallsOff || ends
	}
	return leaves, fallsOff
}

func diverges(b *syntax.Builder, n *syntax.Node) bool {
	return n.Is("return_expression") || n.Is("macro_invocation") && diverging[macroName(b, n)] ||
		n.Is("loop_expression") && len(text.Find(b.Text(n), "break")) == 0
}

func contextOf(call *syntax.Node) (sdk.CallContext, *syntax.Node) {
	value := call.Outermost("parenthesized_expression")
	switch parent := value.Parent; {
	case parent.Is("await_expression"):
		return sdk.CallAwaited, parent
	case parent.Is("try_expression", "field_expression"), value.Field == "function",
		parent.Is("index_expression") && parent.First() == value:
		return sdk.CallChained, nil
	case parent.Is("expression_statement"):
		return sdk.CallDiscarded, parent
	case parent.Is("let_declaration") && value.Field == "value", parent.Is("assignment_expression"):
		return sdk.CallAssigned, parent
	case parent.Is("return_expression"):
		return sdk.CallReturned, parent
	case parent.Is("block") && parent.Parent.Is("function_item"):
		return sdk.CallReturned, value
	}
	return sdk.CallOperand, nil
}

// polling are the macros that take futures.
var polling = syntax.Set("join try_join select select_biased pin pin_mut poll")

// isPolled reports whether a call is a whole argument of a macro that takes futures.
func isPolled(b *syntax.Builder, call *syntax.Node) bool {
	tree := call.Up().Up()
	return call.Parent.Is(reparsed) && tree.Up().Is("macro_invocation") && polling[macroName(b, tree.Parent)]
}

func matchArms(b *syntax.Builder, block *syntax.Node) {
	var arms []sdk.Arm
	for _, arm := range block.Items() {
		if arm.Is("match_arm") {
			arms = append(arms, syntax.Arm(arm, arm.Find("=>"), labelsOf(b, arm.Get("pattern").First())...))
		}
	}
	b.Switch(block.Parent, arms, true)
}

// labelsOf returns what a pattern matches, without the payloads. A variable matches all, and so has none.
func labelsOf(b *syntax.Builder, pattern *syntax.Node) []*syntax.Node {
	switch {
	case pattern == nil, pattern.Field == "condition", pattern.Is("identifier") && !isCapitalised(b.Text(pattern)):
		return nil
	case pattern.Is("tuple_struct_pattern", "struct_pattern"):
		return []*syntax.Node{pattern.Get("type")}
	case pattern.Is("or_pattern", "reference_pattern", "captured_pattern"):
		var all []*syntax.Node
		for _, part := range pattern.Items() {
			all = append(all, labelsOf(b, part)...)
		}
		return all
	}
	return []*syntax.Node{pattern}
}
