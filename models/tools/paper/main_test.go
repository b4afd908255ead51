package main

import (
	"math"
	"slices"
	"testing"

	"github.com/ensue-lsp/ensue/models/protocol"
)

func position(truth int, chances ...float32) protocol.Position {
	return protocol.Position{Truth: truth, Chances: [3]float32(chances)}
}

func TestThreeLabelsJoinDeleteWithReplaceAndPutAnInsertionOnTheLineAbove(t *testing.T) {
	quiet, inserted := position(0, 1, 0, 0), position(1, 0, 1, 0)
	w := protocol.Window{
		Lines: []protocol.Position{position(2, 0, 1, 0), quiet, position(1, 1, 0, 0)},
		Gaps:  []protocol.Position{inserted, inserted, inserted, position(2, 1, 0, 0)},
	}
	classes := make([]tally, len(coarseNames))
	threeLabels(w, noBoosts, classes)
	want := []tally{{said: 1}, {said: 1, actual: 2, both: 1}, {said: 1, actual: 1, both: 1}}
	if !slices.Equal(classes, want) {
		t.Errorf("got %v", classes)
	}
}

func TestAHalfIsScoredWithTheThresholdOfTheOther(t *testing.T) {
	half := func(positive, negative float32) []target {
		return []target{
			{chances: [classCount]float32{positive}, found: [classCount]bool{true}},
			{chances: [classCount]float32{negative}},
		}
	}
	// Each half could be told apart perfectly with a threshold of its own.
	got := crossScoreInvoker([2][]target{half(0.8, 0.6), half(0.2, 0.1)}, 1)[0]
	if got != (tally{said: 2, actual: 2, both: 1}) {
		t.Errorf("got %v", got)
	}
}

func TestThePapersWeightGivesItsPrecisionForInvokingBlindly(t *testing.T) {
	targets := append(make([]target, 20), target{found: [classCount]bool{true, false, false, true}})
	classes := make([]tally, classCount)
	for class := range classes {
		tallyClass(&classes[class], targets, class, 0, paperWeight(targets))
	}
	if got := macro(classes, tally.precision); math.Abs(got-22.01) > 1e-6 {
		t.Errorf("got %g", got)
	}
}
