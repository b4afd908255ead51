// Package invoker is the model that says which compositions the recent edits call for.
package invoker

import (
	"context"

	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Shape describes its file.
var Shape = onnx.Shape{
	File:    "invoker.onnx",
	Layout:  feature.LayoutOf("invoker", "invoker_edits", "cue_measures"),
	Width:   feature.InvokerWidth,
	Outputs: len(feature.Classes),
}

// An Invoker is the [suggest.Invoker] of one run.
type Invoker struct {
	Network  *onnx.Network
	Features *feature.Context
}

// Invoke gives each class of composition the probability that it finds something.
func (v Invoker) Invoke(ctx context.Context) (map[sdk.Trigger]float64, error) {
	outputs, err := v.Network.Run(v.Features.InvokerRow(ctx))
	if err != nil {
		return nil, err
	}
	chances := map[sdk.Trigger]float64{}
	for i, class := range feature.Classes {
		chances[class] = float64(outputs[i])
	}
	return chances, nil
}
