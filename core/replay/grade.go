package replay

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file holds the rules by which a suggestion counts. docs/accuracy.md states them.

// A Hunk says that the lines from Start to End of a file become New.
type Hunk struct {
	Path       string   `json:"path"`
	Start, End int      `json:"-"`
	Line       int      `json:"line"` // Start, counted from 1
	Old        []string `json:"old"`
	New        []string `json:"new"`
	Jump       bool     `json:"jump,omitempty"` // a place without a text
}

// HunkOf returns the whole lines that a change alters.
func HunkOf(path, content string, c text.Change) Hunk {
	old, now := text.SplitLines(content), text.SplitLines(text.Apply(content, c))
	head, tail := 0, 0
	for head < min(len(old), len(now)) && old[head] == now[head] {
		head++
	}
	for tail < min(len(old), len(now))-head && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	return Hunk{Path: path, Start: head, End: len(old) - tail, New: now[head : len(now)-tail]}.shown(old)
}

// PlaceOf returns the lines that a suggestion without a text points at.
func PlaceOf(path, content string, s text.Span) Hunk {
	h := Hunk{Path: path, Start: text.LineNumber(content, s.Start) - 1, End: text.LineNumber(content, s.End) - 1, Jump: true}
	if text.LineStart(content, s.End) < s.End {
		h.End++
	}
	return h.shown(text.SplitLines(content))
}

// Change returns h as a change to the text with these lines.
func (h Hunk) Change(lines []string) text.Change {
	c := text.Change{Text: strings.Join(h.New, "")}
	c.Start = len(strings.Join(lines[:h.Start], ""))
	c.End = c.Start + len(strings.Join(lines[h.Start:h.End], ""))
	return c
}

// shown completes a hunk for a reader. Its lines are copies, since a result must not keep whole files alive.
func (h Hunk) shown(lines []string) Hunk {
	copied := func(lines []string) []string { return text.SplitLines(strings.Clone(strings.Join(lines, ""))) }
	h.Line, h.Old, h.New = h.Start+1, copied(lines[h.Start:h.End]), copied(h.New)
	return h
}

var (
	token      = regexp.MustCompile(`[\pL\pN_]+|[^\s\pZ]`)
	innerSpace = regexp.MustCompile(`(\S)[ \t]+`)
)

func tokensOf(lines []string) []string { return token.FindAllString(strings.Join(lines, ""), -1) }

// canonical returns what must be equal for a text to count as the author's.
func (m Mode) canonical(lines []string) []string {
	if m == Paper {
		return tokensOf([]string{strings.ToLower(strings.Join(lines, ""))})
	}
	var kept []string
	for _, l := range lines {
		if !text.IsBlank(l) {
			kept = append(kept, innerSpace.ReplaceAllString(l, "$1 "))
		}
	}
	return kept
}

// maxApart is how far apart two hunks can lie and still be compared by their results.
const maxApart = 15

func (m Mode) sameResult(guess, gold Hunk, lines []string) bool {
	if guess.Jump || max(guess.Start-gold.End, gold.Start-guess.End) > maxApart {
		return false
	}
	low, high := min(guess.Start, gold.Start), max(guess.End, gold.End)
	after := func(h Hunk) []string { return slices.Concat(lines[low:h.Start], h.New, lines[h.End:high]) }
	if slices.Equal(m.canonical(after(gold)), m.canonical(lines[low:high])) { // the author changed only what does not count
		return slices.Equal(after(guess), after(gold))
	}
	return slices.Equal(m.canonical(after(guess)), m.canonical(after(gold)))
}

// SamePlace reports whether two hunks of one file overlap by more than half.
func SamePlace(guess, gold Hunk) bool {
	if guess.Start == guess.End && gold.Start == gold.End {
		return max(guess.Start-gold.Start, gold.Start-guess.Start) <= 1
	}
	a, b := text.Span{Start: guess.Start, End: max(guess.End, guess.Start+1)}, text.Span{Start: gold.Start, End: max(gold.End, gold.Start+1)}
	return 4*(min(a.End, b.End)-max(a.Start, b.Start)) > a.Len()+b.Len()
}

// partOf reports whether the author changed likewise each token that a guess changes.
func partOf(guess, gold Hunk, lines []string) bool {
	if guess.Start < gold.Start || guess.Start == guess.End || guess.End > gold.End {
		return false
	}
	old, now := tokensOf(lines[gold.Start:gold.End]), tokensOf(gold.New)
	halfway := tokensOf(slices.Concat(lines[gold.Start:guess.Start], guess.New, lines[guess.End:gold.End]))
	return !slices.Equal(old, halfway) && distance(old, halfway)+distance(halfway, now) == distance(old, now)
}

// distance is Levenshtein's, over tokens.
func distance(a, b []string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			if x != y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}

// A Guess is a suggestion and how it fared.
type Guess struct {
	Hunk
	Source     string             `json:"source"`
	Reason     string             `json:"reason"`
	Confidence float64            `json:"confidence"`
	Clues      map[string]float64 `json:"clues,omitempty"`
	Passes     int                `json:"passes,omitempty"`
	Found      bool               `json:"found"`      // it is at a hunk that is still to be made
	Exact      bool               `json:"exact"`      // its text is the author's
	ExactOf10  bool               `json:"exact_of10"` // one of its ten texts is
	Right      bool               `json:"right"`      // its text is the author's or a part of it; with no text, its place is
	Gold       int                `json:"-"`          // the index of that hunk
}

// Grade holds the texts of one suggestion against the hunks that remain.
func (m Mode) Grade(texts, remaining []Hunk, lines []string) Guess {
	first := texts[0]
	g := Guess{Hunk: first}
	find := func(holds func(gold Hunk) bool) int {
		return slices.IndexFunc(remaining, func(gold Hunk) bool { return gold.Path == first.Path && holds(gold) })
	}
	for rank, guess := range texts {
		if g.Gold = find(func(gold Hunk) bool { return m.sameResult(guess, gold, lines) }); g.Gold >= 0 {
			g.Found, g.Exact, g.ExactOf10 = true, rank == 0, true
			g.Right = g.Exact || len(first.New) > 0 && partOf(first, remaining[g.Gold], lines)
			return g
		}
	}
	g.Gold = find(func(gold Hunk) bool { return SamePlace(first, gold) })
	if g.Found, g.Right = g.Gold >= 0, g.Gold >= 0; !first.Jump {
		g.Right = find(func(gold Hunk) bool { return partOf(first, gold, lines) }) >= 0
	}
	return g
}
