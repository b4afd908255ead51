package rust

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// To the grammar, what a macro is given is only a tree of tokens. Most of it is ordinary code, so this file parses it
// again: as a list of expressions, as the arm of a match, or as the statements of a block. What is none of these is
// left to tokens.go.

const (
	// reparsed is the type of the node that holds what the tokens have turned out to be.
	reparsed = "reparsed"
	// maxNesting bounds the brackets within brackets that are parsed again, since each level parses all below it.
	maxNesting = 8
)

// quoting are the macros whose tokens are code of another program, or are only printed.
var quoting = syntax.Set("quote quote_spanned parse_quote parse_quote_spanned stringify cfg")

// prepare reshapes the tree before it is visited.
func prepare(b *syntax.Builder, n *syntax.Node, nesting int) {
	switch n.Type {
	case "line_comment": // the grammar counts the end of its line
		n.End = n.Start + len(strings.TrimRight(b.Text(n), "\r\n"))
		return
	case "attribute":
		return
	case "macro_invocation":
		if quoting[macroName(b, n)] {
			return
		}
	case "token_tree":
		if nesting++; nesting <= maxNesting {
			reparse(b, n)
		}
	}
	for _, child := range n.Children {
		prepare(b, child, nesting)
	}
}

// macroName returns the name of the macro that an invocation calls, or "".
func macroName(b *syntax.Builder, invocation *syntax.Node) string {
	return b.Text(b.LastName(invocation.Get("macro")))
}

// reparse replaces the tokens between the brackets of a tree with their syntax, if they have one.
func reparse(b *syntax.Builder, tree *syntax.Node) {
	count := len(tree.Children)
	if count < 3 || !tree.Children[count-1].Is(")", "]", "}") {
		return
	}
	inside := text.Span{Start: tree.Start + 1, End: tree.End - 1}
	source := b.Text(&syntax.Node{Span: inside})
	var content *syntax.Node
	if strings.HasSuffix(macroName(b, tree.Parent), "matches") {
		content = asMatch(b, tree, inside)
	}
	// The braces of `Point { x, y }` hold no list.
	if content == nil && (!opens(tree, "{") || tree.Parent.Is("macro_invocation")) {
		content = b.Fragment("[", source, "];", inside.Start).First().First()
	}
	if content == nil && !followsTypeName(b, tree) {
		content = b.Fragment("{", source, "}", inside.Start).First().First()
	}
	if content == nil {
		return
	}
	keepWithin(content, inside)
	if !content.Is("match_expression") {
		content.Type = reparsed
	}
	content.Parent, content.Field = tree, ""
	tree.Children = []*syntax.Node{tree.Children[0], content, tree.Children[count-1]}
}

// asMatch reads matches!(value, pattern) as `match value {pattern => ()}`.
func asMatch(b *syntax.Builder, tree *syntax.Node, inside text.Span) *syntax.Node {
	comma := tree.Find(",")
	if comma == nil {
		return nil
	}
	value := b.Text(&syntax.Node{Span: text.Span{Start: inside.Start, End: comma.Start}})
	pattern := b.Text(&syntax.Node{Span: text.Span{Start: comma.End, End: inside.End}})
	pattern = strings.TrimSuffix(strings.TrimRight(pattern, " \t\r\n"), ",")
	inside.End = comma.End + len(pattern)
	match := b.Fragment("match ", value+"{"+pattern, "\n=>()}", inside.Start).First().First()
	if match != nil {
		keepWithin(match, inside)
	}
	return match
}

// keepWithin removes from a fragment what was only put around it to make it parse.
func keepWithin(n *syntax.Node, span text.Span) {
	n.Start, n.End = max(n.Start, span.Start), min(n.End, span.End)
	kept := n.Children[:0]
	for _, child := range n.Children {
		if child.Start < span.End && child.End > span.Start {
			if !span.Contains(child.Span) {
				keepWithin(child, span)
			}
			kept = append(kept, child)
		}
	}
	n.Children = kept
}

func visitMacro(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "macro_definition":
		d := item(b, n, sdk.Macro, b.Scope)
		d.Private = false
		b.Declare(n.Get("name"), d)
	case "token_binding_pattern":
		b.Declare(n.Get("name"), sdk.Decl{Kind: sdk.Parameter, Scope: b.Scope, Span: n.Span})
	case "token_tree_pattern", "token_repetition_pattern": // their words are matched as they stand
		for _, word := range n.Items() {
			if word.Is("identifier") {
				b.Skip(word)
			}
		}
	case "macro_invocation":
		invocation(b, n)
	case "attribute":
		attribute(b, n)
	case "token_tree", "token_repetition":
		readTokens(b, n)
	case reparsed:
		// In a block of its own a variable ends with the block. The items that a macro is given stay in sight.
		if n.Find("let_declaration") != nil {
			b.OpenScope(n, sdk.BlockScope)
		}
	}
}

func invocation(b *syntax.Builder, n *syntax.Node) {
	tree, name := n.Find("token_tree"), macroName(b, n)
	if tree == nil {
		return
	}
	if quoting[name] {
		skipQuoted(b, tree)
		return
	}
	arguments := tree.Children
	if content := tree.Find(reparsed); content != nil {
		arguments = content.Children
	}
	// The name in `width = 4` is a key of the macro's own.
	keys := map[string]bool{}
	for _, argument := range arguments {
		key := argument.Get("left")
		if argument.Is("identifier") && sibling(argument, 1).Is("=") && sibling(argument, -1).Is("(", ",") {
			key = argument
		} else if !argument.Is("assignment_expression") || !key.Is("identifier") {
			continue
		}
		if formats(name) {
			keys[b.Text(key)] = true
			b.Skip(key)
		}
	}
	if template := templateOf(name, arguments); template != nil {
		splitTemplate(b, template, keys, "")
	}
}

// skipQuoted leaves only the variables that a quotation takes in with #.
func skipQuoted(b *syntax.Builder, tree *syntax.Node) {
	for _, n := range tree.Items() {
		if n.Is("token_tree") {
			skipQuoted(b, n)
		} else if !sibling(n, -1).Is("#") {
			b.Skip(n)
		}
	}
}
