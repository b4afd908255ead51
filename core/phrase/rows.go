package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file lays a change out as a diff by words, for a front end to draw in the buffer.

// What becomes of a [Row] or a [Part].
const (
	Keep   = "keep"
	Remove = "remove"
	Add    = "add"
	// Edit is a row whose additions stand within the line, beside what they replace.
	Edit = "edit"
)

const (
	// A line with more separate changes than this is easier to read as an old line and a new one.
	maxChangesInLine = 3
	// So is a line that would grow by more bytes than this.
	maxAddedInLine = 40
	// Beyond this many words no diff is made, and all count as changed.
	maxDiffedWords = 2000
)

// A Row is one line of a diff. Unless it is added, its parts that are not added make up the line as it is.
type Row struct {
	// Line counts from 0. An added row stands above that line, which may be the one past the last.
	Line   int    `json:"line"`
	Change string `json:"change"` // Edit, Remove or Add
	Parts  []Part `json:"parts"`
}

// A Part is a run of words in a [Row].
type Part struct {
	Text   string `json:"text"`
	Change string `json:"change"` // Keep, Remove or Add
}

// Rows returns the lines that a change of content alters, removes or adds. Text that is not in the buffer yet is
// made [Printable].
func Rows(content string, c text.Change) []Row {
	first, before, after := linesAround(content, c)
	var rows []Row
	for _, hunk := range text.Diff(before, after) {
		old := before[hunk.Old.Start:hunk.Old.End]
		now := after[hunk.New.Start:hunk.New.End]
		rows = append(rows, rowsOfHunk(first+hunk.Old.Start, old, now)...)
	}
	return rows
}

// linesAround returns the lines that a change touches, before and after it, and the number of the first, from 0.
func linesAround(content string, c text.Change) (first int, before, after []string) {
	start := text.LineStart(content, c.Start)
	end := text.LineEnd(content, c.End)
	before = splitLines(content[start:end])
	after = splitLines(content[start:c.Start] + c.Text + content[c.End:end])
	return text.LineNumber(content, start) - 1, before, after
}

func splitLines(s string) []string {
	lines := text.SplitLines(s)
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	}
	return lines
}

func rowsOfHunk(line int, old, now []string) []Row {
	if rows, fits := rowsInPlace(line, old, now); fits {
		return rows
	}
	parts := diffWords(strings.Join(old, "\n"), strings.Join(now, "\n"))
	var rows []Row
	for i, own := range linesOf(parts, Add)[:len(old)] {
		rows = append(rows, Row{Line: line + i, Change: Remove, Parts: own})
	}
	for _, own := range linesOf(parts, Remove)[:len(now)] {
		for i := range own {
			own[i].Text = Printable(own[i].Text)
		}
		rows = append(rows, Row{Line: line + len(old), Change: Add, Parts: own})
	}
	return rows
}

// rowsInPlace shows each change within its line, if all the lines stay readable so.
func rowsInPlace(line int, old, now []string) (rows []Row, fits bool) {
	if len(old) != len(now) {
		return nil, false
	}
	for i := range old {
		parts := diffWords(old[i], now[i])
		kept, added := 0, 0
		for j, part := range parts {
			if part.Change == Keep && !text.IsBlank(part.Text) {
				kept++
			}
			if part.Change == Add {
				added += len(part.Text)
				parts[j].Text = Printable(part.Text)
			}
		}
		if kept == 0 || kept > maxChangesInLine+1 || added > maxAddedInLine {
			return nil, false
		}
		rows = append(rows, Row{Line: line + i, Change: Edit, Parts: parts})
	}
	return rows, true
}

// linesOf cuts parts at their line ends, and leaves out those of one kind. It returns at least one line.
func linesOf(parts []Part, without string) [][]Part {
	lines := [][]Part{{}}
	for _, part := range parts {
		if part.Change == without {
			continue
		}
		for i, piece := range strings.Split(part.Text, "\n") {
			if i > 0 {
				lines = append(lines, []Part{})
			}
			lines[len(lines)-1] = appendPart(lines[len(lines)-1], piece, part.Change)
		}
	}
	return lines
}

func appendPart(parts []Part, s, change string) []Part {
	if s == "" {
		return parts
	}
	if last := len(parts) - 1; last >= 0 && parts[last].Change == change {
		parts[last].Text += s
		return parts
	}
	return append(parts, Part{Text: s, Change: change})
}

// diffWords returns two texts as one list of parts, with each removal before the addition that replaces it.
func diffWords(old, now string) []Part {
	before, after := splitWords(old), splitWords(now)
	hunks := []text.Hunk{{Old: text.Span{End: len(before)}, New: text.Span{End: len(after)}}}
	if len(before)+len(after) <= maxDiffedWords {
		hunks = joinNear(text.Diff(before, after), before)
	}
	var parts []Part
	done := 0
	for _, hunk := range hunks {
		parts = appendPart(parts, strings.Join(before[done:hunk.Old.Start], ""), Keep)
		parts = appendPart(parts, strings.Join(before[hunk.Old.Start:hunk.Old.End], ""), Remove)
		parts = appendPart(parts, strings.Join(after[hunk.New.Start:hunk.New.End], ""), Add)
		done = hunk.Old.End
	}
	return appendPart(parts, strings.Join(before[done:], ""), Keep)
}

// joinNear joins changes that only a space or a dot keeps apart, since those are equal by chance.
func joinNear(hunks []text.Hunk, before []string) []text.Hunk {
	var joined []text.Hunk
	for _, hunk := range hunks {
		last := len(joined) - 1
		if last >= 0 && strings.Trim(strings.Join(before[joined[last].Old.End:hunk.Old.Start], ""), " .") == "" {
			joined[last].Old.End = hunk.Old.End
			joined[last].New.End = hunk.New.End
			continue
		}
		joined = append(joined, hunk)
	}
	return joined
}

// The classes of characters of which a run is one word. Any other character is a word by itself.
var wordClasses = []func(rune) bool{
	func(r rune) bool { return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) },
	func(r rune) bool { return r == ' ' || r == '\t' },
	func(r rune) bool { return strings.ContainsRune("<>=!&|+-", r) },
}

// splitWords cuts s into names, runs of spaces, operators and single signs, and loses nothing.
func splitWords(s string) []string {
	var words []string
	for s != "" {
		first, size := utf8.DecodeRuneInString(s)
		if class := slices.IndexFunc(wordClasses, func(has func(rune) bool) bool { return has(first) }); class >= 0 {
			size = len(s) - len(strings.TrimLeftFunc(s, wordClasses[class]))
		}
		words = append(words, s[:size])
		s = s[size:]
	}
	return words
}
