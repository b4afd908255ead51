package pipeline

import (
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// splitWindow divides the new text of a window into that of the chosen lines in it, and the changes around those.
// A next-edit model writes the whole window, and may change any line of it.
func splitWindow(content string, lines text.Span, window text.Change) suggest.Rewrite {
	if now, within := textFor(content, lines, window); within {
		return suggest.Rewrite{Text: now}
	}
	var rewrite suggest.Rewrite
	var inside []text.Change
	for _, hunk := range text.DiffLines(window.In(content), window.Text) {
		hunk.Span = hunk.Shift(window.Start)
		if !hunk.Overlaps(lines) && !lines.Contains(hunk.Span) {
			rewrite.Around = append(rewrite.Around, hunk)
			continue
		}

		// Where a hunk reaches beyond the chosen lines, each outer line keeps its place in it.
		written := text.SplitLines(hunk.Text)
		above := text.Span{Start: min(hunk.Start, lines.Start), End: lines.Start}
		below := text.Span{Start: lines.End, End: max(hunk.End, lines.End)}
		first := min(len(text.SplitLines(above.In(content))), len(written))
		last := max(len(written)-len(text.SplitLines(below.In(content))), first)
		if !above.Empty() {
			rewrite.Around = append(rewrite.Around, text.Change{Span: above, Text: strings.Join(written[:first], "")})
		}
		if !below.Empty() {
			rewrite.Around = append(rewrite.Around, text.Change{Span: below, Text: strings.Join(written[last:], "")})
		}
		own := text.Span{Start: max(hunk.Start, lines.Start), End: min(hunk.End, lines.End)}
		inside = append(inside, text.Change{Span: own, Text: strings.Join(written[first:last], "")})
	}
	rewrite.Text = applyWithin(content, lines, inside...)
	return rewrite
}
