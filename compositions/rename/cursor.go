package rename

import (
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// A cursor is a token of a file, from which the code around it is read. Past either end it has no text.
type cursor struct {
	file  *sdk.File
	index int
}

func cursorAt(f *sdk.File, offset int) cursor {
	tokens := f.Facts.Tokens
	return cursor{f, sort.Search(len(tokens), func(i int) bool { return tokens[i].End > offset })}
}

func (c cursor) valid() bool { return 0 <= c.index && c.index < len(c.file.Facts.Tokens) }

func (c cursor) token() sdk.Token {
	if !c.valid() {
		return sdk.Token{}
	}
	return c.file.Facts.Tokens[c.index]
}

func (c cursor) text() string { return c.token().In(c.file.Text) }

func (c cursor) isString() bool { return c.token().Kind == sdk.String }

// previous and next return the neighbouring tokens of code, past any comments.
func (c cursor) previous() cursor { return c.step(-1) }

func (c cursor) next() cursor { return c.step(1) }

func (c cursor) step(by int) cursor {
	c.index += by
	for c.token().Kind == sdk.Comment {
		c.index += by
	}
	return c
}

// follows reports whether some tokens stand directly before c.
func (c cursor) follows(texts ...string) bool {
	for i := len(texts) - 1; i >= 0; i-- {
		if c = c.previous(); c.text() != texts[i] {
			return false
		}
	}
	return true
}

// maxBracketed is how many tokens back an open bracket is looked for. It keeps a huge table from taking quadratic time.
const maxBracketed = 4000

// opener returns the bracket that is open at c.
func (c cursor) opener() cursor {
	depth := 0
	for range maxBracketed {
		if c = c.previous(); !c.valid() {
			break
		}
		switch mark := c.text(); {
		case c.token().Kind != sdk.Punctuation || mark == "":
		case strings.ContainsAny(mark[len(mark)-1:], ")]}"):
			depth++
		case !strings.ContainsAny(mark[len(mark)-1:], "([{"):
		case depth == 0:
			return c
		default:
			depth--
		}
	}
	return cursor{c.file, -1}
}
