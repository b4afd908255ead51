package field

import "github.com/ensue-lsp/ensue/plugins/sdk"

// This file says how far each kind of step is believed. docs/compositions.md gives how often the authors of real
// commits took them.

const (
	// A step is expected from this confidence on, unless its list says otherwise.
	expectedFrom = 0.3
	// A list with this share of the old members is meant to have them all.
	completeFrom = 0.8
	// From so many members on, a list is no surer for being longer.
	manyListed = 12
)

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
	clues := s.clues()
	clues.Flag(sdk.Expected, confidence >= expectedFrom && s.isExpected())
	return confidence, clues
}

// isExpected reports whether authors nearly always take a step. They mostly leave out a list whose purpose is
// unknown, a place for which no entry suits, and a list that shows only a choice of the members.
func (s step) isExpected() bool {
	switch {
	case s.purpose == unknown || s.pointsOnly:
		return false
	case s.purpose == printing || s.purpose == exporting:
		return s.share >= completeFrom
	case s.purpose == documentation: // what a manual leaves out is mostly optional
		return s.share >= completeFrom || !s.member.isOptional
	}
	return true
}

var purposeNames = map[purpose]string{
	unknown: "unknown", construction: "construction", equality: "equality", hashing: "hashing", printing: "printing",
	copying: "copying", exporting: "exporting", slots: "slots", declaration: "declaration", signature: "signature",
	documentation: "documentation",
}

// clues describes a step for the ranker.
func (s step) clues() sdk.Clues {
	clues := sdk.Clues{
		"purpose." + purposeNames[s.purpose]: 1,

		sdk.NewNames:  1,
		"list.share":  s.share,
		"list.length": min(1, float64(s.listed)/manyListed),
	}
	clues.Flag("list.awaits-parameter", s.awaitsParameter)
	clues.Flag("list.lacks-description", s.lacksDescription)
	clues.Flag("member.parameter", s.member.param != "")
	clues.Flag("member.field", s.member.field != "")
	clues.Flag("member.initialised", s.member.initial != "")
	clues.Flag("member.required", s.member.isRequired)
	clues.Flag("member.state", s.member.isState)
	clues.Flag("member.hidden", s.member.isHidden())
	return clues
}
