package engine

import (
	"maps"
	"math"
)

const (
	// Each accept or dismissal is one step of this size down the log loss of its source's confidence.
	leanRate = 0.5
	maxLean  = 2.0
	// Past this, not even a source's plain cases are shown on its word.
	distrust = -1.5
)

// learn moves the log odds of a source towards what the user has made of a suggestion. Copies of f stay as they are.
func (f *feedback) learn(source string, confidence float64, accepted bool) {
	surprise := -confidence
	if accepted {
		surprise++
	}
	leanings := map[string]float64{}
	maps.Copy(leanings, f.leanings)
	leanings[source] = min(max(leanings[source]+leanRate*surprise, -maxLean), maxLean)
	f.leanings = leanings
}

// shift returns a confidence in the light of the accepts and dismissals of its source.
func (f *feedback) shift(source string, confidence float64) float64 {
	if f.leanings[source] == 0 {
		return confidence
	}
	return scaleOdds(confidence, math.Exp(f.leanings[source]))
}

func scaleOdds(chance, factor float64) float64 {
	return chance * factor / (chance*factor + 1 - chance)
}

func (f *feedback) distrusts(source string) bool { return f.leanings[source] <= distrust }
