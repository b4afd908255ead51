package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
)

// blindPrecision is the macro precision that the paper reports for invoking every tool, which is the mean share of
// positive samples in its classes.
const blindPrecision = 0.2201

const classCount = len(feature.Classes)

var classNames = []string{"variable rename", "function rename", "def-use", "clone"}

// A target is one sample, with an item for each class.
type target struct {
	chances [classCount]float32
	found   [classCount]bool
}

func (t target) isNegative() bool { return !slices.Contains(t.found[:], true) }

func askInvoker(network *onnx.Network, records []byte) (targets []target, err error) {
	const width = feature.InvokerWidth + 2*classCount
	if len(records)%width != 0 {
		return nil, errors.New("it is cut short or has another layout: mine it again")
	}
	for record := range slices.Chunk(records, width) {
		chances, err := network.Run(record[:feature.InvokerWidth])
		if err != nil {
			return nil, err
		}
		t := target{chances: [classCount]float32(chances)}
		for i := range t.found {
			t.found[i] = record[feature.InvokerWidth+i] > 0
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// paperWeight returns the weight for the samples with no positive class that gives the paper's blindPrecision.
func paperWeight(targets []target) float64 {
	var labels, positives, negatives float64
	for _, t := range targets {
		if t.isNegative() {
			negatives++
			continue
		}
		positives++
		for _, found := range t.found {
			if found {
				labels++
			}
		}
	}
	return min(1, (labels/float64(classCount)/blindPrecision-positives)/max(negatives, 1))
}

// tallyClass adds what invoking one class from a threshold on would do.
func tallyClass(sum *tally, targets []target, class int, threshold float32, negativeWeight float64) {
	for _, t := range targets {
		weight := 1.0
		if t.isNegative() {
			weight = negativeWeight
		}
		sum.add(t.chances[class] >= threshold, t.found[class], weight)
	}
}

func tuneThreshold(targets []target, class int, negativeWeight float64) (best float32) {
	bestF1 := 0.0
	for threshold := float32(0.9); threshold > 0.001; threshold *= 0.85 {
		var sum tally
		tallyClass(&sum, targets, class, threshold, negativeWeight)
		if sum.f1() > bestF1 {
			best, bestF1 = threshold, sum.f1()
		}
	}
	return best
}

// crossScoreInvoker tallies each half with the thresholds of the other.
func crossScoreInvoker(halves [2][]target, negativeWeight float64) []tally {
	classes := make([]tally, classCount)
	for i, half := range halves {
		for class := range classes {
			tallyClass(&classes[class], half, class, tuneThreshold(halves[1-i], class, negativeWeight), negativeWeight)
		}
	}
	return classes
}

func reportInvoker(out io.Writer, halves [2][]target) {
	all := slices.Concat(halves[:]...)
	printTable(out, fmt.Sprintf("The invoker on %d samples", len(all)), classNames, crossScoreInvoker(halves, 1))
	weight := paperWeight(all)
	title := fmt.Sprintf("With the paper's share of positives: a sample with none counts %.3f", weight)
	printTable(out, title, classNames, crossScoreInvoker(halves, weight))
}
