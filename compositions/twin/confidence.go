package twin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says how far each kind of site is believed. docs/compositions.md gives how often the authors of real
// commits made the change.

// The confidences. Only an expected site is shown without the ranker's consent.
const (
	expected = 0.7
	likely   = 0.5
	possible = 0.25
)

const (
	// With more sites that are as good, the function is boilerplate and has no twin in particular.
	maxRivals = 2
	// The bodies are alike from this likeness on, and nearly the same from the next.
	alike      = 0.5
	nearlySame = 0.7
)

// confidence returns 0 for a site that is not worth the ranker's time. The site is one of several, and some more
// twins have the edit already.
func (s *site) confidence(sites []site, followed int) (float64, map[string]float64) {
	rivals := 0
	for _, other := range sites {
		// However many classes have the same setter, each has one getter.
		competes := other.kinship == s.kinship || other.kinship > s.kinship && s.kinship != opposite
		if competes && other.likeness() >= s.likeness()-0.15 {
			rivals++
		}
	}
	confidence := s.chanceOfChange(followed > 0)
	if s.replaced.Empty() {
		confidence = s.chanceOfInsertion()
	}
	switch {
	case s.inProse && (s.kinship != syncAndAsync || s.likeness() < alike):
		confidence = 0
	case s.kinship == syncAndAsync && !s.isInTest():
	case s.obstacle != "" && !s.isPrecondition():
		confidence = 0
	case rivals > maxRivals && followed == 0, s.isInTest():
		confidence = min(confidence, possible)
	}
	clues := s.clues(rivals, followed)
	clues.Flag(sdk.Expected, confidence >= expected)
	return confidence, clues
}

var kinshipNames = map[kinship]string{
	variant: "variant", overload: "overload", opposite: "opposite", namesake: "namesake", syncAndAsync: "async",
}

// clues describes a site for the ranker. It counts among its own rivals.
func (s *site) clues(rivals, followed int) sdk.Clues {
	clues := sdk.Clues{
		"kinship." + kinshipNames[s.kinship]: 1,

		"twin.likeness": s.likeness(),
		"twin.alone":    1 / float64(max(rivals, 1)),
		"twin.followed": float64(followed) / float64(followed+1),
		"site.above":    s.above,
		"site.below":    s.below,
	}
	clues.Flag("twin.same-file", s.Path == s.twin.file.Path)
	clues.Flag("twin.close-sibling", s.kinship == namesake && s.isCloseSibling())
	clues.Flag("twin.edited", s.twinWasEdited)
	clues.Flag("twin.test", s.isInTest())
	clues.Flag("site.exact", s.exact)
	clues.Flag("site.obstacle", s.obstacle != "")
	clues.Flag("edit.inserts", s.replaced.Empty())
	clues.Flag("edit.precondition", s.replaced.Empty() && s.isPrecondition())
	clues.Flag("edit.prose", s.inProse)
	return clues
}

// isInTest reports whether the edit is in a test. Tests look alike, and each is about something else.
func (s *site) isInTest() bool {
	parts := text.LowerParts(s.decl.Name)
	return s.file.Language.IsTest(filepath.Base(s.Path)) || len(parts) > 0 && sdk.IsTestWord(parts[0])
}

// chanceOfChange is for an edit that replaces or deletes lines. isRepeated says that another twin has it already.
func (s *site) chanceOfChange(isRepeated bool) float64 {
	likeness := s.likeness()
	fits := s.above+s.below >= 1
	switch {
	case s.kinship == syncAndAsync && (fits || likeness >= alike):
		return expected
	case s.kinship == namesake && likeness >= nearlySame && s.isSibling():
		return possible
	case s.kinship == namesake || !fits || s.Span.Start < s.bodyStart: // a signature changes for its own callers
		return 0
	case likeness >= nearlySame && isRepeated:
		return expected
	case likeness >= nearlySame:
		return likely
	}
	return possible
}

func (s *site) chanceOfInsertion() float64 {
	likeness := s.likeness()
	fitsBothSides := s.above+s.below >= 1.5 && likeness >= alike
	switch {
	case s.kinship == syncAndAsync:
		fitsOneSide := max(s.above, s.below) == 1 && likeness >= alike/2
		if fitsBothSides || fitsOneSide || s.isPrecondition() {
			return expected
		}
		return possible
	case s.twinWasEdited, s.kinship == namesake && (!s.isSibling() || s.isLayer()):
		return 0
	case s.isPrecondition() && s.sharesPrecondition():
		return expected
	case !fitsBothSides, s.kinship == opposite && s.isGuard() && s.holdsOneWay():
		return 0
	case s.kinship == variant, s.kinship == opposite && s.setsMember(), s.kinship == namesake && !s.isKeptInStep():
		return possible
	}
	return expected
}

// isSibling reports whether a namesake belongs to a type that is kept in step with the example's: the two share a
// supertype, a file or a folder. Constructors share their name by force, and tests by habit.
func (s *site) isSibling() bool {
	if s.decl.Kind == sdk.Constructor || s.isInTest() {
		return false
	}
	sameFolder := filepath.Dir(s.Path) == filepath.Dir(s.twin.file.Path)
	return s.isCloseSibling() || sameFolder && s.likeness() >= alike/2
}

// isLayer reports whether a namesake lies above or below the example, and not beside it: it is its base or an
// override, or hands its work on to a function of the same name.
func (s *site) isLayer() bool {
	handsOn := func(fn *function) bool {
		return strings.Contains(fn.file.Text[fn.bodyStart:fn.decl.Span.End], "."+fn.decl.Name+"(")
	}
	return extends(s.function, s.twin) || extends(s.twin, s.function) || handsOn(s.twin) && !handsOn(s.function)
}

// isKeptInStep reports whether a namesake is so like the example that it gets more than its preconditions.
func (s *site) isKeptInStep() bool {
	if s.Path == s.twin.file.Path {
		return s.isCloseSibling()
	}
	return s.isCloseSibling() && s.class() != nil && s.likeness() >= nearlySame
}

// isCloseSibling reports whether the types of two namesakes stand in for each other. Where no type names its
// interfaces, as in Go, a whole signature in common shows that.
func (s *site) isCloseSibling() bool {
	if !isType(s.decl.Owner) || s.decl.Owner == s.twin.decl.Owner {
		return false
	}
	if s.Path == s.twin.file.Path || shareSupertype(s.function, s.twin) {
		return true
	}
	own, other := text.LowerParts(s.decl.Owner), text.LowerParts(s.twin.decl.Owner)
	// FileStore and MemoryStore
	namedAlike := len(own) > 0 && len(other) > 0 && own[len(own)-1] == other[len(other)-1]
	return (namedAlike || s.class() == nil && len(s.decl.Params) > 0) && slices.Equal(s.signature(), s.twin.signature())
}
