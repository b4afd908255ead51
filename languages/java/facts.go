package java

import (
	"strings"

	"github.com/smacker/go-tree-sitter/java"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var typeDeclarations = []string{
	"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration",
}

var grammar = syntax.Grammar{
	Language:    java.GetLanguage(),
	Visit:       visit,
	SeesMembers: true,
	Tokens: map[string]sdk.TokenKind{
		"identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "line_comment": sdk.Comment, "block_comment": sdk.Comment,
		"string_literal": sdk.String, "character_literal": sdk.String, "decimal_integer_literal": sdk.Number,
		"hex_integer_literal": sdk.Number, "octal_integer_literal": sdk.Number, "binary_integer_literal": sdk.Number,
		"decimal_floating_point_literal": sdk.Number, "hex_floating_point_literal": sdk.Number,
	},
	Scopes: map[string]sdk.ScopeKind{
		"class_declaration": sdk.TypeScope, "interface_declaration": sdk.TypeScope, "enum_declaration": sdk.TypeScope,
		"record_declaration": sdk.TypeScope, "annotation_type_declaration": sdk.TypeScope, "class_body": sdk.TypeScope,
		"method_declaration": sdk.FunctionScope, "constructor_declaration": sdk.FunctionScope, "lambda_expression": sdk.FunctionScope,
		"block": sdk.BlockScope, "for_statement": sdk.BlockScope, "enhanced_for_statement": sdk.BlockScope,
		"catch_clause": sdk.BlockScope, "try_with_resources_statement": sdk.BlockScope, "switch_block": sdk.BlockScope,
	},
}

func visit(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "package_declaration":
		b.Facts.Package = b.Text(n.Find("scoped_identifier", "identifier"))
		b.Skip(n)
	case "import_declaration":
		importDeclaration(b, n)
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		typeDeclaration(b, n)
	case "type_parameter":
		b.Declare(n.Find("type_identifier"), sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Private: true})
	case "method_declaration", "constructor_declaration":
		method(b, n)
	case "annotation_type_element_declaration":
		b.Declare(n.Get("name"), member(b, n, sdk.Method))
	case "enum_constant":
		b.Declare(n.Get("name"), member(b, n, sdk.Field))
	case "field_declaration", "constant_declaration":
		for _, declarator := range n.All("declarator") {
			b.Declare(declarator.Get("name"), member(b, n, sdk.Field))
		}
	case "local_variable_declaration":
		for _, declarator := range n.All("declarator") {
			d := typed(b, n, sdk.Variable)
			if d.Holds == "var" {
				d.Holds = syntax.BareType(b.Text(declarator.Get("value").Get("type")))
			}
			b.DeclareFrom(declarator.Start, declarator.Get("name"), d)
		}
	case "formal_parameter", "spread_parameter":
		if n.Parent.Up().Is("record_declaration") {
			b.Declare(paramName(n), member(b, n, sdk.Field))
		}
		b.Declare(paramName(n), typed(b, n, sdk.Parameter))
	case "catch_formal_parameter", "resource", "enhanced_for_statement", "instanceof_expression":
		d := typed(b, n, sdk.Variable)
		if d.Span = n.Get("name").Where(); n.Is("catch_formal_parameter") {
			d.Type = n.Find("catch_type").Where()
		}
		b.DeclareFrom(d.Span.Start, n.Get("name"), d)
	case "lambda_expression":
		for _, name := range append(n.Get("parameters").Items(), n.Get("parameters")) {
			if name.Is("identifier") {
				b.Declare(name, sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope})
			}
		}
	case "field_access":
		if n.Get("field").Is("identifier") {
			b.UseMember(n.Get("field"), n.Get("object"))
		}
	case "method_reference", "scoped_type_identifier", "scoped_identifier":
		if items := n.Items(); len(items) > 1 {
			b.UseMember(items[len(items)-1], items[0])
		}
	case "element_value_pair":
		b.Use(n.Get("key"), sdk.Key, b.LastName(n.Parent.Up().Get("name")))
	case "labeled_statement", "break_statement", "continue_statement":
		b.Skip(n.Find("identifier"))
	case "method_invocation":
		if object := n.Get("object"); object != nil {
			b.UseMember(n.Get("name"), object)
		}
		b.Call(n, n.Get("name"), n.Get("arguments"), !n.Parent.Is("expression_statement"), nil)
	case "object_creation_expression":
		class := n.Get("type")
		if class.Is("generic_type") {
			class = class.First()
		}
		b.Call(n, b.LastName(class), n.Get("arguments"), true, nil)
	case "explicit_constructor_invocation":
		b.Call(n, n.Find("this", "super"), n.Get("arguments"), false, nil)
	}
}

