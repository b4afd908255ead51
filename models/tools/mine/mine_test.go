package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/text"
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
	t.Setenv(onnx.LibraryVariable, testbed.NeedLibrary(t))
	clones := t.TempDir()
	dir := filepath.Join(clones, "shop", "cart")
	version := func(n int, more string) map[string]string {
		return map[string]string{
			"a.go": fmt.Sprintf("package p\n\nfunc Total%d() int { return 1 }\n", n), "b.go": fmt.Sprintf("package p\n\nvar due = Total%d()\n%s", n, more),
		}
	}
	for n := range runLength + 4 {
		testbed.Commit(t, dir, version(n, ""))
	}
	bulk := testbed.Commit(t, dir, version(99, strings.Repeat("var _ = 1\n", maxHunkLines)))
	list := filepath.Join(clones, "repos.tsv")
	testbed.Write(t, clones, map[string]string{"repos.tsv": "split\tlanguage\trepo\thead\ndev\tgo\tnot/there\tHEAD\ntrain\tgo\tshop/cart\tHEAD\n"})

	m := miner{list: list, split: "train", clones: clones, out: t.TempDir(), commits: 100, jobs: 1, without: []string{"invoker"}}
	m.options.PluginDirs = []string{filepath.Dir(testbed.Ensue(t))}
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
	if renames < 4 { // a typed commit gives a run at each pause
		t.Errorf("%d runs after which renaming a function finds a hunk, fewer than the 4 commits", renames)
	}
	m.kind = "hunks"
	if err := m.run(t.Context()); err != nil || len(read("generator")) == 0 || len(read("steps"))%(draft.StepWidth+draft.LabelWidth) != 0 {
		t.Errorf("%d bytes of sources and %d of steps for the generator: %v", len(read("generator")), len(read("steps")), err)
	}
}

func TestDamagedFunctionsDifferAndMostlyStillParse(t *testing.T) {
	model := newRefiller()
	var functions []string
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		model.learn(string(content))
		function := regexp.MustCompile(`(?ms)^func [^\n]*\{\n.*?^}\n`)
		functions = append(functions, function.FindAllString(string(content), -1)...)
	}
	random := rand.New(rand.NewPCG(1, 0))
	changed, parsed := 0, 0
	for _, original := range functions {
		damaged := model.damage(original, random)
		if damaged == original || len(original) > 600 {
			continue
		}
		changed++
		if _, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+damaged, 0); err == nil {
			parsed++
		}
	}
	if changed < 20 || 2*parsed < changed {
		t.Errorf("%d of %d damaged functions parse", parsed, changed)
	}
}

func TestAnInstructionNamesWhatChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, c := range []struct{ before, after, named string }{
		{"total := sum(items)\n", "total := sum(items, rate)\n", "rate"},
		{"total := sum(items, rate)\n", "total := sum(items)\n", "rate"},
		{"a := old(a)\nold(a)\n", "a := fresh(a)\nfresh(a)\n", "fresh"},
	} {
		for range 20 {
			if got := instructionFor(c.before, c.after, random); strings.Count(got, c.named) != 1 {
				t.Errorf("%q to %q is asked for as %q", c.before, c.after, got)
			}
		}
	}
	if got := instructionFor("", strings.Repeat("call(a, b)\n", 3), random); got != "" {
		t.Errorf("a large change is asked for as %q", got)
	}
}

func TestWhatHunksMakeOfADoubtedPlace(t *testing.T) {
	task := draft.Task{Content: "a\nb\nc\nd\ne\n", Lines: text.Span{Start: 2, End: 8}}
	for _, c := range []struct {
		hunks   []replay.Hunk
		verdict draft.Verdict
		now     string
	}{
		{[]replay.Hunk{{Start: 0, End: 1}, {Start: 4, End: 5}}, draft.Stays, ""},
		{[]replay.Hunk{{Start: 4, End: 4, New: []string{"y\n"}}, {Start: 1, End: 2, New: []string{"x\n"}}}, draft.Within, "x\nc\nd\ny\n"},
		{[]replay.Hunk{{Start: 1, End: 2}, {Start: 3, End: 5}}, draft.Beyond, ""},
	} {
		if verdict, now := outcome(task, c.hunks); verdict != c.verdict || now != c.now {
			t.Errorf("%v: got %d and %q", c.hunks, verdict, now)
		}
	}
}
