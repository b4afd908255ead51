package engine

import (
	"math"
	"slices"
	"testing"
)

func TestLevelMakesConfidencesFallAndKeepsTheirSum(t *testing.T) {
	all := make([]candidate, 6)
	for i, confidence := range []float64{0.9, 0.5, 0.4, 0.9, 0.2, 0.4} {
		all[i].Confidence = confidence
	}
	level(all)
	if !slices.EqualFunc(all, []float64{0.9, 0.6, 0.6, 0.6, 0.3, 0.3}, func(c candidate, want float64) bool { return math.Abs(c.Confidence-want) < 1e-9 }) {
		t.Errorf("got %+v", all)
	}
}

func TestFeedbackShiftsItsSourceAloneAndWithinBounds(t *testing.T) {
	var f feedback
	earlier := f
	f.learn("clone", 0.5, true)
	if f.shift("clone", 0.5) <= 0.5 || f.shift("rename", 0.5) != 0.5 || earlier.shift("clone", 0.5) != 0.5 {
		t.Errorf("an accept gave %v", f.leanings)
	}
	for range 100 {
		f.learn("clone", 0.5, false)
	}
	if got := f.shift("clone", 0.5); got < 0.1 || got > 0.2 || !f.distrusts("clone") {
		t.Errorf("a hundred dismissals leave %v of 0.5", got)
	}
}
