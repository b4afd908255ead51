package models

import (
	"context"
	"errors"
	"io/fs"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/ensue-lsp/ensue/models/draft"
)

// A Generator is an encoder that reads a place once, and a decoder that is asked for each token. It is safe for concurrent use.
type Generator struct{ encoder, decoder *ort.DynamicAdvancedSession }

func openGenerator(files fs.FS) (*Generator, error) {
	encoder, err := openSession(files, "generator-encoder.onnx", "memory", "rows")
	if err != nil {
		return nil, err
	}
	decoder, err := openSession(files, "generator.onnx", "chances", "memory", "rows")
	if err != nil {
		return nil, err
	}
	g := &Generator{encoder, decoder}
	source, _ := draft.Read(draft.Task{}) // nothing is not too long
	return g, g.With(source.Row(), func(decode draft.Decoder) error {
		_, err := source.Search(context.Background(), decode, 1, 1)
		return err
	})
}

// With encodes the row of a source, and lends the decoder for it.
func (g *Generator) With(row []byte, use func(draft.Decoder) error) error {
	input, err := ort.NewTensor(ort.NewShape(1, int64(len(row))), row)
	if err != nil {
		return err
	}
	memory := []ort.Value{nil}
	if err := errors.Join(g.encoder.Run([]ort.Value{input}, memory), input.Destroy()); err != nil {
		return err
	}
	defer func() { _ = memory[0].Destroy() }()
	decoder := Model{g.decoder, draft.StepWidth, draft.StepOutputs}
	return use(func(steps []byte) ([]float32, error) { return decoder.Run(steps, memory...) })
}
