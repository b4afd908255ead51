package ghost

import (
	"math"
	"slices"
	"strings"
)

// How many words of each kind are candidates although no matching context speaks for them.
const (
	recentWords = 5
	editedWords = 2 // of those deleted, and of those newly introduced
	maxNamed    = 8 // of the server's names, and of the file's with the typed prefix
)

// addUnprompted adds the candidates that need no matching context.
func (d *Draft) addUnprompted() {
	k := d.corpus
	for _, name := range d.members[:min(len(d.members), maxNamed)] {
		d.force(k.intern(name))
	}
	if d.prefix != "" {
		d.force(k.intern(d.prefix))
		d.addWordsWithPrefix()
		for i := range d.evidence {
			d.evidence[i].usage = d.usage(d.evidence[i].id)
		}
		return
	}
	if len(d.rest) > 0 {
		d.force(k.intern(d.rest[0].text))
	}
	d.force(lineBreakID)
	if d.expectsWord() {
		d.addRecentWords()
	}
}

// usage weighs a word by how often and how near the cursor it is used, whatever stands before it there.
func (d *Draft) usage(id symbolID) float32 {
	k := d.corpus
	inProject := d.projectCount(id)
	s := &k.symbols[id]
	distance := min(k.distanceTo(s.previous), k.distanceTo(s.next))
	frequency := math.Log1p(float64(s.count-s.removed)) + math.Log1p(float64(inProject))/10
	return float32(frequency)*(0.2+nearness/float32(nearness+distance)) + number(s.isMember || s.isOffered)
}

func (d *Draft) force(id symbolID) {
	if e := d.evidenceFor(id); e != nil {
		e.forced = true
	}
}

func (d *Draft) expectsWord() bool {
	var words, all float32
	for _, e := range d.evidence {
		weight := e.vote + e.project[0]/100
		if all += weight; d.corpus.symbols[e.id].isWord {
			words += weight
		}
	}
	return words >= all/4
}

// addRecentWords adds the last words before the cursor that are new or in scope, some that the edit in progress has
// deleted, and some that exist only in earlier edits.
func (d *Draft) addRecentWords() {
	k := d.corpus
	var recent, deleted, introduced []symbolID
	for i := len(d.history) - 2; i >= 0 && len(recent) < recentWords; i-- {
		id := d.history[i]
		if s := &k.symbols[id]; s.isWord && (s.typed > 0 || s.inScope) && !slices.Contains(recent, id) {
			recent = append(recent, id)
		}
	}
	for id := range k.symbols {
		switch s := &k.symbols[id]; {
		case s.isWord && s.typed < 0 && len(deleted) < editedWords:
			deleted = append(deleted, symbolID(id))
		case s.isWord && s.added > 0 && s.added >= s.count && len(introduced) < editedWords:
			introduced = append(introduced, symbolID(id))
		}
	}
	for _, id := range slices.Concat(recent, deleted, introduced) {
		d.force(id)
	}
}

func (d *Draft) addWordsWithPrefix() {
	k := d.corpus
	for _, word := range d.project.frequentWords(d.prefix) {
		d.force(k.intern(word))
	}
	var fitting []symbolID
	for id, s := range k.symbols {
		if (s.count > 0 || s.inScope) && strings.HasPrefix(s.text, d.prefix) {
			fitting = append(fitting, symbolID(id))
		}
	}
	rank := func(id symbolID) int {
		s := &k.symbols[id]
		distance := min(k.distanceTo(s.previous), k.distanceTo(s.next))
		if s.inScope || s.added > 0 {
			return min(distance, nearness)
		}
		return distance
	}
	slices.SortStableFunc(fitting, func(a, b symbolID) int { return rank(a) - rank(b) })
	for _, id := range fitting[:min(len(fitting), maxNamed)] {
		d.force(id)
	}
}

// distanceTo is distance for a position that is 0 where there is none.
func (k *corpus) distanceTo(position int32) int {
	if position == 0 {
		return farAway
	}
	return k.distance(int(position))
}
