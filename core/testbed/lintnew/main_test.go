package main

import (
	"fmt"
	"strings"
	"testing"
)

func longLine(path, source string) finding {
	f := finding{FromLinter: "lll", Text: "too long", SourceLines: []string{source}}
	f.Pos.Filename = path
	return f
}

func function(source string, complexity int) finding {
	f := longLine("a.go", source)
	f.FromLinter = "gocognit"
	f.Text = fmt.Sprintf("cognitive complexity %d of func `f` is high (> 25)", complexity)
	return f
}

func TestOnlyOldCodeIsExcused(t *testing.T) {
	old := longLine("a.go", "x := long // why")
	written := baselineOf([]finding{old, function("func f() {", 30)}).String()
	for _, c := range []struct {
		name     string
		findings []finding
		passes   bool
	}{
		{"an old line", []finding{old}, true},
		{"an old line that is aligned anew", []finding{longLine("a.go", "\tx := long   // why\r")}, true},
		{"a changed line", []finding{longLine("a.go", "y := long // why")}, false},
		{"a copy of an old line", []finding{old, old}, false},
		{"an old line in another file", []finding{longLine("b.go", "x := long // why")}, false},
		{"an old function", []finding{function("func f() {", 30)}, true},
		{"an old function that has become simpler", []finding{function("func f() {", 27)}, true},
		{"an old function that has grown", []finding{function("func f() {", 31)}, false},
		{"a new function", []finding{function("func g() {", 26)}, false},
	} {
		if err := check(c.findings, parseBaseline(written)); (err == nil) != c.passes {
			t.Errorf("%s: the verdict is %v", c.name, err)
		}
	}
}

func TestALinterThatHasFailedIsNoPass(t *testing.T) {
	for _, report := range []string{"", "{}", `{"Issues": [`, `{"Issues": [], "Report": {"Error": "no packages"}}`} {
		if _, err := readReport(strings.NewReader(report)); err == nil {
			t.Errorf("%q passes as a report", report)
		}
	}
}
