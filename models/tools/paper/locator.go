package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/ensue-lsp/ensue/models/protocol"
)

// The six labels. The first three are a line's, and the others a gap's.
const (
	keep = iota
	replace
	remove
	null
	insert
	split
	labelCount
)

var labelNames = []string{"keep", "replace", "delete", "null", "insert", "split"}

func parseWindows(content []byte) (windows []protocol.Window, err error) {
	for line := range bytes.Lines(content) {
		var w protocol.Window
		if err := json.Unmarshal(line, &w); err != nil {
			return nil, err
		}
		if len(w.Gaps) != len(w.Lines)+1 {
			return nil, errors.New("a window must have one more gap than lines")
		}
		windows = append(windows, w)
	}
	return windows, nil
}

// boosts has a factor for the chance of each label. The locator's chances are for lines of whole projects, of which far
// fewer change than in the paper's windows.
type boosts [labelCount]float32

var noBoosts = boosts{1, 1, 1, 1, 1, 1}

// labels returns the label that is said for a line or a gap, and the true one. first is keep or null.
func (b boosts) labels(p protocol.Position, first int) (said, actual int) {
	best := 0
	for i, chance := range p.Chances {
		if chance*b[first+i] > p.Chances[best]*b[first+best] {
			best = i
		}
	}
	return first + best, first + p.Truth
}

// A scheme tallies a window's labels.
type scheme func(w protocol.Window, b boosts, classes []tally)

func tallyLabel(classes []tally, said, actual int) {
	for i := range classes {
		classes[i].add(said == i, actual == i, 1)
	}
}

func sixLabels(w protocol.Window, b boosts, classes []tally) {
	for _, line := range w.Lines {
		said, actual := b.labels(line, keep)
		tallyLabel(classes, said, actual)
	}
	for _, gap := range w.Gaps {
		said, actual := b.labels(gap, null)
		tallyLabel(classes, said, actual)
	}
}

var coarseNames = []string{"keep", "replace", "insert"}

// coarse returns an index into coarseNames for a line and the gap below it, as the paper's authors score them.
func coarse(line, gapBelow int) int {
	switch {
	case line != keep:
		return 1
	case gapBelow == insert:
		return 2
	}
	return 0
}

func threeLabels(w protocol.Window, b boosts, classes []tally) {
	for i, line := range w.Lines {
		saidLine, actualLine := b.labels(line, keep)
		saidGap, actualGap := b.labels(w.Gaps[i+1], null)
		tallyLabel(classes, coarse(saidLine, saidGap), coarse(actualLine, actualGap))
	}
}

// tuneBoosts finds the boosts with the best macro F1, one label at a time.
func tuneBoosts(windows []protocol.Window, count scheme, classCount int) boosts {
	const rounds, doublings = 2, 10
	best, bestF1 := noBoosts, 0.0
	for range rounds {
		for _, label := range []int{replace, remove, insert, split} {
			for step := range doublings + 1 {
				tried := best
				tried[label] = float32(math.Exp2(float64(step)))
				classes := make([]tally, classCount)
				for _, w := range windows {
					count(w, tried, classes)
				}
				if f1 := macro(classes, tally.f1); f1 > bestF1 {
					best, bestF1 = tried, f1
				}
			}
		}
	}
	return best
}

// crossScore tallies each half with the boosts of the other.
func crossScore(halves [2][]protocol.Window, count scheme, classCount int) []tally {
	classes := make([]tally, classCount)
	for i, half := range halves {
		tuned := tuneBoosts(halves[1-i], count, classCount)
		for _, w := range half {
			count(w, tuned, classes)
		}
	}
	return classes
}

func reportLocator(out io.Writer, halves [2][]protocol.Window) {
	three := crossScore(halves, threeLabels, len(coarseNames))
	var right, lines float64
	for _, t := range three {
		right += t.both
		lines += t.actual
	}
	title := fmt.Sprintf("The locator on %d windows, with three labels; its accuracy is %.1f",
		len(halves[0])+len(halves[1]), percent(right, lines))
	printTable(out, title, coarseNames, three)
	printTable(out, "With all six labels", labelNames, crossScore(halves, sixLabels, labelCount))
}
