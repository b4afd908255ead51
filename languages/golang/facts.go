package golang

import (
	"go/token"
	"regexp"
	"strings"

	"github.com/smacker/go-tree-sitter/golang"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var grammar = syntax.Grammar{
	Language:      golang.GetLanguage(),
	Visit:         visit,
	Namespaces:    namespaces,
	CommonMembers: commonMembers,
	SelfContained: []string{
		"function_declaration", "method_declaration", "type_declaration", "var_declaration", "const_declaration",
	},
	Tokens: map[string]sdk.TokenKind{
		"identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "field_identifier": sdk.Identifier,
		"package_identifier": sdk.Identifier, "label_name": sdk.Identifier, "comment": sdk.Comment,
		"interpreted_string_literal": sdk.String, "raw_string_literal": sdk.String, "rune_literal": sdk.String,
		"int_literal": sdk.Number, "float_literal": sdk.Number, "imaginary_literal": sdk.Number,
	},
	Scopes: map[string]sdk.ScopeKind{
		"function_declaration": sdk.FunctionScope, "method_declaration": sdk.FunctionScope, "func_literal": sdk.FunctionScope,
		"method_elem": sdk.FunctionScope, "function_type": sdk.FunctionScope, "type_spec": sdk.BlockScope,
		"block": sdk.BlockScope, "if_statement": sdk.BlockScope, "for_statement": sdk.BlockScope,
		"expression_switch_statement": sdk.BlockScope, "type_switch_statement": sdk.BlockScope,
		"expression_case": sdk.BlockScope, "type_case": sdk.BlockScope, "default_case": sdk.BlockScope,
		"communication_case": sdk.BlockScope,
	},
}

// namespaces keeps the labels of statements apart from all other names.
func namespaces(name *syntax.Node) uint {
	if name.Is("label_name") {
		return 2
	}
	return 1
}

// neverBuilt matches the constraint of a file that is run by itself, such as a generator beside a package.
var neverBuilt = regexp.MustCompile(`(?m)^//go:build ignore\b`)

func visit(b *syntax.Builder, n *syntax.Node) {
	visitNames(b, n)
	visitFlow(b, n)
}

func visitNames(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "package_clause":
		b.Facts.Package = b.Text(n.First())
		b.Facts.Standalone = neverBuilt.MatchString(b.Text(&syntax.Node{Span: text.Span{End: n.Start}}))
		b.Skip(n)
	case "labeled_statement":
		b.Declare(n.Get("label"), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Nearest()})
	case "struct_type", "interface_type":
		linkBody(b, n)
	case "import_spec":
		importSpec(b, n)
	case "function_declaration", "method_declaration", "method_elem":
		function(b, n)
	case "parameter_declaration", "variadic_parameter_declaration", "type_parameter_declaration":
		parameter(b, n)
	case "type_spec", "type_alias":
		typeSpec(b, n)
	case "field_declaration":
		owner := b.Text(n.Within("type_spec").Get("name"))
		for _, name := range n.All("name") {
			b.Declare(name, typed(b, n, sdk.Decl{Kind: sdk.Field, Span: n.Span, Owner: owner, Doc: b.CommentAbove(n), Private: private(b, name)}))
			b.Link(name, sdk.ValueRole, typeOrigins(n.Get("type")))
		}
	case "var_spec", "const_spec":
		variables(b, n, n.All("name"), n.Get("value"))
	case "short_var_declaration", "range_clause", "receive_statement":
		if n.Find(":=") != nil {
			variables(b, n, n.Get("left").Items(), n.Get("right"))
		}
	case "type_switch_statement":
		b.DeclareFrom(n.Get("value").Where().End, n.Get("alias").First(), sdk.Decl{Scope: b.Scope})
		b.Link(n.Get("alias").First(), sdk.ValueRole, origins(b, n.Get("value")))
	case "selector_expression":
		b.UseOf(n.Get("field"), sdk.Member, n.Get("operand"), origins(b, n.Get("operand")))
	case "qualified_type":
		b.UseMember(n.Get("name"), n.Get("package"))
	case "keyed_element":
		key(b, n)
	case "call_expression":
		b.Call(n, b.LastName(n.Get("function")), n.Get("arguments"),
			!n.Parent.Is("expression_statement", "go_statement", "defer_statement"),
			func(arg *syntax.Node, a *sdk.Arg) { a.Spread = arg.Is("variadic_argument") })
	}
}

