package clone

import (
	_ "embed"
	"encoding/json"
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
	wayCount
)

var reasons = [wayCount]string{
	byTemplate:  "the same edit was made in ",
	byAnalogy:   "similar lines were changed so in ",
	byDeletion:  "similar lines were deleted in ",
	byInsertion: "this was added at a similar place in ",
	bySpelling:  "these words were changed in ",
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
	inList
	listMissing
	agreement // several ways come to this change

	// What the change is.
	partOfLine
	partOfEdit
	size
	removedWeight
	addedWeight
	goneFromSource // the example's file no longer has a word that the change removes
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
	clueCount
)

type clues [clueCount]float64

func yes(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// The names of the ways and the clues in the table of weights.
var (
	wayNames  = strings.Fields("template analogy deletion insertion spelling parallel")
	clueNames = [clueCount]string{
		always: "always", lineLikeness: "lineLikeness", sameLine: "sameLine", behindBest: "behindBest",
		likeAbove: "likeAbove", likeBelow: "likeBelow", coreMass: "coreMass", contextMass: "contextMass",
		sameLeft: "sameLeft", sameRight: "sameRight", holesDiffer: "holesDiffer", lostMass: "lostMass",
		manyParts: "manyParts", inList: "inList", listMissing: "listMissing", agreement: "agreement",
		partOfLine: "partOfLine", partOfEdit: "partOfEdit", size: "size", removedWeight: "removedWeight",
		addedWeight: "addedWeight", goneFromSource: "goneFromSource", resultExists: "resultExists", ofDeclaration: "ofDeclaration",
		sameFile: "sameFile", sameFolder: "sameFolder", sameFunction: "sameFunction", nearness: "nearness",
		editedFile: "editedFile", inEdit: "inEdit", otherRole: "otherRole", intoProse: "intoProse",
		outOfProse: "outOfProse", withinProse: "withinProse", inImports: "inImports", outOfScope: "outOfScope",
		unchecked: "unchecked", staleness: "staleness", support: "support", supportWithin: "supportWithin",
		acrossFiles: "acrossFiles", guardMissed: "guardMissed", crowd: "crowd",
		sitesInAll: "sitesInAll",
	}
)

// The weights are fitted to real commits by models/fit. Each is what a clue adds to the logarithm of the odds.
//
//go:embed weights.json
var weightsJSON []byte

var weights = func() (table [wayCount]clues) {
	var named map[string]map[string]float64
	if err := json.Unmarshal(weightsJSON, &named); err != nil {
		panic("weights.json: " + err.Error())
	}
	for w := range table {
		for c, name := range clueNames {
			table[w][c] = named[wayNames[w]][name]
		}
	}
	return table
}()

func (s *site) odds() float64 {
	sum := weights[s.way][always]
	for i, value := range s.clues {
		sum += weights[s.way][i] * value
	}
	return sum
}

func (s *site) chance() float64 { return 1 / (1 + math.Exp(-s.odds())) }

// named returns the clues that a site has, each as "way.clue".
func (s *site) named() map[string]float64 {
	named := map[string]float64{wayNames[s.way] + "." + clueNames[always]: 1}
	for i, value := range s.clues {
		if value != 0 {
			named[wayNames[s.way]+"."+clueNames[i]] = math.Round(1000*value) / 1000
		}
	}
	return named
}
