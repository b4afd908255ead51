package python

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about async functions and where the result of a call goes.

var async = sdk.Async{
	Keyword: "async",
	Await:   "await %s",
	Futures: strings.Fields("Awaitable Coroutine Future Task"),
	Members: strings.Fields("__await__"),
	Takers: strings.Fields(`gather create_task ensure_future wait_for shield as_completed run_until_complete
		run_coroutine_threadsafe asyncio.run asyncio.wait runner.run uvloop.run`),
	Run: "asyncio.run(%s)",
}

func visitFlow(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_definition":
		name := b.Text(n.Get("name"))
		isSpecial := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && name != "__call__"
		isProperty := isDecorated(b, n, "property") || isDecorated(b, n, "cached_property") || isDecorated(b, n, "setter")
		b.Body(sdk.Body{
			Span: n.Span, Name: n.Get("name").Where(), Code: n.Get("body").Where(), Result: n.Get("return_type").Where(),
			Async: n.Find("async") != nil, AsyncAt: n.Start, Fixed: isSpecial || isProperty,
		})
	case "lambda", "class_definition", "generator_expression": // an await would make the last an async generator
		b.Body(sdk.Body{Span: n.Span, Code: n.Span, Fixed: true})
	case "return_statement":
		b.Return(n, n.First())
	case "yield":
		b.Yield(n)
	case "call":
		context, around := contextOf(n)
		b.PlaceCall(n, context, around)
	}
}

func contextOf(call *syntax.Node) (sdk.CallContext, *syntax.Node) {
	whole := call.Outermost("parenthesized_expression")
	switch parent := whole.Parent; {
	case parent.Is("await"):
		return sdk.CallAwaited, parent
	case parent.Is("binary_operator") && whole.Field == "left" && parent.Up().Is("await"):
		// In await f() ** 2 the grammar binds the power first, and Python the await.
		return sdk.CallAwaited, &syntax.Node{Span: text.Span{Start: parent.Parent.Start, End: whole.End}}
	case parent.Is("expression_statement"):
		return sdk.CallDiscarded, parent
	case parent.Is("assignment") && whole.Field == "right":
		return sdk.CallAssigned, parent
	case parent.Is("return_statement", "lambda"), parent.Is("generator_expression") && whole.Field == "body":
		return sdk.CallReturned, parent
	case parent.Is("decorator"):
		return sdk.CallUnknown, nil
	case whole.Outermost("as_pattern", "with_item", "with_clause").Up().Find("async") != nil:
		return sdk.CallDetached, nil // async with and async for wait in their own way
	case call.Parent.Is("attribute", "subscript", "call") && call.Parent.First() == call:
		return sdk.CallChained, nil
	}
	return sdk.CallOperand, nil
}