func private(b *syntax.Builder, name *syntax.Node) bool { return !token.IsExported(b.Text(name)) }

func typed(b *syntax.Builder, n *syntax.Node, d sdk.Decl) sdk.Decl {
	d.Type, d.Holds = n.Get("type").Where(), syntax.BareType(b.Text(n.Get("type")))
	return d
}

// withKeyword returns the declaration that a spec stands alone in, or else the spec.
func withKeyword(spec *syntax.Node) *syntax.Node {
	if spec.Parent.Is("type_declaration", "var_declaration", "const_declaration") && spec.Parent.Find("(") == nil {
		return spec.Parent
	}
	return spec
}

func function(b *syntax.Builder, n *syntax.Node) {
	name, list := n.Get("name"), n.Get("parameters")
	d := sdk.Decl{
		Kind: sdk.Function, Span: n.Span, Doc: b.CommentAbove(n), Private: private(b, name),
		Type: n.Get("result").Where(), ParamList: list.Where(), Params: params(b, list),
	}
	if result := n.Get("result"); result.Is("parameter_list") {
		d.Holds = syntax.BareType(b.Text(result.First().Get("type")))
	} else {
		d.Holds = syntax.BareType(b.Text(result))
	}
	switch n.Type {
	case "method_declaration":
		d.Kind, d.Owner = sdk.Method, syntax.BareType(b.Text(n.Get("receiver").First().Get("type")))
	case "method_elem":
		d.Kind, d.Owner, d.Abstract = sdk.Method, b.Text(n.Within("type_spec").Get("name")), true
	}
	b.Declare(name, d)
	for i, result := range resultTypes(n) {
		b.LinkResult(name, i, typeOrigins(result))
	}
	receiverTypeParameters(b, n.Get("receiver").First().Get("type"))
}

// receiverTypeParameters declares the T of `func (s *Stack[T]) Push`, which is the method's own.
func receiverTypeParameters(b *syntax.Builder, receiver *syntax.Node) {
	if receiver.Is("pointer_type") {
		receiver = receiver.First()
	}
	for _, argument := range receiver.Get("type_arguments").Items() {
		name := b.LastName(argument)
		b.Declare(name, sdk.Decl{Kind: sdk.Type, Scope: b.Scope})
		b.Link(name, sdk.ValueRole, syntax.Unknown())
	}
}

func parameter(b *syntax.Builder, n *syntax.Node) {
	value := typeOrigins(n.Get("type"))
	if n.Is("variadic_parameter_declaration") {
		value = value.Then(sdk.ListOf)
	}
	// Only the body sees a parameter, so it may have the name of a package that the signature uses: `url *url.URL`.
	function := n.Parent.Up()
	kind, from := sdk.Parameter, function.Where().End
	if body := function.Get("body"); body != nil {
		from = body.Start
	}
	if n.Is("type_parameter_declaration") {
		kind, from = sdk.Type, 0
	}
	for _, name := range n.All("name") {
		b.DeclareFrom(from, name, typed(b, n, sdk.Decl{Kind: kind, Scope: b.Scope, Span: n.Span}))
		b.Link(name, sdk.ValueRole, value)
	}
}

func params(b *syntax.Builder, list *syntax.Node) []sdk.Param {
	var all []sdk.Param
	for _, group := range list.Items() {
		p := sdk.Param{Span: group.Span, Type: group.Get("type").Where()}
		if group.Is("variadic_parameter_declaration") {
			p.Kind = sdk.Variadic
		}
		names := group.All("name")
		if len(names) == 0 {
			all = append(all, p)
		}
		for i, name := range names {
			p.Name, p.Span = b.Text(name), name.Span
			if i == len(names)-1 {
				p.Span.End = group.End
			}
			all = append(all, p)
		}
	}
	return all
}

func typeSpec(b *syntax.Builder, n *syntax.Node) {
	name, body, whole := n.Get("name"), n.Get("type"), withKeyword(n)
	d := sdk.Decl{
		Kind: sdk.Type, Scope: b.Scope, Span: whole.Span, Doc: b.CommentAbove(whole),
		Private: private(b, name), Abstract: body.Is("interface_type"),
	}
	if n.Is("type_spec") {
		d.Scope = b.Outer()
	}
	for _, member := range append(body.Items(), body.First().Items()...) {
		if member.Is("type_elem") {
			d.Supers = append(d.Supers, syntax.BareType(b.Text(member)))
		} else if member.Is("field_declaration") && member.Get("name") == nil {
			d.Supers = append(d.Supers, syntax.BareType(b.Text(member.Get("type"))))
		}
	}
	switch {
	case n.Is("type_alias"):
		b.Link(name, sdk.ValueRole, typeOrigins(body))
	case !body.Is("struct_type", "interface_type"):
		b.Link(name, sdk.SuperRole, typeOrigins(body))
	}
	if d.Scope == 0 {
		b.Declare(name, d)
	} else {
		b.DeclareFrom(n.Start, name, d)
	}
}

func variables(b *syntax.Builder, n *syntax.Node, names []*syntax.Node, values *syntax.Node) {
	whole := withKeyword(n)
	for i, name := range names {
		if b.Text(name) == "_" || b.Scope > 0 && redeclares(b, n, b.Text(name)) {
			continue
		}
		d := typed(b, n, sdk.Decl{Scope: b.Scope, Span: whole.Span, Private: private(b, name)})
		if values := values.Items(); d.Holds == "" && i < len(values) && n.Is("var_spec", "short_var_declaration") {
			d.Holds = literalType(b, values[i])
		}
		b.Link(name, sdk.ValueRole, valueOrigins(b, n, values, i))
		if b.Scope == 0 {
			d.Doc = b.CommentAbove(whole)
			b.Declare(name, d)
		} else {
			b.DeclareFrom(n.End, name, d)
		}
	}
}

// redeclares reports whether := only assigns to name. A function's body is one scope with its parameters.
func redeclares(b *syntax.Builder, n *syntax.Node, name string) bool {
	inBody := n.Parent.Is("block") && b.Facts.Scopes[b.Outer()].Kind == sdk.FunctionScope
	return b.Declared(b.Scope, name) != nil || inBody && b.Declared(b.Outer(), name) != nil
}

func literalType(b *syntax.Builder, value *syntax.Node) string {
	if value.Is("unary_expression") {
		value = value.Get("operand")
	}
	switch {
	case value.Is("composite_literal", "type_assertion_expression"):
		return syntax.BareType(b.Text(value.Get("type")))
	case value.Is("call_expression") && b.Text(value.Get("function")) == "new":
		return syntax.BareType(b.Text(value.Get("arguments").First()))
	}
	return ""
}

// key tells the field of a struct literal from the key of a map literal, which is an expression.
func key(b *syntax.Builder, element *syntax.Node) {
	name := element.First().First()
	if !name.Is("identifier") {
		return
	}
	literal := element.Parent.Parent
	of := literal.Get("type")
	if !literal.Is("composite_literal") { // an element whose type is left out
		outer := literal.Within("composite_literal").Get("type")
		if of = outer.Get("element"); of == nil {
			of = outer.Get("value")
		}
	}
	if of.Is("generic_type") {
		of = of.Get("type")
	}
	hasNoFields := of.Is("map_type", "slice_type", "array_type", "implicit_length_array_type")
	// No field of another package is in lower case, so there the type must be a map.
	if !hasNoFields && (!of.Is("qualified_type") || !private(b, name)) {
		b.UseOf(name, sdk.Key, b.LastName(of), literalOrigins(element.Parent))
	}
}

var versionSuffix = regexp.MustCompile(`[./]v\d+$`)

func importSpec(b *syntax.Builder, n *syntax.Node) {
	module := strings.Trim(b.Text(n.Get("path")), "\"`")
	target := versionSuffix.ReplaceAllString(module, "")
	i := sdk.Import{
		Module: module, Target: target, Item: n.Span, Statement: n.Within("import_declaration").Where(),
		Alone: "import " + b.Text(n),
	}
	if n.Parent.Is("import_spec_list") {
		i.List = n.Parent.Span
	}
	switch alias := n.Get("name"); {
	case alias == nil:
		// The package's own name is not in this file; by custom it is the last element of its path.
		if name := strings.TrimSuffix(strings.TrimPrefix(target[strings.LastIndexByte(target, '/')+1:], "go-"), "-go"); text.IsName(name) {
			i.Name = name
		}
	case alias.Is("package_identifier"):
		i.Name = b.Text(alias)
		b.Declare(alias, sdk.Decl{Kind: sdk.Imported, Span: n.Span})
	}
	b.Facts.Imports = append(b.Facts.Imports, i)
}
