// Package lsp converts between the protocol's positions, URIs and edits and
// the byte offsets and paths that the rest of ensue uses. Nothing else does.
package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// An Encoding is the unit in which columns are counted.
type Encoding string

// The encodings of LSP 3.17. Any other value counts as UTF16.
const (
	UTF8  Encoding = "utf-8"
	UTF16 Encoding = "utf-16"
	UTF32 Encoding = "utf-32"
)

func (e Encoding) units(r rune) int {
	switch e {
	case UTF8:
		return utf8.RuneLen(r)
	case UTF32:
		return 1
	}
	return utf16.RuneLen(r)
}

// A Mapper converts the positions of one text.
type Mapper struct {
	Text     string
	encoding Encoding
	lines    []int // where each begins
}

// Map returns the mapper of a text, whose lines end in LF, CRLF or CR.
func (e Encoding) Map(content string) *Mapper {
	m := &Mapper{Text: content, encoding: e, lines: make([]int, 1, strings.Count(content, "\n")+1)}
	at := 0
	for line := range strings.Lines(content) {
		rest, ended := strings.CutSuffix(line, "\n")
		if ended {
			rest = strings.TrimSuffix(rest, "\r")
		}
		for from := 0; strings.IndexByte(rest[from:], '\r') >= 0; {
			from += strings.IndexByte(rest[from:], '\r') + 1
			m.lines = append(m.lines, at+from)
		}
		if at += len(line); ended {
			m.lines = append(m.lines, at)
		}
	}
	return m
}

// Offset returns the offset of a position. One past the end of its line, or of the text, means that end.
func (m *Mapper) Offset(position gjson.Result) int {
	line, column := position.Get("line").Int(), position.Get("character").Int()
	if line >= int64(len(m.lines)) {
		return len(m.Text)
	}
	start := m.lines[max(line, 0)]
	for i, r := range m.Text[start:] {
		if column -= int64(m.encoding.units(r)); column < 0 || r == '\n' || r == '\r' {
			return start + i
		}
	}
	return len(m.Text)
}

// Span returns the span of a range.
func (m *Mapper) Span(r gjson.Result) text.Span {
	start, end := m.Offset(r.Get("start")), m.Offset(r.Get("end"))
	return text.Span{Start: min(start, end), End: max(start, end)}
}

// Position returns the position of an offset.
func (m *Mapper) Position(offset int) protocol.Position {
	line := sort.SearchInts(m.lines, offset+1) - 1
	column := 0
	for _, r := range m.Text[m.lines[line]:offset] {
		column += m.encoding.units(r)
	}
	return protocol.Position{Line: protocol.UInteger(line), Character: protocol.UInteger(column)}
}

// Range returns the range of a span.
func (m *Mapper) Range(s text.Span) protocol.Range {
	return protocol.Range{Start: m.Position(s.Start), End: m.Position(s.End)}
}
