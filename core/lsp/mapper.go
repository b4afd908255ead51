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

// An Encoding is how a peer counts lines and columns.
type Encoding struct {
	// Unit is that of columns, by its name in LSP 3.17. Any other value counts as UTF-16.
	Unit string
	// CRIsText says that only LF ends a line. The protocol lets a lone CR end one too, but Neovim, for one, does not.
	CRIsText bool
}

// The encodings of LSP 3.17.
var (
	UTF8  = Encoding{Unit: "utf-8"}
	UTF16 = Encoding{Unit: "utf-16"}
	UTF32 = Encoding{Unit: "utf-32"}
)

// HasLoneCR reports whether a text has a CR that no LF follows. Editors and servers disagree on its lines.
func HasLoneCR(content string) bool {
	returns := strings.Count(content, "\r")
	return returns > 0 && returns != strings.Count(content, "\r\n")
}

func (e Encoding) units(r rune) int {
	switch e.Unit {
	case UTF8.Unit:
		return utf8.RuneLen(r)
	case UTF32.Unit:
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

// Map returns the mapper of a text, whose lines end in LF, CRLF or, unless CRIsText, CR.
func (e Encoding) Map(content string) *Mapper {
	// With no LF at all, CR is the file's line end in any editor.
	e.CRIsText = e.CRIsText && strings.Contains(content, "\n")
	m := &Mapper{Text: content, encoding: e, lines: make([]int, 1, strings.Count(content, "\n")+1)}
	at := 0
	for line := range strings.Lines(content) {
		rest, ended := strings.CutSuffix(line, "\n")
		if ended {
			rest = strings.TrimSuffix(rest, "\r")
		}
		for from := 0; !e.CRIsText && strings.IndexByte(rest[from:], '\r') >= 0; {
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
	return m.columnFrom(m.lines[max(line, 0)], column)
}

// Offset is [Mapper.Offset] for one position. It runs at each keystroke, so it lists no lines if it can help it.
func (e Encoding) Offset(content string, position gjson.Result) int {
	if HasLoneCR(content) {
		return e.Map(content).Offset(position)
	}
	m := Mapper{Text: content, encoding: e}
	return m.columnFrom(startOfLine(content, position.Get("line").Int()), position.Get("character").Int())
}

// startOfLine returns the end of the text for a line past the last.
func startOfLine(content string, line int64) int {
	const stride = 1024 // counting the line ends of a stretch is many times quicker than finding each
	at := 0
	for at+stride <= len(content) {
		ends := int64(strings.Count(content[at:at+stride], "\n"))
		if ends >= line {
			break
		}
		line -= ends
		at += stride
	}
	for ; line > 0 && at < len(content); line-- {
		at = text.LineEnd(content, at)
	}
	return at
}

// columnFrom returns the offset of a column of the line that begins at start.
func (m *Mapper) columnFrom(start int, column int64) int {
	for i, r := range m.Text[start:] {
		column -= int64(m.encoding.units(r))
		if column < 0 || r == '\n' || r == '\r' && m.stopsAtCR(start+i, column) {
			return start + i
		}
	}
	return len(m.Text)
}

// stopsAtCR reports whether the line ends at a CR, for a position that lies some columns beyond it.
// In a file with mixed line ends Neovim shows the CR of a CRLF, and its cursor can stand right behind it.
func (m *Mapper) stopsAtCR(offset int, beyond int64) bool {
	return !m.encoding.CRIsText || beyond > 0 && strings.HasPrefix(m.Text[offset:], "\r\n")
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
