package check

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file decides which candidates are findings.

// A Model gives the chance that a candidate is a place which was forgotten. models/tools/forgotten fits it.
type Model struct {
	// Weights are those of a logistic regression, by the names of the features.
	Weights map[string]float64 `json:"weights"`
	// Sources are those of which it has seen enough candidates.
	Sources []string `json:"sources"`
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

// Chance returns the probability for a candidate of some source, in which an editor would have some confidence.
// The weights may not hold for a source that they were not fitted on, so they can only lower that.
func (m Model) Chance(features Features, source string, inEditor float64) float64 {
	odds := 0.0
	for name, value := range features {
		odds += m.Weights[name] * value
	}
	chance := 1 / (1 + math.Exp(-odds))
	if !slices.Contains(m.Sources, source) {
		return min(chance, inEditor)
	}
	return chance
}

// Decide returns the confidence of a candidate, and whether it is reported. threshold is the user's, or 0.
func (m Model) Decide(c Candidate, threshold float64) (confidence float64, reported bool) {
	if c.Features == nil {
		return c.Confidence, isCertain(c.Scored)
	}
	confidence = m.Chance(c.Features, c.Source, c.Confidence)
	if c.Kind == suggest.Deduction {
		return confidence, confidence >= m.Threshold
	}
	return confidence, confidence >= cmp.Or(threshold, m.Threshold) && threshold < 1
}
