// Package models loads the learned parts, and puts them behind the pipeline's interfaces. Their weights are part
// of the program.
package models

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/generator"
	"github.com/ensue-lsp/ensue/models/invoker"
	"github.com/ensue-lsp/ensue/models/locator"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/models/ranker"
)

//go:embed weights/*.onnx weights/reranker.json
var weights embed.FS

// Names are those of the models.
var Names = []string{"invoker", "locator", "ranker", "generator"}

// A Set holds the networks that are in use. The others are nil.
type Set struct {
	Finish, Invoker, Locator, Ranker *onnx.Network
	Generator                        *generator.Model
}

// Options choose other models than those that are built in.
type Options struct {
	Dir     string // holds NAME.onnx for each
	Without []string
}

// Load returns all the models that are asked for. With an error it returns none, since the ranker is trained on the
// outputs of the others.
func Load(o Options) (Set, error) {
	files, _ := fs.Sub(weights, "weights") // the name is valid
	if o.Dir != "" {
		files = os.DirFS(o.Dir)
	}
	defer onnx.Release() // loading takes several times the room of the weights
	var s Set
	for _, name := range Names {
		if slices.Contains(o.Without, name) {
			continue
		}
		if err := onnx.Start(); err != nil {
			return Set{}, fmt.Errorf("load ONNX Runtime, which `make install` brings: %w", err)
		}
		if err := s.open(files, name); err != nil {
			return Set{}, fmt.Errorf("load the %s from %s: %w", name, cmp.Or(o.Dir, "the built-in weights"), err)
		}
	}
	return s, nil
}

func (s *Set) open(files fs.FS, name string) (err error) {
	switch name {
	case "invoker":
		if s.Finish, err = onnx.Open(files, invoker.FinishShape); err == nil {
			s.Invoker, err = onnx.Open(files, invoker.Shape)
		}
	case "locator":
		s.Locator, err = onnx.Open(files, locator.Shape)
	case "ranker":
		s.Ranker, err = onnx.Open(files, ranker.Shape)
	case "generator":
		s.Generator, err = generator.Open(files)
	}
	return err
}

// LayoutHashes returns the hash that the files of each model must carry, for the training code to write into them.
func LayoutHashes() map[string]string {
	return map[string]string{
		"finish":    invoker.FinishShape.Layout.Hash(),
		"invoker":   invoker.Shape.Layout.Hash(),
		"locator":   locator.Shape.Layout.Hash(),
		"ranker":    ranker.Shape.Layout.Hash(),
		"generator": generator.DecoderShape.Layout.Hash(),
	}
}

// InUse names the models of s.
func (s Set) InUse() []string {
	names := []string{}
	for i, loaded := range []bool{s.Invoker != nil, s.Locator != nil, s.Ranker != nil, s.Generator != nil} {
		if loaded {
			names = append(names, Names[i])
		}
	}
	return names
}

// Stages returns the models as stages of one run, which share its features.
func (s Set) Stages(features *feature.Context) suggest.Models {
	var stages suggest.Models
	if s.Invoker != nil {
		stages.Invoker = invoker.Invoker{Finish: s.Finish, Network: s.Invoker, Features: features}
	}
	if s.Locator != nil {
		stages.Locator = locator.Locator{Network: s.Locator, Features: features}
	}
	if s.Locator != nil || s.Ranker != nil {
		stages.Ranker = ranker.Ranker{Network: s.Ranker, Features: features}
	}
	if s.Generator != nil {
		stages.Generator = generator.Generator{Model: s.Generator, Features: features}
	}
	return stages
}