func typed(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind) sdk.Decl {
	return sdk.Decl{Kind: kind, Scope: b.Scope, Span: n.Span, Type: n.Get("type").Where(), Holds: syntax.BareType(b.Text(n.Get("type")))}
}

func member(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind) sdk.Decl {
	d := typed(b, n, kind)
	d.Doc, d.Private = b.CommentAbove(n), n.Find("modifiers").Find("private") != nil
	d.Owner = b.Text(n.Within(typeDeclarations...).Get("name"))
	if creation := n.Parent.Up(); creation.Is("object_creation_expression") { // an anonymous class goes by its supertype
		d.Owner = syntax.BareType(b.Text(creation.Get("type")))
	}
	return d
}

func typeDeclaration(b *syntax.Builder, n *syntax.Node) {
	d := member(b, n, sdk.Type)
	d.Scope, d.Abstract = b.Outer(), n.Is("interface_declaration")
	supers := append(n.Get("superclass").Items(), n.Find("super_interfaces", "extends_interfaces").First().Items()...)
	for _, super := range supers {
		d.Supers = append(d.Supers, syntax.BareType(b.Text(super)))
	}
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n.Get("parameters"))
	b.Declare(n.Get("name"), d)
}

func method(b *syntax.Builder, n *syntax.Node) {
	d := member(b, n, sdk.Method)
	d.Scope, d.Abstract = b.Outer(), n.Get("body") == nil
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n.Get("parameters"))
	if n.Is("constructor_declaration") {
		d.Kind = sdk.Constructor
	}
	b.Declare(n.Get("name"), d)
}

func paramName(n *syntax.Node) *syntax.Node {
	if n.Is("spread_parameter") {
		n = n.Find("variable_declarator")
	}
	return n.Get("name")
}

func params(b *syntax.Builder, list *syntax.Node) []sdk.Param {
	var all []sdk.Param
	for _, n := range list.Items() {
		p := sdk.Param{Name: b.Text(paramName(n)), Span: n.Span, Type: n.Get("type").Where()}
		if items := n.Items(); n.Is("spread_parameter") && len(items) > 1 {
			p.Kind, p.Type = sdk.Variadic, items[len(items)-2].Span
		} else if n.Is("receiver_parameter") {
			p.Kind = sdk.Receiver
		}
		all = append(all, p)
	}
	return all
}

func importDeclaration(b *syntax.Builder, n *syntax.Node) {
	path := n.Find("scoped_identifier", "identifier")
	i := sdk.Import{Module: b.Text(path), Item: n.Span, Statement: n.Span, Alone: text.Squeeze(b.Text(n))}
	if n.Find("asterisk") == nil {
		i.Name, i.Symbol, i.Module = b.Text(path.Get("name")), b.Text(path.Get("name")), b.Text(path.Get("scope"))
		b.Declare(path.Get("name"), sdk.Decl{Kind: sdk.Imported, Span: n.Span})
	}
	if n.Find("static") != nil {
		b.Use(b.LastName(path.Get("scope")), sdk.Foreign, nil)
	}
	i.Target = strings.ReplaceAll(i.Module, ".", "/")
	b.Facts.Imports = append(b.Facts.Imports, i)
	b.Skip(n)
}
