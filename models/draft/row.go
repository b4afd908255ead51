package draft

import (
	"math/bits"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// occurrences records where the pieces, the stems and the whole words of a source occur. Each is known by the index
// of its first token.
type occurrences struct {
	wholes                            []int // for each token
	pieceRoles, stemRoles, wholeRoles [SourceTokens]int
	counts, inFile                    [SourceTokens]int // of whole words
	pairs                             map[[2]int][]int  // the tokens at which two pieces follow each other
}

func (s *Source) occurrences() *occurrences {
	o := &occurrences{pairs: make(map[[2]int][]int, len(s.tokens))}
	_, o.wholes = s.firsts(func(k *token) string { return k.whole })
	for i, k := range s.tokens {
		whole := o.wholes[i]
		if whole == i && text.IsName(k.whole) {
			o.inFile[i] = 1 + bits.Len(uint(min(s.Holders(k.whole), 63)))
		}
		o.counts[whole] += flag(k.part == 0)
		o.wholeRoles[whole] |= 1 << k.role
		o.pieceRoles[s.words[i]] |= 1 << k.role
		o.stemRoles[s.stems[i]] |= 1 << k.role
		if i+1 < len(s.tokens) {
			pair := [2]int{s.words[i], s.words[i+1]}
			o.pairs[pair] = append(o.pairs[pair], i)
		}
	}
	return o
}

// pairRoles returns the other roles in which a token has the same one after it.
func (s *Source) pairRoles(o *occurrences, i int) (roles int) {
	if i+1 == len(s.tokens) {
		return 0
	}
	for _, other := range o.pairs[[2]int{s.words[i], s.words[i+1]}] {
		roles |= flag(other != i) << s.tokens[other].role
	}
	return roles
}

// Row returns the encoder's input.
func (s *Source) Row() []byte {
	o := s.occurrences()
	row := make([]byte, 0, SourceTokens*TokenWidth)
	column := 0
	for i, k := range s.tokens {
		whole := o.wholes[i]
		column = (column + 1) * flag(!k.first)
		row = appendWord(row, k.text)
		row = appendWord(row, k.stem)
		row = appendNumbers(row, s.words[i], s.stems[i], whole)
		row = append(row,
			byte(k.role),
			byte(int(k.role)*8+min(k.rank, 7)),
			k.label,
			k.gap(),
			shapeOf(k.text),
			byte(min(k.part, 3)+4*min(k.partsLeft, 3)),
			pick(o.wholeRoles[whole], inOld, inRemoved, inAdded, inKept, inIntent),
			pick(o.wholeRoles[whole], inAbove, inBelow, inHeader, inRelated, besideEdit, inTwin),
			pick(o.stemRoles[s.stems[i]], inOld, inRemoved, inAdded, inIntent, inAbove, inName),
			pick(o.pieceRoles[s.words[i]], inOld, inRemoved, inAdded, inKept, inDeclaration, inEditHeader),
			pick(s.pairRoles(o, i), inOld, inRemoved, inAdded, inKept, inAbove, inBelow),
			byte(o.inFile[whole]*8+min(o.counts[whole], 7)),
			byte(bits.Len(uint(column))),
			s.origin(k),
		)
	}
	return append(row, make([]byte, SourceTokens*TokenWidth-len(row))...)
}

// origin says how recent and how near the edit of a token is, and what it did.
func (s *Source) origin(k token) byte {
	if k.role < inKept {
		return 0
	}
	e := &s.Edits[k.rank]
	return byte(1 + min(e.Age, 3) + 4*flag(e.SameFile) + 8*flag(text.IsBlank(e.Before)) + 16*flag(text.IsBlank(e.After)))
}

// gap says what stands before a token.
func (k token) gap() byte {
	if k.first {
		return byte(2 + maxStep + min(max(k.step, -maxStep), maxStep))
	}
	return byte(flag(k.space != ""))
}

// pick gathers some bits of a set of roles.
func pick(set int, roles ...role) (picked byte) {
	for i, r := range roles {
		picked |= byte(set >> r & 1 << i)
	}
	return picked
}
