package c

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types and expressions to the origins by which the host finds a receiver's type.
// A pointer or an array counts as what it holds, since neither has members of its own.

var (
	// commonMembers are members of the standard library's most used types.
	commonMembers = syntax.Set(`append at back begin c_str capacity clear close compare contains count data emplace
		emplace_back empty end erase find first flush front get insert join length load lock open pop pop_back push
		push_back read release reserve reset resize second size store str substr swap top unlock value wait what
		write`)

	// holders are the standard templates that hold values. A smart pointer counts as a promise, which -> awaits.
	holders = map[string]sdk.StepKind{
		"vector": sdk.ListOf, "list": sdk.ListOf, "deque": sdk.ListOf, "array": sdk.ListOf, "set": sdk.ListOf,
		"span": sdk.ListOf, "queue": sdk.ListOf, "stack": sdk.ListOf, "map": sdk.MapOf, "unordered_map": sdk.MapOf,
		"unique_ptr": sdk.FutureOf, "shared_ptr": sdk.FutureOf, "optional": sdk.FutureOf,
		"make_unique": sdk.FutureOf, "make_shared": sdk.FutureOf,
	}
	elementGetters = syntax.Set("at front back top get value release")
)

// maxAlternatives bounds the origins of an element, which double with each subscript.
const maxAlternatives = 8

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch {
	case n.Is("type_identifier", "namespace_identifier", "identifier"):
		return syntax.Named(n).Then(sdk.Instance)
	case n.Is("type_descriptor"):
		return typeOrigins(b, n.Get("type"))
	case n.Is(records...) && n.Get("name") == nil:
		return syntax.Body(n.Get("body")).Then(sdk.Instance)
	case n.Is(records...), n.Is("qualified_identifier"):
		return typeOrigins(b, n.Get("name"))
	case n.Is("template_type", "template_function"):
		arguments := n.Get("arguments").Items()
		holder, holds := holders[b.Text(n.Get("name"))]
		if !holds || len(arguments) == 0 || b.Text(n.Parent.Get("scope")) != "std" {
			return typeOrigins(b, n.Get("name")).Then(sdk.Generic)
		}
		if holder == sdk.MapOf {
			return typeOrigins(b, arguments[min(1, len(arguments)-1)]).Then(holder)
		}
		return typeOrigins(b, arguments[0]).Then(holder)
	}
	return syntax.Unknown()
}

// unqualified returns the name in `a::b<T>`.
func unqualified(n *syntax.Node) *syntax.Node {
	for n.Is("qualified_identifier", "template_type", "template_function", "template_method") {
		n = n.Get("name")
	}
	return n
}

// recordOrigins returns the origins of a record's type, which may have no name.
func recordOrigins(record *syntax.Node) (at *syntax.Node, origins syntax.Origins) {
	if name := unqualified(record.Get("name")); name != nil {
		return name, syntax.Named(name)
	}
	return record.Get("body"), syntax.Body(record.Get("body"))
}

// qualifier returns the last name before the :: in the name of a definition, or nil.
func qualifier(name *syntax.Node) *syntax.Node {
	var last *syntax.Node
	for ; name.Is("qualified_identifier"); name = name.Get("name") {
		last = unqualified(name.Get("scope"))
	}
	return last
}

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "identifier", "qualified_identifier", "template_function":
		return syntax.Named(unqualified(n))
	case "field_expression":
		return syntax.Named(unqualified(n.Get("field")))
	case "this":
		if record := n.Within(records...); record != nil {
			_, class := recordOrigins(record)
			return class.Then(sdk.Instance)
		}
		name, _ := unwrap(n.Within("function_definition").Get("declarator"))
		return syntax.Named(qualifier(name)).Then(sdk.Instance)
	case "parenthesized_expression":
		return origins(b, n.First())
	case "pointer_expression":
		return origins(b, n.Get("argument")).Then(sdk.Awaited)
	case "subscript_expression":
		array := origins(b, n.Get("argument"))
		if isC(b.Path) {
			return array
		}
		if len(array) > maxAlternatives {
			return syntax.Unknown()
		}
		return append(array.Then(sdk.Indexed), array...) // of a container, or of a pointer
	case "cast_expression", "new_expression", "compound_literal_expression":
		return typeOrigins(b, n.Get("type"))
	case "call_expression":
		function := n.Get("function")
		return append(resultOrigins(b, function), origins(b, n.Get("arguments").First()).HandedTo(b.LastName(function))...)
	}
	return syntax.Unknown()
}

func resultOrigins(b *syntax.Builder, function *syntax.Node) syntax.Origins {
	switch name := b.Text(unqualified(function)); {
	case strings.HasSuffix(name, "_cast"):
		return typeOrigins(b, function.Get("arguments").First())
	case name == "make_unique" || name == "make_shared":
		return typeOrigins(b, function)
	case elementGetters[b.Text(function.Get("field"))]:
		return origins(b, function).Then(sdk.CalledForElement)
	}
	return origins(b, function).Then(sdk.Called)
}

// variableOrigins returns the origins of a variable, which with `auto` are those of its value.
func variableOrigins(b *syntax.Builder, n, declarator *syntax.Node) syntax.Origins {
	switch {
	case !n.Get("type").Is("placeholder_type_specifier"):
		return typeOrigins(b, n.Get("type"))
	case n.Is("for_range_loop"):
		return origins(b, n.Get("right")).Then(sdk.Iterated)
	}
	return origins(b, declarator.Get("value"))
}

// designated returns the type that a designator such as `.size =` names a field of.
func designated(b *syntax.Builder, designator *syntax.Node) syntax.Origins {
	var outer *syntax.Node
	for _, sibling := range designator.Parent.Items() { // `.a.b =`
		if sibling == designator {
			break
		}
		if sibling.Is("field_designator") {
			outer = sibling
		}
	}
	if outer != nil {
		return syntax.Named(outer.First())
	}
	for list := designator.Parent.Up(); list.Is("initializer_list", "initializer_pair"); list = list.Parent {
		switch parent := list.Parent; {
		case parent.Is("initializer_pair") && parent.Find("field_designator") != nil:
			designators := parent.All("designator")
			return syntax.Named(designators[len(designators)-1].First())
		case parent.Is("compound_literal_expression"):
			return typeOrigins(b, parent.Get("type"))
		case parent.Is("init_declarator"):
			return typeOrigins(b, parent.Parent.Get("type"))
		}
	}
	return syntax.Unknown()
}
