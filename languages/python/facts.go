package python

import (
	"path/filepath"
	"strings"

	"github.com/smacker/go-tree-sitter/python"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

var grammar = syntax.Grammar{
	Language:      python.GetLanguage(),
	Visit:         visit,
	Namespaces:    namespaces,
	CommonMembers: commonMembers,
	SelfContained: []string{"function_definition", "class_definition", "decorated_definition", "expression_statement"},
	Closures:      []string{"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"},
	Tokens: map[string]sdk.TokenKind{
		"identifier": sdk.Identifier, "comment": sdk.Comment, "string": sdk.String, "integer": sdk.Number, "float": sdk.Number,
	},
	Inlays: []string{"interpolation"},
	Scopes: map[string]sdk.ScopeKind{
		"lambda":             sdk.FunctionScope, // a function or a class opens its own, within that of its type parameters
		"list_comprehension": sdk.BlockScope, "set_comprehension": sdk.BlockScope,
		"dictionary_comprehension": sdk.BlockScope, "generator_expression": sdk.BlockScope,
	},
}

func visit(b *syntax.Builder, n *syntax.Node) {
	visitNames(b, n)
	visitFlow(b, n)
	visitCases(b, n)
}

func visitNames(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "import_statement", "import_from_statement":
		imports(b, n)
	case "future_import_statement":
		b.Skip(n)
	case "class_definition":
		class(b, n)
	case "function_definition":
		function(b, n)
	case "lambda":
		params(b, n, nil)
	case "assignment":
		assignment(b, n)
	case "for_statement":
		loop(b, n, b.Nearest())
	case "for_in_clause":
		if n.Parent.Find("for_in_clause") == n { // what the first clause runs over is evaluated outside
			b.MoveTo(b.Outer(), n.Get("right"))
		}
		loop(b, n, b.Scope)
	case "as_pattern_target":
		bind(b, n.First(), b.Nearest(), sdk.Decl{}, aliasOrigins(b, n.Parent))
	case "as_pattern", "splat_pattern":
		if items := n.Items(); n.Within("case_pattern") != nil && len(items) > 0 {
			bind(b, items[len(items)-1], b.Nearest(), sdk.Decl{}, syntax.Unknown())
		}
	case "dotted_name":
		dottedName(b, n)
	case "keyword_pattern":
		class := b.LastName(n.Within("class_pattern").First())
		b.UseOf(n.First(), sdk.Member, class, syntax.Named(class))
	case "named_expression":
		bind(b, n.Get("name"), b.Nearest(), sdk.Decl{}, origins(b, n.Get("value")))
	case "global_statement":
		for _, name := range n.Items() {
			b.TakeFromTop(b.Nearest(), b.Text(name))
		}
	case "type_alias_statement":
		typeAlias(b, n)
	case "return_statement":
		if function := n.Within("function_definition"); function.Get("return_type") == nil && n.First() != nil {
			linkResult(b, function, origins(b, n.First()))
		}
	case "attribute":
		b.UseOf(n.Get("attribute"), sdk.Member, n.Get("object"), origins(b, n.Get("object")))
	case "member_type":
		b.UseMember(b.LastName(n), n.First())
	case "keyword_argument":
		keywordArgument(b, n)
	case "call":
		if list := n.Get("arguments"); list.Is("argument_list") {
			b.Call(n, b.LastName(n.Get("function")), list, !n.Parent.Is("expression_statement"), func(arg *syntax.Node, a *sdk.Arg) {
				a.Spread = arg.Is("list_splat", "dictionary_splat")
				if arg.Is("keyword_argument") {
					a.Keyword, a.Value = b.Text(arg.Get("name")), arg.Get("value").Where()
				}
			})
		}
	}
}

func keywordArgument(b *syntax.Builder, n *syntax.Node) {
	function := n.Parent.Up().Get("function")
	called := origins(b, function)
	switch {
	case sameAsArgument[b.Text(function)]: // partial(f, key=1) names a parameter of f
		called = origins(b, n.Parent.First())
	case function.Is("subscript"):
		called = origins(b, function.Get("value"))
	}
	b.UseOf(n.Get("name"), sdk.Label, b.LastName(function), called)
}

func definition(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind) sdk.Decl {
	d := sdk.Decl{Kind: kind, Scope: b.Scope, Span: n.Span}
	if n.Parent.Is("decorated_definition") {
		d.Span = n.Parent.Span
	}
	// The string of `return "text"` is no docstring.
	if first := n.Get("body").First(); first.Is("expression_statement") && first.First().Is("string") {
		d.Doc = first.First().Span
	}
	return d
}

// declareDefinition declares a function or a class. The body of a class sees it only below its definition.
func declareDefinition(b *syntax.Builder, n *syntax.Node, d sdk.Decl) {
	from := 0
	if b.Facts.Scopes[d.Scope].Kind == sdk.TypeScope {
		d.Owner, from = b.Text(n.Within("class_definition").Get("name")), n.End
	}
	b.DeclareFrom(from, n.Get("name"), d)
}

func class(b *syntax.Builder, n *syntax.Node) {
	d := definition(b, n, sdk.Type)
	for _, super := range n.Get("superclasses").Items() {
		if super.Is("keyword_argument") {
			continue
		}
		name := syntax.BareType(b.Text(super))
		d.Supers, d.Abstract = append(d.Supers, name), d.Abstract || name == "Protocol"
		// These bases bring no attributes that a program names.
		if name != "Protocol" && name != "Generic" && name != "ABC" && b.Text(super) != "object" {
			b.Link(n.Get("name"), sdk.SuperRole, typeOrigins(b, super))
		}
	}
	declareDefinition(b, n, d)
	typeParameters(b, n, n.Get("type_parameters"))
	b.MoveTo(b.Scope, n.Get("type_parameters"))
	b.MoveTo(b.Scope, n.Get("superclasses"))
	b.OpenScope(n, sdk.TypeScope)
}

