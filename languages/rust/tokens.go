package rust

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file tells what a name is from its neighbours, where a macro's tokens parse as nothing.

func readTokens(b *syntax.Builder, tree *syntax.Node) {
	if tree.Find("let") != nil && tree.Is("token_tree") {
		b.OpenScope(tree, sdk.BlockScope)
	}
	for _, n := range tree.Children {
		if n.Is("identifier") {
			readName(b, n)
		}
	}
}

func readName(b *syntax.Builder, n *syntax.Node) {
	before, owner := sibling(n, -1), sibling(n, -2)
	switch {
	case before.Is("$"), before.Is("fn", "struct", "enum", "mod", "trait", "type"), b.Text(n) == "Self":
		b.Skip(n)
	case before.Is("."):
		b.UseOf(n, sdk.Member, owner, tokenOrigins(b, owner))
	case before.Is("::") && owner != nil && owner.Named:
		b.UseOf(n, sdk.Member, owner, pathOrigins(b, owner))
	case before.Is("::") && owner.Is(">"):
		b.UseOf(n, sdk.Member, nil, syntax.Unknown())
	case before.Is("let"), before.Is("mutable_specifier") && owner.Is("let"):
		if !isCapitalised(b.Text(n)) {
			b.DeclareFrom(statementEnd(n), n, sdk.Decl{Scope: b.Scope})
		}
	case followsTypeName(b, n.Parent) && before.Is("{", ","):
		literal := sibling(n.Parent, -1)
		if isKeyToken(n) {
			b.UseOf(n, sdk.Key, literal, pathOrigins(b, literal))
		} else if sibling(n, 1).Is(",", "}") {
			b.UseOf(n, sdk.Shorthand, literal, pathOrigins(b, literal))
		}
	case isKeyToken(n):
		b.Skip(n)
	}
	if list := sibling(n, 1); opens(list, "(") && list.Find(reparsed) != nil && !before.Is("fn") {
		arguments := *list
		arguments.Children = list.Find(reparsed).Children
		b.Call(&syntax.Node{Span: n.Join(list.Span)}, n, &arguments, true, nil)
	}
}

// tokenOrigins returns the origins of the expression that ends in a token.
func tokenOrigins(b *syntax.Builder, last *syntax.Node) syntax.Origins {
	switch callee := sibling(last, -1); {
	case last.Is("self", "identifier") && !callee.Is("$"):
		return origins(b, last)
	case opens(last, "(") && callee.Is("identifier"):
		return syntax.Named(callee).Then(sdk.CalledForElement)
	}
	return syntax.Unknown()
}

func statementEnd(n *syntax.Node) int {
	for next := sibling(n, 1); next != nil && !n.Is(";"); next = sibling(n, 1) {
		n = next
	}
	return n.End
}

// opens reports whether n is a tree of tokens in one kind of brackets.
func opens(n *syntax.Node, bracket string) bool {
	return n.Is("token_tree") && len(n.Children) > 0 && n.Children[0].Is(bracket)
}

// isKeyToken reports whether a name stands as the key of a literal does.
func isKeyToken(n *syntax.Node) bool {
	return opens(n.Parent, "{") && sibling(n, 1).Is(":") && sibling(n, -1).Is("{", ",")
}

// followsTypeName reports whether a tree of tokens looks like the braces of a struct's literal or pattern.
func followsTypeName(b *syntax.Builder, tree *syntax.Node) bool {
	name := sibling(tree, -1)
	if !opens(tree, "{") || !name.Is("identifier") ||
		sibling(name, -1).Is("->", "for", "impl", "struct", "enum", "trait") {
		return false
	}
	word := b.Text(name)
	return isCapitalised(word) && (len(word) == 1 || strings.ToUpper(word) != word)
}
