package typescript

import (
	"slices"
	"strings"
	"unicode"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

var (
	classes        = []string{"class_declaration", "abstract_class_declaration", "class"}
	functionValues = []string{"function_expression", "function", "generator_function", "arrow_function"}
)

func newGrammar(language *sitter.Language) *syntax.Grammar {
	g := &syntax.Grammar{
		Language: language,
		Visit:    visit,
		Tokens: map[string]sdk.TokenKind{
			"identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "property_identifier": sdk.Identifier,
			"shorthand_property_identifier": sdk.Identifier, "shorthand_property_identifier_pattern": sdk.Identifier,
			"private_property_identifier": sdk.Identifier, "comment": sdk.Comment, "number": sdk.Number,
			"string": sdk.String, "template_string": sdk.String, "regex": sdk.String, "jsx_text": sdk.String,
		},
		Inlays: []string{"template_substitution"},
		Scopes: map[string]sdk.ScopeKind{},
	}
	for _, function := range append(strings.Fields(`function_declaration generator_function_declaration function_signature
		method_definition method_signature abstract_method_signature call_signature construct_signature function_type
		constructor_type`), functionValues...) {
		g.Scopes[function] = sdk.FunctionScope
	}
	for _, block := range append(strings.Fields(`statement_block for_statement for_in_statement catch_clause switch_body
		interface_declaration type_alias_declaration index_signature conditional_type`), classes...) {
		g.Scopes[block] = sdk.BlockScope
	}
	return g
}

func visit(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "import_statement":
		importStatement(b, n)
	case "export_specifier":
		exportSpecifier(b, n)
	case "function_declaration", "generator_function_declaration", "function_signature":
		b.Declare(n.Get("name"), callable(b, n, declaration(b, n, sdk.Function, b.Outer())))
	case "function_expression", "function", "generator_function":
		b.Declare(n.Get("name"), callable(b, n, sdk.Decl{Kind: sdk.Function, Scope: b.Scope, Span: n.Span}))
	case "arrow_function", "catch_clause":
		bind(b, n.Get("parameter"), sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope})
	case "formal_parameters":
		declareParams(b, n)
	case "class_declaration", "abstract_class_declaration", "class", "interface_declaration", "type_alias_declaration":
		d := declaration(b, n, sdk.Type, b.Outer())
		d.Supers, d.Abstract = supers(b, n), n.Is("interface_declaration")
		b.Declare(n.Get("name"), d)
	case "enum_declaration", "internal_module":
		b.Declare(n.Get("name"), declaration(b, n, sdk.Type, b.Scope))
	case "type_parameter", "mapped_type_clause", "index_signature":
		b.Declare(n.Get("name"), sdk.Decl{Kind: sdk.Type, Scope: b.Scope})
	case "infer_type":
		b.Declare(n.First(), sdk.Decl{Kind: sdk.Type, Scope: b.Scope})
	case "enum_body":
		for _, item := range n.Items() {
			if item.Is("enum_assignment") {
				item = item.Get("name")
			}
			b.Declare(item, sdk.Decl{Kind: sdk.Field, Owner: b.Text(n.Parent.Get("name"))})
		}
	case "variable_declarator":
		variable(b, n)
	case "for_in_statement":
		if n.Find("var") != nil {
			bind(b, n.Get("left"), sdk.Decl{Scope: b.Nearest()})
		} else if n.Find("let", "const") != nil {
			bind(b, n.Get("left"), sdk.Decl{Scope: b.Scope})
		}
	case "method_definition", "method_signature", "abstract_method_signature":
		d := callable(b, n, member(b, n, sdk.Method))
		if d.Abstract = n.Get("body") == nil; b.Text(n.Get("name")) == "constructor" {
			d.Kind = sdk.Constructor
		}
		b.Declare(memberName(n.Get("name")), d)
	case "field_definition", "public_field_definition", "property_signature":
		name := n.Find("property_identifier", "private_property_identifier")
		b.Declare(memberName(name), holding(b, n, n.Get("value"), member(b, n, sdk.Field)))
	case "pair", "pair_pattern":
		if value := n.Get("value"); value.Is(functionValues...) {
			b.Declare(n.Get("key"), callable(b, value, member(b, n, sdk.Method)))
		}
		b.Use(n.Get("key"), sdk.Key, nil)
	case "assignment_expression":
		assignment(b, n)
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		b.Use(n, sdk.Shorthand, nil)
	case "property_identifier": // in a JSX attribute, say
		b.Use(n, sdk.Key, nil)
	case "member_expression", "nested_type_identifier", "nested_identifier":
		if items := n.Items(); len(items) > 1 {
			b.UseMember(memberName(items[len(items)-1]), items[0])
		}
	case "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element":
		if name := n.Get("name"); name.Is("identifier") && unicode.IsLower(rune(b.Text(name)[0])) {
			b.Skip(name) // an HTML tag
		}
	case "call_expression", "new_expression":
		call(b, n)
	}
}

