package typescript

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types and expressions to the origins by which the host finds a receiver's type.

var (
	// commonMembers are properties of the built-in objects, and of the most used ones of browsers and Node.
	commonMembers = syntax.Set(`abort add addEventListener append appendChild apply at bind blur body buffer call
		cancel catch children className clear click clone close code concat connect constructor current data delete
		destroy done emit end endsWith entries error every exec fill filter finally find findIndex flat flatMap flush
		focus forEach format from get getAttribute getTime has headers height host href id includes index indexOf
		info join json key keys length listen log map match message method name next off ok on once open parse path
		pause pipe pop port push read reduce reject remove removeEventListener removeListener render replace reset
		resolve resume reverse search send set setAttribute shift signal size slice some sort source splice split
		stack start startsWith status stop style target test text then title toJSON toLowerCase toString toUpperCase
		trim type unshift update url value valueOf values warn width write`)

	// holders are the generic types that hold values of their last argument.
	holders = map[string]sdk.StepKind{
		"Array": sdk.ListOf, "ReadonlyArray": sdk.ListOf, "Set": sdk.ListOf, "ReadonlySet": sdk.ListOf,
		"Iterable": sdk.ListOf,
		"Map":      sdk.MapOf, "ReadonlyMap": sdk.MapOf, "WeakMap": sdk.MapOf, "Record": sdk.MapOf,
		"Promise": sdk.FutureOf, "PromiseLike": sdk.FutureOf,
	}
	// sameMembers are the generic types whose members are those of their first argument.
	sameMembers = syntax.Set("Partial Required Readonly NonNullable Pick Omit Exclude Extract")

	elementGetters  = syntax.Set("get pop shift at find findLast")
	elementsGetters = syntax.Set("filter slice splice concat sort toSorted reverse values")
	// elementVisitors call their argument with each element.
	elementVisitors = syntax.Set("forEach map flatMap filter find findLast findIndex some every sort toSorted")
	sameAsArgument  = syntax.Set("Object.freeze Object.assign structuredClone")
)

// maxAlternatives is the size of the largest union or literal whose parts are each looked at.
const maxAlternatives = 24

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "type_annotation", "parenthesized_type", "readonly_type", "constraint":
		return typeOrigins(b, n.First())
	case "type_identifier", "nested_type_identifier", "identifier", "member_expression":
		return syntax.Named(lastName(b, n)).Then(sdk.Instance)
	case "predefined_type", "literal_type":
		return primitiveOrigins(b.Text(n))
	case "this_type":
		return thisOrigins(b, n)
	case "object_type":
		if index := n.First(); index.Is("index_signature") && len(n.Items()) == 1 && index.Find("mapped_type_clause") == nil {
			return orUnknown(typeOrigins(b, index.Get("type"))).Then(sdk.MapOf)
		}
		return syntax.Body(n).Then(sdk.Instance)
	case "intersection_type":
		return syntax.Body(n.Find("&")).Then(sdk.Instance)
	case "union_type":
		return alternatives(b, n.Items(), typeOrigins)
	case "array_type":
		return orUnknown(typeOrigins(b, n.First())).Then(sdk.ListOf)
	case "function_type":
		return syntax.Body(n).Then(sdk.Instance)
	case "type_query":
		return origins(b, n.First())
	case "lookup_type":
		return lookUp(b, typeOrigins(b, n.First()), n.Items()[len(n.Items())-1])
	case "generic_type":
		return genericOrigins(b, n.Get("name"), n.Get("type_arguments").Items())
	}
	return syntax.Unknown()
}

func primitiveOrigins(written string) syntax.Origins {
	switch written {
	case "null", "undefined", "void", "never":
		return nil
	case "any", "unknown", "object":
		return syntax.Unknown()
	}
	return syntax.Builtin()
}

func alternatives(
	b *syntax.Builder, nodes []*syntax.Node, of func(*syntax.Builder, *syntax.Node) syntax.Origins,
) syntax.Origins {
	var all syntax.Origins
	for _, n := range nodes {
		if all = append(all, of(b, n)...); len(all) > maxAlternatives {
			return syntax.Unknown()
		}
	}
	return all
}

