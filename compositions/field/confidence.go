package field

import "github.com/ensue-lsp/ensue/plugins/sdk"

// This file says how far each kind of step is believed. docs/compositions.md gives how often the authors of real
// commits took them.

// From this confidence on a step is shown without the ranker, which has not learnt this source.
const expectedFrom = 0.3

// chances are those of a list that has all the old members.
var chances = map[purpose]float64{
	unknown:       0.4,
	construction:  0.7,
	equality:      0.6,
	hashing:       0.6,
	printing:      0.5,
	copying:       0.7,
	exporting:     0.5,
	slots:         0.8,
	declaration:   0.75,
	signature:     0.42,
	documentation: 0.5,
}

func (s step) confidence() (float64, map[string]float64) {
	// A list that leaves some members out may leave out the new one too.
	confidence := chances[s.purpose] * s.share
	if s.purpose == construction || s.purpose == documentation {
		confidence = max(confidence, expectedFrom)
	}
	if s.awaitsParameter {
		confidence = min(confidence, 0.98*chances[signature]*s.share)
	}
	// Two entries of one shape are often chance.
	if s.purpose == unknown && s.listed == 2 {
		confidence = min(confidence, expectedFrom)
	}
	clues := map[string]float64{
		sdk.NewNames: 1, "share": s.share, "purpose": float64(s.purpose), "listed": float64(s.listed),
	}
	// Authors mostly left out a list whose purpose is unknown, and a place for which no entry suits.
	if confidence >= expectedFrom && s.purpose != unknown && !s.pointsOnly {
		clues[sdk.Expected] = 1
	}
	return confidence, clues
}
