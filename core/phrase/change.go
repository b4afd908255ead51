package phrase

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// The context on each side of a change ends at a space, or after about this many bytes.
	maxContext = 20
	// Each side of the arrow has at most this many columns.
	maxSide = 48
	nothing = "(nothing)"
)

// Change returns a change of content in one line and in whole words: "old → new", or "insert above → new" for new
// lines. Above and below are meant from the line in which the change begins. Of several lines it shows the first.
func Change(content string, c text.Change) string {
	first, before, after := linesAround(content, c)
	hunks := text.Diff(before, after)
	if len(hunks) == 0 {
		return "(line end) → (other line end)"
	}
	hunk := hunks[0]
	old := before[hunk.Old.Start:hunk.Old.End]
	now := after[hunk.New.Start:hunk.New.End]
	further := 0
	for _, other := range hunks[1:] {
		further += max(other.Old.Len(), other.New.Len())
	}

	switch {
	case len(old) == 0 && hunk.Old.Start == 0 && len(before) > 0, len(old) == 0 && first == 0 && len(before) == 0:
		return "insert above → " + firstOf(now, further)
	case len(old) == 0:
		return "insert below → " + firstOf(now, further)
	case len(now) == 0:
		return firstOf(old, further) + " → " + nothing
	}
	was, becomes := differingWords(old[0], now[0])
	return side(was) + " → " + side(becomes) + moreLines(further+max(len(old), len(now))-1)
}

// firstOf returns the first of some lines that is not blank, and counts the others.
func firstOf(lines []string, further int) string {
	i := slices.IndexFunc(lines, func(line string) bool { return !text.IsBlank(line) })
	if i < 0 {
		return "(" + Count(len(lines), "blank line") + ")" + moreLines(further)
	}
	return side(lines[i]) + moreLines(further+len(lines)-1)
}

func moreLines(n int) string {
	if n == 0 {
		return ""
	}
	return " … and " + Count(n, "more line")
}

func side(s string) string {
	if text.IsBlank(s) {
		return nothing
	}
	return Fit(s, maxSide)
}

// differingWords returns the words in which two lines differ. A name that replaces a name speaks for itself. Anything
// else, such as an operator or an added argument, comes with the expression on each side of it.
func differingWords(old, now string) (was, becomes string) {
	before, after := splitWords(old), splitWords(now)
	head, tail := 0, 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	for head+tail < min(len(before), len(after)) && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	was = strings.Join(before[head:len(before)-tail], "")
	becomes = strings.Join(after[head:len(after)-tail], "")
	if isBoundedByWords(was) && isBoundedByWords(becomes) {
		return was, becomes
	}

	leftward := slices.Clone(before[:head])
	slices.Reverse(leftward)
	left := strings.Join(before[head-contextWords(leftward):head], "")
	rightward := before[len(before)-tail:]
	right := strings.Join(rightward[:contextWords(rightward)], "")
	return left + was + right, left + becomes + right
}

func isBoundedByWords(s string) bool {
	return s != "" && text.IsWordByte(s[0]) && text.IsWordByte(s[len(s)-1])
}

// contextWords returns how many of the words that lead away from a change are shown with it.
func contextWords(words []string) int {
	size := 0
	for i, word := range words {
		if i > 0 && text.IsBlank(word) || size >= maxContext && !text.IsWord(word) {
			return i
		}
		size += len(word)
	}
	return len(words)
}
