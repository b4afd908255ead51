// Package syntax helps to write a language adapter on tree-sitter: it parses a
// text into a plain Go tree, and builds [sdk.Facts] while the adapter visits it.
package syntax

import (
	"fmt"
	"slices"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// parseLimit bounds one parse; error recovery can be very slow on odd input.
	parseLimit = 2 * time.Second
	// maxDepth bounds the tree. What lies deeper has no facts.
	maxDepth = 500
)

// A Node is a node of the syntax tree. Its methods accept nil, so that a path
// through broken code ends in nil and not in a panic.
type Node struct {
	text.Span
	Type     string
	Field    string // its role in the parent
	Named    bool
	Parent   *Node
	Children []*Node

	taken bool // an adapter has said what this name is
	moved bool // its names are looked up in scope, and not in the scope of its parent
	scope int
}

// Is reports whether n has one of the types.
func (n *Node) Is(types ...string) bool { return n != nil && slices.Contains(types, n.Type) }

// Where returns the span of n, which is empty for nil.
func (n *Node) Where() text.Span {
	if n == nil {
		return text.Span{}
	}
	return n.Span
}

// Up returns the parent of n.
func (n *Node) Up() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

func (n *Node) filter(keep func(*Node) bool) []*Node {
	if n == nil {
		return nil
	}
	var found []*Node
	for _, c := range n.Children {
		if keep(c) {
			found = append(found, c)
		}
	}
	return found
}

func (n *Node) first(keep func(*Node) bool) *Node {
	if n != nil {
		if i := slices.IndexFunc(n.Children, keep); i >= 0 {
			return n.Children[i]
		}
	}
	return nil
}

// Get returns the first child in a field.
func (n *Node) Get(field string) *Node {
	return n.first(func(c *Node) bool { return c.Field == field })
}

// All returns the named children in a field.
func (n *Node) All(field string) []*Node {
	return n.filter(func(c *Node) bool { return c.Field == field && c.Named })
}

// Find returns the first child of one of the types.
func (n *Node) Find(types ...string) *Node {
	return n.first(func(c *Node) bool { return c.Is(types...) })
}

// Items returns the named children, without comments.
func (n *Node) Items() []*Node { return n.filter((*Node).isItem) }

// First returns the first of [Node.Items].
func (n *Node) First() *Node { return n.first((*Node).isItem) }

func (n *Node) isItem() bool { return n.Named && !n.isComment() }

func (n *Node) isComment() bool { return n.Is("comment", "line_comment", "block_comment") }

// Within returns the nearest ancestor of one of the types.
func (n *Node) Within(types ...string) *Node {
	for n = n.Up(); n != nil && !n.Is(types...); {
		n = n.Parent
	}
	return n
}

// A Grammar is a tree-sitter language and the meaning of its nodes.
type Grammar struct {
	Language *sitter.Language
	// Tokens gives the kind of the node types that are one token each, unless
	// they have a child of a type in Inlays. Other leaves are keywords or punctuation.
	Tokens map[string]sdk.TokenKind
	Inlays []string
	// Scopes gives the node types that open a scope.
	Scopes map[string]sdk.ScopeKind
	// Visit is called for each named node, parents first, within the node's own scope.
	// An identifier that it has not dealt with by then is a plain use.
	Visit func(*Builder, *Node)
	// SeesMembers says that the code in a method sees the names in the scope of its type.
	SeesMembers bool
	// CallsValues says that all the same a variable can be called, and a method be named without a call.
	CallsValues bool
	// Closures are the node types among Scopes whose code, like a function's, does not see the scope of a type.
	Closures []string
	// Namespaces gives the kinds of thing that a name declares or can refer to, as bits of the adapter's choosing.
	// A use refers only to a declaration with which it shares a bit. Without it, all names are of one kind.
	Namespaces func(name *Node) uint
	// CommonMembers are the names for which a member is [sdk.Decl.Common].
	CommonMembers map[string]bool
	// SelfContained are the types of top-level node whose facts are kept while their text stays the same, so that an
	// edit of a long file costs little. It is optional. Within such a node, Visit may read of the rest of the file
	// only the comments above it, the Name and Module of imports, and the Kind of what [Builder.Declared] returns, and
	// may set no fact of the file as a whole. With any such type, no Visit may look into another top-level node than
	// its own, and the adapter must not change the lists of the facts that it is returned.
	SelfContained []string
}

// Parse returns the facts of source.
func (g *Grammar) Parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	return g.ParseMasked(path, source, source, errorsOnly)
}

// ParseMasked returns the facts of source from the tree of another text of the same length. In that, an adapter has
// blanked or replaced what the grammar does not know, such as newer syntax or the markup around a script.
func (g *Grammar) ParseMasked(path, source, masked string, errorsOnly bool) (*sdk.Facts, error) {
	facts, _, err := g.parse(path, source, masked, errorsOnly)
	return facts, err
}

// parse also returns the places of the errors.
func (g *Grammar) parse(path, source, masked string, errorsOnly bool) (*sdk.Facts, []text.Span, error) {
	key := fileKey{g.Language, path}
	isEdited := wasSeen(key)
	tree, err := parseTree(key, masked)
	if err != nil {
		return nil, nil, fmt.Errorf("parse %s: %w", path, err)
	}
	defer tree.Close()
	errors := errorSpans(tree.RootNode(), 0)
	facts := &sdk.Facts{}
	switch {
	case errorsOnly:
	case isEdited && len(g.SelfContained) > 0 && source == masked:
		facts = buildInSections(g, path, source, tree.RootNode(), len(errors))
	default:
		facts = build(g, path, source, copyTree(g.Language, tree.RootNode()))
	}
	facts.Errors = len(errors)
	return facts, errors, nil
}
