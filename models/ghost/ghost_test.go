package ghost

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/models/trees"
)

func builtInFiles(t *testing.T) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range []string{TokensFile, FilterFile} {
		content, err := fs.ReadFile(weights, "weights/"+name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: content}
	}
	return files
}

func TestTreesAgreeWithLightGBM(t *testing.T) {
	model, err := BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	for name, loaded := range map[string]*trees.Model{TokensFile: model.tokens, FilterFile: model.filter} {
		var file struct {
			Probes []struct {
				Features    []float32
				Probability float64
			}
		}
		if err := json.Unmarshal(builtInFiles(t)[name].Data, &file); err != nil || len(file.Probes) == 0 {
			t.Fatalf("%s has no probes: %v", name, err)
		}
		for _, probe := range file.Probes {
			if got := float64(loaded.Probability(probe.Features)); math.Abs(got-probe.Probability) > 0.005 {
				t.Errorf("%s gives %.4f where LightGBM gave %.4f", name, got, probe.Probability)
			}
		}
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	layout, _ := Layouts()
	for _, test := range []struct{ old, new, want string }{
		{layout.Hash, "0123", "trained on the feature layout 0123"},
		{`"left":[1,`, `"left":[0,`, "malformed"}, // it would loop for ever
		{`"feature":[`, `"feature":[7,`, "malformed"},
	} {
		files := builtInFiles(t)
		files[TokensFile].Data = bytes.Replace(files[TokensFile].Data, []byte(test.old), []byte(test.new), 1)
		if _, err := Load(files); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s: got %v, want %q", test.new, err, test.want)
		}
	}
}

func TestShardFindsEveryContinuation(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "b", "größe", "("})
	rapid.Check(t, func(t *rapid.T) {
		files := rapid.SliceOfN(rapid.SliceOfN(words, 0, 60), 1, 3).Draw(t, "files")
		context := rapid.SliceOfN(words, 1, maxOrder).Draw(t, "context")
		var builder ShardBuilder
		var want []string
		for i, file := range files {
			builder.Add(string(rune('A'+i)), strings.Join(file, " "))
			for next := len(context); next < len(file); next++ {
				if slices.Equal(file[next-len(context):next], context) {
					want = append(want, file[next])
				}
			}
		}

		view := newProjectView([]*Shard{builder.Build()}, "")
		for _, word := range context {
			view.push(word)
		}
		var got []string
		for _, place := range view.matches(0)[0][len(context)-1] {
			if next := view[0].token(int(place)).text; next != "" {
				got = append(got, next)
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestPartsAreSpelledLikeTheName(t *testing.T) {
	from, to := differingParts("getWidth", "getLineHeight")
	for name, want := range map[string]string{
		"width":       "lineHeight",
		"setWidth":    "setLineHeight",
		"MAX_WIDTH":   "MAX_LINE_HEIGHT",
		"min_width_x": "min_line_height_x",
		"bandwidth":   "",
	} {
		if got, _ := replaceParts(name, from, to); got != want {
			t.Errorf("%s becomes %q, want %q", name, got, want)
		}
	}
}
