package python

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reduces annotations and expressions to the origins by which the host finds a receiver's type.

var (
	// commonMembers are attributes of the built-in types, and of the most used ones of the standard library.
	commonMembers = syntax.Set(`accept acquire add add_argument add_done_callback append appendleft args bind body
		call cancel cancelled clear close closed code commit communicate connect content copy count critical cursor
		data date debug decode difference discard done dump dumps encode end endswith errno error exception execute
		exists extend fetchall fetchone filename fileno find findall flush format get get_nowait getvalue group
		groups headers hex hexdigest id index info insert intersection is_dir is_file is_set isdigit isoformat items
		join json keys kill listen load loads log lower lstrip match message mkdir move name notify open parent parse
		partition path pid poll pop popitem popleft post put put_nowait read read_bytes read_text readline readlines
		recv release remove rename replace request resolve result returncode reverse rollback rsplit rstrip run
		search seek send sendall set set_exception set_result setdefault shutdown size sort split splitlines start
		startswith stat status status_code stderr stdin stdout stop strftime strip sub submit suffix tell terminate
		text time timeout title type union unlink update upper url value values wait warning write write_bytes
		write_text writelines`)

	// The generic types that hold values of their first argument, and of their last.
	listTypes = syntax.Set(`list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence Iterable
		Iterator Collection AbstractSet Generator AsyncIterable AsyncIterator AsyncGenerator`)
	lastHolders = map[string]sdk.StepKind{
		"dict": sdk.MapOf, "Dict": sdk.MapOf, "Mapping": sdk.MapOf, "MutableMapping": sdk.MapOf, "defaultdict": sdk.MapOf,
		"DefaultDict": sdk.MapOf, "OrderedDict": sdk.MapOf, "Awaitable": sdk.FutureOf, "Coroutine": sdk.FutureOf,
		"Callable": sdk.FuncOf,
	}
	// qualifiers say nothing of the type in their first argument.
	qualifiers = syntax.Set("Optional Final ClassVar Annotated Required NotRequired InitVar")

	elementGetters = syntax.Set("get pop popleft setdefault get_nowait result")
	// sameAsArgument are the functions whose result has the type of their first argument, as far as matters here.
	sameAsArgument = syntax.Set("copy.copy copy.deepcopy deepcopy dataclasses.replace replace functools.partial partial")
	// sameElements give a sequence of what their first argument holds, and oneElement gives one of that.
	sameElements = syntax.Set("list tuple set frozenset sorted reversed iter")
	oneElement   = syntax.Set("next min max random.choice")

	quotedName = regexp.MustCompile(`^["']\w+( \| None|\[.*\])?["']$`)
)

// typeOrigins returns the origins of a value with an annotation.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch written := b.Text(n); {
	case n.Is("type", "parenthesized_expression"):
		return typeOrigins(b, n.First())
	case n.Is("none"):
		return nil
	case n.Is("union_type", "binary_operator", "tuple"):
		return unionOf(b, n.Items())
	case n.Is("string") && quotedName.MatchString(written):
		return syntax.Named(&syntax.Node{Span: text.Span{Start: n.Start + 1}}).Then(sdk.Instance)
	case n.Is("generic_type"):
		return genericOrigins(b, n.First(), n.Find("type_parameter").Items())
	case n.Is("subscript"):
		return genericOrigins(b, n.Get("value"), n.All("subscript"))
	case n.Is("identifier", "attribute", "member_type"):
		switch name := b.LastName(n); b.Text(name) {
		case "Any", "object":
		case "Self":
			return classOf(n).Then(sdk.Instance)
		default:
			return syntax.Named(name).Then(sdk.Instance)
		}
	}
	return syntax.Unknown()
}

func unionOf(b *syntax.Builder, types []*syntax.Node) syntax.Origins {
	var all syntax.Origins
	for _, t := range types {
		all = append(all, typeOrigins(b, t)...)
	}
	return all
}

