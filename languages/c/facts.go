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
const global = sdk.GlobalOwner

var (
	records    = []string{"struct_specifier", "class_specifier", "union_specifier"}
	names      = []string{"identifier", "field_identifier", "type_identifier", "qualified_identifier", "destructor_name", "operator_name"}
	grammarC   = grammarOf(c.GetLanguage(), namespacesOfC)
	grammarCpp = grammarOf(cpp.GetLanguage(), namespacesOfCpp)
)

// The namespaces.
const (
	ordinary = 1 << iota
	tags
	fields
	labels
)

func namespacesOfC(name *syntax.Node) uint {
	switch {
	case name.Is("statement_identifier"):
		return labels
	case name.Is("field_identifier"):
		return fields
	case name.Parent.Is(records...), name.Parent.Is("enum_specifier"):
		return tags
	}
	return ordinary
}

// namespacesOfCpp lets a tag stand without its keyword, and a member without its object.
func namespacesOfCpp(name *syntax.Node) uint {
	switch spaces := namespacesOfC(name); {
	case spaces == labels || spaces == tags:
		return spaces
	case name.Is("field_identifier"):
		return fields
	case name.Is("identifier") && name.Field != "declarator" && !strings.HasSuffix(name.Parent.Type, "declarator"):
		return ordinary | fields | tags
	case name.Is("identifier"):
		return ordinary
	}
	return ordinary | tags
}

func isC(path string) bool { return filepath.Ext(path) == ".c" }

func isHeader(path string) bool { return strings.HasPrefix(filepath.Ext(path), ".h") }

func grammarOf(language *sitter.Language, namespaces func(*syntax.Node) uint) *syntax.Grammar {
	return &syntax.Grammar{
		Language:      language,
		Visit:         visit,
		Namespaces:    namespaces,
		CommonMembers: commonMembers,
		Tokens: map[string]sdk.TokenKind{
			"identifier": sdk.Identifier, "field_identifier": sdk.Identifier, "type_identifier": sdk.Identifier, "namespace_identifier": sdk.Identifier,
			"comment": sdk.Comment, "string_literal": sdk.String, "raw_string_literal": sdk.String, "char_literal": sdk.String,
			"system_lib_string": sdk.String, "preproc_arg": sdk.String, "number_literal": sdk.Number,
			"statement_identifier": sdk.Identifier,
		},
		Scopes: map[string]sdk.ScopeKind{
			"field_declaration_list": sdk.TypeScope, "function_definition": sdk.FunctionScope, "lambda_expression": sdk.FunctionScope,
			"parameter_list": sdk.BlockScope, "compound_statement": sdk.BlockScope, "for_statement": sdk.BlockScope,
			"for_range_loop": sdk.BlockScope, "catch_clause": sdk.BlockScope, "template_declaration": sdk.BlockScope,
			"if_statement": sdk.BlockScope, "while_statement": sdk.BlockScope, "switch_statement": sdk.BlockScope,
		},
	}
}

func parse(name, source string, errorsOnly bool) (*sdk.Facts, error) {
	grammar := grammarCpp
	if isC(name) {
		grammar = grammarC
	}
	facts, err := grammar.ParseWith(backports, name, source, errorsOnly)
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
	visitDeclaration(b, n)
	visitExpression(b, n)
	visitCases(b, n)
}

// outsideTemplate returns the scope that n is declared in, given the scope that it stands in.
func outsideTemplate(b *syntax.Builder, n *syntax.Node, scope int) int {
	for ; n.Up().Is("template_declaration"); n = n.Parent {
		scope = b.Facts.Scopes[scope].Parent
	}
	return scope
}

// placed completes the declaration of a type or a constant: a class may own it, and no other file sees it in a source.
func placed(b *syntax.Builder, n *syntax.Node, d sdk.Decl) sdk.Decl {
	d.Scope = outsideTemplate(b, n, b.Scope)
	if b.Facts.Scopes[d.Scope].Kind == sdk.TypeScope {
		if isC(b.Path) || n.Is("preproc_def", "preproc_function_def") { // what stands in a struct is seen outside it too
			for b.Facts.Scopes[d.Scope].Kind == sdk.TypeScope {
				d.Scope = b.Facts.Scopes[d.Scope].Parent
			}
		} else {
			d.Owner = owner(b, n)
		}
	}
	d.Private = d.Scope == 0 && !isHeader(b.Path)
	return d
}

func record(b *syntax.Builder, n *syntax.Node) {
	d := placed(b, n, sdk.Decl{Kind: sdk.Type, Span: n.Span, Doc: b.CommentAbove(n)})
	at, own := recordOrigins(n)
	for _, super := range n.Find("base_class_clause").Items() {
		if !super.Is("access_specifier") {
			d.Supers = append(d.Supers, bareType(b, super))
			b.Link(at, sdk.SuperRole, typeOrigins(b, super))
		}
	}
	// The fields of a union without a name are reached as those of the struct around it.
	if n.Get("name") == nil && n.Parent.Is("field_declaration") && n.Parent.Get("declarator") == nil {
		outer, _ := recordOrigins(n.Within(records...))
		b.Link(outer, sdk.SuperRole, own)
	}
	b.Declare(n.Get("name"), d)
}

func enumerator(b *syntax.Builder, n *syntax.Node) {
	d := placed(b, n, sdk.Decl{Kind: sdk.Variable, Span: n.Span, Doc: b.CommentAbove(n)})
	if enum := n.Within("enum_specifier"); enum.Find("class", "struct") != nil {
		d.Kind, d.Owner, d.Private = sdk.Field, b.Text(enum.Get("name")), false
	}
	b.Declare(n.Get("name"), d)
}

