package rerank

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func builtIn(t *testing.T) (*trees.Model, []byte) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "weights", File))
	if err != nil {
		t.Fatal(err)
	}
	model, err := trees.Parse(content, Layout())
	if err != nil {
		t.Fatal(err)
	}
	return model, content
}

func TestTreesAgreeWithLightGBM(t *testing.T) {
	model, content := builtIn(t)
	var file struct {
		Probes []struct {
			Features []float32
			Score    float64
		}
	}
	if err := json.Unmarshal(content, &file); err != nil || len(file.Probes) == 0 {
		t.Fatalf("there are no probes: %v", err)
	}
	for _, probe := range file.Probes {
		if got := float64(model.Score(probe.Features)); math.Abs(got-probe.Score) > 0.02 {
			t.Errorf("got %.4f where LightGBM gave %.4f", got, probe.Score)
		}
	}
}

// taxTask asks for the second call of count, after the first has got another argument. The file is longer than what is
// read of it.
func taxTask(lineEnd string) draft.Task {
	ends := strings.NewReplacer("\n", lineEnd)
	filler := strings.Repeat("var größe = size(items)\n", 400)
	content := ends.Replace(filler + "func total(items []Item, taxRate int) int {\n\tn := count(all, taxRate)\n" +
		"\tsum := count(items)\n\treturn sum + n\n}\n" + filler)
	edit := sdk.Edit{Before: ends.Replace("\tn := count(all)\n"), After: ends.Replace("\tn := count(all, taxRate)\n")}
	return draft.Task{
		Content: content,
		Lines:   text.LineAt(content, strings.Index(content, "sum")),
		Edits:   []draft.Edit{{Edit: edit, SameFile: true}},
	}
}

var taxTexts = []draft.Text{
	{Text: "\tsum := count(items, taxRate\n", Chance: 0.3},
	{Text: "\tsum := count(items, Item)\n", Chance: 0.3},
	{Text: "\tsum := count(items, taxRate)\n", Chance: 0.25},
}

func TestTheTextThatRepeatsAnEditOvertakesBrokenAndBaselessOnes(t *testing.T) {
	model, _ := builtIn(t)
	chances := Chances(model, taxTask("\n"), taxTexts)
	if chances[2] < chances[1] || chances[1] < chances[0] {
		t.Errorf("the chances are %.2f", chances)
	}
}

func TestLineEndsChangeNoRow(t *testing.T) {
	if !slices.EqualFunc(Rows(taxTask("\n"), taxTexts), Rows(taxTask("\r\n"), taxTexts), slices.Equal) {
		t.Error("CRLF gives other rows")
	}
}

func TestAnyTextsGetChancesThatSumToAtMostOne(t *testing.T) {
	model, _ := builtIn(t)
	part := rapid.SampledFrom([]string{"a", " b", "é", "(", ")", `"`, "\n", "\r\n", "\xff"})
	code := rapid.Map(rapid.SliceOfN(part, 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		above, old := code.Draw(t, "above"), code.Draw(t, "old")
		edit := sdk.Edit{Before: code.Draw(t, "before"), After: code.Draw(t, "after")}
		task := draft.Task{
			Content: above + old + code.Draw(t, "below"),
			Lines:   text.Span{End: len(old)}.Shift(len(above)),
			Edits:   []draft.Edit{{Edit: edit, SameFile: true}},
		}
		var texts []draft.Text
		for _, s := range rapid.SliceOfN(code, 0, 3).Draw(t, "texts") {
			texts = append(texts, draft.Text{Text: s, Chance: rapid.Float64Range(0, 0.4).Draw(t, "chance")})
		}
		sum := 0.0
		for _, chance := range Chances(model, task, texts) {
			sum += chance
		}
		if math.IsNaN(sum) || sum < 0 || sum > 1 {
			t.Fatalf("they sum to %g", sum)
		}
	})
}
