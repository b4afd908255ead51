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
		Language:      language,
		Visit:         visit,
		Namespaces:    namespaces,
		CommonMembers: commonMembers,
		Tokens: map[string]sdk.TokenKind{
			"identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "property_identifier": sdk.Identifier,
			"shorthand_property_identifier": sdk.Identifier, "shorthand_property_identifier_pattern": sdk.Identifier,
			"private_property_identifier": sdk.Identifier, "comment": sdk.Comment, "number": sdk.Number,
			"statement_identifier": sdk.Identifier,
			"string":               sdk.String, "template_string": sdk.String, "regex": sdk.String, "jsx_text": sdk.String,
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
		interface_declaration type_alias_declaration index_signature conditional_type labeled_statement`), classes...) {
		g.Scopes[block] = sdk.BlockScope
	}
	return g
}

// The namespaces. A constant and a type may share a name, and so may a label.
const (
	values = 1 << iota
	types
	labels
)

// namesOfEither are the nodes whose names may be those of values, of types, or of both.
var namesOfEither = strings.Fields(`enum_declaration internal_module import_specifier import_clause namespace_import
	import_require_clause export_specifier export_statement nested_type_identifier nested_identifier`)

func namespaces(name *syntax.Node) uint {
	switch {
	case name.Is("statement_identifier"):
		return labels
	case name.Parent.Is(classes...), name.Parent.Is(namesOfEither...):
		return values | types
	case name.Is("type_identifier"):
		return types
	}
	return values
}

func visit(b *syntax.Builder, n *syntax.Node) {
	visitModule(b, n)
	visitDeclaration(b, n)
	visitExpression(b, n)
	visitFlow(b, n)
	visitCases(b, n)
}

func visitDeclaration(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "labeled_statement":
		b.Declare(n.Get("label"), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Scope})
	case "function_declaration", "generator_function_declaration", "function_signature":
		b.Declare(n.Get("name"), callable(b, n, declaration(b, n, sdk.Function, b.Outer())))
	case "function_expression", "function", "generator_function":
		b.Declare(n.Get("name"), callable(b, n, sdk.Decl{Kind: sdk.Function, Scope: b.Scope, Span: n.Span}))
	case "arrow_function", "catch_clause":
		bind(b, n.Get("parameter"), sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope}, callbackOrigins(b, n, 0))
	case "formal_parameters":
		declareParams(b, n)
	case "class_declaration", "abstract_class_declaration", "class", "interface_declaration", "type_alias_declaration":
		typeDeclaration(b, n)
	case "function_type", "call_signature":
		linkSignature(b, n)
	case "intersection_type":
		b.Link(n.Find("&"), sdk.SuperRole, alternatives(b, n.Items(), typeOrigins))
	case "enum_declaration", "internal_module":
		b.Declare(n.Get("name"), declaration(b, n, sdk.Type, b.Scope))
	case "type_parameter", "mapped_type_clause", "index_signature", "infer_type":
		name := n.Get("name")
		if n.Is("infer_type") {
			name = n.First()
		}
		b.Declare(name, sdk.Decl{Kind: sdk.Type, Scope: b.Scope})
		b.Link(name, sdk.ValueRole, orUnknown(typeOrigins(b, n.Get("constraint"))))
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
		loopVariable(b, n)
	case "method_definition", "method_signature", "abstract_method_signature":
		d := callable(b, n, member(b, n, sdk.Method))
		if d.Abstract = n.Get("body") == nil; b.Text(n.Get("name")) == "constructor" {
			d.Kind = sdk.Constructor
		}
		b.Declare(memberName(n.Get("name")), d)
	case "field_definition", "public_field_definition", "property_signature":
		name := n.Find("property_identifier", "private_property_identifier")
		b.Declare(memberName(name), holding(b, n, n.Get("value"), member(b, n, sdk.Field)))
		b.Link(name, sdk.ValueRole, declaredOrigins(b, n))
	}
}

func visitExpression(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "pair":
		if value := n.Get("value"); value.Is(functionValues...) && n.Get("key").Is("property_identifier") {
			b.Declare(n.Get("key"), callable(b, value, member(b, n, sdk.Method)))
		}
		b.UseOf(n.Get("key"), sdk.Key, nil, expectedOrigins(b, n.Parent))
	case "object":
		if hasMethods(n) {
			b.Link(n, sdk.SuperRole, expectedOrigins(b, n))
		}
	case "assignment_expression":
		assignment(b, n)
	case "shorthand_property_identifier":
		b.UseOf(n, sdk.Shorthand, nil, expectedOrigins(b, n.Parent))
	case "shorthand_property_identifier_pattern":
		b.Use(n, sdk.Shorthand, nil)
	case "jsx_attribute":
		b.UseOf(n.Find("property_identifier"), sdk.Key, nil, propsOrigins(b, n.Parent.Get("name")))
	case "return_statement":
		if n.First() != nil {
			linkReturned(b, n.First())
		}
	case "arrow_function":
		if body := n.Get("body"); body != nil && !body.Is("statement_block") {
			linkReturned(b, body)
		}
	case "property_identifier": // in a pattern that is assigned to, say
		b.Use(n, sdk.Key, nil)
	case "member_expression", "nested_type_identifier", "nested_identifier":
		if items := n.Items(); len(items) > 1 {
			b.UseOf(memberName(items[len(items)-1]), sdk.Member, items[0], origins(b, items[0]))
		}
	case "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element":
		if name := n.Get("name"); isHTMLTag(b, name) {
			b.Skip(name)
		}
	case "call_expression", "new_expression":
		call(b, n)
	}
}

func isHTMLTag(b *syntax.Builder, name *syntax.Node) bool {
	return name.Is("identifier") && unicode.IsLower(rune(b.Text(name)[0]))
}

// propsOrigins returns the type whose members the attributes of a JSX element are.
func propsOrigins(b *syntax.Builder, tag *syntax.Node) syntax.Origins {
	if isHTMLTag(b, tag) {
		return syntax.Builtin()
	}
	return origins(b, tag).With(sdk.Step{Kind: sdk.Argument})
}

func hasMethods(object *syntax.Node) bool {
	return slices.ContainsFunc(object.Children, func(n *syntax.Node) bool {
		return n.Is("method_definition") || n.Get("value").Is(functionValues...)
	})
}

func typeDeclaration(b *syntax.Builder, n *syntax.Node) {
	d := declaration(b, n, sdk.Type, b.Outer())
	d.Abstract = n.Is("interface_declaration")
	if n.Is("class") && n.Parent.Is("variable_declarator") { // only its body sees the name of such a class
		d.Scope = b.Scope
	}
	at, _ := typeAt(n)
	for _, super := range supers(n) {
		if name := syntax.BareType(b.Text(super)); name != "" {
			d.Supers = append(d.Supers, name)
		}
		b.Link(at, sdk.SuperRole, typeOrigins(b, super))
	}
	b.Declare(n.Get("name"), d)
	if n.Is("type_alias_declaration") {
		b.Link(at, sdk.ValueRole, orUnknown(typeOrigins(b, n.Get("value"))))
	}
}

// declaredOrigins returns the origins of a variable or a field. One that holds a function is declared as one instead.
func declaredOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch value := n.Get("value"); {
	case value.Is(functionValues...):
		return nil
	case n.Get("type") != nil:
		return orUnknown(typeOrigins(b, n.Get("type")))
	case value != nil:
		return origins(b, value)
	}
	return nil
}

func loopVariable(b *syntax.Builder, n *syntax.Node) {
	value := syntax.Builtin()
	if n.Find("of") != nil {
		value = origins(b, n.Get("right")).Then(sdk.Iterated)
	}
	if n.Find("var") != nil {
		bind(b, n.Get("left"), sdk.Decl{Scope: b.Nearest()}, value)
	} else if n.Find("let", "const") != nil {
		bind(b, n.Get("left"), sdk.Decl{Scope: b.Scope}, value)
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
	d := sdk.Decl{Kind: kind, Scope: scope, Span: n.Span, Doc: b.CommentAbove(n)}
	if namespace := n.Up().Up(); namespace.Is("internal_module") &&
		(n.Is("export_statement") || namespace.Within("ambient_declaration") != nil) {
		d.Owner = b.Text(namespace.Get("name"))
	}
	return d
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
	// Only a class or an interface can be found by the owner's name.
	if owner := n.Parent.Up(); owner.Get("name") == nil || !owner.Is(classes...) && !owner.Is("interface_declaration") {
		name := memberName(n.Find("property_identifier", "private_property_identifier"))
		b.Link(name, sdk.OwnerRole, syntax.Body(n.Parent))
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
	if written := function.Get("return_type"); written != nil {
		linkResult(b, function, orUnknown(typeOrigins(b, written)))
	}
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
	for i, n := range list.Items() {
		pattern, _ := paramParts(n)
		value := callbackOrigins(b, list.Parent, i)
		if n.Get("type") != nil {
			value = orUnknown(typeOrigins(b, n.Get("type")))
		}
		if pattern.Is("rest_pattern") {
			pattern = pattern.First()
		} else if !pattern.Is("identifier") { // a call's argument is matched with the whole pattern
			b.Link(pattern, sdk.ValueRole, value)
		}
		d := annotated(b, n.Get("type"), sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span})
		if n.Find("accessibility_modifier", "readonly") != nil { // a parameter that is also a property
			d.Owner = b.Text(n.Within(classes...).Get("name"))
		}
		bind(b, pattern, d, value)
	}
}

// bind declares the names in a pattern that takes a value apart.
func bind(b *syntax.Builder, pattern *syntax.Node, d sdk.Decl, value syntax.Origins) {
	part := sdk.Decl{Kind: d.Kind, Scope: d.Scope, Span: d.Span}
	switch {
	case pattern.Is("identifier", "shorthand_property_identifier_pattern"):
		d.Shorthand = !pattern.Is("identifier")
		if d.Shorthand {
			b.Link(pattern, sdk.ReceiverRole, orUnknown(value))
			value = value.Select(b.Text(pattern))
		}
		if b.Redeclared(d.Scope, pattern) != nil { // var may repeat a name
			b.LinkAssigned(pattern, value)
			return
		}
		b.Declare(pattern, d)
		b.Link(pattern, sdk.ValueRole, value)
	case pattern.Is("pair_pattern"):
		b.UseOf(pattern.Find("property_identifier"), sdk.Key, nil, value)
		bind(b, pattern.Get("value"), part, value.Select(b.Text(pattern.Get("key"))))
	case pattern.Is("assignment_pattern", "object_assignment_pattern"):
		bind(b, pattern.Get("left"), part, value)
	case pattern.Is("object_pattern", "rest_pattern"):
		for _, item := range pattern.Items() {
			bind(b, item, part, value)
		}
	case pattern.Is("array_pattern"):
		for _, item := range pattern.Items() {
			if item.Is("rest_pattern") {
				bind(b, item, part, value)
			} else {
				bind(b, item, part, value.Then(sdk.Iterated))
			}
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
		bind(b, n.Get("name"), holding(b, n, n.Get("value"), d), declaredOrigins(b, n))
	}
}

// assignment declares the members that JavaScript makes by assigning to them.
func assignment(b *syntax.Builder, n *syntax.Node) {
	left, value := n.Get("left"), n.Get("right")
	object, name := left.Get("object"), left.Get("property")
	if left.Is("identifier") {
		b.LinkAssigned(left, origins(b, value))
	}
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
		first := slices.IndexFunc(b.Facts.Decls, func(o sdk.Decl) bool {
			return o.Name == b.Text(name) && o.Owner == d.Owner && (o.IsMember() || o.Owner != "")
		})
		if first >= 0 && b.Facts.Decls[first].Type.Empty() && b.Facts.Decls[first].Kind == sdk.Field {
			b.Link(&syntax.Node{Span: b.Facts.Decls[first].NameSpan}, sdk.ValueRole, origins(b, value))
		}
		// TypeScript declares its fields, in this class or in one that it extends.
		inConstructor := b.Text(n.Within("method_definition").Get("name")) == "constructor"
		if first >= 0 || class != nil && isTyped(b.Path) || class.Find("class_heritage") != nil && !inConstructor {
			return
		}
	case owner == "exports" || owner == "module.exports":
		if d.Kind = sdk.Variable; d.IsCallable() {
			d.Kind = sdk.Function
		}
		d.Owner = "exports"
		b.Facts.Exports = append(b.Facts.Exports, sdk.Export{Name: b.Text(name), At: name.Start})
	case d.Kind == sdk.Method && owner != "module" && b.Scope == 0:
		d.Owner = syntax.BareType(owner)
	default:
		return
	}
	b.DeclareFrom(b.Facts.Scopes[0].End, name, d) // no plain name refers to it
	b.Link(name, sdk.OwnerRole, origins(b, object))
	if !value.Is(functionValues...) {
		b.Link(name, sdk.ValueRole, origins(b, value))
	}
}

// supers returns the types that a class or an interface extends or implements.
func supers(n *syntax.Node) []*syntax.Node {
	var all []*syntax.Node
	for _, clause := range append(n.Find("class_heritage").Items(), n.Find("extends_type_clause")) {
		if clause.Is("extends_clause", "implements_clause", "extends_type_clause") {
			all = append(all, clause.Items()...)
		} else if clause != nil {
			all = append(all, clause)
		}
	}
	return slices.DeleteFunc(all, func(n *syntax.Node) bool { return n.Is("type_arguments") })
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