// memberName leaves the # out of a private name, since it stays when the name is changed.
func memberName(n *syntax.Node) *syntax.Node {
	if n.Is("private_property_identifier") {
		n.Start++
		n.Type = "property_identifier"
	}
	return n
}

// declaration describes n with the export keyword and the comment before it.
func declaration(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind, scope int) sdk.Decl {
	if n.Parent.Is("export_statement") {
		n = n.Parent
	}
	return sdk.Decl{Kind: kind, Scope: scope, Span: n.Span, Doc: b.CommentAbove(n)}
}

func member(b *syntax.Builder, n *syntax.Node, kind sdk.DeclKind) sdk.Decl {
	d := declaration(b, n, kind, 0)
	d.Private = b.Text(n.Find("accessibility_modifier")) == "private" || n.Find("private_property_identifier") != nil
	switch owner := n.Parent.Up(); {
	case owner.Is(classes...), owner.Is("interface_declaration", "type_alias_declaration"):
		d.Owner = b.Text(owner.Get("name"))
	case n.Parent.Is("object"):
		d.Owner = b.Text(n.Within("variable_declarator").Get("name"))
	}
	return d
}

func annotated(b *syntax.Builder, annotation *syntax.Node, d sdk.Decl) sdk.Decl {
	d.Type, d.Holds = annotation.First().Where(), syntax.BareType(b.Text(annotation.First()))
	return d
}

// holding completes the declaration of something that has a type or an initial value.
func holding(b *syntax.Builder, n, value *syntax.Node, d sdk.Decl) sdk.Decl {
	if value.Is(functionValues...) {
		if d.Kind == sdk.Field {
			d.Kind = sdk.Method
		} else {
			d.Kind = sdk.Function
		}
		return callable(b, value, d)
	}
	if d = annotated(b, n.Get("type"), d); d.Holds == "" && value.Is("new_expression") {
		d.Holds = b.Text(b.LastName(value.Get("constructor")))
	}
	return d
}

func callable(b *syntax.Builder, function *syntax.Node, d sdk.Decl) sdk.Decl {
	d = annotated(b, function.Get("return_type"), d)
	d.ParamList = function.Get("parameters").Where()
	for _, n := range function.Get("parameters").Items() {
		p := sdk.Param{Span: n.Span, Type: n.Get("type").First().Where()}
		pattern, value := paramParts(n)
		p.Default = value.Where()
		switch {
		case pattern.Is("rest_pattern"):
			pattern, p.Kind = pattern.First(), sdk.Variadic
		case pattern.Is("this"):
			p.Kind = sdk.Receiver
		case value != nil || n.Is("optional_parameter"):
			p.Kind = sdk.Optional
		}
		if pattern.Is("identifier") {
			p.Name = b.Text(pattern)
		}
		d.Params = append(d.Params, p)
	}
	return d
}

// paramParts returns the pattern and the default of a parameter, in either grammar.
func paramParts(n *syntax.Node) (pattern, value *syntax.Node) {
	switch {
	case n.Is("required_parameter", "optional_parameter"):
		return n.Get("pattern"), n.Get("value")
	case n.Is("assignment_pattern"):
		return n.Get("left"), n.Get("right")
	}
	return n, nil
}

