package check

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file describes candidates to the model, for fitting and for checking alike.

// maxDescribed is how many guesses are described, the likeliest first. The others are not reported.
const maxDescribed = 500

// Features are named numbers. One that is missing is 0.
type Features map[string]float64

// A Candidate is a possible finding.
type Candidate struct {
	suggest.Scored
	// Features is nil for a candidate that the model is not asked about.
	Features Features
	// leftover is the way in which its place is left over, or "".
	leftover string
	// precedents counts the edits that make its replacement.
	precedents int
}

// Describe returns the candidates of a review that are places, with their features.
func Describe(
	ctx context.Context, snapshot *workspace.Snapshot, parser *host.Parser, review suggest.Review,
) []Candidate {
	var all []Candidate
	for _, c := range review.Candidates {
		if c.Action != sdk.Notice {
			all = append(all, Candidate{Scored: c})
		}
	}
	e := gatherEvidence(ctx, snapshot, parser, review.Edits)
	all = e.withLeftovers(all)
	var described []int
	for i, c := range all {
		if (len(described) < maxDescribed || c.leftover != "") && !isCertain(c.Scored) {
			described = append(described, i)
		}
	}
	patterns := make([]string, len(all))
	for _, i := range described {
		c := &all[i]
		old, now := findingOf(c.Scored, 0, snapshot).diff()
		if !c.HasText() {
			now = old
		}
		patterns[i] = history.Pattern(old, now)
		c.Features = Features{}
		c.describeScores()
		e.describePlace(ctx, c)
		e.describeText(c, old, now)
		e.describeChange(c.Features)
	}
	for _, i := range described {
		describeRivals(all, patterns, i)
		e.describeLooseEnds(&all[i], all)
	}
	return all
}

func logit(chance float64) float64 {
	chance = min(max(chance, 0.005), 0.995)
	return math.Log(chance / (1 - chance))
}

func logCount(n int) float64 { return math.Log1p(float64(max(n, 0))) }

func (f Features) flag(name string, holds bool) {
	if holds {
		f[name] = 1
	}
}

// describeScores says what the candidate's source and the ranker make of it.
func (c *Candidate) describeScores() {
	f := c.Features
	f["always"] = 1
	f["prior"] = logit(c.Prior)
	f["right"] = logit(c.Right)
	f["exact"] = logit(c.Exact)
	f["atPlace"] = logit(c.AtPlace)
	f["agreeing"] = logCount(c.Agreeing)
	f["merged"] = logCount(c.Merged)
	f["alternatives"] = logCount(len(c.Alternatives))
	f.flag("deduction", c.Kind == suggest.Deduction)
	f.flag("pointer", !c.HasText())
	f.flag("evident", c.Scored.Features[sdk.Evident] > 0)
	f.flag("expected", c.Scored.Features[sdk.Expected] > 0)
	f.flag("source."+c.Source, true)
	f.flag("left."+c.leftover, c.leftover != "")
	f.flag("onlyLeft."+c.leftover, c.Source == SourceLeftover)
	if c.Opinion != nil {
		f["read"] = 1
		f["stays"] = c.Opinion.Stays
		f["own"] = c.Opinion.Own
	}
}

// describePlace says how the place stands to the edits.
func (e *evidence) describePlace(ctx context.Context, c *Candidate) {
	f := c.Features
	file := e.snapshot.File(c.Path)
	language := e.parser.Language(c.Path)
	f.flag("inserts", c.Lines.Empty())
	f.flag("inTest", language.IsTest(e.snapshot.Name(c.Path)))
	f.flag("noLanguage", language.Name == "")
	f.flag("inComment", language.Conventions.BeginsComment(text.LineAt(file.Text, c.Lines.Start).In(file.Text)))
	edits := e.byFile[c.Path]
	f.flag("editedFile", len(edits) > 0)
	f["editsInFile"] = logCount(len(edits))
	for _, edit := range edits {
		f.flag("inEdit", edit.Span.Overlaps(c.Lines))
		f.flag("besideEdit", edit.Span.Touches(c.Lines))
		gap := text.Span{Start: min(edit.Span.End, c.Lines.End), End: max(edit.Span.Start, c.Lines.Start)}
		if gap.Len() < maxComparedBytes {
			gap.Start = min(gap.Start, gap.End)
			f["nearness"] = max(f["nearness"], 1/(1+float64(strings.Count(gap.In(file.Text), "\n"))/8))
		}
	}
	if len(edits) > 0 { // only then are its facts at hand
		facts := e.parser.Parse(ctx, file).Facts
		f.flag("inImports", facts.InImport(c.Start))
		if function := facts.FunctionAt(c.Start); function != nil {
			f.flag("editedFunction", slices.ContainsFunc(edits, func(edit sdk.Edit) bool {
				return function.Span.Overlaps(edit.Span)
			}))
		}
	}
}

