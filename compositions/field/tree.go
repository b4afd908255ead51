package field

import (
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file cuts code into statements, items and operands. It goes by brackets, lines and operators, which are much
// the same in all languages.

// An element is a token, or a pair of brackets with what they hold.
type element struct {
	text.Span
	token    string // of a pair, the opening bracket
	kind     sdk.TokenKind
	isGroup  bool
	children code
}

// A code is a run of elements at one depth of brackets.
type code []element

func (c code) span() text.Span { return c[0].Join(c[len(c)-1].Span) }

// codeIn returns the elements within a span, without comments.
func codeIn(f *sdk.File, span text.Span) code {
	tokens := f.Facts.Tokens
	first := sort.Search(len(tokens), func(i int) bool { return tokens[i].Start >= span.Start })
	stack := []element{{}}
	for _, t := range tokens[first:] {
		if t.End > span.End {
			break
		}
		e := element{Span: t.Span, token: t.In(f.Text), kind: t.Kind}
		switch {
		case t.Kind == sdk.Comment || t.Kind != sdk.String && text.IsBlank(strings.TrimPrefix(e.token, `\`)):
			continue
		case e.is("(", "[", "{", "${"):
			e.isGroup = true
			stack = append(stack, e)
			continue
		case e.is(")", "]", "}") && len(stack) > 1:
			e = stack[len(stack)-1]
			e.End = t.End
			stack = stack[:len(stack)-1]
		}
		top := &stack[len(stack)-1]
		top.children = append(top.children, e)
	}
	return stack[0].children
}

func (e element) is(tokens ...string) bool {
	return e.kind != sdk.String && slices.Contains(tokens, e.token)
}

func (c code) has(tokens ...string) bool {
	return slices.ContainsFunc(c, func(e element) bool { return e.is(tokens...) })
}

// anywhere reports whether an element at any depth passes a test, which is also given the element before it.
func (c code) anywhere(test func(previous, e element) bool) bool {
	var previous element
	for _, e := range c {
		if test(previous, e) || e.children.anywhere(test) {
			return true
		}
		previous = e
	}
	return false
}

func isCall(previous, e element) bool { return e.is("(") && previous.kind == sdk.Identifier }

// cut returns the runs between the elements for which isCut holds.
func (c code) cut(isCut func(i int) bool) []code {
	var runs []code
	start := 0
	for i := range len(c) + 1 {
		if i < len(c) && !isCut(i) {
			continue
		}
		if i > start {
			runs = append(runs, c[start:i])
		}
		start = i + 1
	}
	return runs
}

var (
	// A line that ends in one of these, or begins with one of the next, is not a whole statement.
	endsOpen   = strings.Fields(", && || + - * / % | & ^ . = == != === !== ? => -> and or <<")
	beginsOpen = strings.Fields(`. ?. && || + ? : ^ | << % { and or else elif catch except finally`)
)

// statements cuts a block. Lines that are indented further belong to the statement above them.
func (c code) statements(content string) []code {
	var statements []code
	start := 0
	for i := 1; i <= len(c); i++ {
		if i < len(c) {
			newLine := strings.Contains(content[c[i-1].End:c[i].Start], "\n") && c[i].kind+c[i-1].kind != 2*sdk.String
			deeper := newLine && len(text.IndentAt(content, c[i].Start)) > len(text.IndentAt(content, c[start].Start))
			if !newLine || deeper || c[i-1].is(endsOpen...) || c[i].is(beginsOpen...) {
				continue
			}
		}
		statements = append(statements, c[start:i])
		start = i
	}
	return statements
}

// isBlock reports whether a pair of braces holds statements, and not the items of a literal.
func (e element) isBlock(previous element) bool {
	if !e.is("{") || len(e.children) == 0 {
		return false
	}
	first := e.children[0]
	return e.children.has(";", ":=") || first.is("if", "return", "for", "switch") ||
		!e.children.has(",", ":") && (previous.is("(", "else") || e.children.has("="))
}

// head cuts a statement at the colon after which its block begins on a new line, as in Python.
func (c code) head(content string) (head, block code) {
	for i := 1; i+1 < len(c); i++ {
		if c[i].is(":") && c[0].kind == sdk.Keyword && strings.Contains(content[c[i].End:c[i+1].Start], "\n") {
			return c[:i], c[i+1:]
		}
	}
	return c, nil
}

// expressions returns the parts of a statement without its keywords: the condition, each side of an assignment.
func (c code) expressions() []code {
	isBranch := c[0].is("if", "while")
	runs := c.cut(func(i int) bool {
		return c[i].is("if", "while", "return", "yield", "assert", "else", ";", "=", ":=", "+=", "=>") ||
			isBranch && (c[i].is(":") || c[i].is("{") && c[i-1].End < c[i].Start)
	})
	for i, e := range c {
		if isBranch && e.is("{") && c[i-1].End < e.Start {
			runs = append(runs, c[i:i+1])
		}
	}
	return runs
}

// links cuts a chain of calls before each dot that follows a call: new Builder() .append(a) .append(b).
func (c code) links() []code {
	var links []code
	start := 0
	for i := 1; i <= len(c); i++ {
		if i == len(c) || c[i].is(".") && c[i-1].is("(") {
			links = append(links, c[start:i])
			start = i
		}
	}
	return links
}
