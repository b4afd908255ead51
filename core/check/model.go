package check

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"

	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file decides which candidates are findings.

// A Model gives the chance that a candidate is a place which was forgotten. models/tools/forgotten fits it.
type Model struct {
	// Weights are those of a logistic regression, by the names of the features.
	Weights map[string]float64 `json:"weights"`
	// Threshold is the chance from which a candidate is reported.
	Threshold float64 `json:"threshold"`
}

//go:embed weights.json
var weightsJSON []byte

var builtIn = func() (m Model) {
	if err := json.Unmarshal(weightsJSON, &m); err != nil {
		panic("weights.json: " + err.Error())
	}
	return m
}()

// certainPrior is what a source must state for a deduction to be reported on its word.
const certainPrior = 0.6

// isCertain reports whether a candidate is a finding whatever the model would say.
func isCertain(c suggest.Scored) bool {
	return c.Kind == suggest.Deduction && (c.Confirmed || c.Prior >= certainPrior)
}

// Chance returns the model's probability for some features.
func (m Model) Chance(features Features) float64 {
	odds := 0.0
	for name, value := range features {
		odds += m.Weights[name] * value
	}
	return 1 / (1 + math.Exp(-odds))
}

// Decide returns the confidence of a candidate, and whether it is reported. threshold is the user's, or 0.
func (m Model) Decide(c Candidate, threshold float64) (confidence float64, reported bool) {
	switch {
	case isCertain(c.Scored):
		return c.Confidence, true
	case c.Features == nil || !c.Ranked:
		return c.Confidence, false
	}
	confidence = m.Chance(c.Features)
	if c.Kind == suggest.Deduction {
		return confidence, confidence >= m.Threshold
	}
	return confidence, confidence >= cmp.Or(threshold, m.Threshold) && threshold < 1
}