// describeText says how far the change has made the same replacement, and what the replacement would complete.
func (e *evidence) describeText(c *Candidate, old, now string) {
	f := c.Features
	f["oldLength"] = logCount(len(text.Squeeze(old)))
	f["oldLines"] = logCount(strings.Count(old, "\n"))
	f["newLines"] = logCount(strings.Count(now, "\n"))
	f.flag("deletes", text.IsBlank(now) && !text.IsBlank(old))
	e.describePrecedents(c, history.Replacements(old, now))
	if line := longestLine(old); line != "" {
		done, left := e.oldLines[text.Squeeze(line)], e.countLine(c.Path, line)
		f["linesDone"] = logCount(done)
		f["linesLeft"] = logCount(left)
		f["lineShare"] = float64(done) / float64(done+max(left, 1))
	}
	if line := longestLine(now); line != "" && c.HasText() {
		f["linesWritten"] = logCount(e.newLines[text.Squeeze(line)])
	}
	for word, n := range wordGrowth(old, now) {
		switch {
		case n > 0:
			e.describeAdded(c, word)
		case n < 0 || !c.HasText():
			e.describeRemoved(c, word)
		default:
			f.flag("keepsNew", e.isNew(c.Path, word))
		}
	}
}

// describePrecedents says where the change has made the replacements of a candidate. A line between two that were
// changed alike has more likely been overlooked than one in a file which the change has not come to.
func (e *evidence) describePrecedents(c *Candidate, replacements []string) {
	if len(replacements) == 0 {
		return
	}
	byUse := func(a, b string) int { return len(e.replacements[a]) - len(e.replacements[b]) }
	precedents := e.replacements[slices.MinFunc(replacements, byUse)]
	var above, below int
	for _, edit := range precedents {
		if edit.Path == c.Path && edit.Span.Start < c.Start {
			above++
		} else if edit.Path == c.Path {
			below++
		}
	}
	f := c.Features
	f["madeBefore"] = logCount(len(precedents))
	f["partMadeBefore"] = logCount(len(e.replacements[slices.MaxFunc(replacements, byUse)]))
	f["madeHere"] = logCount(above + below)
	f.flag("madeAround", above > 0 && below > 0)
	f.flag("madeOnlyElsewhere", above+below == 0 && len(precedents) > 0 && len(e.byFile[c.Path]) > 0)
	c.precedents = len(precedents)
}

func longestLine(content string) (longest string) {
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); len(line) > len(longest) {
			longest = line
		}
	}
	return longest
}

func (e *evidence) describeAdded(c *Candidate, word string) {
	f := c.Features
	f.flag("addsNew", e.isNew(c.Path, word))
	f.flag("addsForeign", e.adding[word] == 0)
	if growth := e.growth[word]; growth > 0 {
		f["addedShare"] = max(f["addedShare"], float64(growth)/float64(max(growth, e.count(c.Path, word))))
		f["addingEdits"] = max(f["addingEdits"], logCount(e.adding[word]))
		inFile := len(text.Find(e.snapshot.File(c.Path).Text, word))
		f.flag("newToFile", inFile == 0)
	}
}

func (e *evidence) describeRemoved(c *Candidate, word string) {
	f := c.Features
	f.flag("removesForeign", e.removing[word] == 0 && c.HasText())
	gone := -e.growth[word]
	if gone <= 0 {
		return
	}
	left := e.count(c.Path, word)
	f["removedShare"] = max(f["removedShare"], float64(gone)/float64(gone+max(left, 1)))
	f["removingEdits"] = max(f["removingEdits"], logCount(e.removing[word]))
	goneHere := 0
	for _, edit := range e.byFile[c.Path] {
		goneHere += len(text.Find(edit.Before, word)) - len(text.Find(edit.After, word))
	}
	leftHere := len(text.Find(e.snapshot.File(c.Path).Text, word))
	f.flag("lastInFile", leftHere == 1)
	if goneHere > 0 {
		f["removedShareHere"] = max(f["removedShareHere"], float64(goneHere)/float64(goneHere+leftHere))
	}
}

// describeChange says how large the change is.
func (e *evidence) describeChange(f Features) {
	// The model has seen no larger changes.
	const maxEdits = 15
	f["edits"] = logCount(min(len(e.edits), maxEdits))
	f["files"] = logCount(min(len(e.byFile), maxEdits))
}

// describeRivals says how a candidate stands among the others. One place that was left out is likely forgotten, and
// twenty were likely left on purpose.
func describeRivals(all []Candidate, patterns []string, i int) {
	c := all[i]
	var better, twins, twinsHere, sameCause int
	var best, mass, twinMass float64
	for k, other := range all {
		if k == i {
			continue
		}
		chance := max(other.Right, other.AtPlace)
		if chance > max(c.Right, c.AtPlace) {
			better++
		}
		if patterns[k] == patterns[i] && patterns[i] != "" {
			twins++
			twinMass += chance
			if other.Path == c.Path {
				twinsHere++
			}
		}
		if other.Cause == c.Cause && other.Source == c.Source {
			sameCause++
		}
		best = max(best, chance)
		mass += chance
	}
	c.Features["better"] = logCount(better)
	c.Features["twins"] = logCount(twins)
	c.Features["twinsHere"] = logCount(twinsHere)
	c.Features["sameCause"] = logCount(sameCause)
	c.Features["doneShare"] = float64(c.precedents) / float64(c.precedents+twins+1)
	c.Features.flag("lastOfMany", c.precedents > 1 && twins == 0)
	c.Features.flag("lastCopy", c.leftover == leftCopy && twins == 0)
	c.Features["twinMass"] = math.Log1p(twinMass)
	c.Features["bestRival"] = best
	c.Features["rivalMass"] = math.Log1p(mass)
	c.Features.flag("anyCertain", slices.ContainsFunc(all, func(other Candidate) bool { return isCertain(other.Scored) }))
}
