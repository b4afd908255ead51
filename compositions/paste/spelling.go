package paste

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file cuts names into parts, and writes parts in the style of a place.

// A part is one word of a name, or a run of its digits: offset and X of offsetX, or int and 32.
type part struct {
	text.Span
	lower string
	// acronym says that it is in capitals although its name is not, as ID is in userID.
	acronym bool
	// attached says that it follows digits, or is digits, with nothing in between.
	attached bool
}

// partsOf returns the parts of a name or a phrase.
func partsOf(name string) []part {
	var parts []part
	for word := range text.Parts(name) {
		for start := word.Start; start < word.End; {
			digits := isDigit(name[start])
			end := start
			for end < word.End && isDigit(name[end]) == digits {
				end++
			}
			written := name[start:end]
			parts = append(parts, part{
				Span:     text.Span{Start: start, End: end},
				lower:    strings.ToLower(written),
				acronym:  len(written) > 1 && isUpper(written) && !isUpper(name),
				attached: start > word.Start,
			})
			start = end
		}
	}
	return parts
}

func lowers(parts []part) []string {
	words := make([]string, len(parts))
	for i, p := range parts {
		words[i] = p.lower
	}
	return words
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// isUpper reports whether s has a capital and no small letter.
func isUpper(s string) bool { return s == strings.ToUpper(s) && s != strings.ToLower(s) }

func isCapitalized(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}

func capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// snakeVote is 1 for a name such as max_width, -1 for maxWidth, and 0 for any other.
func snakeVote(name string) int {
	name = strings.Trim(name, "_")
	switch {
	case name == "" || isCapitalized(name):
		return 0
	case strings.Contains(name, "_"):
		return 1
	case name != strings.ToLower(name):
		return -1
	}
	return 0
}

// A style is how the parts of a name are written in one place.
type style struct {
	separator string
	upper     bool // all in capitals
	// first and rest say whether the first part and the others begin with a capital.
	first, rest bool
}

func (s style) write(parts []part) string {
	var name strings.Builder
	for i, p := range parts {
		if i > 0 && !p.attached {
			name.WriteString(s.separator)
		}
		capital := i == 0 && s.first || i > 0 && s.rest && !p.attached
		switch {
		case s.upper || p.acronym && (capital || s.separator == " "):
			name.WriteString(strings.ToUpper(p.lower))
		case capital:
			name.WriteString(capitalize(p.lower))
		default:
			name.WriteString(p.lower)
		}
	}
	return name.String()
}

// styleOf returns the style of some parts of content. around are all parts of their name, or of their words that
// hyphens join. Where those show no separator, it is the given one.
func styleOf(content string, matched, around []part, separator string) style {
	first := matched[0].In(content)
	name := around[0].Join(around[len(around)-1].Span).In(content)
	s := style{separator: separator, first: isCapitalized(first)}
	// One capital is as much the start of a word as a word in capitals.
	s.upper = isUpper(name) && utf8.RuneCountInString(name) > 1
	if s.upper && separator == "" {
		s.separator = "_"
	}
	if s.first && !s.upper && separator == "_" {
		s.separator = ""
	}
	s.rest = s.separator == ""

	// The nearest gap tells, since a name may mix styles, as test_maxWidth does.
	at := slices.Index(around, matched[0])
	for _, i := range []int{at + 1, at} {
		if i > 0 && i < len(around) && !around[i].attached {
			s.separator = content[around[i-1].End:around[i].Start]
			s.rest = isCapitalized(around[i].In(content)) || s.separator == ""
			break
		}
	}
	return s
}
