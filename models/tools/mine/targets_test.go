package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestEachTargetGetsASampleAndAnUnrelatedOneIsNegative(t *testing.T) {
	clones := t.TempDir()
	for n := range 2 {
		testbed.Commit(t, filepath.Join(clones, "shop", "cart"), map[string]string{
			"a.go": fmt.Sprintf("package p\n\nfunc Total%d() int { return 1 }\n", n),
			"b.go": fmt.Sprintf("package p\n\nvar due = Total%d()\n", n),
			"c.go": "package p\n" + strings.Repeat("\nconst unrelated = 2\n", n),
		})
	}
	testbed.Write(t, clones, map[string]string{"repos.tsv": "split\tlanguage\trepo\thead\ndev\tgo\tshop/cart\tHEAD\n"})
	corpus, err := readCorpus(filepath.Join(clones, "repos.tsv"), "dev", clones)
	if err != nil {
		t.Fatal(err)
	}
	m := miner{kind: "targets", commits: 1}
	m.options.PluginDirs = []string{filepath.Dir(testbed.Ensue(t))}
	out := &shards{records: map[string][]byte{}}
	if err := m.mine(t.Context(), corpus[0], out); err != nil {
		t.Fatal(err)
	}
	samples, renames := 0, 0
	for record := range slices.Chunk(out.records["invoker"], feature.InvokerWidth+2*len(feature.Classes)) {
		samples++
		renames += int(record[feature.InvokerWidth+slices.Index(feature.Classes[:], sdk.FunctionRename)])
	}
	// The constant leads nowhere, whatever was made before it.
	if samples != 3 || renames > 2 {
		t.Errorf("%d samples, of which %d have a function's rename", samples, renames)
	}
}
