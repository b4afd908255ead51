package label

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A swap is one name in the place of another.
type swap struct{ old, now string }

// A placedSwap is a swap between two lines that are versions of each other.
type placedSwap struct {
	swap
	from, to int    // where the names begin
	written  string // the new name as it is spelled there
	pure     bool   // the lines differ only in names
}

// Past this many pairs, lines are not compared each with each.
const maxLinePairs = 250_000

// pairLines pairs the lines that have most in common, in order.
func pairLines(old, now []*line) (pairs [][2]*line) {
	if len(old)*len(now) > maxLinePairs {
		for i := 0; i < len(old) && len(old) == len(now); i++ {
			pairs = append(pairs, [2]*line{old[i], now[i]})
		}
		return pairs
	}
	weight := func(a, b *line) float64 {
		if len(a.words) == 0 || len(b.words) == 0 || len(a.words)*len(b.words) > 40_000 {
			return 0
		}
		likeness := text.Likeness(a.words, b.words)
		if sameShape(a, b) {
			likeness += 0.25
		}
		if likeness < 0.45 && len(old)*len(now) > 1 {
			return 0
		}
		return likeness * (1 + float64(min(len(a.words), len(b.words), 12))/6)
	}
	best := make([][]float64, len(old)+1) // the greatest weight of a pairing of old[i:] with now[j:]
	for i := len(old); i >= 0; i-- {
		best[i] = make([]float64, len(now)+1)
		for j := len(now) - 1; j >= 0 && i < len(old); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+weight(old[i], now[j]))
		}
	}
	for i, j := 0, 0; i < len(old) && j < len(now); {
		switch w := weight(old[i], now[j]); {
		case w > 0 && best[i][j] == best[i+1][j+1]+w:
			pairs, i, j = append(pairs, [2]*line{old[i], now[j]}), i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// declaredName returns the ith word as its declaration spells it, such as $size for the size of $box->size.
func (l *line) declaredName(i int) string {
	if use := l.side.Facts.UseAt(l.code[i].Start); use != nil && l.side.Language.SpellingOf(use) != nil {
		name, _ := l.side.Language.SpellingOf(use).AsDeclared(l.words[i])
		return name
	}
	return l.words[i]
}

func sameShape(a, b *line) bool {
	if len(a.code) != len(b.code) {
		return false
	}
	for i := range a.code {
		if a.words[i] != b.words[i] && (a.code[i].Kind != sdk.Identifier || b.code[i].Kind != sdk.Identifier) {
			return false
		}
	}
	return true
}

// swapsIn returns the names that stand in each other's places in two runs of lines.
func swapsIn(old, now []*line) (swaps []placedSwap) {
	for _, pair := range pairLines(old, now) {
		a, b := pair[0], pair[1]
		pure := sameShape(a, b)
		note := func(i, j int) {
			if a.words[i] != b.words[j] && a.code[i].Kind == sdk.Identifier && b.code[j].Kind == sdk.Identifier {
				names := swap{a.declaredName(i), b.declaredName(j)}
				swaps = append(swaps, placedSwap{names, a.code[i].Start, b.code[j].Start, b.words[j], pure})
			}
		}
		runs := []text.Hunk{{Old: text.Span{End: len(a.words)}, New: text.Span{End: len(b.words)}}}
		if !pure {
			runs = text.Diff(a.words, b.words)
		}
		for _, run := range runs {
			if run.Old.Len() == run.New.Len() {
				for i := range run.Old.Len() {
					note(run.Old.Start+i, run.New.Start+i)
				}
			} else if !run.Old.Empty() && !run.New.Empty() { // a name stands at an end of its declaration
				note(run.Old.End-1, run.New.End-1)
				note(run.Old.Start, run.New.Start)
			}
		}
	}
	return swaps
}

func (h *hunk) findSwaps() {
	if h.sheet.now.Language.Name != "" {
		h.swaps = swapsIn(h.old, h.now)
	}
}

// changedLines returns the lines of two spans that the other lacks.
func changedLines(old, now *decl) (was, is []*line) {
	of := func(d *decl) (lines []*line, keys []string) {
		first, _ := slices.BinarySearch(d.side.lines, d.Span.Start+1)
		last, _ := slices.BinarySearch(d.side.lines, d.Span.End)
		for _, l := range d.side.linesIn(first-1, min(last, len(d.side.lines)-1)-first+1) {
			if len(l.words) > 0 {
				lines, keys = append(lines, l), append(keys, l.key())
			}
		}
		return lines, keys
	}
	a, oldKeys := of(old)
	b, newKeys := of(now)
	for _, run := range text.Diff(oldKeys, newKeys) {
		was, is = append(was, a[run.Old.Start:run.Old.End]...), append(is, b[run.New.Start:run.New.End]...)
	}
	return was, is
}
