package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes the candidates of the tests. They are for a file whose lines are all the same.

const (
	testPath = "/project/a.txt"
	testLine = "old(arg)\n"
)

var testText = strings.Repeat(testLine, 600)

func testInput(t *testing.T) *suggest.Input {
	w := workspace.New(zerolog.Nop(), func() {})
	t.Cleanup(w.Stop)
	return &suggest.Input{Snapshot: w.Snapshot().With(testPath, testText)}
}

func lineSpan(line int) text.Span {
	return text.Span{Start: (line - 1) * len(testLine), End: line * len(testLine)}
}

// A trait changes a candidate.
type trait = func(*suggest.Scored)

// deduction returns a candidate of the source "a" that replaces the first word of a line, counted from 1.
func deduction(line int, word string, confidence float64, traits ...trait) suggest.Scored {
	lines := lineSpan(line)
	change := text.Change{Span: text.Span{Start: lines.Start, End: lines.Start + len("old")}, Text: word}
	c := suggest.Unscored([]suggest.Candidate{{
		Change: sdk.Change{Path: testPath, Change: change},
		Lines:  lines,
		Source: "a",
		Prior:  confidence,
	}})[0]
	for _, change := range traits {
		change(&c)
	}
	return c
}

// guess is like [deduction], but its source is "b".
func guess(line int, word string, confidence float64, traits ...trait) suggest.Scored {
	isGuess := func(c *suggest.Scored) { c.Kind = suggest.Guess }
	return deduction(line, word, confidence, append([]trait{isGuess, from("b")}, traits...)...)
}

func ranked(c *suggest.Scored)    { c.Ranked = true }
func byModel(c *suggest.Scored)   { c.FromModel = true }
func confirmed(c *suggest.Scored) { c.Confirmed = true }
func veto(c *suggest.Scored)      { c.Action = sdk.Veto }
func grouped(c *suggest.Scored)   { c.Group = "g" }

func jump(c *suggest.Scored) {
	c.Action = sdk.Jump
	c.Span = c.Lines
}

func notice(reason string) trait {
	return func(c *suggest.Scored) {
		jump(c)
		c.Action = sdk.Notice
		c.Reason = reason
	}
}

// atArgument moves a change to the second word of its line.
func atArgument(c *suggest.Scored) { c.Span = c.Shift(len("old(")) }

// overCall makes a change replace all of its line but the line end.
func overCall(c *suggest.Scored) { c.End = c.Lines.End - 1 }

func insertion(c *suggest.Scored) {
	c.End = c.Start
	c.Lines = c.Span
	c.Text += "\n"
}

func from(source string) trait { return func(c *suggest.Scored) { c.Source = source } }
func cause(id int) trait       { return func(c *suggest.Scored) { c.Cause = id } }

func clue(name string) trait {
	return func(c *suggest.Scored) { c.Features = map[string]float64{name: 1} }
}

// describe writes a candidate as "1-2 a text|alternative": its lines, its source, and what it proposes.
func describe(c suggest.Scored) string {
	lines := fmt.Sprint(text.LineNumber(testText, c.Start))
	if c.Lines.Len() > len(testLine) {
		lines += fmt.Sprint("-", text.LineNumber(testText, c.Lines.End-1))
	}
	proposal := c.Text
	switch c.Action {
	case sdk.Jump:
		proposal = "here"
	case sdk.Notice:
		proposal = "says " + c.Reason
	}
	for _, alternative := range c.Alternatives {
		proposal += "|" + alternative.Text
	}
	return lines + " " + c.Source + " " + proposal
}

func expect(t *testing.T, name string, candidates []suggest.Scored, want ...string) {
	t.Helper()
	var got []string
	for _, c := range candidates {
		got = append(got, describe(c))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}
