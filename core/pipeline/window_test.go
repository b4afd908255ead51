package pipeline

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestAWindowsPartsMakeTheWholeOfIt(t *testing.T) {
	someLines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n"}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string) string { return strings.Join(someLines.Draw(t, name), "") }
		above, chosen, below := "top\n"+draw("above"), draw("chosen"), draw("below")
		content := above + chosen + below
		lines := text.Span{Start: len(above), End: len(above + chosen)}
		window := text.Change{Span: text.Span{Start: len("top\n"), End: len(content)}, Text: draw("reply")}

		rewrite := splitWindow(content, lines, window)
		if got, want := text.Apply(content, rewrite.Change(content, lines)), text.Apply(content, window); got != want {
			t.Fatalf("%+v gives %q, want %q", rewrite, got, want)
		}
	})
}

func TestEachLineOfAHunkKeepsItsPlace(t *testing.T) {
	const content = "a\nb\nc\n"
	got := splitWindow(content, text.Span{Start: 2, End: 4}, text.Change{Span: text.Span{End: 6}, Text: "A\nB\nB\nC\n"})
	if got.Text != "B\nB\n" || len(got.Around) != 2 || got.Around[0].Text != "A\n" || got.Around[1].Text != "C\n" {
		t.Errorf("got %+v", got)
	}
}
