package models

import (
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/onnx"
)

func load(t *testing.T, o Options) (Set, error) {
	t.Setenv(onnx.LibraryVariable, testbed.NeedLibrary(t))
	return Load(o)
}

// The training writes NAME.probe.json: its own outputs for these rows.
func TestGoGivesWhatTheTrainingGave(t *testing.T) {
	set, err := load(t, Options{})
	if err != nil {
		t.Fatal(err)
	}
	probe := func(size int, below byte) []byte {
		rows := make([]byte, size)
		for at := range rows {
			if at%5 < 2 {
				rows[at] = byte(at*at/7%32) % below
			}
		}
		return rows
	}
	smallProbe := func(size int) []byte {
		rows := probe(size, 5)
		for at := 1; at < size; at += 2 {
			rows[at] = 0
		}
		return rows
	}
	outputs := map[string][]float32{}
	for _, m := range []*onnx.Network{set.Finish, set.Invoker, set.Locator, set.Ranker} {
		if outputs[strings.TrimSuffix(m.File, ".onnx")], err = m.Run(probe(2*m.Width, 32)); err != nil {
			t.Fatal(err)
		}
	}
	source := smallProbe(draft.Layout["generator"])
	if err := set.Generator.With(source, func(decode func([]byte) ([]float32, error)) (err error) {
		outputs["generator"], err = decode(smallProbe(2 * draft.StepWidth))
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for name := range outputs {
		var want []float64
		content, _ := os.ReadFile(filepath.Join("weights", name+".probe.json"))
		if err := json.Unmarshal(content, &want); err != nil || len(outputs[name]) != len(want) {
			t.Fatalf("the %s gave %d outputs for %d: %v", name, len(outputs[name]), len(want), err)
		}
		if name == "generator" {
			expectNearlyTheSameChances(t, outputs[name], want)
			continue
		}
		for k, got := range outputs[name] {
			if math.Abs(float64(got)-want[k]) > 1e-6+1e-3*want[k] {
				t.Fatalf("output %d of the %s is %g, and was %g in training", k, name, got, want[k])
			}
		}
	}
}

// The generator's probe is taken before its weights are rounded to bytes, which moves each chance a little.
func expectNearlyTheSameChances(t *testing.T, got []float32, want []float64) {
	var moved, total float64
	for k := range want {
		moved += math.Abs(float64(got[k]) - want[k])
		total += want[k]
	}
	if moved > total/10 {
		t.Errorf("the generator's chances differ by %g from those in training, whose sum is %g", moved, total)
	}
}

func TestTheWeightsStaySmall(t *testing.T) {
	for limit, names := range map[int][]string{
		10e6: {"finish", "invoker", "locator", "ranker"},
		15e6: {"generator", "generator-encoder"},
	} {
		size := 0
		for _, name := range names {
			content, err := fs.ReadFile(weights, "weights/"+name+".onnx")
			if size += len(content); err != nil || size > limit {
				t.Fatalf("%d bytes with the %s: %v", size, name, err)
			}
		}
	}
}

func TestABadModelIsNamedAndLeavesNone(t *testing.T) {
	ranker, _ := fs.ReadFile(weights, "weights/ranker.onnx")
	invoker, _ := fs.ReadFile(weights, "weights/invoker.onnx")
	for fault, content := range map[string][]byte{"empty": {}, "cut short": ranker[:len(ranker)/2], "of another shape": invoker} {
		dir := t.TempDir()
		testbed.Write(t, dir, map[string]string{"ranker.onnx": string(content)})
		set, err := load(t, Options{Dir: dir, Without: []string{"invoker", "locator"}})
		if err == nil || !strings.Contains(err.Error(), "ranker.onnx") || len(set.InUse()) > 0 {
			t.Errorf("a ranker that is %s gave %v and %v", fault, set.InUse(), err)
		}
	}
}

func TestAModelOfAnotherLayoutIsRefused(t *testing.T) {
	for name, hash := range LayoutHashes() {
		content, _ := fs.ReadFile(weights, "weights/"+name+".onnx")
		if !strings.Contains(string(content), hash) {
			t.Errorf("the %s does not carry the hash of its layout", name)
		}
	}
	ranker, _ := fs.ReadFile(weights, "weights/ranker.onnx")
	other := strings.Replace(string(ranker), LayoutHashes()["ranker"], "0123456789abcdef", 1)
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{"ranker.onnx": other})
	_, err := load(t, Options{Dir: dir, Without: []string{"invoker", "locator", "generator"}})
	if err == nil || !strings.Contains(err.Error(), "other features") {
		t.Errorf("got %v", err)
	}
}
