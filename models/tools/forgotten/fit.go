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

	"github.com/ensue-lsp/ensue/core/check"
)

// This file fits the weights, and sets the threshold.

const (
	// The weights are drawn to zero by these penalties. A feature that only one source has rests on fewer commits.
	// Holding those back also leaves an average score for a source that is new.
	sharedPenalty = 5.0
	sourcePenalty = 20.0
	// A wrong candidate in a finished change counts this much more, since it stops a commit for nothing.
	wholeWeight = 2.0
	// The threshold is the lowest at which the tuning commits have no more false alarms, and no less precision.
	maxFalseAlarms = 5.0
	minPrecision   = 60.0
)

func (s sample) isRight() bool { return s.Found || s.Right }

func readTrials(path string) ([]trial, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var trials []trial
	for decoder := json.NewDecoder(file); decoder.More(); {
		var t trial
		if err := decoder.Decode(&t); err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		trials = append(trials, t)
	}
	return trials, nil
}

func fitFiles(trainingPath, tuningPath string, out io.Writer) error {
	training, err := readTrials(trainingPath)
	if err != nil {
		return err
	}
	tuning, err := readTrials(tuningPath)
	if err != nil {
		return err
	}
	weights, err := fitWeights(training)
	if err != nil {
		return err
	}
	model := check.Model{Weights: weights, Sources: sourcesOf(training)}
	for percent := 99; percent > 0; percent-- {
		lower := model
		lower.Threshold = float64(percent) / 100
		m := measure(lower, tuning)
		if model.Threshold == 0 || m.falseAlarms <= maxFalseAlarms && m.precision >= minPrecision {
			model = lower
		}
	}
	m := measure(model, tuning)
	log.Printf("at a threshold of %.2f: found %.1f, exact %.1f, precision of guesses %.1f, false alarms %.1f",
		model.Threshold, m.found, m.exact, m.precision, m.falseAlarms)
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "\t")
	return encoder.Encode(model)
}

// sourcesOf returns the sources that have had a candidate for the model in enough trials.
func sourcesOf(trials []trial) []string {
	const minTrials = 30
	counts := map[string]int{}
	for _, t := range trials {
		seen := map[string]bool{}
		for _, s := range t.Samples {
			if s.Features != nil && !seen[s.Source] {
				seen[s.Source] = true
				counts[s.Source]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < minTrials })
	return slices.Sorted(maps.Keys(counts))
}

// A row is a sample with its features by their numbers.
type row struct {
	features       []int
	values         []float64
	target, weight float64
}

// rowsOf returns the samples that the model is asked about, and the names of their features.
func rowsOf(trials []trial) (rows []row, names []string) {
	numbers := map[string]int{}
	for _, t := range trials {
		for _, s := range t.Samples {
			r := row{weight: 1}
			if s.isRight() {
				r.target = 1
			} else if t.Hidden == nil {
				r.weight = wholeWeight
			}
			for _, name := range slices.Sorted(maps.Keys(s.Features)) {
				if _, known := numbers[name]; !known {
					numbers[name] = len(names)
					names = append(names, name)
				}
				r.features = append(r.features, numbers[name])
				r.values = append(r.values, s.Features[name])
			}
			if s.Features != nil {
				rows = append(rows, r)
			}
		}
	}
	return rows, names
}

func penaltyOf(name string) float64 {
	switch kind, _, _ := strings.Cut(name, "."); kind {
	case "always":
		return 0
	case "source":
		return sourcePenalty
	}
	return sharedPenalty
}

// fitWeights is a logistic regression with an L2 penalty.
func fitWeights(trials []trial) (map[string]float64, error) {
	rows, names := rowsOf(trials)
	if len(rows) == 0 {
		return nil, errors.New("there is no sample to fit")
	}
	loss := func(weights, gradient []float64) (sum float64) {
		for i, w := range weights {
			gradient[i] = penaltyOf(names[i]) * w
			sum += gradient[i] * w / 2
		}
		for _, r := range rows {
			odds := 0.0
			for k, i := range r.features {
				odds += weights[i] * r.values[k]
			}
			sum += r.weight * (max(odds, 0) + math.Log1p(math.Exp(-math.Abs(odds))) - r.target*odds)
			excess := r.weight * (1/(1+math.Exp(-odds)) - r.target)
			for k, i := range r.features {
				gradient[i] += excess * r.values[k]
			}
		}
		return sum
	}
	scratch := make([]float64, len(names))
	best, err := optimize.Minimize(optimize.Problem{
		Func: func(weights []float64) float64 { return loss(weights, scratch) },
		Grad: func(gradient, weights []float64) { loss(weights, gradient) },
	}, make([]float64, len(names)), &optimize.Settings{GradientThreshold: 0.05}, &optimize.LBFGS{})
	if err != nil {
		return nil, err
	}
	weights := map[string]float64{}
	for i, name := range names {
		if rounded := math.Round(1000*best.X[i]) / 1000; rounded != 0 {
			weights[name] = rounded
		}
	}
	return weights, nil
}

// measures are the percentages of docs/accuracy.md.
type measures struct{ found, exact, precision, falseAlarms float64 }

// measure counts precision only where a threshold has a say. One commit that has truly left dozens of uses of an old
// name behind would else outweigh all guesses.
func measure(model check.Model, trials []trial) measures {
	var hidden, found, exact, guesses, right, whole, alarms float64
	count := func(n *float64, holds bool) {
		if holds {
			*n++
		}
	}
	for _, t := range trials {
		reported := slices.DeleteFunc(slices.Clone(t.Samples), func(s sample) bool {
			return s.Features != nil && model.Chance(s.Features, s.Source, s.Confidence) < model.Threshold
		})
		if t.Hidden == nil {
			whole++
			count(&alarms, len(reported) > 0)
			continue
		}
		hidden++
		count(&found, slices.ContainsFunc(reported, sample.isRight))
		count(&exact, slices.ContainsFunc(reported, func(s sample) bool { return s.Exact }))
		for _, s := range reported {
			count(&guesses, s.Features != nil)
			count(&right, s.Features != nil && s.isRight())
		}
	}
	percent := func(part, all float64) float64 { return 100 * part / max(all, 1) }
	return measures{percent(found, hidden), percent(exact, hidden), percent(right, guesses), percent(alarms, whole)}
}
