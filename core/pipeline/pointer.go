package pipeline

import (
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// hasEditAlready reports whether the lines of a span read as they would after an edit from before to after. Such
// lines resemble the edit, so the locator likes them, but there is nothing left to do there.
func hasEditAlready(content string, span text.Span, before, after string) bool {
	if text.IsBlank(before) {
		// Lines that were inserted may stand on either side of the place.
		around := text.WholeLines(content, text.Span{Start: max(0, span.Start-1), End: min(len(content), span.End+1)})
		return !text.IsBlank(after) && strings.Contains(spaced(around.In(content)), spaced(after))
	}
	change := text.Narrow(before, text.Change{Span: text.Span{End: len(before)}, Text: after})
	old, now := change.In(before), change.Text
	lines := spaced(text.WholeLines(content, span).In(content))
	if len(text.Words(now)) == 0 {
		return lines == spaced(after) // a sign or a deletion alone tells too little
	}
	return strings.Contains(lines, spaced(now)) && (text.IsBlank(old) || !strings.Contains(lines, spaced(old)))
}

// A place within this many lines of the user's edit is before their eyes.
const linesInSight = 3

// pointsNearTyping reports whether a candidate is a model's place without a text, right beside the edit in progress.
// The rest of a hunk that is being typed lies there, so the ranker finds it likely, but it tells the user nothing.
func (r *run) pointsNearTyping(c suggest.Scored) bool {
	typing := r.in.Typing
	if typing == nil || !c.FromModel || c.HasText() || c.Path != typing.Path {
		return false
	}
	content := r.in.Text(c.Path)
	start, end := min(c.End, typing.Span.End), max(c.Start, typing.Span.Start)
	return start >= end || strings.Count(content[start:min(end, len(content))], "\n") < linesInSight
}

// spaced returns the tokens of s with a space around each, so that a search finds whole tokens only.
func spaced(s string) string { return " " + strings.Join(text.Texts(text.LexAll(s)), " ") + " " }
