package python

import (
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file declares the names that statements bind. Python has no declarations, so the first binding of a name in a
// scope stands for one, and the later ones are uses.

// The namespaces. What a method assigns to self belongs to the class, but the body of the class does not see it.
const (
	plainNames = 1 << iota
	attributes
)

func namespaces(name *syntax.Node) uint {
	if name.Field == "attribute" {
		return attributes
	}
	return plainNames
}

func assignment(b *syntax.Builder, n *syntax.Node) {
	annotation, scope := n.Get("type"), b.Nearest()
	d := sdk.Decl{Span: n.Span, Type: annotation.Where(), Holds: syntax.BareType(b.Text(annotation))}
	called := b.Text(b.LastName(n.Get("right").Get("function")))
	if d.Holds == "" && called != "" && unicode.IsUpper(rune(called[0])) {
		d.Holds = called
	}
	value := origins(b, n.Get("right"))
	bases := b.Text(n.Within("class_definition").Get("superclasses"))
	inEnum := strings.Contains(bases, "Enum") || strings.Contains(bases, "Flag")
	switch bare := b.Text(b.LastName(annotation)); {
	case annotation != nil && !qualifiers[bare] && bare != "TypeAlias":
		value = typeOrigins(b, annotation)
	case b.Facts.Scopes[scope].Kind == sdk.TypeScope && inEnum:
		value = classOf(n).Then(sdk.Instance)
	}
	bind(b, n.Get("left"), scope, d, value)
}

func loop(b *syntax.Builder, n *syntax.Node, scope int) {
	target := n.Get("left")
	values := loopOrigins(b, target, n.Get("right"))
	if targets := target.Items(); len(values) == 2 && len(targets) == 2 {
		bind(b, targets[0], scope, sdk.Decl{}, values[0])
		bind(b, targets[1], scope, sdk.Decl{}, values[1])
	} else if len(values) == 1 {
		bind(b, target, scope, sdk.Decl{}, values[0])
	} else {
		bind(b, target, scope, sdk.Decl{}, syntax.Unknown())
	}
}

// bind declares the names that a target binds for the first time in their scope, and records the value of each.
func bind(b *syntax.Builder, target *syntax.Node, scope int, d sdk.Decl, value syntax.Origins) {
	switch {
	case target.Is("identifier"):
		bindName(b, target, scope, d, value)
	case target.Is("attribute") && b.Text(target.Get("object")) == "self":
		bindAttribute(b, target.Get("attribute"), scope, d, value)
	case target.Is("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list", "list_splat"):
		for _, item := range target.Items() {
			bind(b, item, scope, sdk.Decl{Span: d.Span}, syntax.Unknown())
		}
	}
}

func bindName(b *syntax.Builder, name *syntax.Node, scope int, d sdk.Decl, value syntax.Origins) {
	if b.TakesFromTop(scope, b.Text(name)) {
		scope = 0
	}
	if b.Redeclared(scope, name) != nil || scope == b.Nearest() && isNonlocal(b, name) {
		b.LinkAssigned(name, value)
		return
	}
	d.Scope = scope
	from := 0
	if b.Facts.Scopes[scope].Kind == sdk.TypeScope {
		// The body of a class runs from the top, so in `limit = limit` the value is the module's.
		d.Kind, d.Owner, from = sdk.Field, b.Text(name.Within("class_definition").Get("name")), d.Span.End
	}
	b.DeclareFrom(from, name, d)
	b.Link(name, sdk.ValueRole, value)
}

func bindAttribute(b *syntax.Builder, name *syntax.Node, scope int, d sdk.Decl, value syntax.Origins) {
	for scope > 0 && b.Facts.Scopes[scope].Kind != sdk.TypeScope {
		scope = b.Facts.Scopes[scope].Parent
	}
	if scope == 0 {
		return
	}
	if first := b.Declared(scope, b.Text(name)); first != nil {
		if first.Type.Empty() && first.Kind == sdk.Field {
			b.Link(&syntax.Node{Span: first.NameSpan}, sdk.ValueRole, value)
		}
		return
	}
	d.Kind, d.Scope, d.Owner = sdk.Field, scope, b.Text(name.Within("class_definition").Get("name"))
	b.Declare(name, d)
	b.Link(name, sdk.ValueRole, value)
}

// isNonlocal reports whether the function around a name declares it nonlocal.
func isNonlocal(b *syntax.Builder, name *syntax.Node) bool {
	for _, statement := range name.Within("function_definition").Get("body").Items() {
		if !statement.Is("nonlocal_statement") {
			continue
		}
		for _, listed := range statement.Items() {
			if b.Text(listed) == b.Text(name) {
				return true
			}
		}
	}
	return false
}

// dottedName deals with a name in the pattern of a match statement, where one that stands alone captures.
func dottedName(b *syntax.Builder, n *syntax.Node) {
	parts := n.Items()
	if len(parts) == 1 && n.Parent.Is("case_pattern", "keyword_pattern", "union_pattern") {
		bind(b, parts[0], b.Nearest(), sdk.Decl{}, syntax.Unknown())
	}
	for i := 1; i < len(parts); i++ {
		b.UseMember(parts[i], parts[i-1])
	}
}

// typeParameters opens the scope of the type parameters of a definition, if it has any.
func typeParameters(b *syntax.Builder, definition, list *syntax.Node) {
	if list == nil {
		return
	}
	b.OpenScope(definition, sdk.BlockScope)
	for _, item := range list.Items() {
		name, bound := item, syntax.Unknown()
		if parts := item.Find("constrained_type").Items(); len(parts) == 2 {
			bound = typeOrigins(b, parts[1])
		}
		for name != nil && !name.Is("identifier") {
			name = name.First()
		}
		b.Declare(name, sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Span: item.Span, Private: true})
		b.Link(name, sdk.ValueRole, orUnknown(bound))
	}
}

// typeAlias deals with `type Name[T] = ...`.
func typeAlias(b *syntax.Builder, n *syntax.Node) {
	items := n.Items()
	if len(items) != 2 {
		return
	}
	name := items[0].First()
	generic := name
	if name.Is("generic_type") {
		name = name.First()
	}
	if !name.Is("identifier") { // the grammar takes `type(x).y = z` for such a statement
		return
	}
	b.Declare(name, sdk.Decl{Kind: sdk.Type, Scope: b.Nearest(), Span: n.Span})
	b.Link(name, sdk.ValueRole, orUnknown(typeOrigins(b, items[1])))
	typeParameters(b, n, generic.Find("type_parameter"))
}
