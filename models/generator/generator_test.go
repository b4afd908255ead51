package generator

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/rerank"
	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestRerankingSortsTheTextsAndCountsAProposedOneOnce(t *testing.T) {
	content, err := os.ReadFile(filepath.Join("..", "weights", rerank.File))
	if err != nil {
		t.Fatal(err)
	}
	var model Model
	if model.Reranker, err = trees.Parse(content, rerank.Layout()); err != nil {
		t.Fatal(err)
	}
	const file, sound, broken = "rate := 2\nsum := count(items)\n", "sum := count(items, rate)\n", "sum := count(items,\n"
	input := draft.Task{Content: file, Lines: text.LineAt(file, strings.Index(file, "sum"))}
	answer := func(proposed ...string) suggest.Generation {
		generation := suggest.Generation{
			Texts:    []suggest.Text{{Text: broken, Chance: 0.31}, {Text: sound, Chance: 0.3}},
			Proposed: slices.Repeat([]float64{0.3}, len(proposed)),
		}
		model.rerank(&generation, input, suggest.Task{Proposed: proposed})
		return generation
	}

	alone, both := answer(), answer(strings.Replace(sound, "\n", "\r\n", 1))
	if alone.Texts[0].Text != sound {
		t.Errorf("got %v", alone.Texts)
	}
	if !slices.Equal(alone.Texts, both.Texts) || math.Abs(both.Proposed[0]-alone.Texts[0].Chance) > 1e-9 {
		t.Errorf("alone %v, and with the proposal %v", alone, both)
	}
}
