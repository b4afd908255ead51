package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestAVariantWithoutTemplatesGetsNoneFromTheFirstCommitOn(t *testing.T) {
	clones := t.TempDir()
	for n := range 3 {
		testbed.Commit(t, filepath.Join(clones, "shop", "cart"), map[string]string{
			"a.go": fmt.Sprintf("package p\n\nvar due = max(limit%d, 1)\n", n), "b.go": fmt.Sprintf("package p\n\nvar paid = max(limit%d, 1)\n", n),
		})
	}
	testbed.Write(t, clones, map[string]string{"repos.tsv": "split\tlanguage\trepo\thead\ndev\tgo\tshop/cart\tHEAD\n"})
	corpus, err := readCorpus(filepath.Join(clones, "repos.tsv"), "dev", clones)
	if err != nil {
		t.Fatal(err)
	}
	m := miner{kind: "trials", commits: 1, variants: []variant{{name: "nothing"}, {name: "templates", templates: true}}}
	m.options.PluginDirs = []string{filepath.Dir(testbed.Ensue(t))}
	out := &shards{records: map[string][]byte{}}
	if err := m.mine(t.Context(), corpus[0], out); err != nil {
		t.Fatal(err)
	}
	deduced := 0
	for line := range strings.Lines(string(out.records["trials"])) {
		var texts map[string]string
		if err := json.Unmarshal([]byte(line), &texts); err != nil {
			t.Fatal(err)
		}
		if texts["nothing"] != texts["no change"] {
			t.Errorf("with no templates and no models: %q", texts["nothing"])
		}
		if texts["templates"] == texts["truth"] {
			deduced++
		}
	}
	if deduced != 1 {
		t.Errorf("the templates wrote %d hunks, not the second of two", deduced)
	}
}
