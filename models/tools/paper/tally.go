package main

import (
	"fmt"
	"io"
)

// A tally sums the weights of the samples for which a class was said, is true, and both.
type tally struct{ said, actual, both float64 }

func (t *tally) add(said, actual bool, weight float64) {
	if said {
		t.said += weight
	}
	if actual {
		t.actual += weight
	}
	if said && actual {
		t.both += weight
	}
}

func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * part / whole
}

func (t tally) precision() float64 { return percent(t.both, t.said) }
func (t tally) recall() float64    { return percent(t.both, t.actual) }
func (t tally) f1() float64        { return percent(2*t.both, t.said+t.actual) }

// macro returns the plain mean of a measure over some classes.
func macro(classes []tally, measure func(tally) float64) (mean float64) {
	for _, t := range classes {
		mean += measure(t) / float64(len(classes))
	}
	return mean
}

func printTable(out io.Writer, title string, names []string, classes []tally) {
	table := fmt.Sprintf("\n%s\n%-16s %8s %9s %6s %6s\n", title, "", "true", "precision", "recall", "F1")
	for i, t := range classes {
		table += fmt.Sprintf("%-16s %8.0f %9.1f %6.1f %6.1f\n", names[i], t.actual, t.precision(), t.recall(), t.f1())
	}
	_, _ = fmt.Fprintf(out, "%s%-25s %9.1f %6.1f %6.1f\n", table, "macro",
		macro(classes, tally.precision), macro(classes, tally.recall), macro(classes, tally.f1))
}
