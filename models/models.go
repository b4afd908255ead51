// Package models runs the invoker, the locator, the ranker and the generator with ONNX Runtime.
// Their weights are part of the program; the runtime is a library beside it.
package models

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/ensue-lsp/ensue/models/feature"
)

//go:embed weights/*.onnx
var weights embed.FS

// Names are those of the models.
var Names = []string{"invoker", "locator", "ranker", "generator"}

// LibraryVariable names the runtime's library in the environment, for one that is not beside the program.
const LibraryVariable = "ENSUE_ONNXRUNTIME"

// A Set holds the models that are in use. The others are nil.
type Set struct {
	Invoker, Locator, Ranker *Model
	Generator                *Generator
}

// A Model maps rows of bytes to chances. It is safe for concurrent use.
type Model struct {
	session        *ort.DynamicAdvancedSession
	width, outputs int
}

// Options choose other models than those that are built in.
type Options struct {
	Dir     string // holds NAME.onnx for each
	Without []string
}

// Load returns all the models that are asked for or, with an error, none: the ranker is trained on the others' outputs.
func Load(o Options) (Set, error) {
	files, _ := fs.Sub(weights, "weights") // the name is valid
	if o.Dir != "" {
		files = os.DirFS(o.Dir)
	}
	defer Release() // loading takes several times the room of the weights
	var s Set
	for _, name := range Names {
		if slices.Contains(o.Without, name) {
			continue
		}
		err := startRuntime()
		if err != nil {
			return Set{}, fmt.Errorf("load ONNX Runtime, which `make install` brings: %w", err)
		}
		switch name {
		case "invoker":
			s.Invoker, err = open(files, name, feature.InvokerWidth, len(feature.Classes))
		case "locator":
			s.Locator, err = open(files, name, feature.WindowWidth, feature.Stride*feature.LineOutputs)
		case "ranker":
			s.Ranker, err = open(files, name, feature.RankerWidth, feature.RankerOutputs)
		case "generator":
			s.Generator, err = openGenerator(files)
		}
		if err != nil {
			return Set{}, fmt.Errorf("load %s: %w", filepath.Join(o.Dir, name+".onnx"), err)
		}
	}
	return s, nil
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

var startRuntime = sync.OnceValue(func() error {
	library := os.Getenv(LibraryVariable)
	if library == "" {
		program, err := os.Executable()
		if err == nil {
			program, err = filepath.EvalSymlinks(program)
		}
		if err != nil {
			return err
		}
		library = filepath.Join(filepath.Dir(program), "libonnxruntime.so")
		if runtime.GOOS == "darwin" {
			library = filepath.Join(filepath.Dir(program), "libonnxruntime.dylib")
		}
	}
	ort.SetSharedLibraryPath(library)
	// Some builds read this as they start, and others only heed the call below.
	_ = os.Setenv("ORT_DISABLE_TELEMETRY", "1")
	// Its own log would repeat on standard error what we report.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return err
	}
	return ort.DisableTelemetry()
})

func openSession(files fs.FS, name, output string, inputs ...string) (*ort.DynamicAdvancedSession, error) {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	// One thread, so that the editor and the server keep the other cores. An arena would keep the memory of the largest batch.
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetCpuMemArena(false)); err != nil {
		return nil, err
	}
	return ort.NewDynamicAdvancedSessionWithONNXData(content, inputs, []string{output}, options)
}

func open(files fs.FS, name string, width, outputs int) (*Model, error) {
	session, err := openSession(files, name+".onnx", "chances", "rows")
	if err != nil {
		return nil, err
	}
	m := &Model{session, width, outputs}
	_, err = m.Run(make([]byte, width)) // a model of another shape fails now, and not at each edit
	return m, err
}

// Run returns the outputs for each row, one after another. Any other inputs of the model come before the rows.
func (m *Model) Run(rows []byte, others ...ort.Value) ([]float32, error) {
	n := len(rows) / m.width
	if n == 0 {
		return nil, nil
	}
	input, err := ort.NewTensor(ort.NewShape(int64(n), int64(m.width)), rows)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Destroy() }()
	output, err := ort.NewEmptyTensor[float32](ort.NewShape(int64(n), int64(m.outputs)))
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Destroy() }()
	if err := m.session.Run(append(slices.Clip(others), input), []ort.Value{output}); err != nil {
		return nil, err
	}
	chances := output.GetData()
	if slices.ContainsFunc(chances, func(p float32) bool { return !(p >= 0 && p <= 1.001) }) {
		return nil, errors.New("its outputs are no chances")
	}
	return chances, nil
}
