// Package models runs the invoker, the locator and the ranker with ONNX Runtime.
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
var Names = []string{"invoker", "locator", "ranker"}

// LibraryVariable names the runtime's library in the environment, for one that is not beside the program.
const LibraryVariable = "ENSUE_ONNXRUNTIME"

// A Set holds the models that are in use. The others are nil.
type Set struct{ Invoker, Locator, Ranker *Model }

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
	var s Set
	for i, m := range []struct {
		place          **Model
		width, outputs int
	}{
		{&s.Invoker, feature.InvokerWidth, len(feature.Classes)},
		{&s.Locator, feature.WindowWidth, feature.Stride * feature.LineOutputs},
		{&s.Ranker, feature.RankerWidth, feature.RankerOutputs},
	} {
		if slices.Contains(o.Without, Names[i]) {
			continue
		}
		if err := startRuntime(); err != nil {
			return Set{}, fmt.Errorf("load ONNX Runtime, which `make install` brings: %w", err)
		}
		*m.place = &Model{width: m.width, outputs: m.outputs}
		if err := (*m.place).open(files, Names[i]+".onnx"); err != nil {
			return Set{}, fmt.Errorf("load %s: %w", filepath.Join(o.Dir, Names[i]+".onnx"), err)
		}
	}
	return s, nil
}

// InUse names the models of s.
func (s Set) InUse() []string {
	names := []string{}
	for i, m := range []*Model{s.Invoker, s.Locator, s.Ranker} {
		if m != nil {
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
	// Its own log would repeat on standard error what we report.
	return errors.Join(os.Setenv("ORT_DISABLE_TELEMETRY", "1"), ort.InitializeEnvironment(ort.WithLogLevelFatal()))
})

func (m *Model) open(files fs.FS, name string) error {
	content, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return err
	}
	defer func() { _ = options.Destroy() }()
	// One thread, so that the editor and the server keep the other cores.
	if err := options.SetIntraOpNumThreads(1); err != nil {
		return err
	}
	if m.session, err = ort.NewDynamicAdvancedSessionWithONNXData(content, []string{"rows"}, []string{"chances"}, options); err != nil {
		return err
	}
	_, err = m.Run(make([]byte, m.width)) // a model of another shape fails now, and not at each edit
	return err
}

// Run returns the outputs for each row, one after another.
func (m *Model) Run(rows []byte) ([]float32, error) {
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
	if err := m.session.Run([]ort.Value{input}, []ort.Value{output}); err != nil {
		return nil, err
	}
	chances := output.GetData()
	if slices.ContainsFunc(chances, func(p float32) bool { return !(p >= 0 && p <= 1.001) }) {
		return nil, errors.New("its outputs are no chances")
	}
	return chances, nil
}
