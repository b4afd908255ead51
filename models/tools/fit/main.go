// Command fit fits the model of a composition to replayed commits: linear
// weights for the logarithm of the odds, and small trees that correct them.
//
//	go run ./models/tools/fit SOURCE < STEPS > model.json
//
// STEPS is what `ensue replay --explain --steps` wrote. A clue is named
// "way.clue"; its weight is one that all ways share, plus the way's own
// correction, which is held back harder since it rests on fewer commits.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/optimize"

	"github.com/ensue-lsp/ensue/core/replay"
)

const (
	sharedPenalty = 1.0
	ownPenalty    = 4.0
	// A right text that is only part of the author's hunk counts for this much.
	partCredit = 0.7
	// The right guesses of one commit count for at most so many, lest a few sweeping commits decide all.
	maxPerCommit = 12
)

type sample struct {
	features       []int
	values         []float64
	target, weight float64
}

func (s sample) odds(weights []float64) (sum float64) {
	for k, i := range s.features {
		sum += weights[i] * s.values[k]
	}
	return sum
}

// A model is what a composition embeds.
type model struct {
	Weights map[string]map[string]float64 `json:"weights"` // by way and clue
	Trees   []*node                       `json:"trees"`
}

type dataset struct {
	samples []sample
	index   map[string]int
	names   []string
}

func (d *dataset) feature(name string) int {
	if _, known := d.index[name]; !known {
		d.index[name], d.names = len(d.names), append(d.names, name)
	}
	return d.index[name]
}

func (d *dataset) add(r replay.Result, source string) {
	first, right := len(d.samples), 0
	for _, step := range r.Steps {
		for _, g := range slices.Concat(step.Guesses, step.Withheld) {
			// What the user has passed over, the host discounts.
			if g.Source != source || g.Passes > 0 || len(g.Clues) == 0 {
				continue
			}
			s := sample{}
			if g.Exact {
				s.target, right = 1, right+1
			} else if g.Right {
				s.target, right = partCredit, right+1
			}
			for _, name := range slices.Sorted(maps.Keys(g.Clues)) {
				_, clue, _ := strings.Cut(name, ".")
				s.features, s.values = append(s.features, d.feature(name), d.feature(clue)), append(s.values, g.Clues[name], g.Clues[name])
			}
			d.samples = append(d.samples, s)
		}
	}
	for i := first; i < len(d.samples); i++ {
		if d.samples[i].weight = 1; d.samples[i].target > 0 {
			d.samples[i].weight = min(1, maxPerCommit/float64(right))
		}
	}
}

// loss returns the penalised cross entropy, and stores its gradient.
func (d *dataset) loss(weights, gradient []float64) float64 {
	sum := 0.0
	for i, w := range weights {
		penalty := sharedPenalty
		if strings.Contains(d.names[i], ".") {
			penalty = ownPenalty
		}
		sum, gradient[i] = sum+penalty*w*w/2, penalty*w
	}
	for _, s := range d.samples {
		odds := s.odds(weights)
		sum += s.weight * (max(odds, 0) + math.Log1p(math.Exp(-math.Abs(odds))) - s.target*odds)
		excess := s.weight * (1/(1+math.Exp(-odds)) - s.target)
		for k, i := range s.features {
			gradient[i] += excess * s.values[k]
		}
	}
	return sum
}

func (d *dataset) fit() (*model, error) {
	if len(d.samples) == 0 {
		return nil, errors.New("the steps hold no clues of that source: replay with --explain")
	}
	scratch := make([]float64, len(d.names))
	best, err := optimize.Minimize(optimize.Problem{
		Func: func(w []float64) float64 { return d.loss(w, scratch) },
		Grad: func(gradient, w []float64) { d.loss(w, gradient) },
	}, make([]float64, len(d.names)), &optimize.Settings{GradientThreshold: 0.05}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	table := map[string]map[string]float64{}
	for i, name := range d.names {
		if way, clue, own := strings.Cut(name, "."); own {
			if table[way] == nil {
				table[way] = map[string]float64{}
			}
			table[way][clue] = math.Round(100*(best.X[i]+best.X[d.index[clue]])) / 100
		}
	}
	return &model{table, d.boost(best.X)}, nil
}

func run(source string, in io.Reader, out io.Writer) error {
	d := &dataset{index: map[string]int{}}
	for steps := json.NewDecoder(in); steps.More(); {
		var r replay.Result
		if err := steps.Decode(&r); err != nil {
			return fmt.Errorf("read the steps: %w", err)
		}
		d.add(r, source)
	}
	fitted, err := d.fit()
	if err != nil {
		return err
	}
	log.Printf("fitted %d weights and %d trees to %d suggestions", len(d.names), len(fitted.Trees), len(d.samples))
	return json.NewEncoder(out).Encode(fitted)
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: fit SOURCE < STEPS > model.json")
	}
	if err := run(os.Args[1], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
