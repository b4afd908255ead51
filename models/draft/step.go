package draft

import (
	"encoding/binary"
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

// relations is the number of ways in which a source token can relate to a step.
const relations = 6 * 3 * 7 * 2

func (s *Source) newDraft() draft { return draft{cursor: cursor{old: s.old, last: lineEnd}} }

// recent returns the words of the last tokens of a draft, the newest first; -1 for one that the source lacks.
func (s *Source) recent(d *draft) (recent [4]int) {
	for n := range recent {
		word, known := s.word[lineEnd], n == len(d.written)
		if n < len(d.written) {
			word, known = s.word[d.written[len(d.written)-1-n]]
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
	for at := s.tokens[i].before; n < len(recent) && at > 0 && s.words[at] == recent[n]; at = s.tokens[at].before {
		n++
	}
	if before := s.tokens[i].before; n == 0 && before == 0 && recent[0] == s.word[lineEnd] {
		return 1
	} else if n == 0 && before > 0 && s.words[s.tokens[before].before] == recent[1] {
		return 5
	}
	return n
}

// with returns d with one more token.
func (s *Source) with(d draft, word string) draft {
	recent, place, best := s.recent(&d), 0, -1
	for i, k := range s.tokens {
		if k.text == word {
			score := 4*(s.agreement(i, recent)%5) + 3*flag(i == d.at+1) + 6*flag(k.before == d.anchor && d.anchor > 0) + flag(k.role == inAdded)
			if score > best {
				place, best = i, score
			}
		}
	}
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
	last := append([]string{start, start, start}, d.written[max(0, len(d.written)-3):]...)
	for _, word := range []string{last[len(last)-1], last[len(last)-2], last[len(last)-3], d.lead, d.facing()[0]} {
		row = appendWord(row, word)
	}
	place := 0
	if len(d.places) > 0 {
		place = d.places[len(d.places)-1]
	}
	size := func(n int) int { return min(bits.Len(uint(n)), 7) }
	top := strings.Index(" ([{", (" " + d.open)[len(d.open):])
	row = append(row, byte(place), byte(d.at+1),
		byte(top+4*min(len(d.open), 4)), byte(slices.Index([]string{"", `"`, "'", "`", "//", "#"}, d.quote)), shapeOf(d.last),
		byte(size(d.novel)+8*size(d.skipped)), byte(size(d.strayed)+8*size(len(s.old)-d.at)), byte(min(d.lines, 11)+12*min(count(s.old, lineEnd), 7)),
		s.tokens[place].gap()+16*byte(flag(last[len(last)-2] == lineEnd || len(d.written) == 1)), byte(size(len(d.written))+8*size(len(s.Edits))))

	recent, facing := s.recent(d), d.facing()
	var used [SourceTokens]bool
	for _, at := range d.places {
		used[at] = true
	}
	for i, k := range s.tokens {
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
		row = append(row, byte(s.agreement(i, recent)+6*(faces+3*(where+7*flag(used[i])))))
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

// LabelWidth is that of the labels of a step: the word id and the source index of the next token, and the set of gaps that fit the last.
const LabelWidth = 2 + 1 + 2

// Steps returns the decoder's input and its labels for writing a text, for at most limit tokens.
func (s *Source) Steps(now string, limit int) (rows []byte) {
	tokens := append(lex(now, s.above, s.unit, absent), token{text: end})
	d, above := s.newDraft(), s.above
	fitting := uint16(flag(s.Doubted)) << Within
	for _, k := range head(tokens, limit) {
		rows = append(appendWord(s.appendStep(rows, &d), k.text), byte(s.word[k.text]))
		rows = binary.LittleEndian.AppendUint16(rows, fitting)
		d, fitting = s.with(d, k.text), 0
		for gap := 0; gap < gaps && k.text != lineEnd; gap++ {
			if space, possible := s.spaceOf(gap, d.places[len(d.places)-1], k.first, above); possible && space == k.space {
				fitting |= 1 << gap
			}
		}
		if k.first {
			above = k.space
		}
	}
	return rows
}