func genericOrigins(b *syntax.Builder, base *syntax.Node, arguments []*syntax.Node) syntax.Origins {
	if len(arguments) == 0 {
		return syntax.Unknown()
	}
	first, last := arguments[0], arguments[len(arguments)-1]
	name := b.Text(b.LastName(base))
	holder, holdsLast := lastHolders[name]
	switch {
	case !isStandard(b, base):
	case qualifiers[name]:
		return typeOrigins(b, first)
	case name == "Union":
		return unionOf(b, arguments)
	case name == "type" || name == "Type":
		if first.Is("type") {
			first = first.First()
		}
		return origins(b, first)
	case listTypes[name], strings.EqualFold(name, "tuple") && b.Text(last) == "...":
		return orUnknown(typeOrigins(b, first)).Then(sdk.ListOf)
	case holdsLast:
		return orUnknown(typeOrigins(b, last)).Then(holder)
	}
	return typeOrigins(b, base).Then(sdk.Generic)
}

// isStandard tells typing's Sequence from a class of the project that has its name.
func isStandard(b *syntax.Builder, name *syntax.Node) bool {
	first, _, _ := strings.Cut(b.Text(name), ".")
	if i := b.Facts.ImportOf(first); i != nil {
		top, _, _ := strings.Cut(i.Module, ".")
		return slices.Contains([]string{"typing", "typing_extensions", "collections", "dataclasses"}, top)
	}
	return b.Declared(0, first) == nil
}

func orUnknown(o syntax.Origins) syntax.Origins {
	if len(o) == 0 {
		return syntax.Unknown()
	}
	return o
}

func classOf(n *syntax.Node) syntax.Origins {
	return syntax.Named(n.Within("class_definition").Get("name"))
}

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "none":
		return nil
	case "identifier", "attribute":
		if tested := testedType(b, n); tested != nil {
			return typeOrigins(b, tested)
		}
		return syntax.Named(b.LastName(n))
	case "string", "concatenated_string", "integer", "float", "true", "false":
		return syntax.Builtin()
	case "parenthesized_expression":
		return origins(b, n.First())
	case "assignment":
		return origins(b, n.Get("right"))
	case "named_expression":
		return origins(b, n.Get("value"))
	case "await":
		return origins(b, n.First()).Then(sdk.Awaited)
	case "boolean_operator":
		return append(origins(b, n.Get("left")), origins(b, n.Get("right"))...)
	case "conditional_expression":
		items := n.Items()
		return append(origins(b, n.First()), origins(b, items[len(items)-1])...)
	case "subscript":
		if n.Get("subscript").Is("slice") {
			return origins(b, n.Get("value"))
		}
		return origins(b, n.Get("value")).Then(sdk.Indexed)
	case "list", "set", "tuple", "list_comprehension", "set_comprehension", "generator_expression":
		return elements(b, n).Then(sdk.ListOf)
	case "dictionary", "dictionary_comprehension":
		return syntax.Unknown().Then(sdk.MapOf)
	case "call":
		return resultOrigins(b, n)
	}
	return syntax.Unknown()
}

// maxElements is the length of the longest literal whose elements are each looked at.
const maxElements = 8

func elements(b *syntax.Builder, literal *syntax.Node) syntax.Origins {
	items := literal.Items()
	if body := literal.Get("body"); body != nil {
		items = []*syntax.Node{body}
	}
	if len(items) > maxElements {
		return syntax.Unknown()
	}
	var all syntax.Origins
	for _, item := range items {
		all = append(all, origins(b, item)...)
	}
	return orUnknown(all)
}

