package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a word, an operator or one other visible character. Plain tokens
// need no grammar, and reach into comments and strings.
type Token struct {
	Start int
	Text  string
}

// End is the offset past t.
func (t Token) End() int { return t.Start + len(t.Text) }

// Span is where t stands.
func (t Token) Span() Span { return Span{t.Start, t.End()} }

// IsWord reports whether s begins as a name, keyword or number does.
func IsWord(s string) bool {
	if s != "" && s[0] < utf8.RuneSelf {
		return isASCIIWord[s[0]]
	}
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r)
}

// IsName reports whether s is one word and no number.
func IsName(s string) bool {
	return s != "" && (s[0] < '0' || s[0] > '9') && wordEnd(s, 0) == len(s)
}

// IsWordByte reports whether b can be a byte of a word.
func IsWordByte(b byte) bool { return b >= utf8.RuneSelf || isWordRune(rune(b)) }

// isASCIIWord is a table because cutting text into tokens is the inner loop of most stages.
var isASCIIWord = func() (table [256]bool) {
	for b := range table {
		table[b] = 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_' || b == '$'
	}
	return table
}()

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIWord[byte(r)]
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func wordEnd(s string, at int) int {
	for at < len(s) && isASCIIWord[s[at]] {
		at++
	}
	if at == len(s) || s[at] < utf8.RuneSelf {
		return at
	}
	for i, r := range s[at:] {
		if !isWordRune(r) {
			return at + i
		}
	}
	return len(s)
}

// operatorLen returns the length of the operator of several characters that s begins with, or 0.
// Shifts are left out, since two angle brackets as often close two type arguments.
func operatorLen(s string) int {
	if len(s) >= 3 {
		switch s[:3] {
		case "===", "!==", "...":
			return 3
		}
	}
	if len(s) >= 2 {
		switch s[:2] {
		case "==", "!=", "<=", ">=", ":=", "=>", "->", "&&", "||", "++", "--", "+=", "-=", "|=", "::", "??", "//":
			return 2
		}
	}
	return 0
}

// Tokens yields the plain tokens of s in order.
func Tokens(s string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for start, end := nextToken(s, 0); start < end; start, end = nextToken(s, end) {
			if !yield(Token{start, s[start:end]}) {
				return
			}
		}
	}
}

// nextToken returns the first token from an offset on. It is empty if there is none.
func nextToken(s string, at int) (start, end int) {
	for at < len(s) {
		switch b := s[at]; {
		case isASCIIWord[b]:
			return at, wordEnd(s, at)
		case b == ' ' || '\t' <= b && b <= '\r':
			at++
		case b < utf8.RuneSelf:
			return at, at + max(1, operatorLen(s[at:]))
		default:
			r, size := utf8.DecodeRuneInString(s[at:])
			if isWordRune(r) {
				return at, wordEnd(s, at)
			}
			if !unicode.IsSpace(r) && r != '\ufeff' {
				return at, at + size
			}
			at += size
		}
	}
	return at, at
}

// Lex returns the plain tokens within span, with offsets into s.
func Lex(s string, span Span) []Token {
	tokens := make([]Token, 0, span.Len()/4+4)
	for t := range Tokens(span.In(s)) {
		t.Start += span.Start
		tokens = append(tokens, t)
	}
	return tokens
}

// LexAll returns the plain tokens of s.
func LexAll(s string) []Token { return Lex(s, Span{0, len(s)}) }

// Texts returns the text of each token.
func Texts(tokens []Token) []string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.Text
	}
	return texts
}

// TokenTexts returns the text of each plain token of s.
func TokenTexts(s string) []string {
	// Most texts are a line or two. Their tokens are gathered on the stack, and then take no more room than they need.
	texts := make([]string, 0, 64)
	for start, end := nextToken(s, 0); start < end; start, end = nextToken(s, end) {
		texts = append(texts, s[start:end])
	}
	return append(make([]string, 0, len(texts)), texts...)
}

// Words returns the set of words in s.
func Words(s string) map[string]bool {
	words := make(map[string]bool, min(len(s)/16, 256))
	for t := range Tokens(s) {
		if IsWord(t.Text) {
			words[t.Text] = true
		}
	}
	return words
}

// Find returns the places where word stands in s as a whole word.
func Find(s, word string) []Span {
	var spans []Span
	for at := 0; word != ""; {
		i := Index(s[at:], word)
		if i < 0 {
			break
		}
		span := Span{at + i, at + i + len(word)}
		before, _ := utf8.DecodeLastRuneInString(s[:span.Start])
		if !isWordRune(before) && !IsWord(s[span.End:]) {
			spans = append(spans, span)
		}
		at = span.End
	}
	return spans
}

// Parts yields the spans of the words that a name is made of: get, HTTP and Size for getHTTP_Size.
func Parts(name string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		start := -1
		var previous rune
		for i, r := range name {
			letter := r != '_' && r != '$' && isWordRune(r)
			begins := false
			if start >= 0 && unicode.IsUpper(r) {
				next, _ := utf8.DecodeRuneInString(name[i+utf8.RuneLen(r):])
				begins = !unicode.IsUpper(previous) || unicode.IsLower(next)
			}
			if start >= 0 && (!letter || begins) {
				if !yield(Span{start, i}) {
					return
				}
				start = -1
			}
			if letter && start < 0 {
				start = i
			}
			previous = r
		}
		if start >= 0 {
			yield(Span{start, len(name)})
		}
	}
}

// LowerParts returns the [Parts] of name in lower case.
func LowerParts(name string) []string {
	spans := slices.AppendSeq(make([]Span, 0, 8), Parts(name))
	if len(spans) == 0 {
		return nil
	}
	parts := make([]string, len(spans))
	for i, span := range spans {
		parts[i] = strings.ToLower(span.In(name))
	}
	return parts
}
