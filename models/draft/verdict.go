package draft

// A Verdict says what becomes of the lines of a doubted task.
type Verdict int

// The verdicts.
const (
	Stays  Verdict = iota
	Within         // each hunk that touches them lies within them
	Beyond         // one goes on past them
)

// Verdicts returns the chance of each verdict. The chances of texts are given that it is [Within].
func (s *Source) Verdicts(decode Decoder) (chances [Beyond + 1]float64, err error) {
	d := s.newDraft()
	out, err := decode(s.appendStep(nil, &d))
	if err != nil {
		return chances, err
	}
	for v := range chances {
		chances[v] = float64(out[outGap+v])
	}
	return chances, nil
}
