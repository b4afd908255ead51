package feature

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var unknownLanguage sdk.Language

func noAdapter(string) *sdk.Language { return &unknownLanguage }

func TestALineIsACommentByTheMarksOfItsAdapter(t *testing.T) {
	lisp := &sdk.Language{Conventions: sdk.Conventions{LineComments: []string{";"}}}
	f := workspace.NewFile("a.lisp", "  ;; adds\n(+ a b)\n")
	if (Scene{Language: noAdapter}).pageOf(f).lines[0].comment {
		t.Error("a semicolon begins a comment without an adapter")
	}
	lines := Scene{Language: func(string) *sdk.Language { return lisp }}.pageOf(f).lines
	if !lines[0].comment || lines[1].comment {
		t.Errorf("got %+v", lines)
	}
}

func TestARevisedPageIsThatOfItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pieces := []string{"\n", "\n", "\r\n", "\t", " ", "if due {", "}", "cartTotal", "é", ""}
	show := func(p *page) string { return fmt.Sprint(p.lines, p.holders) }
	scene := Scene{Language: noAdapter}
	var parts []string
	for i := range 2000 {
		from := random.IntN(len(parts) + 1)
		to := min(len(parts), from+random.IntN(3))
		parts = slices.Replace(parts, from, to, pieces[random.IntN(len(pieces))])
		parts = parts[:min(len(parts), 30)]
		content := strings.Join(parts, "")
		got := show(scene.pageOf(workspace.NewFile("kept", content)))
		want := show(scene.pageOf(workspace.NewFile(fmt.Sprint(i), content)))
		if got != want {
			t.Fatalf("%q gave\n%s, not\n%s", content, got, want)
		}
	}
}
