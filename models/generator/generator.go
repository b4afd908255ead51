// Package generator is the built-in model that writes the new text of some lines. Package draft lays out what its
// network reads, and searches for the likeliest texts. Package rerank corrects their chances.
package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/models/rerank"
	"github.com/ensue-lsp/ensue/models/trees"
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

// A Model is the generator's network with its reranker.
type Model struct {
	*onnx.EncoderDecoder
	// Reranker is nil for a network that has none yet, since its training needs the network's texts.
	Reranker *trees.Model
}

// Open loads the networks, and tries them, so that files of another shape fail now.
func Open(files fs.FS) (*Model, error) {
	network, err := onnx.OpenEncoderDecoder(files, EncoderShape, DecoderShape)
	if err != nil {
		return nil, err
	}
	model := &Model{EncoderDecoder: network}
	content, err := fs.ReadFile(files, rerank.File)
	if err == nil {
		model.Reranker, err = trees.Parse(content, rerank.Layout())
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", rerank.File, err)
	}
	_, err = Write(context.Background(), model, draft.Task{}, suggest.Task{MaxTexts: 1, MinChance: 1})
	return model, err
}

// A Generator is the built-in [suggest.Generator] of one run.
type Generator struct {
	Model    *Model
	Features *feature.Context
}

// Generate writes the likeliest texts for a task.
func (g Generator) Generate(ctx context.Context, task suggest.Task) (suggest.Generation, error) {
	if !task.Uncertain {
		return Write(ctx, g.Model, g.Features.Task(task.Place), task)
	}
	input := g.Features.Survey().Doubt(task.Path, task.Span)
	above := input.Content[min(input.Lines.Start, task.Span.Start):task.Span.Start]
	below := input.Content[task.Span.End:max(input.Lines.End, task.Span.End)]
	task.Proposed = slices.Clone(task.Proposed)
	for i, proposed := range task.Proposed {
		task.Proposed[i] = above + proposed + below
	}
	return Write(ctx, g.Model, input, task)
}

// Write has a model read some lines with their context, and answers a task for them.
func Write(ctx context.Context, model *Model, input draft.Task, task suggest.Task) (suggest.Generation, error) {
	generation := suggest.Generation{Lines: input.Lines}
	source, err := draft.Read(input)
	if err != nil {
		return generation, fmt.Errorf("%w, which takes %d tokens", suggest.ErrTooLong, draft.MaxOld)
	}
	err = model.With(source.Row(), func(decode func([]byte) ([]float32, error)) error {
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
	if err == nil && model.Reranker != nil {
		model.rerank(&generation, input, task)
	}
	return generation, err
}

// rerank corrects the chances of a generation's own texts and of the proposed ones, and sorts the former anew.
func (m *Model) rerank(generation *suggest.Generation, input draft.Task, task suggest.Task) {
	var all []draft.Text
	for _, t := range generation.Texts {
		all = append(all, draft.Text{Text: t.Text, Chance: t.Chance})
	}
	// A text that is both written and proposed must count once, or the chances would sum to more than one.
	indexes := make([]int, len(task.Proposed))
	for i, proposed := range task.Proposed {
		indexes[i] = slices.IndexFunc(all, func(t draft.Text) bool { return rerank.SameText(t.Text, proposed) })
		if indexes[i] < 0 {
			indexes[i] = len(all)
			all = append(all, draft.Text{Text: proposed, Chance: generation.Proposed[i]})
		}
	}

	chances := rerank.Chances(m.Reranker, input, all)
	for i, index := range indexes {
		generation.Proposed[i] = chances[index]
	}
	for i := range generation.Texts {
		generation.Texts[i].Chance = chances[i]
	}
	generation.Texts = slices.DeleteFunc(generation.Texts, func(t suggest.Text) bool { return t.Chance < task.MinChance })
	slices.SortStableFunc(generation.Texts, func(a, b suggest.Text) int { return cmp.Compare(b.Chance, a.Chance) })
}
