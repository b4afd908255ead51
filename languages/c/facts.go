package c

import (
	"path"
	"path/filepath"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// global owns the functions that no class does. As its methods, a prototype and its definition
// belong together in the way that an abstract method and its implementation do.
const global = "::"

var (
	records    = []string{"struct_specifier", "class_specifier", "union_specifier"}
	names      = []string{"identifier", "field_identifier", "type_identifier", "qualified_identifier", "destructor_name", "operator_name"}
	grammarC   = grammarOf(c.GetLanguage())
	grammarCpp = grammarOf(cpp.GetLanguage())
)

func grammarOf(language *sitter.Language) *syntax.Grammar {
	return &syntax.Grammar{
		Language: language,
		Visit:    visit,
		Tokens: map[string]sdk.TokenKind{
			"identifier": sdk.Identifier, "field_identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "namespace_identifier": sdk.Identifier,
			"comment": sdk.Comment, "string_literal": sdk.String, "raw_string_literal": sdk.String, "char_literal": sdk.String,
			"system_lib_string": sdk.String, "preproc_arg": sdk.String, "number_literal": sdk.Number,
		},
		Scopes: map[string]sdk.ScopeKind{
			"field_declaration_list": sdk.TypeScope, "function_definition": sdk.FunctionScope, "lambda_expression": sdk.FunctionScope,
			"parameter_list": sdk.BlockScope, "compound_statement": sdk.BlockScope, "for_statement": sdk.BlockScope,
			"for_range_loop": sdk.BlockScope, "catch_clause": sdk.BlockScope,
		},
	}
}

func parse(name, source string, errorsOnly bool) (*sdk.Facts, error) {
	grammar := grammarCpp
	if filepath.Ext(name) == ".c" {
		grammar = grammarC
	}
	facts, err := grammar.Parse(name, source, errorsOnly)
	if err != nil {
		return nil, err
	}
	// A function that the file declares is the one that it means, whatever other files have.
	own := map[string]int{}
	for i, d := range facts.Decls {
		if d.Owner == global {
			own[d.Name] = i
		}
	}
	for i, u := range facts.Uses {
		if d, declared := own[u.In(source)]; declared && u.Form == sdk.Plain && u.Decl < 0 {
			facts.Uses[i].Decl = d
		}
	}
	return facts, nil
}

func visit(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "function_definition":
		function(b, n, n.Get("declarator"), b.Outer())
	case "declaration", "field_declaration", "type_definition", "for_range_loop":
		for _, declarator := range n.All("declarator") {
			declare(b, n, declarator)
		}
	case "parameter_declaration", "optional_parameter_declaration":
		d := typed(b, n, sdk.Parameter)
		if list := n.Parent; seenInBody(list) {
			d.Scope = b.Outer()
		}
		name, _ := unwrap(n.Get("declarator"))
		b.Declare(name, d)
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if n.Get("body") != nil {
			d := sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Span: n.Span, Doc: b.CommentAbove(n)}
			for _, super := range n.Find("base_class_clause").Items() {
				if !super.Is("access_specifier") {
					d.Supers = append(d.Supers, bareType(b, super))
				}
			}
			b.Declare(n.Get("name"), d)
		}
	case "alias_declaration":
		b.Declare(n.Get("name"), sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Span: n.Span, Supers: []string{bareType(b, n.Get("type"))}})
	case "enumerator", "preproc_def", "preproc_function_def":
		b.Declare(n.Get("name"), sdk.Decl{Kind: sdk.Variable, Scope: b.Scope, Span: n.Span, Doc: b.CommentAbove(n)})
		b.Skip(n.Get("parameters"))
	case "preproc_include":
		include(b, n)
	case "field_expression":
		b.UseMember(n.Get("field"), n.Get("argument"))
	case "field_designator":
		b.Use(n.First(), sdk.Key, b.LastName(n.Within("declaration", "compound_literal_expression").Get("type")))
	case "labeled_statement", "goto_statement":
		b.Skip(n.Get("label"))
	case "call_expression":
		callee := n.Get("function")
		if callee.Is("template_function") {
			callee = callee.Get("name")
		}
		b.Call(n, b.LastName(callee), n.Get("arguments"), !n.Parent.Is("expression_statement"), nil)
	case "new_expression":
		b.Call(n, b.LastName(n.Get("type")), n.Get("arguments"), true, nil)
	}
}

// seenInBody reports whether a list of parameters is that of the code which follows it.
func seenInBody(list *syntax.Node) bool {
	n := list.Up()
	for n != nil && strings.HasSuffix(n.Type, "_declarator") {
		n = n.Parent
	}
	return n.Is("function_definition", "lambda_expression", "catch_clause")
}

