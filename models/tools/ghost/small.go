package main

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxKeptAround bounds how many bytes around its hunks a shortened file is sure to keep.
const maxKeptAround = 300

// inSmallProject returns the commit with no other files, and with little of its own but the hunks' surroundings.
// The corpus has only grown projects. From them alone the models would learn to distrust the few examples that are all
// a young project or a short script has.
func (c *commit) inSmallProject() *commit {
	small := &commit{language: c.language, id: c.id}
	for _, file := range c.files {
		hunks := text.DiffLines(file.before, file.after)
		cuts := distantParagraphs(file.before, hunks, int(c.seed()>>32%maxKeptAround))
		both := slices.Concat(cuts, hunks)
		text.Sort(both)
		small.files = append(small.files, changedFile{
			path:   file.path,
			before: text.Apply(file.before, cuts...),
			after:  text.Apply(file.before, both...),
		})
	}
	return small
}

// distantParagraphs returns the deletions of the paragraphs that are far from all hunks and leave the brackets whole.
func distantParagraphs(content string, hunks []text.Change, keptAround int) []text.Change {
	var cuts []text.Change
	var run text.Span
	depth := 0
	for paragraph := range strings.SplitAfterSeq(content, "\n\n") {
		run.End += len(paragraph)
		depth += strings.Count(paragraph, "{") + strings.Count(paragraph, "(")
		depth -= strings.Count(paragraph, "}") + strings.Count(paragraph, ")")
		around := text.Span{Start: run.End - len(paragraph) - keptAround, End: run.End + keptAround}
		isNear := slices.ContainsFunc(hunks, func(hunk text.Change) bool { return hunk.Touches(around) })
		if depth == 0 && !isNear {
			cuts = append(cuts, text.Change{Span: run})
		}
		// A class is not waited for to close, so that its members can go one by one.
		if depth <= 0 || isNear || strings.Contains(paragraph, "class ") {
			run.Start, depth = run.End, 0
		}
	}
	return cuts
}
