package replay

import (
	"testing"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestGrades(t *testing.T) {
	const content = "a()\nx = total(1)\ny = total(2)\nb()\n"
	lines := text.SplitLines(content)
	gold := []Hunk{{Path: "f", Start: 1, End: 3, New: []string{"x = sum(1)\n", "y = sum(2)\n"}}}
	change := func(start, end int, now string) Hunk {
		return HunkOf("f", content, text.Change{Span: text.Span{Start: start, End: end}, Text: now})
	}
	for _, c := range []struct {
		mode  Mode
		guess Hunk
		want  string
	}{
		{Live, change(4, 30, "x  = sum(1)\n\ny = sum(2)\n"), "right"},
		{Live, change(4, 30, "x=SUM(1)\ny=sum(2)\n"), "right place, another text"},
		{Paper, change(4, 30, "x=SUM(1)\ny=sum(2)\n"), "right"},
		{Live, change(8, 13, "sum"), "part of a hunk"},
		{Live, PlaceOf("f", content, text.Span{Start: 4, End: 17}), "right place"},
		{Live, PlaceOf("f", content, text.Span{Start: 0, End: 17}), "not in the commit"},
		{Live, change(0, 1, "c"), "not in the commit"},
	} {
		if got := c.mode.Grade([]Hunk{c.guess}, gold, lines).Verdict(); got != c.want {
			t.Errorf("%s %+v: got %q, want %q", c.mode, c.guess, got, c.want)
		}
	}
}
