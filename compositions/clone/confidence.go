package clone

import (
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file puts the sites in a rough order, by counting the clues for and against each. That only chooses which
// sites go to the host. Its ranker, which is trained on commits, reads the same clues and decides what is shown.

var (
	speakFor = []clue{
		lineLikeness, likeAround, likeBelow, coreMass, removedWeight, addsNewName, agreement,
		editedFile, sameName, inList, twinEntries,
	}
	speakAgainst = []clue{
		staleness, crowd, behindBest, guardMissed, unchecked, inImports, otherRole, intoProse,
		onlyMarks, onlyRemoves, addedWeight,
	}
	// These count as much as several others.
	ruleOut = []clue{partOfEdit, inEdit}
)

const (
	ruleOutWeight = 2.5
	// A site with this tally is right about as often as not.
	evenTally = 4.5
	// textbookChance is the least confidence of a textbook case, which is just enough to show it.
	textbookChance = 0.31
	// A textbook case has no more rivals than this.
	textbookCrowd = 6
	// From this likeness on, lines are the same but for a name or a type, which may be a keyword.
	nearlySame = 0.9
)

// tally returns by how much the clues for a site outweigh those against it.
func (s *site) tally() float64 {
	sum := func(some []clue) (total float64) {
		for _, c := range some {
			total += s.clues[c]
		}
		return total
	}
	return sum(speakFor) - sum(speakAgainst) - ruleOutWeight*sum(ruleOut)
}

// chance turns the tally into a confidence.
func (s *site) chance() float64 { return 1 / (1 + math.Exp(evenTally-s.tally())) }

// isTextbook reports whether a site is so plain a repetition of the last edit
// that a user would miss it, though commits are too few to teach the model so. It is sure only once the files are parsed.
func (f *finding) isTextbook() bool {
	c := &f.clues
	if c[staleness] > 0 || c[partOfEdit] > 0 || c[inEdit]+c[inImports]+c[otherRole]+c[lostMass] > 0 ||
		c[crowd] > math.Log(textbookCrowd) || c[guardMissed] > 0 {
		return false
	}
	code := c[intoProse]+c[outOfProse]+c[withinProse] == 0
	alike := c[sameShape] == 1 || c[lineLikeness] >= nearlySame
	if code && c[support] > 0 && alike && f.way != byParallel { // twice done, on lines like these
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

// settle notes the clues that need all others, and returns the confidence of each finding.
func settle(findings []*finding) []float64 {
	confidences := make([]float64, len(findings))
	for i, f := range findings {
		if part := slices.IndexFunc(findings, f.hasPart); part >= 0 {
			f.clues[hasParts] = findings[part].chance()
		}
		f.clues[textbook] = yes(f.parsed && f.isTextbook())
		confidences[i] = max(f.chance(), f.clues[textbook]*textbookChance)
	}
	return confidences
}

// hasPart reports whether f repeats a whole edit, and other only a part of it at the same place.
func (f *finding) hasPart(other *finding) bool {
	isPart := func(s *finding) bool { return s.clues[partOfLine]+s.clues[partOfEdit] > 0 }
	return other.page == f.page && other.example.ID == f.example.ID && !isPart(f) && isPart(other) &&
		other.lines.Touches(f.lines) && f.change.Contains(other.change.Span)
}
