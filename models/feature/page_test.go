package feature

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/workspace"
)

func TestARevisedPageIsThatOfItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pieces := []string{"\n", "\n", "\r\n", "\t", " ", "if due {", "}", "cartTotal", "é", ""}
	show := func(p *page) string { return fmt.Sprint(p.lines, p.holders) }
	var parts []string
	for i := range 2000 {
		from := random.IntN(len(parts) + 1)
		to := min(len(parts), from+random.IntN(3))
		parts = slices.Replace(parts, from, to, pieces[random.IntN(len(pieces))])
		parts = parts[:min(len(parts), 30)]
		content := strings.Join(parts, "")
		got, want := show(pageOf(workspace.NewFile("kept", content))), show(pageOf(workspace.NewFile(fmt.Sprint(i), content)))
		if got != want {
			t.Fatalf("%q gave\n%s, not\n%s", content, got, want)
		}
	}
}
