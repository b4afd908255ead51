package typescript

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file gives the facts about async functions and where the result of a call goes.

var async = sdk.Async{
	Keyword: "async",
	Await:   "await %s",
	Future:  "Promise<%s>",
	Futures: strings.Fields("Promise PromiseLike Thenable MaybePromise Awaitable"),
	Members: strings.Fields("then catch finally"),
	Takers: strings.Fields(`Promise.all Promise.allSettled Promise.any Promise.race Promise.resolve waitUntil
		respondWith rejects doesNotReject throwsAsync notThrowsAsync`),
}

// takesAsyncCallback are the functions that wait for the promise of a callback, or have no use for its result.
// Most others, such as forEach and filter, would go wrong in silence.
var takesAsyncCallback = syntax.Set(`it test specify before after beforeEach afterEach beforeAll afterAll only skip
	then catch finally setTimeout setInterval setImmediate addEventListener on once`)

func visitFlow(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_declaration", "generator_function_declaration", "method_definition",
		"function_expression", "function", "generator_function", "arrow_function":
		functionBody(b, n)
	case "class_body":
		b.Body(sdk.Body{Span: n.Span, Code: n.Span, Fixed: true})
	case "return_statement":
		b.Return(n, n.First())
	case "call_expression":
		context, around := contextOf(b, n)
		b.PlaceCall(n, context, around)
	}
}

func functionBody(b *syntax.Builder, n *syntax.Node) {
	body := sdk.Body{
		Span: n.Span, Name: functionName(n).Where(), Code: n.Get("body").Where(),
		Result: n.Get("return_type").First().Where(), AsyncAt: n.Start, Generator: n.Find("*") != nil,
	}
	if n.Is("method_definition") {
		body.AsyncAt = n.Get("name").Where().Start
		if body.AsyncAt > n.Start && b.Text(n)[body.AsyncAt-n.Start-1] == '#' {
			body.AsyncAt-- // a private name has lost its mark to memberName
		}
		body.Fixed = n.Find("get", "set") != nil || b.Text(n.Get("name")) == "constructor"
	} else if n.Parent.Is("arguments") {
		body.Fixed = !takesAsyncCallback[b.Text(b.LastName(n.Parent.Up().Get("function")))]
	}
	if keyword := n.Find("async"); keyword != nil {
		body.Async, body.AsyncAt = true, keyword.Start
	}
	b.Body(body)
	if code := n.Get("body"); code != nil && !code.Is("statement_block") {
		b.Return(code, code)
	}
}

// functionName returns the name by which a function is called: that of what holds it, or else its own.
func functionName(n *syntax.Node) *syntax.Node {
	switch holder := n.Parent; {
	case !n.Is(functionValues...):
	case holder.Is("variable_declarator"):
		return holder.Get("name")
	case holder.Is("pair", "field_definition", "public_field_definition"):
		return holder.Find("property_identifier", "private_property_identifier")
	case holder.Is("assignment_expression"):
		return holder.Get("left").Get("property")
	}
	return n.Get("name")
}

func contextOf(b *syntax.Builder, call *syntax.Node) (sdk.CallContext, *syntax.Node) {
	whole := call.Outermost("parenthesized_expression")
	switch parent := whole.Parent; {
	case parent.Is("await_expression"):
		return sdk.CallAwaited, parent
	case parent.Is("expression_statement"):
		return sdk.CallDiscarded, parent
	case parent.Is("unary_expression") && parent.Find("void") != nil:
		return sdk.CallDetached, parent
	case parent.Is("arguments") && isAssertedAsPromise(b, parent.Parent):
		return sdk.CallDetached, nil
	case parent.Is("variable_declarator", "assignment_expression"):
		return sdk.CallAssigned, parent
	case parent.Is("arrow_function"), parent.Is("return_statement") && !isGuarded(b, parent):
		return sdk.CallReturned, parent
	case parent.Is("decorator", "extends_clause", "class_heritage"):
		return sdk.CallUnknown, nil
	case whole != call || !bindsTighter(call):
		return sdk.CallOperand, nil
	case isOptional(call.Get("function")) && parent.Find("optional_chain", "?.") == nil, followsOpenStatement(b, call):
		return sdk.CallUnknown, nil
	}
	return sdk.CallChained, nil
}

// isAssertedAsPromise reports whether a call is the start of expect(value).resolves or its like.
func isAssertedAsPromise(b *syntax.Builder, call *syntax.Node) bool {
	matcher := b.Text(call.Up().Get("property"))
	return b.Text(call.Get("function")) == "expect" && (matcher == "resolves" || matcher == "rejects")
}

// isGuarded reports whether a statement stands in a try of its own function.
func isGuarded(b *syntax.Builder, statement *syntax.Node) bool {
	try, body := statement.Within("try_statement"), b.Facts.BodyAt(statement.Start)
	return try != nil && body != nil && body.Contains(try.Span) &&
		(try.Get("body").Where().Contains(statement.Span) || try.Get("finalizer") != nil)
}

func bindsTighter(call *syntax.Node) bool {
	return call.Field == "object" || call.Field == "function" || call.Parent.Is("non_null_expression") ||
		call.Field == "left" && call.Parent.Find("**") != nil
}

// isOptional reports whether a chain has a ?., whose short cut a bracket would end.
func isOptional(n *syntax.Node) bool {
	for ; n.Is("member_expression", "subscript_expression", "call_expression"); n = n.First() {
		if n.Find("optional_chain", "?.") != nil {
			return true
		}
	}
	return false
}

// followsOpenStatement reports whether a bracket before n would be read as a call of the line above.
func followsOpenStatement(b *syntax.Builder, n *syntax.Node) bool {
	statement := n.Within("expression_statement")
	if statement == nil || statement.Start != n.Start || statement.Field == "consequence" {
		return false
	}
	siblings := statement.Parent.Items()
	i := slices.Index(siblings, statement)
	if i < 1 || !statement.Parent.Is("statement_block", "program", "switch_case", "switch_default") {
		return false
	}
	previous := siblings[i-1]
	endsInBlock := strings.HasSuffix(b.Text(previous), "}") &&
		!previous.Is("expression_statement", "lexical_declaration", "variable_declaration", "export_statement")
	return previous.Field != "value" && !endsInBlock && !strings.HasSuffix(b.Text(previous), ";")
}
