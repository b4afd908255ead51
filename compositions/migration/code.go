package migration

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file turns a file into tokens and pairs their brackets. A string is one token and a comment is none, which is
// why no rule reaches into either.

// maxTypeArgumentTokens is how far the end of a list of type arguments is looked for.
const maxTypeArgumentTokens = 40

type token struct {
	text.Span
	text string
	kind sdk.TokenKind
	// partner is the index of a bracket's other half, and parent that of the bracket around the token. Each may be -1.
	partner, parent int
	startsLine      bool
}

func (t token) isWord() bool { return t.kind == sdk.Identifier || t.kind == sdk.Keyword }

// A tokenRange is the tokens from one index up to another.
type tokenRange struct{ from, to int }

func (r tokenRange) size() int { return r.to - r.from }

// A code is a file with its tokens.
type code struct {
	*sdk.File
	tokens []token
	// These index the declarations, since a file may have thousands of them and as many sites.
	declsByName  map[string][]*sdk.Decl
	declsByStart map[int]*sdk.Decl
	// usesByDecl is made when it is first needed.
	usesByDecl map[*sdk.Decl][]sdk.Use
}

func newCode(f *sdk.File) *code {
	decls := len(f.Facts.Decls)
	c := &code{File: f, declsByName: make(map[string][]*sdk.Decl, decls/2), declsByStart: make(map[int]*sdk.Decl, decls)}
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		c.declsByName[d.Name] = append(c.declsByName[d.Name], d)
		c.declsByStart[d.NameSpan.Start] = d
	}
	leaves := f.Facts.Tokens
	if len(leaves) == 0 {
		leaves = lexWithoutAdapter(f)
	}
	c.tokens = make([]token, 0, len(leaves))
	for _, leaf := range leaves {
		if leaf.Kind != sdk.Comment && !text.IsBlank(leaf.In(f.Text)) {
			c.add(leaf)
		}
	}
	c.pairBrackets()
	return c
}

func (c *code) add(leaf sdk.Token) {
	t := token{Span: leaf.Span, text: leaf.In(c.Text), kind: leaf.Kind, partner: -1, startsLine: true}
	if last := len(c.tokens) - 1; last >= 0 {
		t.startsLine = strings.Contains(c.Text[min(c.tokens[last].End, t.Start):t.Start], "\n")
		// The comma that ends a wrapped list is layout, like the line break after it.
		if t.startsLine && isCloser(t.text) && c.tokens[last].text == "," {
			c.tokens = c.tokens[:last]
		}
	}
	c.tokens = append(c.tokens, t)
}

func isOpener(s string) bool { return s == "(" || s == "[" || s == "{" || s == "${" }
func isCloser(s string) bool { return s == ")" || s == "]" || s == "}" }

func (c *code) pairBrackets() {
	open := -1
	for i := range c.tokens {
		t := &c.tokens[i]
		t.parent = open
		switch {
		case t.kind != sdk.Punctuation:
		case isOpener(t.text) || c.opensTypeArguments(i):
			open = i
		case open >= 0 && (isCloser(t.text) || t.text == ">" && c.tokens[open].text == "<"):
			t.partner = open
			c.tokens[open].partner = i
			open = c.tokens[open].parent
			t.parent = open
		}
	}
}

// opensTypeArguments tells the bracket in Map<K, V> from a comparison.
func (c *code) opensTypeArguments(i int) bool {
	if c.tokens[i].text != "<" || !c.at(i-1).isWord() || !c.isJoined(i) {
		return false
	}
	depth := 0
	for _, t := range c.tokens[i:min(len(c.tokens), i+maxTypeArgumentTokens)] {
		switch {
		case t.text == "<":
			depth++
		case t.text == ">":
			depth--
		case !t.isWord() && !slices.Contains([]string{",", ".", "?", "[", "]", "::", "|", "&", "*"}, t.text):
			return false
		}
		if depth == 0 {
			return true
		}
	}
	return false
}

// at returns a token, or an empty one for an index outside the file.
func (c *code) at(i int) token {
	if i < 0 || i >= len(c.tokens) {
		return token{partner: -1, parent: -1, startsLine: true}
	}
	return c.tokens[i]
}

func (c *code) opens(i int) bool  { return i >= 0 && c.at(i).partner > i }
func (c *code) closes(i int) bool { return c.at(i).partner >= 0 && c.at(i).partner < i }

// isJoined reports whether no white space stands before a token.
func (c *code) isJoined(i int) bool {
	return i > 0 && i < len(c.tokens) && c.tokens[i-1].End == c.tokens[i].Start
}

// next returns the index past a token, or past the brackets that it opens.
func (c *code) next(i int) int { return max(i, c.at(i).partner) + 1 }

// gapBefore returns what stands between a token and the one before it.
func (c *code) gapBefore(i int) string {
	if i <= 0 || i >= len(c.tokens) {
		return ""
	}
	return c.Text[min(c.tokens[i-1].End, c.tokens[i].Start):c.tokens[i].Start]
}

// spanOf returns the bytes of some tokens. An empty range lies before its next token.
func (c *code) spanOf(r tokenRange) text.Span {
	switch {
	case r.size() > 0:
		return c.tokens[r.from].Join(c.tokens[r.to-1].Span)
	case r.from < len(c.tokens):
		return text.Span{Start: c.tokens[r.from].Start, End: c.tokens[r.from].Start}
	}
	return text.Span{Start: len(c.Text), End: len(c.Text)}
}

// rangeOf returns the tokens that begin within a span.
func (c *code) rangeOf(span text.Span) tokenRange {
	index := func(offset int) int {
		return sort.Search(len(c.tokens), func(i int) bool { return c.tokens[i].Start >= offset })
	}
	return tokenRange{index(span.Start), index(span.End)}
}

func (c *code) texts(r tokenRange) []string {
	texts := make([]string, r.size())
	for i := range texts {
		texts[i] = c.tokens[r.from+i].text
	}
	return texts
}

// key returns the same text for tokens that differ only in their layout.
func (c *code) key(r tokenRange) string { return strings.Join(c.texts(r), " ") }

// plainLeaf matches a comment, a string, a number or a word as most languages write them, or else an operator.
var plainLeaf = regexp.MustCompile(`(?m)(//.*|/\*(?s:.*?)\*/|(?:^|\s)(?:#+|--+)(?:[ !].*)?\r?$)` +
	`|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`)" +
	`|(\d[\w.]*)|([\pL_$@][\pL\pN_$]*)|[=!]==?|[<>:+|-]=|[=-]>|&&|\|\||::|\?[?.]|\S`)

// lexWithoutAdapter stands in for the tokens of an adapter.
func lexWithoutAdapter(f *sdk.File) []sdk.Token {
	kinds := []sdk.TokenKind{sdk.Comment, sdk.String, sdk.Number, sdk.Identifier}
	var leaves []sdk.Token
	for _, match := range plainLeaf.FindAllStringSubmatchIndex(f.Text, -1) {
		leaf := sdk.Token{Span: text.Span{Start: match[0], End: match[1]}}
		for group, kind := range kinds {
			if match[2*group+2] >= 0 {
				leaf.Kind = kind
			}
		}
		if slices.Contains(usualReservedWords, leaf.In(f.Text)) {
			leaf.Kind = sdk.Keyword
		}
		leaves = append(leaves, leaf)
	}
	return leaves
}