// unwrap returns the name within a declarator, and its parameters if it declares a function and no pointer to one.
func unwrap(declarator *syntax.Node) (name, parameters *syntax.Node) {
	for name = declarator; name != nil && !name.Is(names...); {
		if name.Is("function_declarator") {
			parameters = name.Get("parameters")
		} else if name.Is("pointer_declarator") {
			parameters = nil
		}
		if inner := name.Get("declarator"); inner != nil {
			name = inner
		} else if name.Is("reference_declarator", "parenthesized_declarator") {
			name = name.First()
		} else {
			name = nil
		}
	}
	return name, parameters
}

func bareType(b *syntax.Builder, written *syntax.Node) string {
	if written.Is(records...) {
		written = written.Get("name")
	}
	return syntax.BareType(strings.ReplaceAll(b.Text(written), "::", "."))
}

func typed(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind) sdk.Decl {
	return sdk.Decl{Kind: kind, Scope: b.Scope, Span: n.Span, Type: n.Get("type").Where(), Holds: bareType(b, n.Get("type"))}
}

// owner names the record around n, by its typedef if it has no name of its own.
func owner(b *syntax.Builder, n *syntax.Node) string {
	record := n.Within(records...)
	if name := record.Get("name"); name != nil || !record.Up().Is("type_definition") {
		return b.Text(name)
	}
	name, _ := unwrap(record.Parent.Get("declarator"))
	return b.Text(name)
}

func isStatic(b *syntax.Builder, n *syntax.Node) bool {
	return b.Text(n.Find("storage_class_specifier")) == "static"
}

func declare(b *syntax.Builder, n, declarator *syntax.Node) {
	name, parameters := unwrap(declarator)
	d := typed(b, n, sdk.Variable)
	switch {
	case n.Is("type_definition"):
		d.Kind, d.Supers, d.Type = sdk.Type, []string{d.Holds}, text.Span{}
	case parameters != nil && b.Facts.Scopes[b.Scope].Kind <= sdk.TypeScope:
		function(b, n, declarator, b.Scope)
		return
	case n.Is("field_declaration"):
		d.Kind, d.Owner = sdk.Field, owner(b, n)
	case b.Text(n.Find("storage_class_specifier")) == "extern": // it only names what another file defines
		return
	case b.Scope > 0:
		if n.Is("for_range_loop") {
			d.Span = declarator.Span
		}
		b.DeclareFrom(declarator.Start, name, d)
		return
	}
	d.Doc, d.Private = b.CommentAbove(n), b.Scope == 0 && isStatic(b, n)
	b.Declare(name, d)
}

func function(b *syntax.Builder, n, declarator *syntax.Node, scope int) {
	name, list := unwrap(declarator)
	d := typed(b, n, sdk.Method)
	d.Scope, d.Owner, d.Doc, d.Abstract, d.ParamList = scope, owner(b, n), b.CommentAbove(n), n.Get("body") == nil, list.Where()
	for ; name.Is("qualified_identifier"); name = name.Get("name") {
		d.Owner = bareType(b, name.Get("scope"))
	}
	if d.Owner == "" {
		d.Owner, d.Private = global, isStatic(b, n)
	}
	if d.Private && d.Abstract { // it only names what stands further down
		return
	}
	if b.Text(name) == d.Owner {
		d.Kind = sdk.Constructor
	}
	for _, item := range list.Items() {
		name, _ := unwrap(item.Get("declarator"))
		p := sdk.Param{Name: b.Text(name), Span: item.Span, Type: item.Get("type").Where(), Default: item.Get("default_value").Where()}
		if !p.Default.Empty() {
			p.Kind = sdk.Optional
		} else if strings.HasPrefix(item.Type, "variadic") {
			p.Kind = sdk.Variadic
		}
		if b.Text(item) != "void" {
			d.Params = append(d.Params, p)
		}
	}
	if dots := list.Find("..."); dots != nil {
		d.Params = append(d.Params, sdk.Param{Span: dots.Span, Kind: sdk.Variadic})
	}
	b.Declare(name, d)
}

func include(b *syntax.Builder, n *syntax.Node) {
	header := strings.Trim(b.Text(n.Get("path")), `"<>`)
	statement := text.Span{Start: n.Start, End: max(n.Start, n.Get("path").Where().End)}
	b.Facts.Imports = append(b.Facts.Imports, sdk.Import{
		Module: header, Target: strings.TrimLeft(strings.TrimSuffix(header, path.Ext(header)), "./"), Item: statement, Statement: statement,
		Alone: "#include " + b.Text(n.Get("path")),
	})
}
