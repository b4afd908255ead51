package main

import (
	"math"
	"testing"

	"github.com/ensue-lsp/ensue/core/check"
	"github.com/ensue-lsp/ensue/core/replay"
)

func TestTheFitRecoversKnownRatesAndDistrustsANewSource(t *testing.T) {
	var trials []trial
	for i := range 2000 { // with the feature 80% are right, and without it 10%
		s := sample{Guess: replay.Guess{Source: "known", Right: i/2%10 < 1}, Features: check.Features{"always": 1}}
		if i%2 == 1 {
			s.Features["telling"] = 1
			s.Right = i/2%10 < 8
		}
		trials = append(trials, trial{Hidden: &replay.Hunk{}, Samples: []sample{s}})
	}
	weights, err := fitWeights(trials)
	if err != nil {
		t.Fatal(err)
	}
	model := check.Model{Weights: weights, Sources: sourcesOf(trials)}
	const inEditor = 0.3
	for _, c := range []struct {
		source        string
		telling, want float64
	}{{"known", 0, 0.1}, {"known", 1, 0.8}, {"new", 0, 0.1}, {"new", 1, inEditor}} {
		got := model.Chance(check.Features{"always": 1, "telling": c.telling}, c.source, inEditor)
		if math.Abs(got-c.want) > 0.02 {
			t.Errorf("%+v has the chance %.2f", c, got)
		}
	}
}
