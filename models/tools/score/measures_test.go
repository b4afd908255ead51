package main

import (
	"math"
	"strings"
	"testing"
)

func TestMeasures(t *testing.T) {
	truth := [][]string{strings.Fields("a b c d e f"), strings.Fields("f f f f")}
	said := [][]string{strings.Fields("a b c d e x"), truth[1]}
	if exact, distance := compare(said, truth); exact != 0.5 || distance != 0.5 {
		t.Errorf("exact match %g, distance %g", exact, distance)
	}
	for trivial, want := range []float64{9. / 10 * 7 / 8 * 5 / 6 * 3 / 4, 5. / 6 * 7 / 8 * 5 / 6 * 3 / 4} { // the commonest is "f"
		if got := crystalBLEU(said, truth, trivial); math.Abs(got-math.Pow(want, 0.25)) > 1e-9 {
			t.Errorf("without %d n-grams it is %g", trivial, got)
		}
	}
}
