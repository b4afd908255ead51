package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/feature"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestLabels(t *testing.T) {
	labels := labelFile("a := one(1)\nb := two(2)\nkeep\ngone()\nkeep\n", []replay.Hunk{
		{Start: 0, End: 2, New: []string{"a := one(3)\n", "b := two(4)\n"}}, {Start: 3, End: 4}, {Start: 5, End: 5, New: []string{"more\n"}},
	})
	var got []string
	for line := range slices.Chunk(labels[:6*labelWidth], labelWidth) {
		got = append(got, fmt.Sprint(gapLabels[line[gapLabel]], " ", lineLabels[line[lineLabel]-1]))
	}
	if want := []string{"NULL REPLACE", "BLOCK-SPLIT REPLACE", "NULL KEEP", "NULL DELETE", "NULL KEEP", "INSERT KEEP"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMiningTakesHandMadeCommitsOfItsSplitAndSharesThemOut(t *testing.T) {
	t.Setenv(models.LibraryVariable, testbed.NeedLibrary(t))
	clones := t.TempDir()
	dir := filepath.Join(clones, "shop", "cart")
	commit := func(files map[string]string) string {
		testbed.Write(t, dir, files)
		cmd := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@t.test -c commit.gpgsign=false commit -qm rename && git rev-parse HEAD")
		cmd.Dir = dir
		id, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(id))
	}
	version := func(n int, more string) map[string]string {
		return map[string]string{
			"a.go": fmt.Sprintf("package p\n\nfunc Total%d() int { return 1 }\n", n), "b.go": fmt.Sprintf("package p\n\nvar due = Total%d()\n%s", n, more),
		}
	}
	for n := range runLength + 4 {
		commit(version(n, ""))
	}
	bulk := commit(version(99, strings.Repeat("var _ = 1\n", maxHunkLines)))
	list := filepath.Join(clones, "repos.tsv")
	testbed.Write(t, clones, map[string]string{"repos.tsv": "split\tlanguage\trepo\thead\ndev\tgo\tnot/there\tHEAD\ntrain\tgo\tshop/cart\tHEAD\n"})

	m := miner{list: list, split: "train", clones: clones, out: t.TempDir(), commits: 100, jobs: 1}
	m.engine.PluginDirs = []string{filepath.Dir(testbed.Ensue(t))}
	read := func(ending string) []byte {
		content, _ := os.ReadFile(filepath.Join(m.out, "go.shop+cart."+ending))
		return content
	}
	var mined []string
	for _, m.kind = range []string{"windows", "runs"} {
		if err := m.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		mined = append(mined, strings.Fields(string(read(m.kind+".txt")))...)
	}
	if slices.Sort(mined); len(mined) != runLength+3 || len(slices.Compact(mined)) != runLength+3 || slices.Contains(mined, bulk) {
		t.Errorf("mined %q", mined)
	}
	if n := len(read("locator")); n == 0 || n%(feature.WindowWidth+feature.Stride*labelWidth+4) != 0 {
		t.Errorf("%d bytes for the locator", n)
	}
	renames := 0
	for record := range slices.Chunk(read("invoker"), feature.InvokerWidth+2*len(feature.Classes)) {
		renames += int(record[feature.InvokerWidth+1])
	}
	if renames != 4 {
		t.Errorf("%d runs after which renaming a function finds a hunk, not one for each of 4 commits", renames)
	}
}
