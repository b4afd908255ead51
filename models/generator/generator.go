// Package generator is the built-in model that writes the new text of some lines. Package draft lays out what its
// network reads, and searches for the likeliest texts.
package generator

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
)

// The shapes of its two files.
var (
	EncoderShape = onnx.Shape{File: "generator-encoder.onnx", Layout: draft.Layout}
	DecoderShape = onnx.Shape{
		File:    "generator.onnx",
		Layout:  draft.Layout,
		Width:   draft.StepWidth,
		Outputs: draft.StepOutputs,
	}
)

// Open loads the networks, and tries them, so that files of another shape fail now.
func Open(files fs.FS) (*onnx.EncoderDecoder, error) {
	network, err := onnx.OpenEncoderDecoder(files, EncoderShape, DecoderShape)
	if err != nil {
		return nil, err
	}
	_, err = Write(context.Background(), network, draft.Task{}, suggest.Task{MaxTexts: 1, MinChance: 1})
	return network, err
}

// A Generator is the built-in [suggest.Generator] of one run.
type Generator struct {
	Network  *onnx.EncoderDecoder
	Features *feature.Context
}

// Generate writes the likeliest texts for a task.
func (g Generator) Generate(ctx context.Context, task suggest.Task) (suggest.Generation, error) {
	if task.Uncertain {
		return Write(ctx, g.Network, g.Features.Survey().Doubt(task.Path, task.Span), task)
	}
	return Write(ctx, g.Network, g.Features.Task(task.Place), task)
}

// Write has a network read some lines with their context, and answers a task for them.
func Write(
	ctx context.Context, network *onnx.EncoderDecoder, input draft.Task, task suggest.Task,
) (suggest.Generation, error) {
	generation := suggest.Generation{Lines: input.Lines}
	source, err := draft.Read(input)
	if err != nil {
		return generation, fmt.Errorf("%w, which takes %d tokens", suggest.ErrTooLong, draft.MaxOld)
	}
	err = network.With(source.Row(), func(decode func([]byte) ([]float32, error)) error {
		if task.Uncertain {
			verdicts, err := source.Verdicts(decode)
			if err != nil {
				return err
			}
			generation.Stays = verdicts[draft.Stays]
			generation.Within = verdicts[draft.Within]
		}
		for _, proposed := range task.Proposed {
			chance, err := source.Chance(decode, proposed)
			if err != nil {
				return err
			}
			generation.Proposed = append(generation.Proposed, chance)
		}
		texts, err := source.Search(ctx, decode, task.MaxTexts, task.MinChance)
		for _, t := range texts {
			generation.Texts = append(generation.Texts, suggest.Text{Text: t.Text, Chance: t.Chance})
		}
		return err
	})
	return generation, err
}
