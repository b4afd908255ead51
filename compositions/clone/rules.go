package clone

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
	// How alike the site and the example are.
	lineLikeness clue = iota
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
	likeDismissed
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

// The rules: what each way starts from and what each clue adds, as the logarithm of the odds.
var (
	priors = [wayCount]float64{byTemplate: -2.5, byAnalogy: -3, byDeletion: -3.5, byInsertion: -4, bySpelling: -3, byParallel: -3}
	worth  = clues{
		lineLikeness: 2, likeAbove: 0.7, likeBelow: 0.7, coreMass: 0.7, contextMass: 0.4, lostMass: -1, manyParts: 1, inList: 1,
		partOfLine: -0.5, partOfEdit: -1, sameFile: 1, inEdit: -2, intoProse: -1, outOfProse: -1, outOfScope: -2, unchecked: -1,
		staleness: -0.7, support: 1.5, guardMissed: -1, likeDismissed: -4, crowd: -0.7,
	}
)

func (s *site) odds() float64 {
	sum := priors[s.way]
	for i, value := range s.clues {
		sum += worth[i] * value
	}
	return sum
}