func resultOrigins(b *syntax.Builder, call *syntax.Node) syntax.Origins {
	function, first := call.Get("function"), call.Get("arguments").First()
	if call.Get("arguments").Is("generator_expression") {
		first = call.Get("arguments")
	}
	switch called, method := b.Text(function), b.Text(function.Get("attribute")); {
	case called == "super":
		return classOf(call).Then(sdk.Super)
	case called == "getattr" || called == "type":
		return syntax.Unknown()
	case called == "cast" || called == "typing.cast":
		return typeOrigins(b, first)
	case sameAsArgument[called]:
		return origins(b, first)
	case sameElements[called]:
		return origins(b, first).Then(sdk.Iterated, sdk.ListOf)
	case oneElement[called]:
		return origins(b, first).Then(sdk.Iterated)
	case elementGetters[method]:
		return origins(b, function).Then(sdk.CalledForElement)
	case method == "values":
		return origins(b, function).Then(sdk.CalledForElements)
	case function.Is("subscript"): // Box[int]()
		return origins(b, function.Get("value")).Then(sdk.Instance, sdk.Generic)
	}
	return append(origins(b, function).Then(sdk.Called), origins(b, first).HandedTo(b.LastName(function))...)
}

// testedType returns T for a name in the branch of `if isinstance(name, T)`.
func testedType(b *syntax.Builder, name *syntax.Node) *syntax.Node {
	for n := name; n != nil && !n.Is("function_definition"); n = n.Parent {
		var test *syntax.Node
		switch {
		case n.Field == "consequence":
			test = n.Parent.Get("condition")
		case n.Field == "right" && n.Parent.Find("and") != nil:
			test = n.Parent.Get("left")
		}
		for test.Is("boolean_operator") && test.Find("and") != nil {
			test = test.Get("left")
		}
		if b.Text(test.Get("function")) != "isinstance" {
			continue
		}
		if arguments := test.Get("arguments").Items(); len(arguments) == 2 && b.Text(arguments[0]) == b.Text(name) {
			return arguments[1]
		}
	}
	return nil
}

// loopOrigins returns the origins of each of the names that a loop binds.
func loopOrigins(b *syntax.Builder, target, iterable *syntax.Node) []syntax.Origins {
	function := iterable.Get("function")
	switch {
	case target.Is("identifier"):
		return []syntax.Origins{origins(b, iterable).Then(sdk.Iterated)}
	case b.Text(function) == "enumerate":
		return []syntax.Origins{syntax.Builtin(), origins(b, iterable.Get("arguments").First()).Then(sdk.Iterated)}
	case b.Text(function.Get("attribute")) == "items":
		return []syntax.Origins{syntax.Unknown(), origins(b, function.Get("object")).Then(sdk.Indexed)}
	}
	return nil
}

// aliasOrigins returns the origins of the name after `as`.
func aliasOrigins(b *syntax.Builder, pattern *syntax.Node) syntax.Origins {
	switch {
	case pattern.Up().Is("except_clause"):
		return typeOrigins(b, pattern.First())
	case pattern.Within("with_statement").Find("async") != nil:
		return origins(b, pattern.First()).Select("__aenter__").Then(sdk.Called, sdk.Awaited)
	}
	return origins(b, pattern.First()).Select("__enter__").Then(sdk.Called)
}

// linkResult records what a function returns. For a property that is its value.
func linkResult(b *syntax.Builder, function *syntax.Node, result syntax.Origins) {
	if function.Find("async") != nil {
		result = result.Then(sdk.FutureOf)
	}
	role := sdk.ResultRole
	if isDecorated(b, function, "property") {
		role = sdk.ValueRole
	}
	b.Link(function.Get("name"), role, result)
}

// isDecorated reports whether the name of one of a definition's decorators ends in a word.
func isDecorated(b *syntax.Builder, definition *syntax.Node, ending string) bool {
	return definition.Up().Is("decorated_definition") &&
		slices.ContainsFunc(definition.Parent.Items(), func(n *syntax.Node) bool {
			return n.Is("decorator") && strings.HasSuffix(strings.TrimSpace(b.Text(n.First())), ending)
		})
}
