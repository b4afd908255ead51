package java

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types and expressions to the origins by which the host finds a receiver's type.

var (
	// commonMembers are methods of the JDK's most used types.
	commonMembers = syntax.Set(`accept add addAll append apply await build builder call cancel clear clone close
		collect compare compareTo connect contains containsKey count create delete endsWith entrySet equals error
		execute exists filter find flush forEach format get getBytes getCause getClass getId getKey getMessage
		getName getPath getTime getType getValue hasNext hashCode indexOf info invoke isDone isEmpty isPresent
		iterator join keySet length lock log map matches name next of offer open parse peek poll pop print println
		push put putAll read readLine remove replace reset run set setName setValue shutdown size sort split start
		startsWith stop stream submit substring test toArray toString trim unlock update value valueOf values write`)

	// The generic types of the JDK that hold values of their last argument.
	listTypes = syntax.Set(`Iterable Iterator Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet
		SortedSet Queue Deque ArrayDeque Stream Optional Supplier Future CompletableFuture AtomicReference
		ThreadLocal`)
	mapTypes = syntax.Set("Map HashMap LinkedHashMap TreeMap SortedMap ConcurrentMap ConcurrentHashMap")

	elementGetters = syntax.Set(`get getFirst getLast getOrDefault computeIfAbsent remove next peek poll pop take
		join orElse orElseGet orElseThrow`)
	elementsGetters = syntax.Set(`values iterator stream filter sorted distinct limit skip subList toList findFirst
		findAny`)
	// elementVisitors call their argument with each element.
	elementVisitors = syntax.Set(`forEach map mapToInt mapToLong mapToDouble flatMap filter anyMatch allMatch
		noneMatch removeIf ifPresent`)
	// sameAsArgument are the methods whose result has the type of their first argument, or that it is the class of.
	sameAsArgument = syntax.Set("requireNonNull checkNotNull mock spy verify")
)

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch {
	case n.Is("type_identifier", "scoped_type_identifier") && b.Text(n) != "var":
		return syntax.Named(b.LastName(n)).Then(sdk.Instance)
	case n.Is("array_type"):
		return typeOrigins(b, n.Get("element")).Then(sdk.ListOf)
	case n.Is("catch_type"):
		var all syntax.Origins
		for _, caught := range n.Items() {
			all = append(all, typeOrigins(b, caught)...)
		}
		return all
	case n.Is("wildcard", "type_bound") && n.Find("extends") != nil:
		return typeOrigins(b, n.First())
	case n.Is("generic_type"):
		return genericOrigins(b, n)
	}
	return syntax.Unknown()
}

func genericOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	name := b.Text(n.First())
	held := syntax.Unknown()
	if arguments := n.Find("type_arguments").Items(); len(arguments) > 0 {
		held = typeOrigins(b, arguments[len(arguments)-1])
	}
	// The project may have a Queue of its own.
	imported := slices.ContainsFunc(b.Facts.Imports, func(i sdk.Import) bool {
		brings := i.Name == name || i.Name == "" && b.Facts.ImportOf(name) == nil
		return brings && strings.HasPrefix(i.Module, "java.util")
	})
	standard := imported || name == "Iterable" || name == "ThreadLocal"
	switch {
	case standard && listTypes[name]:
		return held.Then(sdk.ListOf)
	case standard && mapTypes[name]:
		return held.Then(sdk.MapOf)
	}
	return typeOrigins(b, n.First()).Then(sdk.Generic)
}

// classOf returns the type whose body n is in, which may be an anonymous class.
func classOf(n *syntax.Node) syntax.Origins {
	body := n.Within("class_body", "enum_body", "interface_body", "annotation_type_body")
	if body.Up().Is(typeDeclarations...) {
		return syntax.Named(body.Parent.Get("name"))
	}
	return syntax.Body(body)
}

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "identifier", "type_identifier", "scoped_type_identifier", "scoped_identifier":
		return syntax.Named(b.LastName(n))
	case "field_access":
		if n.Get("field").Is("this") {
			return origins(b, n.Get("object")).Then(sdk.Instance)
		}
		return syntax.Named(n.Get("field"))
	case "this":
		return classOf(n).Then(sdk.Instance)
	case "super":
		return classOf(n).Then(sdk.Super)
	case "string_literal", "class_literal":
		return syntax.Builtin()
	case "parenthesized_expression":
		return origins(b, n.First())
	case "ternary_expression":
		return append(origins(b, n.Get("consequence")), origins(b, n.Get("alternative"))...)
	case "array_access":
		return origins(b, n.Get("array")).Then(sdk.Indexed)
	case "object_creation_expression", "cast_expression":
		if body := n.Find("class_body"); body != nil {
			return syntax.Body(body).Then(sdk.Instance)
		}
		return typeOrigins(b, n.Get("type"))
	case "generic_type":
		return typeOrigins(b, n)
	case "method_invocation":
		return resultOrigins(b, n)
	}
	return syntax.Unknown()
}

func resultOrigins(b *syntax.Builder, call *syntax.Node) syntax.Origins {
	method, first := call.Get("name"), call.Get("arguments").First()
	switch name := b.Text(method); {
	case sameAsArgument[name] && call.Get("object") == nil, name == "requireNonNull":
		if first.Is("class_literal") {
			return append(typeOrigins(b, first.First()), syntax.Named(method).Then(sdk.CalledForElement)...)
		}
		// The project may have a method of that name too.
		return append(origins(b, first), syntax.Named(method).Then(sdk.CalledForElement)...)
	case elementGetters[name], call.Get("arguments").Find("class_literal") != nil:
		return syntax.Named(method).Then(sdk.CalledForElement)
	case elementsGetters[name]:
		return syntax.Named(method).Then(sdk.CalledForElements)
	}
	return append(syntax.Named(method).Then(sdk.Called), origins(b, first).HandedTo(method)...)
}

// variableOrigins returns the origins of a variable, which with `var` are those of its value.
func variableOrigins(b *syntax.Builder, n, declarator *syntax.Node) syntax.Origins {
	written := n.Get("type")
	if written == nil {
		written = n.Find("catch_type", "type_identifier", "scoped_type_identifier", "generic_type", "array_type")
	}
	switch {
	case n.Is("instanceof_expression"):
		return typeOrigins(b, n.Get("right"))
	case b.Text(written) != "var" && (n.Is("spread_parameter") || declarator.Get("dimensions") != nil):
		return typeOrigins(b, written).Then(sdk.ListOf)
	case b.Text(written) != "var":
		return typeOrigins(b, written)
	case n.Is("enhanced_for_statement"):
		return origins(b, n.Get("value")).Then(sdk.Iterated)
	}
	return origins(b, declarator.Get("value"))
}

// lambdaOrigins returns the origins of the only parameter of a lambda, which a method such as forEach may give it.
func lambdaOrigins(b *syntax.Builder, lambda *syntax.Node) syntax.Origins {
	call := lambda.Up().Up()
	if !call.Is("method_invocation") || !elementVisitors[b.Text(call.Get("name"))] {
		return syntax.Unknown()
	}
	return origins(b, call.Get("object")).Then(sdk.Iterated)
}
