package history

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Between returns the edits that lead from an earlier text of a file to its present one, in the order of the text.
// They have neither an ID nor a path. What a formatter would do is no edit, and nor is a change of line ends.
func Between(before, now string) []sdk.Edit {
	before = withEndsOf(now, before)
	if isFormatting(before, now) {
		return nil
	}
	var edits []sdk.Edit
	hunks := text.DiffLines(before, now)
	for i, undo := range text.Invert(before, hunks) {
		if !SameCode(undo.Text, hunks[i].Text) {
			edit := sdk.Edit{Span: undo.Span, Before: undo.Text, After: hunks[i].Text}
			edit.Blocks = Align(edit.Before, edit.After)
			edits = append(edits, edit)
		}
	}
	return edits
}

// withEndsOf gives each line of before the line end that it has in now, or else that of the first line of now.
// Git may store other line ends than a checkout has, and a file may mix them.
func withEndsOf(now, before string) string {
	if !strings.Contains(now, "\r") && !strings.Contains(before, "\r") {
		return before
	}
	present := map[string]string{}
	for line := range strings.Lines(now) {
		present[strings.TrimRight(line, "\r\n")] = line
	}
	var fitted strings.Builder
	for line := range strings.Lines(before) {
		same, stays := present[strings.TrimRight(line, "\r\n")]
		if !stays || !strings.HasSuffix(same, "\n") {
			same = text.WithLineEndsOf(now, line)
		}
		fitted.WriteString(same)
	}
	return fitted.String()
}
