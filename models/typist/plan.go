package typist

import (
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// unitPattern cuts a text into what a person types in one go: a word, a line break with its indentation, a run of
// spaces, or one other character.
var unitPattern = regexp.MustCompile(`(?s)[\pL\pN\pM_$]+|\r?\n[ \t]*|[ \t]+|.`)

func unitsOf(s string) []string { return unitPattern.FindAllString(s, -1) }

func isLineBreak(unit string) bool { return strings.Contains(unit, "\n") }

// A piece is one place in a hunk at which the person deletes and types without moving the cursor.
type piece struct {
	offset      int // in the hunk, once the pieces before it are made
	deleted     string
	typed       []string // units
	atLineStart bool     // only indentation stands before it on its line
}

// plan returns the keystrokes that lead from a hunk's present text to its new one, or the first few of them.
func (t *Typist) plan(index int) []keystroke {
	hunk := t.hunks[index]
	present := hunk.Span.In(t.text)
	keys := &keyboard{habits: t.habits, random: t.random, cursor: hunk.Span.Start}

	if isCommentedOut(present, hunk.New) {
		keys.replace(Comment, len(present), hunk.New, 1)
		return keys.strokes
	}
	if present == "" && hunk.Old == "" && keys.chance(t.habits.Pastes) {
		if block := similarBlock(t.text, hunk.Span.Start, hunk.New); block != "" {
			keys.replace(Paste, 0, block, 1)
			return keys.strokes
		}
	}

	retype := present == hunk.Old && keys.chance(t.habits.Retypes)
	for _, p := range piecesOf(present, hunk.New, retype) {
		keys.cursor = hunk.Span.Start + p.offset
		keys.makePiece(p)
	}
	return keys.strokes
}

// piecesOf returns the places at which two texts differ, from left to right. With retype they are joined into one.
func piecesOf(present, wanted string, retype bool) []piece {
	from, to := unitsOf(present), unitsOf(wanted)
	var runs []text.Hunk
	for _, run := range diffFromLeft(from, to) {
		last := len(runs) - 1
		if last >= 0 && (retype || isNotWorthSkipping(from[runs[last].Old.End:run.Old.Start], runs[last], run)) {
			runs[last] = text.Hunk{Old: runs[last].Old.Join(run.Old), New: runs[last].New.Join(run.New)}
			continue
		}
		runs = append(runs, run)
	}

	pieces := make([]piece, len(runs))
	for i, run := range runs {
		before := strings.Join(to[:run.New.Start], "")
		pieces[i] = piece{
			offset:      len(before),
			deleted:     strings.Join(from[run.Old.Start:run.Old.End], ""),
			typed:       to[run.New.Start:run.New.End],
			atLineStart: text.IsBlank(before[text.LineStart(before, len(before)):]),
		}
	}
	return pieces
}

// diffFromLeft is a diff that keeps all that the two sequences begin with, as someone does who is halfway through.
func diffFromLeft(from, to []string) []text.Hunk {
	same := 0
	for same < len(from) && same < len(to) && from[same] == to[same] {
		same++
	}
	runs := text.Diff(from[same:], to[same:])
	for i, run := range runs {
		runs[i] = text.Hunk{Old: run.Old.Shift(same), New: run.New.Shift(same)}
	}
	return runs
}

// isNotWorthSkipping reports whether typing the units between two differences again is quicker than moving over them.
// Between two insertions they are kept, since they are often brackets that the editor closed.
func isNotWorthSkipping(between []string, left, right text.Hunk) bool {
	if left.Old.Empty() && right.Old.Empty() {
		return false
	}
	visible := 0
	for _, unit := range between {
		if !text.IsBlank(unit) {
			visible++
		}
	}
	return visible <= 1
}

// isCommentedOut reports whether the wanted lines are the present ones behind comment marks.
func isCommentedOut(present, wanted string) bool {
	from, to := text.SplitLines(present), text.SplitLines(wanted)
	if len(from) != len(to) || text.IsBlank(present) {
		return false
	}
	for i := range from {
		code, comment := strings.TrimSpace(from[i]), strings.TrimSpace(to[i])
		mark, found := strings.CutSuffix(comment, code)
		mark = strings.TrimSpace(mark)
		if !found || (mark != "//" && mark != "#" && comment != "") {
			return false
		}
	}
	return true
}

const (
	pasteReach     = 200  // how many lines away a person still finds a block to copy
	minPasteTokens = 8    // anything shorter is typed
	maxPasteTokens = 400  // bounds the cost of the comparison
	minLikeness    = 0.72 // the share of tokens that a block must have in common with the wanted lines
)

// similarBlock returns the lines near offset that are most like the wanted ones, or "" if none are worth copying.
func similarBlock(content string, offset int, wanted string) string {
	tokens := text.Texts(text.LexAll(wanted))
	if len(tokens) < minPasteTokens || len(tokens) > maxPasteTokens {
		return ""
	}
	lines := text.SplitLines(content)
	count := len(text.SplitLines(wanted))
	here := text.LineNumber(content, offset) - 1

	best, bestLikeness := "", minLikeness
	for first := max(0, here-pasteReach); first <= min(len(lines)-count, here+pasteReach); first++ {
		// People copy whole statements, so the block must begin as deep as the new lines do.
		if text.Indent(lines[first]) != text.Indent(wanted) {
			continue
		}
		block := strings.Join(lines[first:first+count], "")
		if !strings.HasSuffix(block, "\n") || len(block) > 2*len(wanted) || len(wanted) > 2*len(block) {
			continue
		}
		if likeness := text.Likeness(text.Texts(text.LexAll(block)), tokens); likeness > bestLikeness {
			best, bestLikeness = block, likeness
		}
	}
	return best
}
