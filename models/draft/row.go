package draft

import (
	"math/bits"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Row returns the encoder's input.
func (s *Source) Row() []byte {
	var roles, counts, inFile [SourceTokens]int // by word
	var partsOf [SourceTokens][]string
	parts := map[string]int{} // the roles in which the parts of names occur
	pairs := map[[2]int][]int{}
	for i, k := range s.tokens {
		word := s.words[i]
		roles[word] |= 1 << k.role
		if counts[word]++; word == i && text.IsName(k.text) {
			partsOf[i], inFile[i] = text.LowerParts(k.text), 1+bits.Len(uint(min(s.Holders(k.text), 63)))
		}
		for _, p := range partsOf[word] {
			parts[p] |= 1 << k.role
		}
		if i+1 < len(s.tokens) {
			pairs[[2]int{word, s.words[i+1]}] = append(pairs[[2]int{word, s.words[i+1]}], i)
		}
	}
	row := make([]byte, 0, SourceTokens*TokenWidth)
	column := 0
	for i, k := range s.tokens {
		word := s.words[i]
		var akin, pair int
		for _, p := range partsOf[word] {
			akin |= parts[p] * flag(len(p) > 2)
		}
		if i+1 < len(s.tokens) {
			for _, j := range pairs[[2]int{word, s.words[i+1]}] { // the parts in which it has the same neighbour
				pair |= flag(j != i) << s.tokens[j].role
			}
		}
		column = (column + 1) * flag(!k.first)
		row = appendWord(row, k.text)
		row = append(row, byte(word), byte(k.role), byte(int(k.role)*8+min(k.rank, 7)), k.label, k.gap(), shapeOf(k.text),
			pick(roles[word], inOld, inRemoved, inAdded, inKept, inIntent), pick(roles[word], inAbove, inBelow, inHeader, inRelated, besideEdit),
			pick(akin, inOld, inRemoved, inAdded, inIntent, inAbove), pick(pair, inOld, inRemoved, inAdded, inKept, inAbove, inBelow),
			byte(inFile[word]*8+min(counts[word], 7)), byte(bits.Len(uint(column))), s.origin(k))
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
