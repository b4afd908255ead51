package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// slidingCommit returns a file of 100 lines, and hunks in its first, third and last window and between two others.
func slidingCommit() (map[string]string, []replay.Hunk) {
	var content strings.Builder
	for i := range 100 {
		fmt.Fprintf(&content, "line%d\n", i)
	}
	return map[string]string{"a": content.String()}, []replay.Hunk{
		{Path: "a", Start: 2, End: 3, New: []string{"line25\n", "line26\n", "more\n"}},
		{Path: "a", Start: 24, End: 26},
		{Path: "a", Start: 50, End: 50, New: []string{"between\n"}},
		{Path: "a", Start: 95, End: 96, New: []string{"line21\n"}},
	}
}

func TestWindowsAreMixedAsInThePaper(t *testing.T) {
	before, hunks := slidingCommit()
	var touched []int
	quiet, around := 0, 0
	for _, s := range slidesOf(hunks, before, rand.New(rand.NewPCG(1, 0))) {
		switch {
		case s.made >= 0:
			around++
		case slices.ContainsFunc(hunks, s.touches):
			touched = append(touched, s.lines.Start)
		default:
			quiet++
		}
	}
	if !slices.Equal(touched, []int{0, 20, 40, 50, 90}) || quiet != 1 || around != len(hunks) {
		t.Errorf("windows at %v, %d quiet ones and %d around a made hunk", touched, quiet, around)
	}
}

func TestPriorHunksLieOutsideAWindowAndMoveIt(t *testing.T) {
	before, hunks := slidingCommit()
	priors, lines := priorsOf(slide{path: "a", lines: text.Span{Start: 20, End: 30}, made: -1}, hunks, before)
	if !slices.Equal(priors, []int{2, 3, 0}) || lines != (text.Span{Start: 22, End: 32}) {
		t.Errorf("got the hunks %v, and the lines %v", priors, lines)
	}
	priors, _ = priorsOf(slide{path: "a", lines: text.Span{Start: 19, End: 29}, made: 1}, hunks, before)
	if len(priors) != priorHunks || priors[priorHunks-1] != 1 {
		t.Errorf("around the made hunk 1, got %v", priors)
	}
}
