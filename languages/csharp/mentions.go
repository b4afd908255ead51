package csharp

import (
	"regexp"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file records the names in documentation comments, which the compiler resolves as it does those of code.

var (
	parameterTag = regexp.MustCompile(`<(?:type)?param(?:ref)?\s+name\s*=\s*"(\w+)"`)
	crefTag      = regexp.MustCompile(`\bcref\s*=\s*"([^":]+)"`)
	// crefPart matches a name of a cref with the dot before it, and any type parameters, as in .Map{TKey,TValue}
	crefPart = regexp.MustCompile(`(\.?)([\pL_][\pL\pN_]*)(\{[^{}]*\})?`)
)

// The types of the nodes that are made for such names.
const (
	mentionedName = "mentioned name"
	mentionedType = "mentioned type"
)

// mentionSorts reads the number of type parameters from the list that such a node has for its parent.
var mentionSorts = map[string]func(*syntax.Node) uint{
	mentionedName: func(n *syntax.Node) uint { return values | typesOfArity(arity(n.Parent)) },
	mentionedType: func(n *syntax.Node) uint { return typesOfArity(arity(n.Parent)) },
}

func useMentions(b *syntax.Builder, doc text.Span) {
	comment := b.Text(&syntax.Node{Span: doc})
	for _, match := range parameterTag.FindAllStringSubmatchIndex(comment, -1) {
		name := text.Span{Start: match[2], End: match[3]}.Shift(doc.Start)
		b.Use(&syntax.Node{Span: name, Type: mentionedName}, sdk.Plain, nil)
	}
	for _, match := range crefTag.FindAllStringSubmatchIndex(comment, -1) {
		useCref(b, comment[match[2]:match[3]], doc.Start+match[2])
	}
}

// useCref records the names of a reference such as Cart.Add(Item, int), which begins at an offset.
func useCref(b *syntax.Builder, cref string, offset int) {
	var previous *syntax.Node
	for _, match := range crefPart.FindAllStringSubmatchIndex(cref, -1) {
		name := &syntax.Node{Span: text.Span{Start: match[4], End: match[5]}.Shift(offset), Type: mentionedName}
		if match[6] >= 0 {
			name.Parent = listLike(cref[match[6]:match[7]])
		}
		if match[3] > match[2] && previous != nil {
			b.UseOf(name, sdk.Member, previous, syntax.Named(previous))
		} else {
			if previous != nil { // it is the type of a parameter
				name.Type = mentionedType
			}
			b.Use(name, sdk.Plain, nil)
		}
		previous = name
	}
}

// listLike returns a node with the commas of a list, for [arity].
func listLike(written string) *syntax.Node {
	list := &syntax.Node{}
	for _, r := range written {
		if r == ',' {
			list.Children = append(list.Children, &syntax.Node{Type: ","})
		}
	}
	return list
}
