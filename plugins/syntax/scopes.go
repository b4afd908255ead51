package syntax

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// OpenScope opens a scope within the present one. It lasts until the walk leaves the node that is being visited.
func (b *Builder) OpenScope(n *Node, kind sdk.ScopeKind) {
	b.Facts.Scopes = append(b.Facts.Scopes, sdk.Scope{Span: n.Span, Kind: kind, Parent: b.Scope})
	b.Scope = len(b.Facts.Scopes) - 1
	if n.Is(b.grammar.Closures...) {
		b.closures[b.Scope] = true
	}
}

// MoveTo records that the names in n belong to another scope than the one that n stands in,
// as those in the default of a Python parameter do. With the scope -1 they refer to no declaration of the file.
func (b *Builder) MoveTo(scope int, n *Node) {
	if n != nil {
		n.moved, n.scope = true, scope
	}
}

// TakeFromTop records that in a scope a name means what it does at the top of the file.
func (b *Builder) TakeFromTop(scope int, name string) { b.global[binding{scope, name}] = true }

// TakesFromTop reports whether [Builder.TakeFromTop] was called for a name.
func (b *Builder) TakesFromTop(scope int, name string) bool { return b.global[binding{scope, name}] }

// Redeclared returns the first declaration in scope so far that shares its name and a namespace with name, or nil.
func (b *Builder) Redeclared(scope int, name *Node) *sdk.Decl {
	for _, i := range b.declarationsOf(scope, b.Text(name)) {
		if b.spaces[i]&b.namespaces(name) != 0 {
			return &b.Facts.Decls[i]
		}
	}
	return nil
}

func (b *Builder) namespaces(name *Node) uint {
	if b.grammar.Namespaces == nil {
		return 1
	}
	return b.grammar.Namespaces(name)
}

// resolve finds the declaration that a plain name refers to.
func (b *Builder) resolve(use text.Span, l lookup) int {
	name := l.name
	inFunction := false
	for scope := l.scope; scope >= 0; scope = b.Facts.Scopes[scope].Parent {
		if b.global[binding{scope, name}] {
			scope = 0
		}
		kind := b.Facts.Scopes[scope].Kind
		if kind == sdk.TypeScope && inFunction && !b.grammar.SeesMembers {
			continue
		}
		// The body of a class does not see the class around it either.
		inFunction = inFunction || kind != sdk.BlockScope || b.closures[scope]
		if found := b.latest(binding{scope, name}, use, l.spaces); found >= 0 {
			return found
		}
	}
	return -1
}

// latest returns the declaration in one scope that became visible last before a use.
func (b *Builder) latest(in binding, use text.Span, spaces uint) int {
	called := strings.HasPrefix(b.source[use.End:], "(")
	found := -1
	for _, i := range b.names[in] {
		kind := b.Facts.Decls[i].Kind
		// Where methods and variables share scopes, they do not share names.
		apart := b.grammar.SeesMembers && !b.grammar.CallsValues &&
			kind != sdk.Type && kind != sdk.Imported && called != (kind == sdk.Method)
		if b.from[i] <= use.Start && b.spaces[i]&spaces != 0 && !apart && (found < 0 || b.from[i] > b.from[found]) {
			found = i
		}
	}
	return found
}
