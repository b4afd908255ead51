package relay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says in which order the keys visit the suggestions, and which one the cursor is at.

// A location is a line of a file, counted from 1. Unlike an offset it stays about true while that line is edited.
type location struct {
	path string
	line int
}

func locationOf(b *suggest.Set, place suggest.Place) location {
	content := b.Texts[place.Path]
	return location{path: place.Path, line: text.LineNumber(content, min(place.Span.Start, len(content)))}
}

// lineStart returns the offset of a line that is counted from 1, or the end of content if there is no such line.
func lineStart(content string, line int) int {
	offset := 0
	for ; line > 1 && offset < len(content); line-- {
		offset = text.LineEnd(content, offset)
	}
	return offset
}

// inKeyOrder returns the places of a board as the key visits them: the deductions, the guesses, and last those that
// were skipped. Each part is read from the origin to the end of its file, then from the top of that file, and then
// through the files that follow it.
func inKeyOrder(b *suggest.Set, origin location, skipped map[int]bool) []suggest.Suggestion {
	from := lineStart(b.Texts[origin.path], origin.line)
	stretch := func(s suggest.Suggestion) int {
		switch {
		case s.Path == origin.path && (s.Start >= from || s.End > from):
			return 0
		case s.Path == origin.path:
			return 1
		case s.Path > origin.path:
			return 2
		}
		return 3
	}
	part := func(s suggest.Suggestion) int {
		if skipped[s.ID] {
			return 2 + int(s.Kind)
		}
		return int(s.Kind)
	}
	places := placesOf(b)
	slices.SortStableFunc(places, func(a, b suggest.Suggestion) int {
		return cmp.Or(part(a)-part(b), stretch(a)-stretch(b), strings.Compare(a.Path, b.Path), a.Start-b.Start)
	})
	return places
}

// isAt reports whether a cursor is on the lines of a suggestion. New lines are at the lines on both sides of them.
func isAt(b *suggest.Set, s suggest.Suggestion, cursor suggest.Place) bool {
	content := b.Texts[s.Path]
	if cursor.Path != s.Path || !cursor.Span.Fits(content) {
		return false
	}
	first := text.LineStart(content, s.Start)
	last := text.LineStart(content, max(s.Start, s.End-1))
	if s.Empty() && s.Start == first && first > 0 && (strings.HasSuffix(s.Text, "\n") || first == len(content)) {
		first = text.LineStart(content, first-1)
	}
	line := text.LineStart(content, cursor.Span.Start)
	return first <= line && line <= last
}

// landingOf returns where the cursor goes for a suggestion: to its first character that is no margin.
func landingOf(content string, s suggest.Suggestion) int {
	if s.Start == len(content) && s.Start > 0 {
		return text.LineStart(content, s.Start-1) // most editors have no line past the last line end
	}
	if s.Start == text.LineStart(content, s.Start) {
		return s.Start + len(text.IndentAt(content, s.Start))
	}
	return s.Start
}
