package check

import (
	"regexp"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// silencer is the mark, in a comment of any language, that keeps findings off its line.
var silencer = regexp.MustCompile(`\bensue: ?ignore\b`)

// unsilenced returns what is left of a finding without the lines that the user has silenced.
func unsilenced(f Finding) []Finding {
	lines := f.lines()
	if lines.Empty() {
		// A gap has no line of its own, so either neighbour can speak for it.
		around := text.Span{Start: text.LineStart(f.content, max(0, lines.Start-1)), End: text.LineEnd(f.content, lines.End)}
		if silencer.MatchString(around.In(f.content)) || silencer.MatchString(f.Text) {
			return nil
		}
		return []Finding{f}
	}
	old, now := f.diff()
	if !silencer.MatchString(old) {
		// The comment is an edit like any other, but none to repeat.
		if silencer.MatchString(now) {
			return nil
		}
		return []Finding{f}
	}

	// Neighbouring lines of one rename are one finding, and each can be silenced alone.
	oldLines, newLines := text.SplitLines(old), text.SplitLines(now)
	if !f.HasText || len(oldLines) != len(newLines) {
		return nil
	}
	var rest []Finding
	offset := lines.Start
	for i, line := range oldLines {
		if line != newLines[i] && !silencer.MatchString(line+newLines[i]) {
			whole := text.Change{Span: text.Span{Start: offset, End: offset + len(line)}, Text: newLines[i]}
			f.Change.Change = text.Narrow(f.content, whole)
			rest = append(rest, f)
		}
		offset += len(line)
	}
	return rest
}