func visitDeclaration(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "namespace_definition":
		if name := n.Get("name"); name != nil && n.Find("inline") == nil {
			b.Facts.Namespaces = append(b.Facts.Namespaces, sdk.Namespace{Span: n.Get("body").Where(), Name: b.Text(name)})
		}
	case "type_parameter_declaration", "optional_type_parameter_declaration", "variadic_type_parameter_declaration":
		b.Declare(n.Find("type_identifier"), sdk.Decl{Kind: sdk.Type, Scope: b.Scope})
		b.Link(n.Find("type_identifier"), sdk.ValueRole, syntax.Unknown())
	case "labeled_statement":
		b.Declare(n.Get("label"), sdk.Decl{Kind: sdk.JumpLabel, Scope: b.Nearest()})
	case "function_definition":
		function(b, n, n.Get("declarator"), outsideTemplate(b, n, b.Outer()))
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
		b.Link(name, sdk.ValueRole, typeOrigins(b, n.Get("type")))
	case "struct_specifier", "class_specifier", "union_specifier", "enum_specifier":
		if n.Get("body") != nil {
			record(b, n)
		}
	case "alias_declaration":
		d := sdk.Decl{Kind: sdk.Type, Span: n.Span, Supers: []string{bareType(b, n.Get("type"))}}
		b.Declare(n.Get("name"), placed(b, n, d))
		b.Link(n.Get("name"), sdk.ValueRole, typeOrigins(b, n.Get("type")))
	case "enumerator":
		enumerator(b, n)
	case "preproc_def", "preproc_function_def":
		b.Declare(n.Get("name"), placed(b, n, sdk.Decl{Kind: sdk.Variable, Span: n.Span, Doc: b.CommentAbove(n)}))
		b.Skip(n.Get("parameters"))
	case "preproc_include":
		include(b, n)
	}
}

func visitExpression(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "field_expression":
		object := origins(b, n.Get("argument"))
		if n.Find("->") != nil && !isC(b.Path) {
			object = object.Then(sdk.Awaited)
		}
		if field := n.Get("field"); !field.Is("qualified_identifier") {
			b.UseOf(unqualified(field), sdk.Member, n.Get("argument"), object)
		}
	case "qualified_identifier":
		name := n.Get("name")
		if name.Is("qualified_identifier") {
			name = name.Get("scope")
		}
		if scope := unqualified(n.Get("scope")); scope != nil {
			b.UseOf(unqualified(name), sdk.Member, scope, syntax.Named(scope))
		}
	case "field_designator":
		receiver := b.LastName(n.Within("declaration", "compound_literal_expression").Get("type"))
		b.UseOf(n.First(), sdk.Key, receiver, designated(b, n))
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

// isStatic reports whether other files cannot name a top-level declaration. In a header, those that include it can.
func isStatic(b *syntax.Builder, n *syntax.Node) bool {
	namespace := n.Within("namespace_definition")
	unnamed := namespace != nil && namespace.Get("name") == nil
	return !isHeader(b.Path) && (unnamed || b.Text(n.Find("storage_class_specifier")) == "static")
}

func declare(b *syntax.Builder, n, declarator *syntax.Node) {
	name, parameters := unwrap(declarator)
	d := typed(b, n, sdk.Variable)
	scope := outsideTemplate(b, n, b.Scope)
	if parameters != nil && !n.Is("type_definition") && b.Facts.Scopes[scope].Kind <= sdk.TypeScope {
		function(b, n, declarator, scope)
		return
	}
	b.Link(name, sdk.ValueRole, variableOrigins(b, n, declarator))
	switch d.Scope = scope; {
	case n.Is("type_definition"):
		d.Kind, d.Supers, d.Type, d.Doc = sdk.Type, []string{d.Holds}, text.Span{}, b.CommentAbove(n)
		b.Declare(name, placed(b, n, d))
		return
	case n.Is("field_declaration"):
		d.Kind, d.Owner = sdk.Field, owner(b, n)
		if record := n.Within(records...); record.Get("name") == nil {
			b.Link(name, sdk.OwnerRole, syntax.Body(record.Get("body")))
		}
	case b.Text(n.Find("storage_class_specifier")) == "extern": // it only names what another file defines
		return
	case scope > 0:
		if n.Is("for_range_loop") {
			d.Span = declarator.Span
		}
		b.DeclareFrom(declarator.Start, name, d)
		return
	}
	d.Doc, d.Private = b.CommentAbove(n), scope == 0 && isStatic(b, n)
	b.Declare(name, d)
}

func function(b *syntax.Builder, n, declarator *syntax.Node, scope int) {
	name, list := unwrap(declarator)
	d := typed(b, n, sdk.Method)
	d.Scope, d.Owner, d.Doc, d.Abstract, d.ParamList = scope, owner(b, n), b.CommentAbove(n), n.Get("body") == nil, list.Where()
	if owner := qualifier(name); owner != nil {
		d.Owner = b.Text(owner)
		b.Link(unqualified(name), sdk.OwnerRole, syntax.Named(owner))
	} else if n.Parent.Is("friend_declaration") {
		d.Owner = ""
	}
	name = unqualified(name)
	b.LinkResult(name, 0, typeOrigins(b, n.Get("type")))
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
