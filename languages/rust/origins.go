package rust

import (
	"slices"
	"strconv"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types, paths and expressions to the origins by which the host finds a receiver's type.
//
// A pointer is taken for what it points to, since a method call looks through it. An Option, a Result, a lock and an
// iterator are all taken for lists, since they too hold values that some method or pattern takes out.

// maxOrigins bounds the alternatives of one type.
const maxOrigins = 16

// typeName returns the name of a written type, behind any references, or nil.
func typeName(b *syntax.Builder, n *syntax.Node) *syntax.Node {
	for n.Is("reference_type", "pointer_type", "dynamic_type", "abstract_type") {
		if inner := n.Get("trait"); inner != nil {
			n = inner
		} else {
			n = n.Get("type")
		}
	}
	if n = withoutArguments(n); n.Is("type_identifier", "scoped_type_identifier", "primitive_type") {
		return b.LastName(n)
	}
	return nil
}

func bareType(b *syntax.Builder, n *syntax.Node) string {
	name := b.Text(typeName(b, n))
	if owner := n.Within("impl_item"); name == "Self" && owner != nil {
		return b.Text(typeName(b, owner.Get("type")))
	}
	return name
}

// selfOrigins returns what Self stands for in an impl block, a trait or a type.
func selfOrigins(b *syntax.Builder, owner *syntax.Node) syntax.Origins {
	if !owner.Is("impl_item") {
		return syntax.Named(owner.Get("name"))
	}
	if name := typeName(b, owner.Get("type")); name.Is("type_identifier") && b.Text(name) != "Self" {
		return syntax.Named(name)
	}
	return syntax.Builtin()
}

func selfAt(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	owner := n.Within("impl_item", "trait_item", "struct_item", "enum_item")
	if owner == nil {
		return syntax.Unknown()
	}
	return selfOrigins(b, owner)
}

// pathOrigins returns the origins of the module, type or value that a path names.
func pathOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n = withoutArguments(n); n == nil {
		return syntax.Unknown()
	}
	switch word := b.Text(n); {
	case word == "crate", word == "$crate":
		return syntax.Origins{{Root: sdk.TopModuleRoot, At: n.Start}}
	case word == "self":
		return ownModule(n)
	case word == "super":
		return ownModule(n).Then(sdk.Super)
	case word == "Self":
		return selfAt(b, n)
	case n.Is("identifier", "type_identifier", nameInString):
		return syntax.Named(n)
	case n.Is("scoped_identifier", "scoped_type_identifier") && n.Get("name").Is("super"):
		return pathOrigins(b, n.Get("path")).Then(sdk.Super)
	case n.Is("scoped_identifier", "scoped_type_identifier"):
		return syntax.Named(n.Get("name"))
	case n.Is("bracketed_type") && n.First().Is("qualified_type"): // <T as Trait>
		return pathOrigins(b, n.First().Get("alias"))
	case n.Is("bracketed_type"):
		return typeOrigins(b, n.First())
	}
	return syntax.Unknown()
}

func ownModule(n *syntax.Node) syntax.Origins {
	return syntax.Origins{{Root: sdk.OwnModuleRoot, At: n.Start}}
}

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "primitive_type", "unit_type":
		return syntax.Builtin()
	case "type_identifier", "scoped_type_identifier":
		return pathOrigins(b, n).Then(sdk.Instance)
	case "reference_type", "pointer_type", "higher_ranked_trait_bound":
		return typeOrigins(b, n.Get("type"))
	case "dynamic_type", "abstract_type":
		return typeOrigins(b, n.Get("trait"))
	case "bounded_type":
		return boundOrigins(b, n.Items())
	case "array_type":
		return typeOrigins(b, n.Get("element")).Then(sdk.ListOf)
	case "function_type":
		return typeOrigins(b, n.Get("return_type")).Then(sdk.FuncOf)
	case "tuple_type":
		return syntax.Body(n).Then(sdk.Instance)
	case "generic_type":
		return genericOrigins(b, n)
	}
	return syntax.Unknown()
}

func genericOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	arguments := slices.DeleteFunc(n.Get("type_arguments").Items(), func(a *syntax.Node) bool { return a.Is("lifetime") })
	argument := func(i int) syntax.Origins {
		if i >= len(arguments) {
			return syntax.Unknown()
		}
		if arguments[i].Is("type_binding") {
			return typeOrigins(b, arguments[i].Get("type"))
		}
		return typeOrigins(b, arguments[i])
	}
	own := pathOrigins(b, n).Then(sdk.Instance, sdk.Generic)
	name := bareType(b, n)
	// A project may have a Cell or a Ref of its own. Result is as a rule an alias of the standard one.
	if d := b.Declared(0, name); d != nil && name != "Result" && (d.Kind != sdk.Imported || isOwnImport(b, name)) {
		return own
	}
	switch {
	case len(arguments) == 0:
		return own
	case pointers[name]:
		return argument(0)
	case holders[name]:
		return argument(0).Then(sdk.ListOf)
	case maps[name]:
		return argument(1).Then(sdk.MapOf)
	case name == "Future", name == "BoxFuture":
		return argument(0).Then(sdk.FutureOf)
	}
	return own
}

