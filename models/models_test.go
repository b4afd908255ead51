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
)

func load(t *testing.T, o Options) (Set, error) {
	t.Setenv(LibraryVariable, testbed.NeedLibrary(t))
	return Load(o)
}

// The training writes NAME.probe.json: PyTorch's outputs for these rows.
func TestGoGivesWhatPyTorchGave(t *testing.T) {
	set, err := load(t, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, m := range []*Model{set.Invoker, set.Locator, set.Ranker} {
		rows := make([]byte, 2*m.width)
		for at := range rows {
			if at%5 < 2 {
				rows[at] = byte(at * at / 7 % 32)
			}
		}
		var want []float64
		content, _ := os.ReadFile(filepath.Join("weights", Names[i]+".probe.json"))
		if err := json.Unmarshal(content, &want); err != nil {
			t.Fatal(err)
		}
		got, err := m.Run(rows)
		if err != nil || len(got) != len(want) {
			t.Fatalf("the %s gave %d outputs for %d: %v", Names[i], len(got), len(want), err)
		}
		for k := range want {
			if math.Abs(float64(got[k])-want[k]) > 1e-6+1e-3*want[k] {
				t.Fatalf("output %d of the %s is %g, and was %g in PyTorch", k, Names[i], got[k], want[k])
			}
		}
	}
}

func TestTheWeightsStayUnderTenMegabytes(t *testing.T) {
	size := 0
	for _, name := range Names {
		content, err := fs.ReadFile(weights, "weights/"+name+".onnx")
		if size += len(content); err != nil || size > 10e6 {
			t.Fatalf("%d bytes with the %s: %v", size, name, err)
		}
	}
}

func TestABadModelIsNamedAndLeavesNone(t *testing.T) {
	ranker, _ := fs.ReadFile(weights, "weights/ranker.onnx")
	invoker, _ := fs.ReadFile(weights, "weights/invoker.onnx")
	for fault, content := range map[string][]byte{"empty": {}, "cut short": ranker[:len(ranker)/2], "of another shape": invoker} {
		dir := t.TempDir()
		testbed.Write(t, dir, map[string]string{"invoker.onnx": string(invoker), "ranker.onnx": string(content)})
		set, err := load(t, Options{Dir: dir, Without: []string{"locator"}})
		if err == nil || !strings.Contains(err.Error(), "ranker.onnx") || len(set.InUse()) > 0 {
			t.Errorf("a ranker that is %s gave %v and %v", fault, set.InUse(), err)
		}
	}
}
