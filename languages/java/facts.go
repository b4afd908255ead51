package java

import (
	"strings"
	"unicode"

	"github.com/smacker/go-tree-sitter/java"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var typeDeclarations = []string{
	"class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration",
}

var grammar = syntax.Grammar{
	Language:      java.GetLanguage(),
	Visit:         visit,
	SeesMembers:   true,
	Namespaces:    namespaces,
	CommonMembers: commonMembers,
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
		"switch_rule": sdk.BlockScope, "labeled_statement": sdk.BlockScope,
		"compact_constructor_declaration": sdk.FunctionScope,
	},
}

// The namespaces. The builder itself keeps methods and variables apart.
const (
	values = 1 << iota
	types
	labels
)

func namespaces(name *syntax.Node) uint {
	switch parent := name.Parent; {
	case parent.Is("labeled_statement", "break_statement", "continue_statement"):
		return labels
	case name.Is("type_identifier"), parent.Is(typeDeclarations...), parent.Is("annotation", "marker_annotation"):
		return types
	case name.Field == "object", parent.Is("scoped_identifier", "method_reference"): // before a dot it may be either
		return values | types
	}
	return values
}

func visit(b *syntax.Builder, n *syntax.Node) {
	visitDeclaration(b, n)
	visitExpression(b, n)
	visitCases(b, n)
}

func visitDeclaration(b *syntax.Builder, n *syntax.Node) {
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
		b.Link(n.Find("type_identifier"), sdk.ValueRole, typeOrigins(b, n.Find("type_bound")))
	case "labeled_statement":
		b.Declare(n.Find("identifier"), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Scope})
	case "class_body":
		if n.Parent.Is("object_creation_expression") {
			b.Link(n, sdk.SuperRole, typeOrigins(b, n.Parent.Get("type")))
		} else if n.Parent.Is("enum_constant") {
			b.Link(n, sdk.SuperRole, classOf(n))
		}
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration":
		method(b, n)
	case "annotation_type_element_declaration":
		b.Declare(n.Get("name"), member(b, n, sdk.Method))
	case "enum_constant":
		b.Declare(n.Get("name"), member(b, n, sdk.Field))
		b.Link(n.Get("name"), sdk.ValueRole, classOf(n).Then(sdk.Instance))
	case "field_declaration", "constant_declaration":
		for _, declarator := range n.All("declarator") {
			b.Declare(declarator.Get("name"), member(b, n, sdk.Field))
			b.Link(declarator.Get("name"), sdk.ValueRole, variableOrigins(b, n, declarator))
			linkOwner(b, declarator.Get("name"))
		}
	case "local_variable_declaration":
		for _, declarator := range n.All("declarator") {
			d := typed(b, n, sdk.Variable)
			if d.Holds == "var" {
				d.Holds = syntax.BareType(b.Text(declarator.Get("value").Get("type")))
			}
			b.DeclareFrom(declarator.Start, declarator.Get("name"), d)
			b.Link(declarator.Get("name"), sdk.ValueRole, variableOrigins(b, n, declarator))
		}
	case "formal_parameter", "spread_parameter":
		value := variableOrigins(b, n, n)
		if n.Parent.Up().Is("record_declaration") {
			b.Declare(paramName(n), member(b, n, sdk.Field))
			b.Link(paramName(n), sdk.ResultRole, value) // it is a method too
		}
		b.Link(paramName(n), sdk.ValueRole, value)
		b.Declare(paramName(n), typed(b, n, sdk.Parameter))
	case "catch_formal_parameter", "resource", "enhanced_for_statement", "instanceof_expression":
		d := typed(b, n, sdk.Variable)
		if d.Span = n.Get("name").Where(); n.Is("catch_formal_parameter") {
			d.Type = n.Find("catch_type").Where()
		}
		b.DeclareFrom(d.Span.Start, n.Get("name"), d)
		b.Link(n.Get("name"), sdk.ValueRole, variableOrigins(b, n, n))
	case "type_pattern", "record_pattern_component":
		b.DeclareFrom(n.Start, n.Find("identifier"), sdk.Decl{Scope: b.Scope})
		b.Link(n.Find("identifier"), sdk.ValueRole, variableOrigins(b, n, n))
	case "lambda_expression":
		lambda(b, n)
	}
}

func lambda(b *syntax.Builder, n *syntax.Node) {
	names := n.Get("parameters").Items()
	if n.Get("parameters").Is("identifier") {
		names = []*syntax.Node{n.Get("parameters")}
	}
	for _, name := range names {
		if !name.Is("identifier") {
			continue
		}
		b.Declare(name, sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope})
		if len(names) == 1 {
			b.Link(name, sdk.ValueRole, lambdaOrigins(b, n))
		}
	}
}

// linkOwner ties a member of an anonymous class to it. Any other class is found by its name.
func linkOwner(b *syntax.Builder, name *syntax.Node) {
	if owner := classOf(name); owner[0].Root == sdk.BodyRoot {
		b.Link(name, sdk.OwnerRole, owner)
	}
}

func visitExpression(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "switch_label":
		for _, constant := range n.Items() {
			if constant.Is("identifier") {
				b.UseOf(constant, sdk.Plain, nil, origins(b, n.Within("switch_expression").Get("condition")))
			}
		}
	case "field_access":
		if n.Get("field").Is("identifier") {
			b.UseOf(n.Get("field"), sdk.Member, n.Get("object"), origins(b, n.Get("object")))
		}
	case "method_reference", "scoped_type_identifier", "scoped_identifier":
		if items := n.Items(); len(items) > 1 {
			b.UseOf(items[len(items)-1], sdk.Member, items[0], origins(b, items[0]))
		}
	case "element_value_pair":
		b.Use(n.Get("key"), sdk.Key, b.LastName(n.Parent.Up().Get("name")))
	case "method_invocation":
		if object := n.Get("object"); object != nil {
			b.UseOf(n.Get("name"), sdk.Member, object, origins(b, object))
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
		b.Link(n.Get("name"), sdk.SuperRole, typeOrigins(b, super))
	}
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n.Get("parameters"))
	b.Declare(n.Get("name"), d)
}

func method(b *syntax.Builder, n *syntax.Node) {
	d := member(b, n, sdk.Method)
	d.Scope, d.Abstract = b.Outer(), n.Get("body") == nil
	d.ParamList, d.Params = n.Get("parameters").Where(), params(b, n.Get("parameters"))
	if n.Is("method_declaration") {
		b.LinkResult(n.Get("name"), 0, typeOrigins(b, n.Get("type")))
	} else {
		d.Kind = sdk.Constructor
	}
	linkOwner(b, n.Get("name"))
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
	// The qualifier of a static import, or of a nested class, is a class. By custom no package has a capital.
	for part := path; part != nil; part = part.Get("scope") {
		if name := b.LastName(part); name != nil && unicode.IsUpper(rune(b.Text(name)[0])) {
			b.Use(name, sdk.Foreign, nil)
		}
	}
	i.Target = strings.ReplaceAll(i.Module, ".", "/")
	b.Facts.Imports = append(b.Facts.Imports, i)
	b.Skip(n)
}
