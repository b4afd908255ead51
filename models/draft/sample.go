package draft

// This file writes what the network is trained on.

// LabelWidth is that of the labels of a step: the four numbers of a [label], and the set of gaps that fit the last
// token.
const LabelWidth = 2 * 5

// A label names the ways to the next word.
type label struct {
	id                 int
	first, firstOfStem int // among the source's tokens, or 0
	styles             int // the set of those that make the word of a source token with its stem
}

func (s *Source) labelOf(word string) label {
	stem := stemOf(word)
	l := label{id: vocabulary()[word], first: s.word[word], firstOfStem: s.stem[stem]}
	if l.firstOfStem > 0 {
		l.styles = stylesOf(word, stem)
	}
	return l
}

func (l label) appendTo(row []byte, fittingGaps int) []byte {
	return appendNumbers(row, l.id, l.first, l.firstOfStem, l.styles, fittingGaps)
}

// Steps returns the decoder's input and its labels for writing a text, for at most limit tokens.
func (s *Source) Steps(now string, limit int) (rows []byte) {
	tokens := head(append(lex(now, s.above, s.unit, absent), mark(end, absent)), limit)
	rows = make([]byte, 0, len(tokens)*(StepWidth+LabelWidth))
	d := s.newDraft()
	above := s.above
	fitting := flag(s.Doubted) << Within
	for _, k := range tokens {
		rows = s.labelOf(k.text).appendTo(s.appendStep(rows, &d), fitting)
		d = s.with(d, k.text)
		fitting = s.fittingGaps(k, d.places[len(d.places)-1], above)
		if k.first {
			above = k.space
		}
	}
	return rows
}

// fittingGaps returns the set of the classes of gap that give a token its white space.
func (s *Source) fittingGaps(k token, place int, above string) (set int) {
	if k.text == lineEnd || k.part > 0 {
		return 0
	}
	for gap := range gaps {
		if space, possible := s.spaceOf(gap, place, k.first, above); possible && space == k.space {
			set |= 1 << gap
		}
	}
	return set
}

// Rule returns the decoder's input and its labels for a verdict that leaves no text to learn.
func (s *Source) Rule(v Verdict) []byte {
	d := s.newDraft()
	return label{id: vocabulary()[start]}.appendTo(s.appendStep(nil, &d), 1<<v)
}