// lookUp returns the origins of object[key].
func lookUp(b *syntax.Builder, object syntax.Origins, key *syntax.Node) syntax.Origins {
	if key.Is("string") || key.First().Is("string") && key.Is("literal_type") {
		return object.Select(strings.Trim(b.Text(key), `"'`))
	}
	return object.Then(sdk.Indexed)
}

func genericOrigins(b *syntax.Builder, base *syntax.Node, arguments []*syntax.Node) syntax.Origins {
	name := b.Text(base)
	holder, holds := holders[name]
	switch {
	case b.Declared(0, name) != nil: // the file has its own Map
	case holds && len(arguments) == 0:
		return syntax.Unknown().Then(holder)
	case holds:
		return orUnknown(typeOrigins(b, arguments[len(arguments)-1])).Then(holder)
	case sameMembers[name] && len(arguments) > 0:
		return typeOrigins(b, arguments[0])
	}
	if len(arguments) == 0 {
		return typeOrigins(b, base)
	}
	return typeOrigins(b, base).Then(sdk.Generic)
}

func orUnknown(o syntax.Origins) syntax.Origins {
	if len(o) == 0 {
		return syntax.Unknown()
	}
	return o
}

// lastName is the name that an expression ends in, without the # of a private one.
func lastName(b *syntax.Builder, n *syntax.Node) *syntax.Node {
	if property := n.Get("property"); property != nil {
		return memberName(property)
	}
	return b.LastName(n)
}

// typeAt returns what links about a class are attached to: its name, or else its body.
func typeAt(class *syntax.Node) (*syntax.Node, syntax.Origins) {
	if name := class.Get("name"); name != nil {
		return name, syntax.Named(name)
	}
	return class.Get("body"), syntax.Body(class.Get("body"))
}

// thisOrigins returns the origins of `this`, which an arrow function takes from the code around it.
func thisOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	holder := n.Within("class_body", "interface_declaration", "method_definition", "function_declaration",
		"function_expression", "function", "generator_function")
	if holder.Is("method_definition") || holder.Up().Is("pair") {
		holder = holder.Within("class_body", "object")
	}
	if first := holder.Get("parameters").First(); first.Get("pattern").Is("this") {
		return typeOrigins(b, first.Get("type"))
	}
	switch assigned := holder.Up().Get("left").Get("object"); {
	case holder.Is("class_body"):
		_, class := typeAt(holder.Parent)
		return class.Then(sdk.Instance)
	case holder.Is("object"):
		return syntax.Body(holder).Then(sdk.Instance)
	case holder.Is("function_declaration", "interface_declaration"):
		return syntax.Named(holder.Get("name")).Then(sdk.Instance)
	case assigned != nil:
		return origins(b, assigned)
	}
	return syntax.Unknown()
}

func isExports(b *syntax.Builder, n *syntax.Node) bool {
	return b.Text(n) == "exports" || b.Text(n) == "module.exports"
}

// exportsObject stands for the object that a CommonJS module fills.
func exportsObject() syntax.Origins { return syntax.Body(&syntax.Node{}) }

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if props := definedProps(b, n); props != nil {
		return props
	}
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "null", "undefined":
		return nil
	case "identifier", "member_expression", "nested_identifier":
		return nameOrigins(b, n)
	case "this":
		return thisOrigins(b, n)
	case "super":
		return thisOrigins(b, n).Then(sdk.Super)
	case "string", "template_string", "number", "regex", "true", "false":
		return syntax.Builtin()
	case "parenthesized_expression", "non_null_expression", "satisfies_expression":
		return origins(b, n.First())
	case "as_expression":
		if items := n.Items(); len(items) == 2 {
			return typeOrigins(b, items[1])
		}
		return origins(b, n.First())
	case "assignment_expression":
		return origins(b, n.Get("right"))
	case "await_expression":
		return origins(b, n.First()).Then(sdk.Awaited)
	case "ternary_expression":
		return alternatives(b, []*syntax.Node{n.Get("consequence"), n.Get("alternative")}, origins)
	case "binary_expression":
		if n.Find("||", "??") != nil {
			return alternatives(b, n.Items(), origins)
		}
	case "subscript_expression":
		return lookUp(b, origins(b, n.Get("object")), n.Get("index"))
	case "spread_element":
		return origins(b, n.First()).Then(sdk.Iterated)
	case "array":
		return orUnknown(alternatives(b, n.Items(), origins)).Then(sdk.ListOf)
	case "object":
		return syntax.Body(n).Then(sdk.Instance)
	case "class":
		_, class := typeAt(n)
		return class
	case "new_expression":
		return genericOrigins(b, n.Get("constructor"), n.Get("type_arguments").Items())
	case "call_expression":
		return resultOrigins(b, n)
	}
	return syntax.Unknown()
}

func nameOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if isExports(b, n) {
		return exportsObject()
	}
	if b.Text(n.Get("property")) == "prototype" {
		return origins(b, n.Get("object")).Then(sdk.Instance)
	}
	if tested := testedType(b, n); tested != nil {
		return typeOrigins(b, tested)
	}
	return syntax.Named(lastName(b, n))
}

func resultOrigins(b *syntax.Builder, call *syntax.Node) syntax.Origins {
	function, first := call.Get("function"), call.Get("arguments").First()
	switch called, method := b.Text(function), b.Text(function.Get("property")); {
	case called == "require" || called == "import" || called == "JSON.parse" || called == "Object.create":
		return syntax.Unknown()
	case call.Get("type_arguments") != nil: // a library may give back a value of the type that it is told
		return origins(b, function).Then(sdk.Generic, sdk.Called)
	case sameAsArgument[called]:
		return origins(b, first)
	case called == "Object.values":
		return origins(b, first).Then(sdk.Indexed, sdk.ListOf)
	case called == "Array.from" && len(call.Get("arguments").Items()) == 1:
		return origins(b, first).Then(sdk.Iterated, sdk.ListOf)
	case elementGetters[method]:
		return origins(b, function).Then(sdk.CalledForElement)
	case elementsGetters[method]:
		return origins(b, function).Then(sdk.CalledForElements)
	}
	return append(origins(b, function).Then(sdk.Called), origins(b, first).HandedTo(b.LastName(function))...)
}

// testedType returns T for a name in the branch of `if (name instanceof T)`.
func testedType(b *syntax.Builder, name *syntax.Node) *syntax.Node {
	for n := name; n != nil && !n.Is(functionValues...); n = n.Parent {
		var test *syntax.Node
		switch {
		case n.Field == "consequence":
			test = n.Parent.Get("condition")
		case n.Field == "right" && n.Parent.Find("&&") != nil:
			test = n.Parent.Get("left")
		}
		for test.Is("parenthesized_expression") || test.Find("&&") != nil {
			test = test.First()
		}
		if test.Find("instanceof") != nil && b.Text(test.Get("left")) == b.Text(name) {
			return test.Get("right")
		}
	}
	return nil
}

// expectedOrigins returns the type that the place of an expression asks for. The keys of a literal are its members.
func expectedOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch parent := n.Up(); {
	case n.Field == "value" && parent.Get("type") != nil:
		return typeOrigins(b, parent.Get("type"))
	case parent.Is("as_expression", "satisfies_expression") && len(parent.Items()) == 2:
		return typeOrigins(b, parent.Items()[1])
	case parent.Is("parenthesized_expression", "ternary_expression", "binary_expression", "as_expression"):
		return expectedOrigins(b, parent)
	case parent.Is("spread_element", "object"): // what is spread into a literal
		return expectedOrigins(b, parent)
	case parent.Is("array"):
		return expectedOrigins(b, parent).Then(sdk.Indexed)
	case parent.Is("pair") && parent.Get("key").Is("property_identifier"):
		return syntax.Named(parent.Get("key"))
	case parent.Is("jsx_expression") && parent.Parent.Is("jsx_attribute"):
		return syntax.Named(parent.Parent.First())
	case parent.Is("assignment_expression") && n.Field == "right" && !isExports(b, parent.Get("left")):
		return origins(b, parent.Get("left"))
	case parent.Is("arguments"):
		return argumentOrigins(b, parent.Parent, slices.Index(parent.Items(), n))
	case parent.Is("return_statement"), parent.Is("arrow_function") && n.Field == "body":
		function := functionAround(n)
		if written := function.Get("return_type"); written != nil {
			return typeOrigins(b, written).Then(sdk.Awaited)
		}
		if function.Is(functionValues...) {
			return expectedOrigins(b, function).Then(sdk.Called, sdk.Awaited)
		}
	}
	return syntax.Unknown()
}

