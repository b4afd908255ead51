package label

import (
	"slices"
	"unicode"
)

// A run of lines has moved if it has this many letters and digits; more if it is only a part of what its hunks change.
const (
	movedWhole = 12
	movedPart  = 40
)

// markMoves finds the runs of removed lines that another hunk adds.
func (c *change) markMoves() {
	type place struct {
		hunk *hunk
		at   int
	}
	removed, added := make([][]*line, len(c.hunks)), make([][]*line, len(c.hunks))
	places := map[string][]place{}
	for _, h := range c.hunks {
		removed[h.index], added[h.index] = h.rest()
		for _, lines := range []*[]*line{&removed[h.index], &added[h.index]} {
			*lines = slices.DeleteFunc(*lines, func(l *line) bool { return len(l.words) == 0 || l.isImport() })
		}
		for at, l := range added[h.index] {
			places[l.key()] = append(places[l.key()], place{h, at})
		}
	}
	for _, h := range c.hunks {
		old := removed[h.index]
		for at := 0; at < len(old); {
			var best place
			length, others := 0, places[old[at].key()]
			for _, p := range others[:min(len(others), maxHolders)] {
				n, now := 0, added[p.hunk.index][p.at:]
				for p.hunk != h && at+n < len(old) && n < len(now) && old[at+n].key() == now[n].key() {
					n++
				}
				if n > length || n == length && n > 0 && p.hunk.sheet.file == h.sheet.file && best.hunk.sheet.file != h.sheet.file {
					best, length = p, n
				}
			}
			if length == 0 {
				at++
				continue
			}
			run, twin := old[at:at+length], added[best.hunk.index][best.at:][:length]
			whole := length == len(old) && (length == len(added[best.hunk.index]) || len(added[h.index]) == 0 && len(others) == 1)
			if size := substance(run); size < movedWhole || !whole && (size < movedPart || length < 2) {
				at++
				continue
			}
			for _, l := range slices.Concat(run, twin) {
				l.moved = true
			}
			c.marks.add(h.index, mark{Type: Move, parent: c.marks.add(best.hunk.index, mark{Type: Move})})
			at += length
		}
	}
}

func substance(lines []*line) (n int) {
	for _, word := range wordsOf(lines) {
		for _, r := range word {
			n += int(yes(unicode.IsLetter(r) || unicode.IsDigit(r)))
		}
	}
	return n
}