// boundOrigins returns the origins of a value of which only some traits are known.
func boundOrigins(b *syntax.Builder, bounds []*syntax.Node) syntax.Origins {
	var all syntax.Origins
	for _, bound := range bounds {
		if !bound.Is("lifetime", "removed_trait_bound") && !markerTraits[bareType(b, bound)] {
			all = append(all, typeOrigins(b, bound)...)
		}
	}
	if len(all) == 0 || len(all) > maxOrigins {
		return syntax.Unknown()
	}
	return all
}

// origins returns those of the value of an expression.
func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "self":
		return selfAt(b, n).Then(sdk.Instance)
	case "identifier", "scoped_identifier":
		return pathOrigins(b, n)
	case "string_literal", "raw_string_literal", "char_literal", "integer_literal", "float_literal", "boolean_literal":
		return syntax.Builtin()
	case "field_expression":
		if position, err := strconv.ParseInt(b.Text(n.Get("field")), 10, 16); err == nil {
			return origins(b, n.Get("value")).With(sdk.Step{Kind: sdk.Argument, Index: int(position)})
		}
		return syntax.Named(n.Get("field"))
	case "reference_expression":
		return origins(b, n.Get("value"))
	case "parenthesized_expression", "unary_expression", "unsafe_block":
		return origins(b, n.First())
	case "type_cast_expression":
		return typeOrigins(b, n.Get("type"))
	case "struct_expression":
		return pathOrigins(b, n.Get("name")).Then(sdk.Instance)
	case "tuple_expression":
		return syntax.Body(n).Then(sdk.Instance)
	case "call_expression":
		return resultOrigins(b, n)
	}
	return compoundOrigins(b, n)
}

// compoundOrigins is for the expressions that take a value out of another, or give one of several.
func compoundOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch n.Type {
	case "try_expression":
		return unwrapped(b, n.First(), sdk.Iterated)
	case "await_expression":
		return unwrapped(b, n.First(), sdk.Awaited)
	case "index_expression":
		if items := n.Items(); len(items) == 2 && items[1].Is("range_expression") {
			return origins(b, n.First())
		}
		return origins(b, n.First()).Then(sdk.Indexed)
	case "array_expression":
		return origins(b, n.First()).Then(sdk.ListOf)
	case "macro_invocation":
		return macroOrigins(b, n)
	case "block":
		if items := n.Items(); len(items) > 0 {
			return origins(b, items[len(items)-1])
		}
	case "if_expression":
		return origins(b, n.Get("consequence"))
	case "match_expression":
		return origins(b, n.Get("body").Find("match_arm").Get("value"))
	}
	return syntax.Unknown()
}

func macroOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch b.Text(n.Get("macro")) {
	case "format":
		return syntax.Builtin()
	case "vec":
		return origins(b, n.Find("token_tree").Find(reparsed).First()).Then(sdk.ListOf)
	}
	return syntax.Unknown()
}

// unwrapped returns what ? or .await gives. A lock gives its guard at once, in a Result or in a future, depending on
// the library. All three are taken for the guard.
func unwrapped(b *syntax.Builder, n *syntax.Node, step sdk.StepKind) syntax.Origins {
	if isLocking(b, n) {
		return origins(b, n)
	}
	return origins(b, n).Then(step)
}

func isLocking(b *syntax.Builder, call *syntax.Node) bool {
	return locks[b.Text(call.Get("function").Get("field"))] && call.Get("arguments").First() == nil
}

func resultOrigins(b *syntax.Builder, call *syntax.Node) syntax.Origins {
	function := withoutArguments(call.Get("function"))
	if function.Is("field_expression") {
		return methodOrigins(b, call, function)
	}
	path, name := function.Get("path"), b.Text(b.LastName(function))
	owner := b.Text(b.LastName(withoutArguments(path)))
	first := call.Get("arguments").First()
	switch {
	case pointers[owner] && (name == "new" || name == "clone" || name == "pin"):
		return origins(b, first)
	case path == nil && (name == "Some" || name == "Ok"), holders[owner] && name == "new" && !isOwnImport(b, owner):
		return origins(b, first).Then(sdk.ListOf)
	case isCapitalised(owner) && (name == "default" || name == "from") && owner != "Default" && owner != "From":
		if pointers[owner] || holders[owner] || maps[owner] {
			return syntax.Unknown()
		}
		return pathOrigins(b, path).Then(sdk.Instance)
	case call.Get("function").Is("generic_function"): // a library may give back a value of the type that it is told
		return origins(b, function).Then(sdk.Generic, sdk.Called)
	}
	return origins(b, function).Then(sdk.Called)
}

func methodOrigins(b *syntax.Builder, call, method *syntax.Node) syntax.Origins {
	name, receiver := method.Get("field"), method.Get("value")
	switch word := b.Text(name); {
	case word == "clone", word == "to_owned", takesElement[word] && isLocking(b, receiver):
		return origins(b, receiver)
	case takesElement[word], isLocking(b, call):
		return syntax.Named(name).Then(sdk.CalledForElement)
	case keepsElements[word]:
		return syntax.Named(name).Then(sdk.CalledForElements)
	case word == "into", word == "try_into", word == "parse", word == "collect":
		return syntax.Unknown()
	}
	return syntax.Named(name).Then(sdk.Called)
}