func argumentOrigins(b *syntax.Builder, call *syntax.Node, index int) syntax.Origins {
	callee := call.First()
	switch method := b.Text(callee.Get("property")); {
	case sameAsArgument[b.Text(callee)] || callee.Is("super"):
		return syntax.Unknown()
	case call.Get("type_arguments") != nil:
		return origins(b, callee).Then(sdk.Generic).With(sdk.Step{Kind: sdk.Argument, Index: index})
	case method == "push" || method == "unshift" || method == "add" || method == "set":
		return origins(b, callee.Get("object")).Then(sdk.Indexed)
	}
	return origins(b, callee).With(sdk.Step{Kind: sdk.Argument, Index: index})
}

func functionAround(n *syntax.Node) *syntax.Node {
	return n.Within(append([]string{"function_declaration", "generator_function_declaration", "method_definition"},
		functionValues...)...)
}

// callbackOrigins returns the origins of a parameter without a type, which the place of its function may give it.
func callbackOrigins(b *syntax.Builder, function *syntax.Node, index int) syntax.Origins {
	if !function.Is(functionValues...) {
		return syntax.Unknown()
	}
	if function.Parent.Is("arguments") && function.Parent.First() == function {
		callee := function.Parent.Up().Get("function")
		method := b.Text(callee.Get("property"))
		if index == 0 && elementVisitors[method] || index == 1 && (method == "sort" || method == "reduce") {
			return origins(b, callee.Get("object")).Then(sdk.Indexed)
		}
	}
	return expectedOrigins(b, function).With(sdk.Step{Kind: sdk.Argument, Index: index})
}

// linkSignature records what a function type, or an interface that can be called, takes and returns.
func linkSignature(b *syntax.Builder, signature *syntax.Node) {
	at := signature
	if signature.Is("call_signature") {
		at = signature.Parent
		if at.Up().Is("interface_declaration") {
			at = at.Parent.Get("name")
		}
	}
	b.LinkResult(at, 0, typeOrigins(b, signature.Get("return_type")))
	parameters := slices.DeleteFunc(signature.Get("parameters").Items(), func(n *syntax.Node) bool {
		return n.Get("pattern").Is("this")
	})
	for i, parameter := range parameters {
		b.LinkParameter(at, i, typeOrigins(b, parameter.Get("type")))
	}
}

// linkResult records what a function returns at the name that declares it, if it has one.
func linkResult(b *syntax.Builder, function *syntax.Node, result syntax.Origins) {
	name := function.Get("name")
	if function.Is(functionValues...) && (function.Field == "value" || function.Field == "right") {
		name = lastName(b, function.Parent.Find("identifier", "property_identifier", "member_expression"))
	}
	role := sdk.ResultRole
	if function.Find("get") != nil {
		role = sdk.ValueRole
	}
	b.Link(memberName(name), role, result)
}

// linkReturned records the result of a function without a written one.
func linkReturned(b *syntax.Builder, value *syntax.Node) {
	function := functionAround(value)
	if function == nil || function.Get("return_type") != nil {
		return
	}
	result := origins(b, value)
	if function.Find("async") != nil {
		result = result.Then(sdk.Awaited, sdk.FutureOf)
	}
	linkResult(b, function, result)
}
