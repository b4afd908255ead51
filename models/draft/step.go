package draft

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A cursor follows a new text through the old one, and knows which old token is due.
type cursor struct {
	old     []string
	at      int
	last    string
	strayed int // the tokens since the last that was due
}

func (c *cursor) facing() (next [2]string) {
	copy(next[:], append(slices.Clip(head(c.old[c.at:], 2)), end, end))
	return next
}

// pass moves on if a token is due, or is a sign that the old text was taken up again further on.
func (c *cursor) pass(word string) {
	previous, lines := c.last, 0
	c.last, c.strayed = word, c.strayed+1
	for i := c.at; i < len(c.old); i++ {
		follows := i > 0 && c.old[i-1] == previous && (previous != lineEnd || text.IsWord(word))
		if c.old[i] == word && (i == c.at || follows || lines == 0 && (i == c.at+1 && c.strayed > 1 || word == lineEnd && c.at > 0 && c.old[c.at-1] != lineEnd || rarity(word) == 1)) {
			c.at, c.strayed = i+1, 0
			return
		}
		lines += flag(c.old[i] == lineEnd)
	}
}

// A draft is the beginning of a new text.
type draft struct {
	written []string
	places  []int // the source token that each is taken to be a copy of, or 0
	cursor
	open    string // the brackets that are not closed yet
	quote   string
	lead    string // the first token of the line
	lines   int
	novel   int // the tokens that were not due
	skipped int
	anchor  int // the last of places that is not 0
}

// How a source token relates to a step is one number. These are the bases of its digits, and the last says whether
// the token has been copied.
const (
	agreements = 6 // of the tokens before it with those that were written last
	facings    = 3 // of the old tokens that it was written in front of with those that are due
	bearings   = 7 // where it lies to the token that is due and to the last copy
)

func (s *Source) newDraft() draft { return draft{cursor: cursor{old: s.old, last: lineEnd}} }

// recent returns the stems of the last tokens of a draft, the newest first; -1 for one that the source lacks.
func (s *Source) recent(d *draft) (recent [4]int) {
	for n := range recent {
		word, known := s.stem[lineEnd], n == len(d.written)
		if n < len(d.written) {
			word, known = s.stem[stemOf(d.written[len(d.written)-1-n])]
		}
		if recent[n] = word; !known {
			recent[n] = -1
		}
	}
	return recent
}

// agreement counts how many of the tokens before a source token are those that were written last. It is 5 if only the last differs.
func (s *Source) agreement(i int, recent [4]int) int {
	n := 0
	for at := s.tokens[i].before; n < len(recent) && at > 0 && s.stems[at] == recent[n]; at = s.tokens[at].before {
		n++
	}
	if before := s.tokens[i].before; n == 0 && before == 0 && recent[0] == s.stem[lineEnd] {
		return 1
	} else if n == 0 && before > 0 && s.stems[s.tokens[before].before] == recent[1] {
		return 5
	}
	return n
}

// originOf returns the source token that a word after a draft is most likely a copy of, or 0.
func (s *Source) originOf(d *draft, word string) (place int) {
	stem, known := s.stem[stemOf(word)]
	if !known {
		return 0
	}
	recent := s.recent(d)
	best := -1
	for i := stem; i < len(s.tokens); i++ {
		if s.stems[i] != stem {
			continue
		}
		k := &s.tokens[i]
		follows := k.before == d.anchor && d.anchor > 0
		score := 4*(s.agreement(i, recent)%5) + 3*flag(i == d.at+1) + 6*flag(follows)
		score += 5*flag(k.text == word) + flag(k.role == inAdded)
		if score > best {
			place, best = i, score
		}
	}
	return place
}

// with returns d with one more token.
func (s *Source) with(d draft, word string) draft {
	place := s.originOf(&d, word)
	if place > 0 {
		d.anchor = place
	}
	if d.last == lineEnd {
		d.lead = word
	}
	was := d.at
	d.pass(word)
	d.written, d.places = append(slices.Clip(d.written), word), append(slices.Clip(d.places), place)
	d.novel, d.skipped = d.novel+flag(d.at == was), d.skipped+max(0, d.at-was-1)
	switch {
	case word == lineEnd:
		d.lines, d.quote = d.lines+1, ""
	case word == d.quote:
		d.quote = ""
	case d.quote != "":
	// The generator reads every language alike. Each of these marks has a learned embedding, which no other would have.
	case word == `"` || word == "'" || word == "`" || word == "//" || word == "#":
		d.quote = word
	case word == "(" || word == "[" || word == "{":
		d.open += word
	case word == ")" || word == "]" || word == "}":
		d.open = d.open[:max(0, len(d.open)-1)]
	}
	return d
}

// appendStep appends the decoder's input for the token that follows a draft.
func (s *Source) appendStep(row []byte, d *draft) []byte {
	last := append(slices.Repeat([]string{start}, recentWords), d.written[max(0, len(d.written)-recentWords):]...)
	for _, word := range append(last[len(last)-recentWords:], d.lead, d.facing()[0]) {
		row = appendWord(row, word)
	}
	place := 0
	if len(d.places) > 0 {
		place = d.places[len(d.places)-1]
	}
	size := func(n int) int { return min(bits.Len(uint(n)), 7) }
	top := strings.Index(" ([{", (" " + d.open)[len(d.open):])
	row = appendNumbers(row, place, d.at+1)
	row = append(row,
		byte(top+4*min(len(d.open), 4)), byte(slices.Index([]string{"", `"`, "'", "`", "//", "#"}, d.quote)), shapeOf(d.last),
		byte(size(d.novel)+8*size(d.skipped)), byte(size(d.strayed)+8*size(len(s.old)-d.at)), byte(min(d.lines, 11)+12*min(count(s.old, lineEnd), 7)),
		s.tokens[place].gap()+16*byte(flag(last[len(last)-2] == lineEnd || len(d.written) == 1)), byte(size(len(d.written))+8*size(len(s.Edits))))

	recent, facing := s.recent(d), d.facing()
	var used [SourceTokens]bool
	for _, at := range d.places {
		used[at] = true
	}
	for i := range s.tokens {
		k := &s.tokens[i]
		faces := flag(k.facing[0] == facing[0]) + flag(k.facing == facing)
		where := 0
		switch follows := k.before == d.anchor && d.anchor > 0; {
		case i == d.at+1:
			where = 1 + flag(follows)
		case follows:
			where = 3
		case i == d.at+2 && i <= len(s.old)+1:
			where = 4
		case i <= d.at:
			where = 5
		case d.anchor > 0 && s.tokens[k.before].before == d.anchor:
			where = 6
		}
		row = append(row, byte(s.agreement(i, recent)+agreements*(faces+facings*(where+bearings*flag(used[i])))))
	}
	return append(row, make([]byte, SourceTokens-len(s.tokens))...)
}

func count(all []string, word string) (n int) {
	for _, w := range all {
		n += flag(w == word)
	}
	return n
}

// spaceOf returns what a class of gap puts before a token, given the indentation of the line before.
func (s *Source) spaceOf(gap, place int, first bool, above string) (space string, possible bool) {
	switch step := gap - 2 - maxStep; {
	case gap == gaps-1:
		return s.tokens[place].space, place > 0 && s.tokens[place].first == first
	case gap < 2:
		return strings.Repeat(" ", gap), !first
	case step >= 0:
		return above + strings.Repeat(s.unit, step), first
	default:
		depth := len(above) + step*len(s.unit)
		return above[:max(depth, 0)], first && depth >= 0
	}
}
