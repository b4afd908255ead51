// Package phrase puts changes and counts into words for a person. Whatever it takes
// from a project comes out as one line of printable text.
package phrase

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxRunes = 72
	// A change that only adds or removes is shown with this many tokens on each side.
	context = 2
)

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
	return fmt.Sprintf("%d %ss", n, noun)
}

// Change returns a change of content as "old → new".
func Change(content string, c text.Change) string {
	old, now := c.In(content), c.Text
	if (text.IsBlank(old) || text.IsBlank(now)) && !strings.Contains(old+now, "\n") {
		left := text.Lex(content, text.Span{Start: text.LineStart(content, c.Start), End: c.Start})
		right := text.Lex(content, text.Span{Start: c.End, End: text.LineEnd(content, c.End)})
		wide := c.Span
		for _, t := range append(left[max(0, len(left)-context):], right[:min(len(right), context)]...) {
			wide = wide.Join(t.Span())
		}
		old, now = wide.In(content), content[wide.Start:c.Start]+now+content[c.End:wide.End]
	}
	side := func(s string) string {
		if text.IsBlank(s) {
			return "(nothing)"
		}
		return Clip(s)
	}
	return side(old) + " → " + side(now)
}
