package feature

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// A role is a way in which a word is tied to the edits.
type role int

const (
	inRemoved role = iota
	inAdded
	inKept
	inHeader // of a block that holds the edit
	inContext
	inIntent
	inFileName
	roles
)

// What a word of each role adds to the heat of a line. It only chooses windows; the locator judges them.
var roleHeat = [roles]float64{inRemoved: 3, inAdded: 2, inKept: 1, inHeader: 1.2, inContext: 0.3, inIntent: 1.5, inFileName: 0.3}

// A term is a word or a stem that the edits or the intent have.
type term struct {
	in     [roles]uint16 // one bit for each edit
	weight float64       // from 0 for one on every line to 1 for the rarest
	heat   float64
	probes []int
}

// A zone says where a probe lies in its edit.
type zone int

const (
	zoneOld zone = iota
	zoneNew
	zoneAbove
	zoneBelow
	zoneHeader
	zones
)

// A probe is a line of an edit, or beside one, that other lines are held against.
type probe struct {
	*line
	edit int
	zone zone
	mass float64
}

const (
	probesPerSide = 6
	contextLines  = 3
)

func (s *Survey) tie(keys []uint32, r role, edit int) {
	for _, key := range keys {
		if s.terms[key] == nil {
			s.terms[key] = &term{}
		}
		s.terms[key].in[r] |= 1 << edit
	}
}

func (s *Survey) tieWords(words []string, r role, edit int) {
	for _, w := range words {
		s.tie(appendStems([]uint32{hash(w) | 1}, w), r, edit)
	}
}

// gatherTerms weighs each term by how few lines of the pages have it.
func (s *Survey) gatherTerms(read []*page) {
	for i, e := range s.edits {
		s.tieWords(e.removed, inRemoved, i)
		s.tieWords(e.added, inAdded, i)
		s.tie(appendStems(nil, strings.Join(topic(e.Path), " ")), inFileName, i)
		for _, l := range slices.Concat(e.old, e.now) {
			s.tie(slices.DeleteFunc(slices.Clone(l.words), func(w uint32) bool {
				t := s.terms[w]
				return t != nil && (t.in[inRemoved]|t.in[inAdded])>>i&1 == 1
			}), inKept, i)
		}
		s.addProbes(e.old, i, zoneOld, probesPerSide)
		s.addProbes(e.now, i, zoneNew, probesPerSide)
		above := slices.Clone(e.page.lines[max(0, e.at.Start-contextLines):e.at.Start])
		below := e.page.lines[e.at.End:min(e.at.End+contextLines, len(e.page.lines))]
		slices.Reverse(above)
		for _, l := range slices.Concat(above, below) {
			s.tie(l.words, inContext, i)
		}
		s.addProbes(above, i, zoneAbove, 1)
		s.addProbes(below, i, zoneBelow, 1)
		for _, at := range e.page.headers(e.at.Start) {
			s.tie(slices.Concat(e.page.lines[at].words, e.page.lines[at].stems), inHeader, i)
			s.addProbes(e.page.lines[at:at+1], i, zoneHeader, 1)
		}
	}
	s.tieWords(s.intent, inIntent, 0)

	lines := 1000 // so that a small project does not make every word look common
	for _, p := range read {
		lines += len(p.lines)
	}
	s.keys = slices.Sorted(maps.Keys(s.terms))
	for key, t := range s.terms {
		holders := 0
		for _, p := range read {
			holders += p.holders[key]
		}
		rarity := math.Log(float64(lines)/float64(max(holders, 1))) / math.Log(float64(lines))
		t.weight = rarity * rarity
		for r, edits := range t.in {
			t.heat = max(t.heat, yes(edits != 0)*roleHeat[r]*t.weight)
		}
		if isStem(key) {
			t.heat /= 3
		}
	}
	for i := range s.probes {
		for _, w := range s.probes[i].words {
			t := s.terms[w]
			t.probes, s.probes[i].mass = append(t.probes, i), s.probes[i].mass+t.weight
		}
	}
}

func isStem(key uint32) bool { return key&1 == 0 }

// addProbes takes the first n lines that have words.
func (s *Survey) addProbes(lines []line, edit int, z zone, n int) {
	for i := 0; i < len(lines) && n > 0; i++ {
		if len(lines[i].words) > 0 {
			s.probes, n = append(s.probes, probe{line: &lines[i], edit: edit, zone: z}), n-1
		}
	}
}

// A likeness says how a line resembles the probes of each zone.
type likeness struct {
	byEdit      [surveyEdits][zones]float64
	best, mass  [zones]float64
	same, shape [zones]bool
}

func (s *Survey) liken(l *line) (k likeness) {
	if len(l.words) == 0 {
		return k
	}
	mass, words := make([]float64, len(s.probes)), make([]int, len(s.probes))
	for _, w := range l.words {
		if t := s.terms[w]; t != nil {
			for _, i := range t.probes {
				mass[i], words[i] = mass[i]+t.weight, words[i]+1
			}
		}
	}
	for i, p := range s.probes {
		if k.shape[p.zone] = k.shape[p.zone] || p.shape == l.shape; words[i] == 0 {
			continue
		}
		alike := math.Sqrt(mass[i] / max(p.mass, 1e-9) * share(words[i], len(l.words)))
		k.byEdit[p.edit][p.zone], k.best[p.zone] = max(k.byEdit[p.edit][p.zone], alike), max(k.best[p.zone], alike)
		k.mass[p.zone], k.same[p.zone] = max(k.mass[p.zone], mass[i]), k.same[p.zone] || p.same == l.same
	}
	return k
}

// relevant returns the edits with the highest BM25 score for some lines as the query, and the scores.
func (s *Survey) relevant(lines []line, n int) (best []int, scores []float64) {
	const k1, b = 1.2, 0.75
	var query []uint32
	for _, l := range lines {
		query = append(query, l.words...)
	}
	slices.Sort(query)
	lengths, total := make([]int, len(s.edits)), 0
	for _, p := range s.probes {
		lengths[p.edit], total = lengths[p.edit]+len(p.words), total+len(p.words)
	}
	scores = make([]float64, len(s.edits))
	for _, w := range slices.Compact(query) {
		t := s.terms[w]
		if t == nil {
			continue
		}
		var frequency [surveyEdits]float64
		for _, i := range t.probes {
			frequency[s.probes[i].edit]++
		}
		for i, f := range frequency[:len(s.edits)] {
			scores[i] += math.Sqrt(t.weight) * f * (k1 + 1) / (f + k1*(1-b+b*share(lengths[i]*len(s.edits), total)))
		}
	}
	for i := range s.edits {
		best = append(best, i)
	}
	slices.SortStableFunc(best, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	return best[:min(len(best), n)], scores
}
