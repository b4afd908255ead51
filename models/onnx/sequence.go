package onnx

import (
	"errors"
	"fmt"
	"io/fs"

	ort "github.com/yalue/onnxruntime_go"
)

// An EncoderDecoder is a network that reads its input once, and one that is then asked for each token of the output.
// It is safe for concurrent use.
type EncoderDecoder struct {
	encoder *ort.DynamicAdvancedSession
	decoder Network
}

// OpenEncoderDecoder loads both networks.
func OpenEncoderDecoder(files fs.FS, encoder, decoder Shape) (*EncoderDecoder, error) {
	encoding, err := openSession(files, encoder, "memory", "rows")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", encoder.File, err)
	}
	decoding, err := openSession(files, decoder, "chances", "memory", "rows")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", decoder.File, err)
	}
	return &EncoderDecoder{encoder: encoding, decoder: Network{Shape: decoder, session: decoding}}, nil
}

// With encodes a row, and lends the decoder for it. The encoding lies outside Go's memory, and is freed afterwards.
func (e *EncoderDecoder) With(row []byte, use func(decode func(steps []byte) ([]float32, error)) error) error {
	input, err := ort.NewTensor(ort.NewShape(1, int64(len(row))), row)
	if err != nil {
		return err
	}
	memory := []ort.Value{nil}
	if err := errors.Join(e.encoder.Run([]ort.Value{input}, memory), input.Destroy()); err != nil {
		return err
	}
	defer func() { _ = memory[0].Destroy() }()
	return use(func(steps []byte) ([]float32, error) { return e.decoder.run(steps, memory) })
}
