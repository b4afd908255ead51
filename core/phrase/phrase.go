// Package phrase puts changes and counts into words for a person. Whatever it takes
// from a project comes out as one line of printable text.
package phrase

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const maxRunes = 72

// Printable replaces the characters by which a text could steer a terminal or reorder a line.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Lines is [Printable] for each line of a text.
func Lines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Clip returns s as one short line.
func Clip(s string) string {
	runes := []rune(Printable(text.Squeeze(s)))
	if len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return string(runes)
}

// Count returns a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ss") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Fit returns s as one line of at most some columns. What is too long is cut after a whole word, if one fits.
func Fit(s string, columns int) string {
	s = Printable(text.Squeeze(s))
	if Width(s) <= columns {
		return s
	}
	kept := ""
	for _, pieces := range [][]string{splitWords(s), strings.Split(s, "")} {
		for i := 0; i < len(pieces) && Width(kept+pieces[i]) < columns; i++ {
			kept += pieces[i]
		}
		if kept != "" {
			break
		}
	}
	return strings.TrimRight(kept, " ") + "…"
}

// Width returns how many columns of a terminal s takes.
func Width(s string) int {
	columns := 0
	for _, r := range s {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}
