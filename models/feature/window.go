package feature

import (
	"math"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// The shape of the locator's input.
const (
	Stride      = 32
	WindowLines = Stride + 2*margin
	WindowWidth = WindowLines*(lineMeasures+2*lineTokens) + fileMeasures + windowEdits*(tieMeasures+editWidth) + 2*intentTokens

	margin       = 4
	windowEdits  = 3
	ownMeasures  = 66 // those of a line that do not depend on the window
	lineMeasures = ownMeasures + windowEdits*int(zoneHeader)
	lineTokens   = 10
	fileMeasures = 32
	tieMeasures  = 4
	intentTokens = 8
)

// Rows returns the locator's input for some windows.
func (s *Survey) Rows(windows []Window) []byte {
	r := make(row, 0, len(windows)*WindowWidth)
	var intent []uint32
	for _, w := range s.intent {
		intent = append(intent, mix(hash(strings.ToLower(w)), '?'))
	}
	for _, w := range windows {
		h := s.sheet(w.Path)
		best, scores := s.relevant(h.lines[w.Start:min(w.Start+Stride, len(h.lines))], windowEdits)
		for at := w.Start - margin; at < w.Start+Stride+margin; at++ {
			if at < 0 || at >= len(h.lines) {
				r.skip(lineMeasures + 2*lineTokens)
				continue
			}
			k := s.liken(&h.lines[at])
			values := s.describeLine(h, at, &k)
			for _, i := range best {
				values = append(values, k.byEdit[i][:zoneHeader]...)
			}
			r.measures(lineMeasures, values...)
			r.tokens(lineTokens, s.lineTokens(&h.lines[at]))
		}
		r.measures(fileMeasures, s.describeWindow(h, w)...)
		for _, i := range best {
			e := s.edits[i]
			here := yes(e.Path == w.Path)
			r.measures(tieMeasures, math.Log1p(scores[i]), here, here*yes(e.at.Start < w.Start), here*yes(e.at.Start >= w.Start+Stride))
			r = append(r, e.row...)
		}
		r.skip((windowEdits - len(best)) * (tieMeasures + editWidth))
		r.tokens(intentTokens, intent)
	}
	return r
}

// lineTokens returns the ends of a line, then its words that are tied to the edits, then the rest.
func (s *Survey) lineTokens(l *line) []uint32 {
	var ends, tied, rest []uint32
	for i, k := range l.tokens {
		strongest := roles
		if t := s.terms[k.word]; t != nil {
			strongest = role(slices.IndexFunc(t.in[:], func(edits uint16) bool { return edits != 0 }))
		}
		switch {
		case i == 0:
			ends = append(ends, mix(k.slot, 'a'))
		case i == len(l.tokens)-1:
			ends = append(ends, mix(k.slot, 'z'))
		case strongest > inHeader:
			rest = append(rest, k.slot)
		}
		if strongest <= inHeader {
			tied = append(tied, mix(k.slot, uint32(strongest)+1))
		}
	}
	return slices.Concat(ends, tied, rest)
}

// describeLine returns the ownMeasures of a line.
func (s *Survey) describeLine(h *sheet, at int, k *likeness) []float64 {
	l := &h.lines[at]
	previous, next := &h.lines[max(at-1, 0)], &h.lines[min(at+1, len(h.lines)-1)]
	values := append(make([]float64, 0, lineMeasures),
		1, yes(len(l.tokens) == 0), yes(l.comment), yes(l.opens), yes(l.shuts), count(len(l.tokens)), count(l.indent),
		yes(l.indent > previous.indent), yes(l.indent > next.indent), yes(l.shape == previous.shape),
		closeness(at), closeness(len(h.lines)-1-at), share(at, len(h.lines)))
	values = h.appendPlace(values, at)

	var word, newest, stem [roles]float64
	var lone [inKept]float64 // a changed word that few other lines of this file have
	var tied, edits uint16
	for _, key := range l.words {
		t := s.terms[key]
		if t == nil {
			continue
		}
		tied++
		for r, in := range t.in {
			if in != 0 {
				word[r], newest[r] = max(word[r], t.weight), max(newest[r], t.weight*float64(in&1))
				if role(r) < inKept {
					lone[r] = max(lone[r], 1/float64(h.holders[key]))
					edits |= in * uint16(yes(t.weight > 0.25))
				}
			}
		}
	}
	for _, key := range l.stems {
		if t := s.terms[key]; t != nil {
			for r, in := range t.in {
				stem[r] += t.weight * yes(in != 0)
			}
		}
	}
	values = append(append(append(values, word[:inFileName]...), newest[:inIntent]...), lone[:]...)
	values = append(values, stem[inRemoved], stem[inAdded], stem[inHeader], stem[inIntent], stem[inFileName],
		share(int(tied), len(l.words)), count(bits.OnesCount16(edits)))

	var headerHeat, headerAsked float64
	for up := l.parent; up >= 0; up = h.lines[up].parent {
		if h.lines[up].indent > 0 || l.indent <= 8 {
			headerHeat, headerAsked = max(headerHeat, h.heat[up]), max(headerAsked, h.asked[up])
		}
	}
	values = append(values, math.Log1p(h.heat[at]), min(h.heat[at]/max(h.hottest, 0.1), 2), math.Log1p(h.asked[at]), math.Log1p(headerHeat), math.Log1p(headerAsked))
	values = append(append(append(values, k.best[:]...), k.mass[:]...), k.byEdit[0][:zoneHeader]...)
	for z := range zoneHeader {
		values = append(values, yes(k.same[z])+yes(k.shape[z])/2)
	}
	return values
}

// appendPlace says where a line lies to the edits of its file.
func (h *sheet) appendPlace(values []float64, at int) []float64 {
	var within, abuts, below, above, belowNewest, aboveNewest, encloses, sibling, kin, passed float64
	var own []int
	if len(h.edits) > 0 {
		own = h.headers(at)
	}
	for _, e := range h.edits {
		within, abuts = max(within, yes(e.at.Has(at))), max(abuts, yes(at == e.at.End))
		if at >= e.at.End {
			below, passed = max(below, closeness(at-e.at.End)), passed+1
			belowNewest = max(belowNewest, closeness(at-e.at.End)*yes(e.age == 0))
		} else if at < e.at.Start {
			above = max(above, closeness(e.at.Start-at-1))
			aboveNewest = max(aboveNewest, closeness(e.at.Start-at-1)*yes(e.age == 0))
		}
		sibling = max(sibling, yes(h.lines[at].parent == h.lines[e.at.Start].parent))
		for up := e.at.Start; up >= 0; up = h.lines[up].parent {
			encloses = max(encloses, yes(up == at))
			if slices.Contains(own, up) { // the nearer the block's head, the more it means
				kin = max(kin, closeness(max(at, e.at.Start)-up))
			}
		}
	}
	return append(values, within, abuts, below, above, belowNewest, aboveNewest, encloses, sibling, kin, passed/float64(max(len(h.edits), 1)))
}

func (s *Survey) describeWindow(h *sheet, w Window) []float64 {
	rank := s.ranks[w]
	return append(slices.Clip(h.about), yes(rank > 0)/math.Sqrt(float64(max(rank, 1))), count(len(s.Windows)))
}

// describeFile returns the measures of a file and of the scene.
func (s *Survey) describeFile(h *sheet) []float64 {
	last := s.edits[0]
	var sameFolder, alikeName, testEdited, sourceEdited float64
	var down, up int
	for i, e := range s.edits {
		if e.Path != h.Path {
			sameFolder = max(sameFolder, yes(filepath.Dir(e.Path) == filepath.Dir(h.Path)))
			alikeName = max(alikeName, overlap(topic(e.Path), topic(h.Path)))
		}
		isTest := s.scene.isTest(e.Path)
		testEdited = max(testEdited, yes(isTest))
		sourceEdited = max(sourceEdited, yes(!isTest))
		if i > 0 && s.edits[i-1].Path == e.Path {
			down, up = down+int(yes(s.edits[i-1].at.Start > e.at.Start)), up+int(yes(s.edits[i-1].at.Start < e.at.Start))
		}
	}
	// A name that the file has only where it was added lacks a declaration or an import. One that it has once after a removal is left over.
	var undeclared, unimported, leftOver int
	for _, e := range h.edits {
		for _, w := range e.added {
			if text.IsName(w) && h.holders[hash(w)|1] <= len(text.Find(e.After, w)) {
				undeclared++
				unimported += int(yes(strings.Contains(e.After, w+".") && !strings.Contains(e.After, "."+w) || w[0] < 'a' && !strings.Contains(e.After, "."+w)))
			}
		}
		for _, w := range e.removed {
			leftOver += int(yes(h.holders[hash(w)|1] == 1))
		}
	}
	var has, all [roles]float64
	for _, key := range s.keys {
		t := s.terms[key]
		for r, in := range t.in {
			if in != 0 && isStem(key) == (role(r) >= inIntent) {
				has[r], all[r] = has[r]+t.weight*yes(h.holders[key] > 0), all[r]+t.weight
			}
		}
	}
	var named float64
	for _, stem := range appendStems(nil, strings.Join(topic(h.Path), " ")) {
		if t := s.terms[stem]; t != nil {
			named = max(named, t.heat)
		}
	}
	values := []float64{
		yes(h.Path == last.Path), count(len(h.edits)), sameFolder, alikeName,
		yes(s.scene.isTest(h.Path)), testEdited, sourceEdited,
		yes(slices.Contains(s.found, h.Path)) / float64(max(1, 1+slices.Index(s.found, h.Path))), count(len(h.lines)), math.Log1p(h.hottest), named,
		count(undeclared), count(unimported), count(leftOver),
		yes(s.scene.Files != nil), count(len(s.scene.Files)), count(len(s.scene.Edits)), count(len(s.editedPaths())), count(down), count(up), count(len(s.intent)),
		yes(len(h.edits) > 0 && h.edits[0].at.Start >= slices.MaxFunc(h.edits, func(a, b *edit) int { return a.at.Start - b.at.Start }).at.Start),
		math.Log1p(all[inRemoved]),
	}
	for r := range roles {
		values = append(values, has[r]/max(all[r], 0.1))
	}
	return values
}
