package python

import (
	"path/filepath"
	"strings"
	"unicode"

	"github.com/smacker/go-tree-sitter/python"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var grammar = syntax.Grammar{
	Language: python.GetLanguage(),
	Visit:    visit,
	Tokens: map[string]sdk.TokenKind{
		"identifier": sdk.Identifier, "comment": sdk.Comment, "string": sdk.String, "integer": sdk.Number, "float": sdk.Number,
	},
	Inlays: []string{"interpolation"},
	Scopes: map[string]sdk.ScopeKind{
		"function_definition": sdk.FunctionScope, "lambda": sdk.FunctionScope, "class_definition": sdk.TypeScope,
		"list_comprehension": sdk.BlockScope, "set_comprehension": sdk.BlockScope,
		"dictionary_comprehension": sdk.BlockScope, "generator_expression": sdk.BlockScope,
	},
}

func visit(b *syntax.Builder, n *syntax.Node) {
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
		params(b, n, false)
	case "assignment":
		d := sdk.Decl{Span: n.Span, Type: n.Get("type").Where(), Holds: syntax.BareType(b.Text(n.Get("type")))}
		if called := b.Text(b.LastName(n.Get("right").Get("function"))); d.Holds == "" && called != "" && unicode.IsUpper(rune(called[0])) {
			d.Holds = called
		}
		bind(b, n.Get("left"), b.Nearest(), d)
	case "for_statement":
		bind(b, n.Get("left"), b.Nearest(), sdk.Decl{})
	case "for_in_clause":
		bind(b, n.Get("left"), b.Scope, sdk.Decl{})
	case "as_pattern_target":
		bind(b, n.First(), b.Nearest(), sdk.Decl{})
	case "named_expression":
		bind(b, n.Get("name"), b.Nearest(), sdk.Decl{})
	case "attribute":
		b.UseMember(n.Get("attribute"), n.Get("object"))
	case "keyword_argument":
		b.Use(n.Get("name"), sdk.Label, b.LastName(n.Parent.Up().Get("function")))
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

// bind declares the names that an assignment's target binds for the first time in their scope.
func bind(b *syntax.Builder, target *syntax.Node, scope int, d sdk.Decl) {
	switch {
	case target.Is("identifier"):
		if name := b.Text(target); b.Declared(scope, name) != nil || isOuter(b, target, name) {
			return
		}
		if d.Scope = scope; b.Facts.Scopes[scope].Kind == sdk.TypeScope {
			d.Kind, d.Owner = sdk.Field, b.Text(target.Within("class_definition").Get("name"))
		}
		b.Declare(target, d)
	case target.Is("attribute") && b.Text(target.Get("object")) == "self":
		for scope > 0 && b.Facts.Scopes[scope].Kind != sdk.TypeScope {
			scope = b.Facts.Scopes[scope].Parent
		}
		if name := target.Get("attribute"); scope > 0 && b.Declared(scope, b.Text(name)) == nil {
			d.Kind, d.Scope, d.Owner = sdk.Field, scope, b.Text(target.Within("class_definition").Get("name"))
			b.Declare(name, d)
		}
	case target.Is("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list"):
		for _, item := range target.Items() {
			bind(b, item, scope, sdk.Decl{Span: d.Span})
		}
	}
}

// isOuter reports whether the function around n declares name global or nonlocal.
func isOuter(b *syntax.Builder, n *syntax.Node, name string) bool {
	for _, statement := range n.Within("function_definition").Get("body").Items() {
		if statement.Is("global_statement", "nonlocal_statement") && text.Words(b.Text(statement))[name] {
			return true
		}
	}
	return false
}

func definition(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind) sdk.Decl {
	d := sdk.Decl{Kind: kind, Scope: b.Outer(), Span: n.Span}
	if n.Parent.Is("decorated_definition") {
		d.Span = n.Parent.Span
	}
	if doc := n.Get("body").First().First(); doc.Is("string") {
		d.Doc = doc.Span
	}
	return d
}

func class(b *syntax.Builder, n *syntax.Node) {
	d := definition(b, n, sdk.Type)
	for _, super := range n.Get("superclasses").Items() {
		if !super.Is("keyword_argument") {
			d.Supers = append(d.Supers, syntax.BareType(b.Text(super)))
		}
	}
	b.Declare(n.Get("name"), d)
}

func function(b *syntax.Builder, n *syntax.Node) {
	d := definition(b, n, sdk.Function)
	hasReceiver := false
	if b.Facts.Scopes[d.Scope].Kind == sdk.TypeScope {
		decorators := b.Text(&syntax.Node{Span: text.Span{Start: d.Span.Start, End: n.Start}})
		d.Kind, d.Owner = sdk.Method, b.Text(n.Within("class_definition").Get("name"))
		hasReceiver, d.Abstract = !strings.Contains(decorators, "@staticmethod"), strings.Contains(decorators, "abstractmethod")
		if b.Text(n.Get("name")) == "__init__" {
			d.Kind = sdk.Constructor
		}
	}
	d.Type, d.Holds = n.Get("return_type").Where(), syntax.BareType(b.Text(n.Get("return_type")))
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n, hasReceiver)
	b.Declare(n.Get("name"), d)
}

// params declares the parameters of a function or lambda, and returns them.
func params(b *syntax.Builder, function *syntax.Node, hasReceiver bool) []sdk.Param {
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
		case i == 0 && hasReceiver:
			p.Kind = sdk.Receiver
		case keywordOnly:
			p.Kind = sdk.KeywordOnly
		case !p.Default.Empty():
			p.Kind = sdk.Optional
		}
		p.Name = b.Text(name)
		all = append(all, p)
		// Defaults and annotations belong to the scope outside.
		b.DeclareFrom(list.End, name, sdk.Decl{
			Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span, Type: p.Type, Holds: syntax.BareType(b.Text(n.Get("type"))),
		})
	}
	return all
}

func imports(b *syntax.Builder, n *syntax.Node) {
	from := n.Get("module_name")
	b.Skip(from)
	if n.Find("wildcard_import") != nil {
		b.Facts.Imports = append(b.Facts.Imports, sdk.Import{
			Module: b.Text(from), Target: target(b.Path, b.Text(from)), Item: n.Span, Statement: n.Span, Alone: b.Text(n),
		})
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
		b.Facts.Imports = append(b.Facts.Imports, i)
		if b.Declared(b.Nearest(), i.Name) == nil {
			b.Declare(bound, sdk.Decl{Kind: sdk.Imported, Scope: b.Nearest(), Span: item.Span})
		} else if from != nil {
			b.Use(bound, sdk.Plain, nil)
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
