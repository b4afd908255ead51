// Package onnx runs networks with ONNX Runtime, which is a library beside the program.
//
// Every network reads rows of bytes and gives probabilities. Its file says which layout of the rows it was trained
// on, so that weights are never fed features that they do not know.
package onnx

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	ort "github.com/yalue/onnxruntime_go"
)

// LibraryVariable names the runtime's library in the environment, for one that is not beside the program.
const LibraryVariable = "ENSUE_ONNXRUNTIME"

// layoutKey is the entry of a file's metadata that holds the hash of its layout.
const layoutKey = "layout"

// A Layout names the sizes of the parts of a row.
type Layout map[string]int

// Hash identifies a layout.
func (l Layout) Hash() string {
	encoded, _ := json.Marshal(l) // a map of numbers, whose keys come out sorted
	return fmt.Sprintf("%016x", xxhash.Sum64(encoded))
}

// Start loads the runtime, once.
var Start = sync.OnceValue(func() error {
	library, err := libraryPath()
	if err != nil {
		return err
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

func libraryPath() (string, error) {
	if library := os.Getenv(LibraryVariable); library != "" {
		return library, nil
	}
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err = filepath.EvalSymlinks(program)
	if err != nil {
		return "", err
	}
	// The path is whole, since Windows has an older library of the same name among its own.
	return filepath.Join(filepath.Dir(program), libraryName(runtime.GOOS)), nil
}

// libraryName returns what Microsoft calls the library on a system.
func libraryName(system string) string {
	switch system {
	case "darwin":
		return "libonnxruntime.dylib"
	case "windows":
		return "onnxruntime.dll"
	}
	return "libonnxruntime.so"
}

// A Shape describes a network's file.
type Shape struct {
	File    string
	Layout  Layout
	Width   int // of a row
	Outputs int // for each row
}

// A Network maps rows of bytes to probabilities. It is safe for concurrent use.
type Network struct {
	Shape
	session *ort.DynamicAdvancedSession
}

// Open loads a network. One of another shape or layout fails now, and not at each edit.
func Open(files fs.FS, shape Shape) (*Network, error) {
	session, err := openSession(files, shape, "chances", "rows")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shape.File, err)
	}
	network := &Network{Shape: shape, session: session}
	if _, err := network.Run(make([]byte, shape.Width)); err != nil {
		return nil, fmt.Errorf("%s: %w", shape.File, err)
	}
	return network, nil
}

func openSession(files fs.FS, shape Shape, output string, inputs ...string) (*ort.DynamicAdvancedSession, error) {
	content, err := fs.ReadFile(files, shape.File)
	if err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	// One thread leaves the other cores to the editor and the server.
	// An arena would keep the memory of the largest batch.
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetCpuMemArena(false)); err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(content, inputs, []string{output}, options)
	if err != nil {
		return nil, err
	}
	return session, checkLayout(session, shape.Layout)
}

// checkLayout refuses a file that names another layout. One that names none is held to its shape alone.
func checkLayout(session *ort.DynamicAdvancedSession, layout Layout) error {
	metadata, err := session.GetModelMetadata()
	if err != nil {
		return err
	}
	defer func() { _ = metadata.Destroy() }()
	hash, named, err := metadata.LookupCustomMetadataMap(layoutKey)
	if err == nil && named && hash != layout.Hash() {
		return errors.New("it was trained on other features than this ensue computes: train it again with `make models`")
	}
	return err
}

// Run returns the outputs for each row, one row after another.
func (n *Network) Run(rows []byte) ([]float32, error) { return n.run(rows, nil) }

// run is Run for a network that has other inputs before its rows.
func (n *Network) run(rows []byte, others []ort.Value) ([]float32, error) {
	count := int64(len(rows) / n.Width)
	if count == 0 {
		return nil, nil
	}
	input, err := ort.NewTensor(ort.NewShape(count, int64(n.Width)), rows)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Destroy() }()
	output, err := ort.NewEmptyTensor[float32](ort.NewShape(count, int64(n.Outputs)))
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Destroy() }()
	if err := n.session.Run(append(slices.Clip(others), input), []ort.Value{output}); err != nil {
		return nil, err
	}
	chances := output.GetData()
	isNoChance := func(p float32) bool { return !(p >= 0 && p <= 1.001) } // true of NaN too
	if slices.ContainsFunc(chances, isNoChance) {
		return nil, errors.New("its outputs are no chances")
	}
	return chances, nil
}
