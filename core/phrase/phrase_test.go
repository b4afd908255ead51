package phrase

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// changeOf reads a text in which one change is written as «old|new».
func changeOf(marked string) (string, text.Change) {
	before, rest, _ := strings.Cut(marked, "«")
	inside, after, _ := strings.Cut(rest, "»")
	old, now, _ := strings.Cut(inside, "|")
	return before + old + after, text.Change{Span: text.Span{Start: len(before), End: len(before + old)}, Text: now}
}

func TestAChangeReadsAsWholeWords(t *testing.T) {
	for marked, want := range map[string]string{
		"x := «Total|Sum»(a)\n":                  "Total → Sum",
		"x := get«Total|Sum»(a)\n":               "getTotal → getSum",
		"«x := Total(a)\n|x := Sum(a)\n»":        "Total → Sum",
		"if len(queue) >«|=» self.size:\n":       "len(queue) > self.size: → len(queue) >= self.size:",
		"\tpay(a«|, tax»)\r\n":                   "pay(a) → pay(a, tax)",
		"a()\n«|log(a)\n»b()\n":                  "insert above → log(a)",
		"a()«|\nlog(a)\nflush()»\nb()\n":         "insert below → log(a) … and 1 more line",
		"a()\n«|log(a)\n»":                       "insert below → log(a)",
		"a()\n«b()\nc()\n|»d()\n":                "b() … and 1 more line → (nothing)",
		"«f(one)\ng(one)|f(two)\ng(two)»\nh()\n": "one → two … and 1 more line",
		"s = '«a|b\x1b[2J»'\n":                   "a → b\ufffd[2J",
	} {
		if got := Change(changeOf(marked)); got != want {
			t.Errorf("%q reads %q, want %q", marked, got, want)
		}
	}
}

func TestRowsAreADiffByWords(t *testing.T) {
	for marked, want := range map[string]string{
		"a\r\nx := get«Total|Sum»(a)\r\n": "1 edit x := [getTotal]{getSum}(a)",
		"if é >«|=» b:":                   "0 edit if é [>]{>=} b:",
		"a()\n«|one\n\ntwo\n»b()\n":       "1 add {one}; 1 add ; 1 add {two}",
		"a()«|\none»":                     "1 add {one}",
		"a()\n«b()\n|»c()\n":              "1 remove [b()]",
		"«f(a, b)|f(a,\n  b)»\n":          "0 remove f(a,[ ]b); 1 add f(a,; 1 add {  }b)",
		"«pass|\x07»\n":                   "0 remove [pass]; 1 add {\ufffd}",
	} {
		var got []string
		for _, row := range Rows(changeOf(marked)) {
			line := fmt.Sprint(row.Line, " ", row.Change, " ")
			for _, part := range row.Parts {
				line += fmt.Sprintf(map[string]string{Keep: "%s", Remove: "[%s]", Add: "{%s}"}[part.Change], part.Text)
			}
			got = append(got, line)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q is drawn as %q, want %q", marked, got, want)
		}
	}
}

func TestFitCutsAfterAWordAndCountsColumns(t *testing.T) {
	for s, want := range map[string]string{"short": "short", "one second third": "one…", "合計合計合計": "合計合計…"} {
		if got := Fit(s, 10); got != want {
			t.Errorf("%q becomes %q, want %q", s, got, want)
		}
	}
}
