package clone

import (
	"math"
	"strings"
)

// A way is a kind of likeness between an example and a site.
type way int

const (
	byTemplate way = iota
	byAnalogy
	byDeletion
	byInsertion
	bySpelling
	byParallel
	byRemnant
	wayCount
)

var reasons = [wayCount]string{
	byTemplate:  "the same edit was made in ",
	byAnalogy:   "similar lines were changed so in ",
	byDeletion:  "similar lines were deleted in ",
	byInsertion: "this was added at a similar place in ",
	bySpelling:  "these words were changed in ",
	byRemnant:   "this name was removed in ",
	byParallel:  "this was added beside its sibling in ",
}

// A clue is something that speaks for or against a site. Most run from 0 to 1.
type clue int

const (
	always clue = iota

	// How alike the site and the example are.
	lineLikeness
	sameLine
	behindBest // how much less alike than the example's best site
	likeAbove
	likeBelow
	coreMass    // the weight of the tokens that had to match
	contextMass // and of those beside them that match too
	sameLeft
	sameRight
	holesDiffer
	lostMass // the weight of the site's own tokens that the change removes
	manyParts
	sameShape     // the lines differ in their names alone
	rearranges    // the template takes a word away and keeps the expressions around it
	usesNeighbour // inserted lines use a rare name of the line beside them
	textbook      // see isTextbook
	inList
	listMissing
	twinEntries // the site has the same entry for two siblings
	likeAround  // the words of the four lines on each side
	sameName    // of the two files, or of the two functions
	agreement   // several ways come to this change

	// What the change is.
	partOfLine
	partOfEdit
	size
	removedWeight
	addedWeight
	goneFromSource // the example's file no longer has a word that the change removes
	onlyAdds
	onlyRemoves
	onlyMarks
	addsNewName    // one that the project did not have before the edits
	addedElsewhere // another edit adds a word that the change adds
	removedElsewhere
	resultExists
	ofDeclaration

	// Where the site is.
	sameFile
	sameFolder
	sameFunction
	nearness
	editedFile
	inEdit
	otherRole // one is a test and the other is not
	intoProse
	outOfProse
	withinProse
	inImports
	outOfScope
	unchecked

	// What the user has done.
	staleness
	support // the logarithm of the number of edits that come to this change
	supportWithin
	acrossFiles
	guardMissed
	crowd // the logarithm of the number of sites that are about as good
	sitesInAll
	hasParts      // the chance of the best site for a part of this change
	sitesInSource // in the example's own file
	besideBetter  // the next line has a likelier site
	clueCount
)

type clues [clueCount]float64

func yes(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// The names under which the host is told the ways and the clues. Its ranker knows them.
var (
	wayNames  = strings.Fields("template analogy deletion insertion spelling parallel remnant")
	clueNames = [clueCount]string{
		always: "always", lineLikeness: "lineLikeness", sameLine: "sameLine", behindBest: "behindBest", likeAbove: "likeAbove",
		likeBelow: "likeBelow", coreMass: "coreMass", contextMass: "contextMass", sameLeft: "sameLeft", sameRight: "sameRight",
		holesDiffer: "holesDiffer", lostMass: "lostMass", manyParts: "manyParts", sameShape: "sameShape", rearranges: "rearranges",
		usesNeighbour: "usesNeighbour", textbook: "textbook", inList: "inList", listMissing: "listMissing", twinEntries: "twinEntries",
		likeAround: "likeAround", sameName: "sameName", agreement: "agreement", partOfLine: "partOfLine", partOfEdit: "partOfEdit",
		size: "size", removedWeight: "removedWeight", addedWeight: "addedWeight", goneFromSource: "goneFromSource", onlyAdds: "onlyAdds",
		onlyRemoves: "onlyRemoves", onlyMarks: "onlyMarks", addsNewName: "addsNewName", addedElsewhere: "addedElsewhere", removedElsewhere: "removedElsewhere",
		resultExists: "resultExists", ofDeclaration: "ofDeclaration", sameFile: "sameFile", sameFolder: "sameFolder", sameFunction: "sameFunction",
		nearness: "nearness", editedFile: "editedFile", inEdit: "inEdit", otherRole: "otherRole", intoProse: "intoProse",
		outOfProse: "outOfProse", withinProse: "withinProse", inImports: "inImports", outOfScope: "outOfScope", unchecked: "unchecked",
		staleness: "staleness", support: "support", supportWithin: "supportWithin", acrossFiles: "acrossFiles", guardMissed: "guardMissed",
		crowd: "crowd", sitesInAll: "sitesInAll", hasParts: "hasParts", sitesInSource: "sitesInSource", besideBetter: "besideBetter",
	}
)

// fullNames has "way.clue" for each way and clue.
var fullNames = func() (names [wayCount][clueCount]string) {
	for w, wayName := range wayNames {
		for i, clueName := range clueNames {
			names[w][i] = wayName + "." + clueName
		}
	}
	return names
}()

// named returns the clues that a site has, each as "way.clue".
func (s *site) named() map[string]float64 {
	const usualClues = 28
	named := make(map[string]float64, usualClues)
	named[fullNames[s.way][always]] = 1
	for i, value := range s.clues {
		if value != 0 {
			named[fullNames[s.way][i]] = rounded(value)
		}
	}
	return named
}

// rounded is a clue as it is reported.
func rounded(value float64) float64 { return math.Round(1000*value) / 1000 }
