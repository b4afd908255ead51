// Package protocol holds what the miner and the scorers of the papers' experiments share.
package protocol

import (
	"cmp"
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Window is a run of lines that the locator has labelled.
type Window struct {
	Lines []Position // keep, replace or delete
	Gaps  []Position // null, insert or split; one above each line, and one below the last
}

// A Position is a line or a gap, which has one of three labels. The first label is that for no change.
type Position struct {
	Truth   int
	Chances [3]float32
}

// RankByBM25 returns the indexes of some documents, the one with the highest Okapi BM25 score for a query first.
func RankByBM25(query string, documents []string) []int {
	const k1, b = 1.5, 0.75
	frequencies := make([]map[string]float64, len(documents))
	lengths := make([]float64, len(documents))
	holders := map[string]float64{}
	total, count := 0.0, float64(len(documents))
	for i, document := range documents {
		frequencies[i] = map[string]float64{}
		for t := range text.Tokens(document) {
			if frequencies[i][t.Text] == 0 {
				holders[t.Text]++
			}
			frequencies[i][t.Text]++
			lengths[i]++
			total++
		}
	}

	scores := make([]float64, len(documents))
	ranked := make([]int, len(documents))
	for i := range documents {
		ranked[i] = i
		for t := range text.Tokens(query) {
			if f := frequencies[i][t.Text]; f > 0 {
				rarity := math.Log1p((count - holders[t.Text] + 0.5) / (holders[t.Text] + 0.5))
				scores[i] += rarity * f * (k1 + 1) / (f + k1*(1-b+b*lengths[i]*count/total))
			}
		}
	}
	slices.SortStableFunc(ranked, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	return ranked
}
