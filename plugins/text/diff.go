package text

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A Hunk says that the elements Old of one sequence became the elements New of
// another. Its spans count elements, not bytes.
type Hunk struct{ Old, New Span }

// Diff returns the runs in which two sequences differ.
func Diff(before, after []string) []Hunk {
	if hunks, isAll := onlyHunk(before, after); isAll {
		return hunks
	}
	if len(before)+len(after) <= maxShapeLength {
		return diffByShape(before, after)
	}
	return diffByLibrary(before, after)
}

func diffByLibrary(before, after []string) []Hunk {
	// The library compares runes, so each distinct element gets one, clear of the surrogates.
	ids := make(map[string]rune, len(before))
	encode := func(elements []string) []rune {
		runes := make([]rune, len(elements))
		for i, e := range elements {
			id, ok := ids[e]
			if !ok {
				if id = rune(len(ids) + 1); id >= 0xD800 {
					id += 0x10000 - 0xD800
				}
				ids[e] = id
			}
			runes[i] = id
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // exact
	if len(before)+len(after) > 2000 {
		differ.DiffTimeout = 200 * time.Millisecond
	}
	var hunks []Hunk
	a, b := 0, 0
	for _, d := range differ.DiffMainRunes(encode(before), encode(after), false) {
		n := utf8.RuneCountInString(d.Text)
		if d.Type == diffmatchpatch.DiffEqual || n == 0 {
			a, b = a+n, b+n
			continue
		}
		if last := len(hunks) - 1; last < 0 || hunks[last].Old.End != a || hunks[last].New.End != b {
			hunks = append(hunks, Hunk{Span{a, a}, Span{b, b}})
		}
		if d.Type == diffmatchpatch.DiffDelete {
			a += n
		} else {
			b += n
		}
		hunks[len(hunks)-1].Old.End, hunks[len(hunks)-1].New.End = a, b
	}
	return hunks
}

// onlyHunk answers the commonest case without the library, and as the library would: the sequences are equal but
// for one short run on each side, and those runs have nothing in common.
func onlyHunk(before, after []string) (hunks []Hunk, isAll bool) {
	const maxComparisons = 400
	head, tail := commonEnds(before, after)
	hunk := Hunk{Span{head, len(before) - tail}, Span{head, len(after) - tail}}
	removed, added := before[head:hunk.Old.End], after[head:hunk.New.End]
	switch {
	case len(removed)+len(added) == 0:
		return nil, true
	case len(removed)*len(added) > maxComparisons:
		return nil, false
	case len(removed) > 0 && len(added) > 0:
		return []Hunk{hunk}, !slices.ContainsFunc(removed, func(e string) bool { return slices.Contains(added, e) })
	}
	// The library slides an insertion or a deletion to the edge if it repeats all that stands on one side of it.
	run := added
	if len(run) == 0 {
		run = removed
	}
	slides := slices.Equal(run[max(0, len(run)-head):], before[:head]) ||
		slices.Equal(run[:min(len(run), tail)], before[hunk.Old.End:])
	return []Hunk{hunk}, head == 0 || tail == 0 || !slides
}

// commonEnds counts the equal elements at the start of two sequences, and then those at the end of the rest.
func commonEnds(a, b []string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// DiffLines returns the changes of whole lines that turn before into after,
// one for each run of changed lines.
func DiffLines(before, after string) []Change {
	if before == after {
		return nil
	}
	a, b := SplitLines(before), SplitLines(after)
	head, tail := commonEnds(a, b)
	hunks := Diff(a[head:len(a)-tail], b[head:len(b)-tail])
	for i, h := range hunks {
		hunks[i] = Hunk{h.Old.Shift(head), h.New.Shift(head)}
	}
	starts := make([]int, len(a)+1)
	for i, line := range a {
		starts[i+1] = starts[i] + len(line)
	}
	var changes []Change
	for i, h := range hunks {
		room := Span{0, len(a)}
		if i > 0 {
			room.Start = hunks[i-1].Old.End + 1
		}
		if i+1 < len(hunks) {
			room.End = hunks[i+1].Old.Start - 1
		}
		up, down := h.Old.Start-room.Start, room.End-h.Old.End
		by := 0
		if h.Old.Empty() {
			by = slide(b, h.New, up, down)
		} else if h.New.Empty() {
			by = slide(a, h.Old, up, down)
		}
		h = Hunk{h.Old.Shift(by), h.New.Shift(by)}
		hunks[i] = h
		changes = append(changes, Change{Span{starts[h.Old.Start], starts[h.Old.End]}, strings.Join(b[h.New.Start:h.New.End], "")})
	}
	return changes
}

// slide chooses among the equal ways to cut an inserted or deleted run out of
// lines: the one whose cuts lie before the least indented text, which keeps
// blocks whole. Of equally good ones it takes the lowest.
func slide(lines []string, run Span, up, down int) int {
	first, last := 0, 0
	for -first < up && run.Start+first > 0 && lines[run.Start+first-1] == lines[run.End+first-1] {
		first--
	}
	for last < down && run.End+last < len(lines) && lines[run.Start+last] == lines[run.End+last] {
		last++
	}
	cut := func(at int) int {
		cost := 0
		if at > 0 && IsBlank(lines[at-1]) {
			cost--
		}
		for at < len(lines) && IsBlank(lines[at]) {
			at++
		}
		if at < len(lines) {
			cost += 4 * len(Indent(lines[at]))
			if strings.ContainsAny(strings.TrimSpace(lines[at])[:1], ")]}") {
				cost += 2
			}
		}
		return cost
	}
	best := last
	for by := last - 1; by >= first; by-- {
		if cut(run.Start+by)+cut(run.End+by) < cut(run.Start+best)+cut(run.End+best) {
			best = by
		}
	}
	return best
}

// Common returns the length of the longest common subsequence of a and b, which must be short.
func Common(a, b []string) int {
	head, tail := commonEnds(a, b)
	a, b = a[head:len(a)-tail], b[head:len(b)-tail]
	var short [32]int // spares most calls an allocation
	row := short[:]
	if len(b) >= len(short) {
		row = make([]int, len(b)+1)
	}
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			// Most tokens that are as long as x differ in their first byte, which is quicker to compare.
			if len(x) == len(y) && (x == "" || x[0] == y[0] && x == y) {
				diagonal, row[j+1] = row[j+1], diagonal+1
			} else {
				diagonal, row[j+1] = row[j+1], max(row[j+1], row[j])
			}
		}
	}
	return head + row[len(b)] + tail
}

// Likeness is the share of a and b that is common to both, from 0 to 1.
func Likeness(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return 2 * float64(Common(a, b)) / float64(len(a)+len(b))
}