func declareParams(b *syntax.Builder, list *syntax.Node) {
	for _, n := range list.Items() {
		pattern, _ := paramParts(n)
		d := annotated(b, n.Get("type"), sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span})
		if n.Find("accessibility_modifier", "readonly") != nil { // a parameter that is also a property
			d.Owner = b.Text(n.Within(classes...).Get("name"))
		}
		bind(b, pattern, d)
	}
}

// bind declares the names in a pattern.
func bind(b *syntax.Builder, pattern *syntax.Node, d sdk.Decl) {
	part := sdk.Decl{Kind: d.Kind, Scope: d.Scope, Span: d.Span}
	switch {
	case pattern.Is("identifier", "shorthand_property_identifier_pattern"):
		if d.Shorthand = !pattern.Is("identifier"); b.Declared(d.Scope, b.Text(pattern)) == nil { // var may repeat a name
			b.Declare(pattern, d)
		}
	case pattern.Is("pair_pattern"):
		bind(b, pattern.Get("value"), part)
	case pattern.Is("assignment_pattern", "object_assignment_pattern"):
		bind(b, pattern.Get("left"), part)
	case pattern.Is("object_pattern", "array_pattern", "rest_pattern"):
		for _, item := range pattern.Items() {
			bind(b, item, part)
		}
	}
}

func variable(b *syntax.Builder, n *syntax.Node) {
	d := declaration(b, n.Parent, sdk.Variable, b.Scope)
	if n.Parent.Is("variable_declaration") {
		d.Scope = b.Nearest()
	}
	if len(n.Parent.Items()) > 1 {
		d.Span = n.Span
	}
	if !require(b, n, d) {
		bind(b, n.Get("name"), holding(b, n, n.Get("value"), d))
	}
}

// assignment declares the members that JavaScript makes by assigning to them.
func assignment(b *syntax.Builder, n *syntax.Node) {
	left, value := n.Get("left"), n.Get("right")
	object, name := left.Get("object"), left.Get("property")
	if !left.Is("member_expression") || !name.Is("property_identifier") {
		return
	}
	d := holding(b, n, value, sdk.Decl{Kind: sdk.Field, Span: n.Span, Doc: b.CommentAbove(n)})
	switch owner := strings.TrimSuffix(b.Text(object), ".prototype"); {
	case owner == "this":
		class := n.Within(classes...)
		if d.Owner = b.Text(class.Get("name")); class == nil {
			d.Owner = b.Text(n.Within("function_declaration").Get("name"))
		}
		declared := slices.ContainsFunc(b.Facts.Decls, func(o sdk.Decl) bool {
			return o.Name == b.Text(name) && o.Owner == d.Owner && (o.IsMember() || o.Owner != "")
		})
		if declared || class.Find("class_heritage") != nil && b.Text(n.Within("method_definition").Get("name")) != "constructor" {
			return
		}
	case owner == "exports" || owner == "module.exports":
		if d.Kind = sdk.Variable; d.IsCallable() {
			d.Kind = sdk.Function
		}
		b.DeclareFrom(b.Facts.Scopes[0].End, name, d) // a name of the module, though not in its scope
		return
	case d.Kind == sdk.Method && owner != "module" && b.Scope == 0:
		d.Owner = syntax.BareType(owner)
	default:
		return
	}
	b.Declare(name, d)
}

func supers(b *syntax.Builder, n *syntax.Node) []string {
	var names []string
	for _, clause := range append(n.Find("class_heritage").Items(), n.Find("extends_type_clause")) {
		items := clause.Items()
		if clause.Is("identifier", "member_expression") {
			items = []*syntax.Node{clause}
		}
		for _, item := range items {
			if name := syntax.BareType(b.Text(item)); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func call(b *syntax.Builder, n *syntax.Node) {
	statement := n.Parent
	if statement.Is("await_expression") {
		statement = statement.Parent
	}
	if list := n.Get("arguments"); list.Is("arguments") {
		b.Call(n, b.LastName(n.First()), list, !statement.Is("expression_statement"),
			func(arg *syntax.Node, a *sdk.Arg) { a.Spread = arg.Is("spread_element") })
	}
}
