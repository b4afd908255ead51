package csharp

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types and expressions to the origins by which the host finds a receiver's type.

var (
	// commonMembers are members of the most used types of .NET.
	commonMembers = syntax.Set(`Add AddRange All Any Append Build Cancel Clear Clone Close Combine Compare CompareTo
		Concat Connect Contains ContainsKey Content CopyTo Count Create Current Data Default Delete Dequeue Dispose
		DisposeAsync Empty EndsWith Enqueue Equal Equals Error Execute Exists Find First FirstOrDefault Flush Format
		FullName Get GetEnumerator GetHashCode GetType GetValue Headers Id Index IndexOf Insert Instance Invoke IsEmpty
		IsEnabled Items Join Key Keys Kind Last Length Load Log Match Max Message Method Min MoveNext Name Next Now
		Open Parameters Parent Parse Path Peek Pop Position Push Read ReadAsync ReadLine Remove Replace Reset Result
		Run Save Select Send SendAsync Set SetValue Single Size Skip Sort Source Split Start StartsWith Status Stop
		Substring Sum Take Target Text ToArray ToList ToString Trim TryGetValue TryParse Type Update Value Values Wait
		Where Write WriteAsync WriteLine`)

	// containers are the generic types of .NET that hold values of their last argument.
	containers = map[sdk.StepKind]map[string]bool{
		sdk.ListOf: syntax.Set(`List IList IEnumerable IAsyncEnumerable ICollection IReadOnlyList IReadOnlyCollection
			IQueryable HashSet ISet IReadOnlySet SortedSet ImmutableArray ImmutableList ImmutableHashSet ReadOnlySpan
			ObservableCollection ReadOnlyCollection ConcurrentBag ConcurrentQueue DbSet Queue Stack LinkedList Span`),
		sdk.MapOf: syntax.Set(`Dictionary IDictionary IReadOnlyDictionary SortedDictionary ConcurrentDictionary
			ImmutableDictionary`),
		sdk.FutureOf: syntax.Set("Task ValueTask"),
		sdk.FuncOf:   syntax.Set("Func"),
	}
	// oftenRedeclared are the containers whose names projects like for types of their own.
	oftenRedeclared = syntax.Set("Queue Stack LinkedList Span")

	elementGetters = syntax.Set(`First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Find MinBy
		MaxBy Peek Pop Dequeue GetValueOrDefault GetOrAdd`)
	elementsGetters = syntax.Set(`Where OrderBy OrderByDescending ThenBy ThenByDescending Distinct DistinctBy Skip Take
		SkipWhile TakeWhile Reverse Concat Except ToList ToArray ToHashSet AsEnumerable AsReadOnly FindAll`)
	// elementVisitors call their argument with each element, as the getters do.
	elementVisitors = syntax.Set(`Select SelectMany Any All Count Sum Min Max Average GroupBy ToDictionary ToLookup
		ForEach RemoveAll Exists FindIndex`)
)

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	name := nameOf(n)
	switch {
	case n.Is("predefined_type") && b.Text(n) != "object", n.Is("tuple_type"):
		return syntax.Builtin()
	case n.Is("nullable_type", "ref_type", "scoped_type", "pointer_type"):
		return typeOrigins(b, n.Get("type"))
	case n.Is("array_type"):
		return typeOrigins(b, n.Get("type")).Then(sdk.ListOf)
	case name == nil || b.Text(name) == "dynamic":
		return syntax.Unknown()
	case name.Parent.Is("generic_name"):
		return genericOrigins(b, name)
	}
	return syntax.Named(name).Then(sdk.Instance)
}

func genericOrigins(b *syntax.Builder, name *syntax.Node) syntax.Origins {
	own := syntax.Named(name).Then(sdk.Instance, sdk.Generic)
	arguments := name.Parent.Find("type_argument_list").Items()
	for step, names := range containers {
		if !names[b.Text(name)] || len(arguments) == 0 {
			continue
		}
		held := typeOrigins(b, arguments[len(arguments)-1]).Then(step)
		if oftenRedeclared[b.Text(name)] {
			return append(held, own...)
		}
		return held
	}
	return own
}

// writtenOr returns the origins of a variable, which with var are those of its value.
func writtenOr(b *syntax.Builder, written *syntax.Node, value syntax.Origins) syntax.Origins {
	if written == nil || written.Is("implicit_type") {
		return value
	}
	return typeOrigins(b, written)
}

// constraintOrigins returns what a type parameter is known to be.
func constraintOrigins(b *syntax.Builder, parameter *syntax.Node) syntax.Origins {
	var all syntax.Origins
	for _, clause := range parameter.Up().Up().Items() {
		if !clause.Is("type_parameter_constraints_clause") || b.Text(clause.First()) != b.Text(parameter.Get("name")) {
			continue
		}
		for _, constraint := range clause.Items() {
			if written := constraint.Get("type"); written != nil {
				all = append(all, typeOrigins(b, written)...)
			}
		}
	}
	if len(all) == 0 {
		return syntax.Unknown()
	}
	return all
}

