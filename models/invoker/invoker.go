// Package invoker is the model that says whether the edit in progress is finished, and which compositions the
// finished edits call for. It is two networks, since the first question comes at every pause and must be cheap.
package invoker

import (
	"context"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// FinishShape describes the file of the network for the first question.
var FinishShape = onnx.Shape{
	File:    "finish.onnx",
	Layout:  feature.LayoutOf("finish", "typing_measures", "typing_tokens"),
	Width:   feature.TypingWidth,
	Outputs: 2,
}

// Shape describes the file of the network for the second.
var Shape = onnx.Shape{
	File:    "invoker.onnx",
	Layout:  feature.LayoutOf("invoker", "invoker_edits", "cue_measures"),
	Width:   feature.InvokerWidth,
	Outputs: len(feature.Classes),
}

// An Invoker is the [suggest.Invoker] of one run.
type Invoker struct {
	Finish, Network *onnx.Network
	Features        *feature.Context
}

// Finished says how far the edit in progress has come.
func (v Invoker) Finished(ctx context.Context) (suggest.Progress, error) {
	outputs, err := v.Finish.Run(v.Features.TypingRow(ctx))
	if err != nil {
		return suggest.Progress{}, err
	}
	return suggest.Progress{Finished: float64(outputs[0]), Whole: float64(outputs[1])}, nil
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
