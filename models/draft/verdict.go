package draft

import "encoding/binary"

// A Verdict says what becomes of the lines of a doubted task.
type Verdict int

// The verdicts.
const (
	Stays  Verdict = iota
	Within         // each hunk that touches them lies within them
	Beyond         // one goes on past them
)

// Rule returns the decoder's input and its labels for a verdict that leaves no text to learn.
func (s *Source) Rule(v Verdict) []byte {
	d := s.newDraft()
	return binary.LittleEndian.AppendUint16(append(appendWord(s.appendStep(nil, &d), start), 0), 1<<v)
}

// Verdicts returns the chance of each verdict. The chances of texts are given that it is [Within].
func (s *Source) Verdicts(decode Decoder) (chances [Beyond + 1]float64, err error) {
	d := s.newDraft()
	out, err := decode(s.appendStep(nil, &d))
	if err != nil {
		return chances, err
	}
	for v := range chances {
		chances[v] = float64(out[SourceTokens+Vocabulary+v])
	}
	return chances, nil
}
