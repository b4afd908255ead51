// Package ranker is the model that scores the candidates of all sources on one scale.
package ranker

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
)

// Shape describes its file.
var Shape = onnx.Shape{
	File:    "ranker.onnx",
	Layout:  feature.LayoutOf("ranker", "source_measures", "line_measures", "file_measures"),
	Width:   feature.RankerWidth,
	Outputs: feature.RankerOutputs,
}

// A Ranker is the [suggest.Ranker] of one run.
type Ranker struct {
	// Network is nil before the first ranker is trained. The rows that it is to learn from are made all the same.
	Network  *onnx.Network
	Features *feature.Context
}

// Score scores pool[from:].
func (r Ranker) Score(pool []suggest.Scored, from int) (suggest.Ranking, error) {
	ranking := suggest.Ranking{Rows: r.Features.Survey().RankerRows(pool, from)}
	if r.Network == nil {
		return ranking, nil
	}
	outputs, err := r.Network.Run(ranking.Rows)
	for chances := range slices.Chunk(outputs, feature.RankerOutputs) {
		ranking.Scores = append(ranking.Scores, suggest.Score{
			Right:   float64(chances[feature.Right]),
			Exact:   float64(chances[feature.Exact]),
			AtPlace: float64(chances[feature.Found]),
		})
	}
	return ranking, err
}
