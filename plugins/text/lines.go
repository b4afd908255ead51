package text

import (
	"slices"
	"strings"
)

// SplitLines cuts s after each line feed. A last line without one counts; an empty one does not.
func SplitLines(s string) []string {
	if s == "" {
		return nil
	}
	return slices.AppendSeq(make([]string, 0, strings.Count(s, "\n")+1), strings.Lines(s))
}

// LineStart returns the offset of the line that holds offset.
func LineStart(s string, offset int) int { return strings.LastIndexByte(s[:offset], '\n') + 1 }

// LineEnd returns the offset past the line end that follows offset.
func LineEnd(s string, offset int) int {
	if i := strings.IndexByte(s[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(s)
}

// LineAt returns the line that holds offset, with its line end.
func LineAt(s string, offset int) Span { return Span{LineStart(s, offset), LineEnd(s, offset)} }

// LineNumber returns the number of the line that holds offset, counted from 1.
func LineNumber(s string, offset int) int { return strings.Count(s[:offset], "\n") + 1 }

// WholeLines widens span to the lines that it has bytes of; an empty span gives its line.
func WholeLines(s string, span Span) Span {
	return Span{LineStart(s, span.Start), LineEnd(s, max(span.Start, span.End-1))}
}

// IsBlank reports whether s holds only white space.
func IsBlank(s string) bool { return strings.TrimSpace(s) == "" }

// Indent returns the spaces and tabs that line begins with.
func Indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// IndentAt returns the indentation of the line that holds offset.
func IndentAt(s string, offset int) string { return Indent(s[LineStart(s, offset):]) }

// IndentUnit returns the step by which s most often deepens its indentation, or "" if it never does.
func IndentUnit(s string) string {
	steps := map[string]int{}
	best, previous := "", ""
	for line := range strings.Lines(s) {
		if body := strings.TrimSpace(line); body == "" || body[0] == '*' { // the margin of a block comment
			continue
		}
		indent := Indent(line)
		if step, deeper := strings.CutPrefix(indent, previous); deeper && step != "" {
			if steps[step]++; steps[step] > steps[best] {
				best = step
			}
		}
		previous = indent
	}
	return best
}

// WithLineEndsOf gives the lines of s the line end that the first line of model has.
func WithLineEndsOf(model, s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if strings.HasSuffix(model[:LineEnd(model, 0)], "\r\n") {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

// Squeeze puts s on one line, with one space for each run of white space.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }
