// Package rerank corrects the chances that the generator's network gives its texts.
//
// The network reads a few hundred tokens. The reranker holds each text against much more: the n-grams, lines and names
// of the file, and all that the recent edits have written and removed. Boosted trees turn that into a factor for the
// text's chance. The chances are then scaled so that they sum to one with that of all other texts, which keeps the
// factor 1. So the network's confidence in a beam can rise or fall as a whole, and a beam may have any width.
package rerank

import (
	"math"
	"slices"
	"sync"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/trees"
)

// File is the name of the trees' file, which lies beside the network that they were fitted to.
const File = "reranker.json"

const (
	// minRest is the least chance that is left for the texts outside a beam, whose chances may round to more than one.
	minRest = 1e-4
	// leastChance stands in for a chance of zero where its logarithm or a ratio is needed.
	leastChance = 1e-12
)

// Layout returns the layout of a text's row.
var Layout = sync.OnceValue(func() trees.Layout {
	b := newBeam(draft.Task{}, []draft.Text{{Chance: 1}})
	return trees.LayoutOf(func(row *trees.Row) {
		b.describe(row, b.candidates[0])
		row.AddAll("above_mean", slices.Clone(row.Values))
	})
})

// Rows returns the features of each of the distinct texts for a task. Each feature also comes less its mean over the
// texts, weighted by their chances, since a tree sees one row and could not compare a text with its rivals.
func Rows(task draft.Task, texts []draft.Text) [][]float32 {
	b := newBeam(task, texts)
	rows := make([][]float32, len(texts))
	for i, c := range b.candidates {
		var row trees.Row
		b.describe(&row, c)
		rows[i] = row.Values
	}
	mean := weightedMean(rows, texts)
	for i := range rows {
		for k := range mean {
			rows[i] = append(rows[i], rows[i][k]-mean[k])
		}
	}
	return rows
}

func weightedMean(rows [][]float32, texts []draft.Text) []float32 {
	var sums []float64
	total := 0.0
	for i, row := range rows {
		if sums == nil {
			sums = make([]float64, len(row))
		}
		weight := max(texts[i].Chance, leastChance)
		total += weight
		for k, value := range row {
			sums[k] += weight * float64(value)
		}
	}
	mean := make([]float32, len(sums))
	for k, sum := range sums {
		mean[k] = float32(sum / total)
	}
	return mean
}

// Chances returns the corrected chance of each of the distinct texts for a task.
func Chances(model *trees.Model, task draft.Task, texts []draft.Text) []float64 {
	if len(texts) == 0 {
		return nil
	}
	chances := make([]float64, len(texts))
	rest, total := 1.0, 0.0
	for i, row := range Rows(task, texts) {
		chances[i] = texts[i].Chance * math.Exp(float64(model.Score(row)))
		rest -= texts[i].Chance
		total += chances[i]
	}
	total += max(rest, minRest)
	for i := range chances {
		chances[i] /= total
	}
	return chances
}

// SameText reports whether two texts differ at most in their spaces and blank lines.
func SameText(a, b string) bool { return slices.Equal(lex(a), lex(b)) }
