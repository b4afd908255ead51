package csharp

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file gives the facts about async methods and where the result of a call goes.

var async = sdk.Async{
	Keyword:    "async",
	Await:      "await %s",
	Future:     "Task<%s>",
	VoidFuture: "Task",
	Futures:    strings.Fields("Task ValueTask"),
	Members:    strings.Fields("ConfigureAwait ContinueWith GetAwaiter Wait WaitAsync Result AsTask"),
	Takers:     strings.Fields("Task.WhenAll Task.WhenAny Task.WaitAll Task.WaitAny"),
}

// takesAsyncLambda are the methods that wait for the task of a lambda. With most others it would be async void.
var takesAsyncLambda = syntax.Set("Run ThrowsAsync ThrowsAnyAsync ForEachAsync MapGet MapPost MapPut MapDelete")

func visitFlow(b *syntax.Builder, n *syntax.Node) {
	switch {
	case n.Is(functions...):
		functionBody(b, n)
	case n.Is("declaration_list", "query_expression"):
		b.Body(sdk.Body{Span: n.Span, Code: n.Span, Fixed: true})
	case n.Is("return_statement"):
		b.Return(n, after(n, "return"))
	case n.Is("yield_statement"):
		b.Yield(n)
	}
}

func functionBody(b *syntax.Builder, n *syntax.Node) {
	code := n.Get("body")
	if code == nil {
		code = n.Find("block", "arrow_expression_clause")
	}
	if code.Is("arrow_expression_clause") {
		code = code.First()
	}
	body := sdk.Body{Span: n.Span, Code: code.Where(), AsyncAt: n.Start}
	switch n.Type {
	case "method_declaration", "local_function_statement":
		body.Name, body.Result = n.Get("name").Where(), resultOf(n).Where()
		body.AsyncAt = max(n.Start, body.Result.Start)
		body.Fixed = takesReference(b, n)
	case "lambda_expression", "anonymous_method_expression":
		body.Fixed = !takesAsyncLambda[b.Text(nameOf(n.Up().Up().Up().Get("function")))]
	default:
		body.Fixed = true
	}
	for _, modifier := range n.Items() {
		if modifier.Is("modifier") && b.Text(modifier) == "async" {
			body.Async, body.AsyncAt = true, modifier.Start
		}
	}
	b.Body(body)
	if code != nil && !code.Is("block") && b.Text(resultOf(n)) != "void" {
		b.Return(code, code)
	}
}

// takesReference reports whether a method has a parameter that no async method may have.
func takesReference(b *syntax.Builder, method *syntax.Node) bool {
	for _, parameter := range method.Get("parameters").Items() {
		if hasModifier(b, parameter, "ref", "out", "in") {
			return true
		}
	}
	return false
}

func contextOf(b *syntax.Builder, call *syntax.Node) (sdk.CallContext, *syntax.Node) {
	if !call.Is("invocation_expression") {
		return sdk.CallUnknown, nil
	}
	whole := call.Outermost("parenthesized_expression")
	// Nothing in a lock can await, and a call after ?. may give null for its task.
	awaitable := !isConditional(call) && !isLocked(call)
	switch parent := whole.Parent; {
	case parent.Is("await_expression"):
		return sdk.CallAwaited, parent
	case !awaitable && parent.Is("expression_statement"):
		return sdk.CallUnknown, whole
	case !awaitable:
		return sdk.CallUnknown, nil
	case parent.Is("expression_statement"):
		return sdk.CallDiscarded, parent
	case parent.Is("assignment_expression") && b.Text(parent.Get("left")) == "_":
		return sdk.CallDetached, parent
	case parent.Is("variable_declarator"), parent.Is("assignment_expression") && parent.Find("=") != nil:
		return sdk.CallAssigned, parent
	case whole == call && firstChild(parent) == call && parent.Is(postfixes...):
		return sdk.CallChained, nil
	}
	// Even a returned task is awaited: an async method does not unwrap it, and another's result has the old type.
	return sdk.CallOperand, nil
}

var postfixes = strings.Fields(`member_access_expression conditional_access_expression element_access_expression
	invocation_expression postfix_unary_expression`)

func isConditional(n *syntax.Node) bool {
	for ; n.Is(postfixes...); n = firstChild(n) {
		if n.Is("conditional_access_expression") {
			return true
		}
	}
	return false
}

func isLocked(n *syntax.Node) bool {
	lock := n.Within("lock_statement")
	return lock != nil && lock.Within(functions...) == n.Within(functions...)
}
