package golang

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types and expressions to the origins by which the host finds a receiver's type.

// commonMembers are fields and methods of the standard library's most used types.
var commonMembers = syntax.Set(`Accept Add Addr After Append As Before Body Bool Broadcast Bytes Cap Cleanup Clone
	Close Code Commit Compare Contains Context Cookie Data Deadline Decode Del Delete Dial Dir Do Done Elem Encode
	Env Equal Err Error Errorf Exec Execute Fail Fatal Fatalf Field Flush Format Get Grow Handle HandleFunc Handler
	Has Header Helper Host Index Info Init Int Int64 Interface Is IsDir IsZero Key Kind Len Less Load Lock Log Logf
	Lookup MarshalJSON MarshalText Match Method Mode Name New Next Open Parse Path Ping Pop Pos Print Printf Println
	Push Put Query RLock RUnlock Range Read ReadAt ReadByte ReadFrom ReadString Remove Request Reset Rollback Run
	Scan Scheme Seek Serve ServeHTTP Set SetDeadline Shutdown Signal Size Skip Start Stat Status StatusCode Stop
	Store String Sub Sum Swap Sync Text Time Timeout Type URL Unix Unlock UnmarshalJSON UnmarshalText Unwrap Value
	Values Wait Write WriteByte WriteHeader WriteString WriteTo`)

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "type_identifier", "identifier":
		return syntax.Named(n).Then(sdk.Instance)
	case "qualified_type":
		return syntax.Named(n.Get("name")).Then(sdk.Instance)
	case "pointer_type", "parenthesized_type", "type_elem", "type_constraint":
		if len(n.Items()) == 1 {
			return typeOrigins(n.First())
		}
	case "generic_type":
		return typeOrigins(n.Get("type")).Then(sdk.Generic)
	case "slice_type", "array_type", "implicit_length_array_type":
		return typeOrigins(n.Get("element")).Then(sdk.ListOf)
	case "map_type":
		return typeOrigins(n.Get("value")).Then(sdk.MapOf)
	case "channel_type":
		return typeOrigins(n.Get("value")).Then(sdk.FutureOf)
	case "function_type", "func_literal":
		if results := resultTypes(n); len(results) > 0 {
			return typeOrigins(results[0]).Then(sdk.FuncOf)
		}
	case "struct_type", "interface_type":
		return syntax.Body(n).Then(sdk.Instance)
	}
	return syntax.Unknown()
}

// resultTypes returns one type for each result of a function.
func resultTypes(function *syntax.Node) []*syntax.Node {
	result := function.Get("result")
	if result == nil {
		return nil
	}
	if !result.Is("parameter_list") {
		return []*syntax.Node{result}
	}
	var types []*syntax.Node
	for _, group := range result.Items() {
		types = append(types, slices.Repeat([]*syntax.Node{group.Get("type")}, max(len(group.All("name")), 1))...)
	}
	return types
}

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "identifier":
		if narrowed := caseType(b, n); narrowed != nil {
			return typeOrigins(narrowed)
		}
		return syntax.Named(n)
	case "selector_expression":
		return syntax.Named(n.Get("field"))
	case "parenthesized_expression":
		return origins(b, n.First())
	case "unary_expression":
		if n.Find("<-") != nil {
			return origins(b, n.Get("operand")).Then(sdk.Awaited)
		}
		return origins(b, n.Get("operand"))
	case "slice_expression":
		return origins(b, n.Get("operand"))
	case "index_expression":
		return origins(b, n.Get("operand")).Then(sdk.Indexed)
	case "composite_literal", "type_assertion_expression", "type_conversion_expression":
		return typeOrigins(n.Get("type"))
	case "func_literal":
		return typeOrigins(n)
	case "call_expression":
		return resultOrigins(b, n, 0)
	}
	return syntax.Unknown()
}

func resultOrigins(b *syntax.Builder, call *syntax.Node, index int) syntax.Origins {
	function, first := call.Get("function"), call.Get("arguments").First()
	switch b.Text(function) {
	case "new", "make":
		return typeOrigins(first)
	case "append", "slices.Clone", "slices.DeleteFunc", "maps.Clone", "cmp.Or":
		return origins(b, first)
	}
	if call.Get("type_arguments") != nil { // a library may give back a value of the type that it is told
		return origins(b, function).Then(sdk.Generic).With(sdk.Step{Kind: sdk.Called, Index: index})
	}
	result := origins(b, function).With(sdk.Step{Kind: sdk.Called, Index: index})
	return append(result, origins(b, first).HandedTo(function.Get("field"))...)
}

// caseType returns the type that the variable of a type switch has at a use, if the clause names only one.
func caseType(b *syntax.Builder, use *syntax.Node) *syntax.Node {
	name := b.Text(use)
	for scope := b.Scope; scope > 0; scope = b.Facts.Scopes[scope].Parent {
		d := b.Declared(scope, name)
		if d == nil || d.Span.Has(use.Start) {
			continue
		}
		for clause := use.Within("type_case"); clause != nil; clause = clause.Within("type_case") {
			if types := clause.All("type"); clause.Parent.Get("alias").Where().Contains(d.NameSpan) && len(types) == 1 {
				return types[0]
			}
		}
		break
	}
	return nil
}

// valueOrigins returns the origins of the variable at an index of a declaration.
func valueOrigins(b *syntax.Builder, n, values *syntax.Node, index int) syntax.Origins {
	items := values.Items()
	switch {
	case n.Get("type") != nil:
		return typeOrigins(n.Get("type"))
	case n.Is("range_clause") && index == 1:
		return origins(b, values).Then(sdk.Indexed)
	case n.Is("receive_statement") && index == 0:
		return origins(b, values)
	case n.Is("range_clause", "receive_statement"):
	case len(items) == 1 && items[0].Is("call_expression"):
		return resultOrigins(b, items[0], index)
	case index < len(items):
		return origins(b, items[index])
	}
	return syntax.Unknown()
}

// literalOrigins returns the type of the braces of a composite literal, which an element may leave out.
func literalOrigins(value *syntax.Node) syntax.Origins {
	if value.Up().Is("composite_literal") {
		return typeOrigins(value.Parent.Get("type"))
	}
	element := value.Up()
	if keyed := element.Up(); keyed.Is("keyed_element") {
		if keyed.First() == element {
			return syntax.Unknown()
		}
		element = keyed
	}
	if !element.Up().Is("literal_value") {
		return syntax.Unknown()
	}
	return literalOrigins(element.Parent).Then(sdk.Indexed)
}

// linkBody ties the members of a struct or an interface to their type, and that to the types that it embeds.
func linkBody(b *syntax.Builder, body *syntax.Node) {
	owner := body
	if body.Parent.Is("type_spec") {
		owner = body.Parent.Get("name")
	}
	for _, member := range append(body.Items(), body.Find("field_declaration_list").Items()...) {
		switch {
		case member.Is("type_elem"):
			b.Link(owner, sdk.SuperRole, typeOrigins(member))
		case member.Is("field_declaration") && member.Get("name") == nil:
			b.Link(owner, sdk.EmbeddedRole, typeOrigins(member.Get("type")))
		case owner == body:
			for _, name := range member.All("name") {
				b.Link(name, sdk.OwnerRole, syntax.Body(body))
			}
		}
	}
}
