package ghost

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// LineBreak is the token that stands for the end of a line and any blank lines after it.
const LineBreak = "\n"

// A layout is the white space before a token. It is no part of a token's identity, so differently formatted code
// matches, and a predicted token is spaced as it was where it was found.
type layout uint16

const (
	spaced      layout = 1 << iota // a space stands before it on its line
	tabbed                         // its line, or the one before, is indented with tabs
	afterBlank                     // it begins a line that follows a blank one
	afterBlanks                    // ... or several
	indentShift = iota             // the other bits hold the change of indentation, for a token that begins a line

	layoutBits = 11
	maxIndent  = 1<<(layoutBits-indentShift-1) - 1
)

// indent returns by how many characters the token's line is indented more than the line before it.
func (l layout) indent() int { return int(l>>indentShift) - maxIndent }

func (l layout) blankLines() int {
	switch {
	case l&afterBlanks != 0:
		return 2
	case l&afterBlank != 0:
		return 1
	}
	return 0
}

// unspaced is the layout of a token that touches the previous one.
const unspaced layout = maxIndent << indentShift

func lineStartLayout(previous, indent string, blankLines int) layout {
	l := layout(min(max(len(indent)-len(previous), -maxIndent), maxIndent)+maxIndent) << indentShift
	if strings.HasPrefix(indent, "\t") || strings.HasPrefix(previous, "\t") {
		l |= tabbed
	}
	if blankLines == 1 {
		l |= afterBlank
	} else if blankLines > 1 {
		l |= afterBlanks
	}
	return l
}

// A token is a word, one other visible character, or a [LineBreak].
type token struct {
	text   string
	offset int
	layout layout
}

var isASCIIWord = func() (table [utf8.RuneSelf]bool) {
	for b := range table {
		table[b] = text.IsWordByte(byte(b))
	}
	return table
}()

// lex yields the tokens of s. Operators are cut into characters, so that a half-typed one needs no special care.
func lex(s string) iter.Seq[token] {
	return func(yield func(token) bool) {
		indent := text.Indent(s)
		for at := 0; at < len(s); {
			start := skipSpace(s, at)
			gap := s[at:start]
			next := token{offset: start, layout: unspaced}
			if breaks := countBreaks(gap); breaks > 0 {
				if !yield(token{text: LineBreak, offset: at, layout: unspaced}) {
					return
				}
				previous := indent
				indent = gap[strings.LastIndexByte(gap, '\n')+1:]
				next.layout = lineStartLayout(previous, indent, breaks-1)
			} else if gap != "" && at > 0 {
				next.layout |= spaced
			}
			if start == len(s) {
				return
			}
			at = tokenEnd(s, start)
			next.text = s[start:at]
			if !yield(next) {
				return
			}
		}
	}
}

func countBreaks(gap string) int {
	if gap == "" || gap == " " { // most gaps, and worth the shortcut
		return 0
	}
	return strings.Count(gap, "\n")
}

func skipSpace(s string, at int) int {
	for at < len(s) {
		if s[at] <= ' ' {
			at++
			continue
		}
		if s[at] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		if !unicode.IsSpace(r) && r != '\ufeff' {
			break
		}
		at += size
	}
	return at
}

func tokenEnd(s string, start int) int {
	at := start
	for at < len(s) {
		if s[at] < utf8.RuneSelf {
			if !isASCIIWord[s[at]] {
				break
			}
			at++
			continue
		}
		if !text.IsWord(s[at:]) {
			break
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		at += size
	}
	if at == start {
		_, size := utf8.DecodeRuneInString(s[start:])
		return start + size
	}
	return at
}

// Tokens returns the tokens that the models see in s: words, other visible characters, and line breaks.
func Tokens(s string) []string {
	var tokens []string
	for t := range lex(s) {
		tokens = append(tokens, t.text)
	}
	return tokens
}

// WordBefore returns the word, or the start of one, that ends at offset.
func WordBefore(s string, offset int) string {
	start := offset
	for start > 0 {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		if !text.IsWord(s[start-size:]) {
			break
		}
		start -= size
	}
	return s[start:offset]
}

// classOrder lists the tokens that have a class of their own, with those that behave alike next to each other.
const classOrder = "\n;}])>,:{[(<.=!&|+-*/\"'`"

// classOf returns a small number for the kind of a token.
func classOf(s string) int {
	if i := strings.Index(classOrder, s); len(s) == 1 && i >= 0 {
		return i
	}
	first, _ := utf8.DecodeRuneInString(s)
	switch {
	case !text.IsWord(s):
		return len(classOrder)
	case unicode.IsDigit(first):
		return len(classOrder) + 1
	case s == strings.ToUpper(s):
		return len(classOrder) + 2
	case unicode.IsUpper(first):
		return len(classOrder) + 3
	}
	return len(classOrder) + 4
}