func classOf(n *syntax.Node) syntax.Origins {
	return syntax.Named(n.Within(typeDeclarations...).Get("name"))
}

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	if b.Text(n) == "value" && isInSetter(n) {
		return typeOrigins(b, n.Within("accessor_list").Up().Get("type"))
	}
	if name := nameOf(n); name != nil {
		return syntax.Named(name)
	}
	switch n.Type {
	case "this":
		return classOf(n).Then(sdk.Instance)
	case "base":
		return classOf(n).Then(sdk.Super)
	case "string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression",
		"integer_literal", "real_literal", "boolean_literal", "character_literal", "predefined_type",
		"typeof_expression", "tuple_expression", "anonymous_object_creation_expression":
		return syntax.Builtin()
	case "null_literal", "throw_expression":
		return nil
	case "parenthesized_expression", "ref_expression":
		return origins(b, n.First())
	case "postfix_unary_expression", "with_expression":
		return origins(b, firstChild(n))
	case "conditional_expression":
		return append(origins(b, n.Get("consequence")), origins(b, n.Get("alternative"))...)
	case "binary_expression":
		if n.Find("??") != nil {
			return origins(b, n.Get("left"))
		}
	case "await_expression":
		return origins(b, n.First()).Then(sdk.Awaited)
	case "element_access_expression", "conditional_access_expression":
		return origins(b, firstChild(n)).Then(sdk.Indexed)
	case "object_creation_expression", "cast_expression", "array_creation_expression", "default_expression":
		return typeOrigins(b, n.Get("type"))
	case "as_expression":
		return typeOrigins(b, n.Get("right"))
	case "implicit_object_creation_expression":
		return expectedOrigins(b, n)
	case "implicit_array_creation_expression":
		return origins(b, n.Find("initializer_expression").First()).Then(sdk.ListOf)
	case "invocation_expression":
		return resultOrigins(b, n.Get("function"))
	}
	return syntax.Unknown()
}

func resultOrigins(b *syntax.Builder, function *syntax.Node) syntax.Origins {
	method := nameOf(function)
	if method == nil {
		return syntax.Unknown()
	}
	arguments := method.Parent.Find("type_argument_list").Items()
	switch name := b.Text(method); {
	case name == "nameof" || name == "ToString":
		return syntax.Builtin()
	case name == "ConfigureAwait":
		return origins(b, receiverOf(function))
	case (name == "OfType" || name == "Cast") && len(arguments) == 1:
		return typeOrigins(b, arguments[0]).Then(sdk.ListOf)
	case elementGetters[name], len(arguments) > 0: // a library's Resolve<Cart>() may return any type
		return syntax.Named(method).Then(sdk.CalledForElement)
	case elementsGetters[name]:
		return syntax.Named(method).Then(sdk.CalledForElements)
	case name == "Select" || name == "SelectMany": // the type of the elements is that of a lambda's result
		return syntax.Unknown()
	}
	return syntax.Named(method).Then(sdk.Called)
}

// expectedType returns the type that is written for the place at which an expression stands, or nil.
func expectedType(n *syntax.Node) *syntax.Node {
	switch parent := n.Parent; {
	case parent.Is("variable_declarator"):
		return parent.Up().Get("type")
	case parent.Is("property_declaration"):
		return parent.Get("type")
	case parent.Is("arrow_expression_clause", "return_statement"):
		function := parent.Within(functions...)
		if function.Is("accessor_declaration") {
			function = function.Up().Up()
		}
		return resultOf(function)
	}
	return nil
}

// expectedOrigins returns the origins of new(), whose type is that of its place.
func expectedOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch parent := n.Parent; {
	case parent.Is("assignment_expression") && n.Field == "right":
		return origins(b, parent.Get("left"))
	case parent.Is("initializer_expression"): // an element of a collection
		return origins(b, parent.Parent).Then(sdk.Iterated)
	case parent.Is("argument") && parent.Get("name") == nil && parent.Up().Up().Is("invocation_expression"):
		position := sdk.Step{Kind: sdk.Argument, Index: slices.Index(parent.Parent.Items(), parent)}
		return origins(b, parent.Parent.Parent.Get("function")).With(position)
	}
	return typeOrigins(b, expectedType(n)).Then(sdk.Awaited) // an async method returns the value of its Task
}

// subjectOrigins returns the origins of the value that a pattern is tried on.
func subjectOrigins(b *syntax.Builder, pattern *syntax.Node) syntax.Origins {
	switch parent := pattern.Outermost("negated_pattern", "and_pattern", "or_pattern", "parenthesized_pattern").Parent; {
	case parent.Is("is_pattern_expression"):
		return origins(b, firstChild(parent))
	case parent.Is("subpattern"):
		return origins(b, lastBefore(parent, ":"))
	case parent.Is("switch_expression_arm"):
		return origins(b, firstChild(parent.Parent))
	case parent.Is("switch_section"):
		return origins(b, parent.Up().Up().Get("value"))
	}
	return syntax.Unknown()
}

// matchedOrigins returns the origins of the value whose properties a pattern names.
func matchedOrigins(b *syntax.Builder, pattern *syntax.Node) syntax.Origins {
	if pattern == nil {
		return syntax.Unknown()
	}
	return writtenOr(b, pattern.Get("type"), subjectOrigins(b, pattern))
}

// lambdaOrigins returns the origins of the first parameter of a lambda, which a method such as Where may give it.
func lambdaOrigins(b *syntax.Builder, lambda *syntax.Node) syntax.Origins {
	function := lambda.Up().Up().Up().Get("function")
	name := b.Text(nameOf(function))
	if !elementVisitors[name] && !elementGetters[name] && !elementsGetters[name] {
		return syntax.Unknown()
	}
	return origins(b, receiverOf(function)).Then(sdk.Iterated)
}

// firstChild may also be this, which [syntax.Node.First] passes over.
func firstChild(n *syntax.Node) *syntax.Node {
	if n == nil || len(n.Children) == 0 {
		return nil
	}
	return n.Children[0]
}
