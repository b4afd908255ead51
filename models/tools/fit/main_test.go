package main

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/replay"
)

func TestTheFitRecoversKnownRates(t *testing.T) {
	var steps, out strings.Builder
	for i := range 2000 { // with the clue 80% are right, without it 10%
		g := replay.Guess{Source: "s", Clues: map[string]float64{"w.always": 1}, Exact: i/2%10 < 1}
		if i%2 == 1 {
			g.Clues["w.clue"], g.Exact = 1, i/2%10 < 8
		}
		if err := json.NewEncoder(&steps).Encode(replay.Result{Steps: []replay.Step{{Guesses: []replay.Guess{g}}}}); err != nil {
			t.Fatal(err)
		}
	}
	var fitted model
	if err := run("s", strings.NewReader(steps.String()), &out); err != nil || json.Unmarshal([]byte(out.String()), &fitted) != nil {
		t.Fatal(err, out.String())
	}
	table := fitted.Weights
	for want, odds := range map[float64]float64{0.1: table["w"]["always"], 0.8: table["w"]["always"] + table["w"]["clue"]} {
		if got := 1 / (1 + math.Exp(-odds)); math.Abs(got-want) > 0.02 {
			t.Errorf("got %.2f, want %.2f", got, want)
		}
	}
}
