package text

import (
	"iter"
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
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r)
}

// IsName reports whether s is one word and no number.
func IsName(s string) bool {
	return s != "" && (s[0] < '0' || s[0] > '9') && wordEnd(s, 0) == len(s)
}

// IsWordByte reports whether b can be a byte of a word.
func IsWordByte(b byte) bool { return b >= utf8.RuneSelf || isWordRune(rune(b)) }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '$'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func wordEnd(s string, at int) int {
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
		for at := 0; at < len(s); {
			r, size := utf8.DecodeRuneInString(s[at:])
			end := at + size
			switch {
			case unicode.IsSpace(r) || r == '\ufeff':
				at = end
				continue
			case isWordRune(r):
				end = wordEnd(s, at)
			default:
				end = max(end, at+operatorLen(s[at:]))
			}
			if !yield(Token{at, s[at:end]}) {
				return
			}
			at = end
		}
	}
}

// Lex returns the plain tokens within span, with offsets into s.
func Lex(s string, span Span) []Token {
	tokens := make([]Token, 0, span.Len()/4)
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

// Words returns the set of words in s.
func Words(s string) map[string]bool {
	words := map[string]bool{}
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
		i := strings.Index(s[at:], word)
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
			letter := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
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
	var parts []string
	for p := range Parts(name) {
		parts = append(parts, strings.ToLower(p.In(name)))
	}
	return parts
}