func function(b *syntax.Builder, n *syntax.Node) {
	d := definition(b, n, sdk.Function)
	var receiver syntax.Origins
	if b.Facts.Scopes[d.Scope].Kind == sdk.TypeScope {
		d.Kind, d.Abstract = sdk.Method, isDecorated(b, n, "abstractmethod")
		if b.Text(n.Get("name")) == "__init__" {
			d.Kind = sdk.Constructor
		}
		receiver = receiverOrigins(b, n)
	}
	annotation := n.Get("return_type")
	d.Type, d.Holds = annotation.Where(), syntax.BareType(b.Text(annotation))
	if annotation != nil {
		linkResult(b, n, orUnknown(typeOrigins(b, annotation)))
	}
	typeParameters(b, n, n.Get("type_parameters"))
	b.MoveTo(b.Scope, n.Get("type_parameters"))
	b.MoveTo(b.Scope, annotation)
	b.OpenScope(n, sdk.FunctionScope)
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n, receiver)
	declareDefinition(b, n, d)
}

func receiverOrigins(b *syntax.Builder, method *syntax.Node) syntax.Origins {
	switch {
	case isDecorated(b, method, "staticmethod"):
		return nil
	case isDecorated(b, method, "classmethod") || b.Text(method.Get("name")) == "__new__":
		return classOf(method)
	}
	return classOf(method).Then(sdk.Instance)
}

// params declares the parameters of a function or lambda, and returns them.
// The receiver is what the first of them stands for in a method, and nil in any other function.
func params(b *syntax.Builder, function *syntax.Node, receiver syntax.Origins) []sdk.Param {
	var all []sdk.Param
	keywordOnly := false
	list := function.Get("parameters")
	for i, n := range list.Items() {
		if n.Is("keyword_separator", "positional_separator") {
			keywordOnly = n.Is("keyword_separator")
			continue
		}
		p := sdk.Param{Span: n.Span, Type: n.Get("type").Where(), Default: n.Get("value").Where()}
		name := n
		if n.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
			name = n.First()
		}
		switch {
		case name.Is("list_splat_pattern"):
			name, p.Kind, keywordOnly = name.First(), sdk.Variadic, true
		case name.Is("dictionary_splat_pattern"):
			name, p.Kind = name.First(), sdk.KeywordRest
		case i == 0 && receiver != nil:
			p.Kind = sdk.Receiver
		case keywordOnly:
			p.Kind = sdk.KeywordOnly
		case !p.Default.Empty():
			p.Kind = sdk.Optional
		}
		p.Name = b.Text(name)
		all = append(all, p)
		b.Link(name, sdk.ValueRole, parameterOrigins(b, n, p.Kind, receiver))
		// Defaults and annotations belong to the scope outside.
		b.MoveTo(b.Outer(), n.Get("type"))
		b.MoveTo(b.Outer(), n.Get("value"))
		b.DeclareFrom(list.End, name, sdk.Decl{
			Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span, Type: p.Type, Holds: syntax.BareType(b.Text(n.Get("type"))),
		})
	}
	return all
}

func parameterOrigins(b *syntax.Builder, n *syntax.Node, kind sdk.ParamKind, receiver syntax.Origins) syntax.Origins {
	value := orUnknown(typeOrigins(b, n.Get("type")))
	switch kind {
	case sdk.Receiver:
		return receiver
	case sdk.Variadic:
		return value.Then(sdk.ListOf)
	case sdk.KeywordRest:
		return value.Then(sdk.MapOf)
	}
	return value
}

func imports(b *syntax.Builder, n *syntax.Node) {
	from := n.Get("module_name")
	b.Skip(from)
	if n.Find("wildcard_import") != nil {
		b.Facts.Imports = append(b.Facts.Imports, sdk.Import{
			Module: b.Text(from), Target: target(b.Path, b.Text(from)), Item: n.Span, Statement: n.Span, Alone: b.Text(n),
		})
		b.Facts.Exports = append(b.Facts.Exports, sdk.Export{Name: "*", Target: target(b.Path, b.Text(from))})
	}
	items := n.All("name")
	for _, item := range items {
		source, bound := item, item.First()
		if item.Is("aliased_import") {
			source, bound = item.Get("name"), item.Get("alias")
		}
		i := sdk.Import{Name: b.Text(bound), Module: b.Text(source), Item: item.Span, Statement: n.Span, Alone: "import " + b.Text(item)}
		if from != nil {
			i.Module, i.Symbol, i.Alone = b.Text(from), b.Text(source), "from "+b.Text(from)+" "+i.Alone
			if source != item {
				b.Use(source.First(), sdk.Foreign, nil)
			}
		}
		if from != nil || len(items) > 1 {
			i.List = items[0].Join(items[len(items)-1].Span)
		}
		i.Target = target(b.Path, i.Module)
		if from == nil && source == item && i.Name != i.Module {
			i.Bound = i.Name
		}
		b.Facts.Imports = append(b.Facts.Imports, i)
		if from != nil || b.Declared(b.Nearest(), i.Name) == nil { // `import a.b` and `import a.c` bind one a
			b.Declare(bound, sdk.Decl{Kind: sdk.Imported, Scope: b.Nearest(), Span: item.Span})
		}
		b.Skip(item)
	}
}

func target(path, module string) string {
	name := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if name == module {
		return relative
	}
	return filepath.ToSlash(filepath.Join(path, strings.Repeat("../", len(module)-len(name)), relative))
}
