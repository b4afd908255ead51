package clone

import (
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file holds the two rules that go beyond the model.

const (
	// textbookChance is the least confidence of a textbook case, which is just enough to show it.
	textbookChance = 0.31
	// A textbook case has no more rivals than this.
	textbookCrowd = 6
	// A whole change goes before a part of it that is up to this many times as likely, and before any where it fits exactly.
	wholeAdvantage = 3
)

// isTextbook reports whether a site is so plain a repetition of the last edit
// that a user would miss it, though commits are too few to teach the model so. It is sure only once the files are parsed.
func (f *finding) isTextbook() bool {
	c := &f.clues
	if c[staleness] > 0 || c[partOfEdit] > 0 || c[outOfScope]+c[inEdit]+c[inImports]+c[otherRole]+c[lostMass] > 0 ||
		c[crowd] > math.Log(textbookCrowd) || c[guardMissed] > 0 {
		return false
	}
	code := c[intoProse]+c[outOfProse]+c[withinProse] == 0
	if code && c[support] > 0 && c[sameShape] == 1 && f.way != byParallel { // twice done, on lines of this shape
		return true
	}
	switch f.way {
	case byTemplate:
		return code && c[rearranges] == 1 && c[coreMass] >= 1
	case byAnalogy:
		return code && c[sameShape] == 1 && c[lineLikeness] >= 0.6 && c[ofDeclaration] == 0 && c[size] >= math.Log(4)
	case byDeletion, byRemnant:
		return code && c[sameLine] == 1 && c[sameFile] == 1 && c[coreMass] > 0.8
	case byInsertion:
		return c[sameShape] == 1 && c[usesNeighbour] == 1 && c[twinEntries] == 0 && c[lineLikeness] >= 0.7 &&
			c[holesDiffer] == 1 && c[size] <= math.Log(6) && c[sitesInAll] <= math.Log(textbookCrowd)
	case bySpelling:
		return c[manyParts] == 1 && c[partOfLine] == 0 && c[ofDeclaration] == 1 && c[editedFile] == 1
	}
	return c[twinEntries] == 1 && c[resultExists] == 0 && c[addsNewName] == 1 && c[listMissing] == 0 && c[ofDeclaration]+c[outOfProse] > 0
}

// stated returns the clues that go to the host.
func (f *finding) stated() map[string]float64 {
	clues := f.named()
	if f.clues[textbook] > 0 {
		clues[sdk.Evident] = 1
	}
	return clues
}

// settle returns the confidence of each finding.
func settle(findings []*finding) []float64 {
	confidences := make([]float64, len(findings))
	for i, f := range findings {
		part := slices.IndexFunc(findings, func(o *finding) bool {
			return o.page == f.page && o.example.ID == f.example.ID && o.lines.Touches(f.lines) && f.change.Contains(o.change.Span) &&
				o.clues[partOfLine]+o.clues[partOfEdit] > 0
		})
		if part >= 0 && f.clues[partOfLine]+f.clues[partOfEdit] == 0 {
			f.clues[hasParts] = findings[part].chance()
		}
		f.clues[textbook] = yes(f.parsed && f.isTextbook())
		chance := max(f.chance(), f.clues[textbook]*textbookChance)
		if f.clues[hasParts] > 0 && (wholeAdvantage*chance > f.clues[hasParts] || f.way == byTemplate || f.clues[sameShape] == 1 && f.clues[lostMass] == 0) {
			chance = max(chance, min(f.clues[hasParts]+0.01, 1))
		}
		confidences[i] = chance * (1 - f.doubt)
	}
	return confidences
}
