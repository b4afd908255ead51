package policy

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/suggest"
)

func TestTheShortlistDropsOnlyTheWeakestGuesses(t *testing.T) {
	given := list{deduction(1, "weak", 0.001), guess(2, "plausible", 0.3)}
	for line := 3; line < 200; line++ {
		given = append(given, guess(line, "x", 0.2/float64(line)))
	}
	pool := Default().Shortlist(testInput(t), given)
	if len(pool) != maxImplausible+2 {
		t.Fatalf("the shortlist has %d candidates", len(pool))
	}
	expect(t, "the ends", list{pool[0], pool[1], pool[len(pool)-1]}, "2 b plausible", "3 b x", "1 a weak")
}

func TestTheShortlistLeavesItToTheRankerWhichGuessGetsAPlace(t *testing.T) {
	given := list{guess(1, "w", 0.9), guess(1, "x", 0.8), guess(1, "y", 0.01), guess(1, "", 0.5, jump)}
	expect(t, "one line", Default().Shortlist(testInput(t), given), "1 b w", "1 b x", "1 b here", "1 b y")
}

func TestTheShortlistHasNoGuessThatIsDeducedToo(t *testing.T) {
	given := list{deduction(1, "w", 0.9), guess(1, "w", 0.8), guess(1, "x", 0.7)}
	expect(t, "one line", Default().Shortlist(testInput(t), given), "1 a w", "1 b x")
}

func TestDeductionsThatAreTooManyForTheRankerAreStillShown(t *testing.T) {
	var pool list
	for line := 1; line <= 300; line++ {
		pool = append(pool, deduction(line, "x", 0.9))
	}
	scored, aside := Default().SetAsideDeductions(append(pool, guess(400, "y", 0.5)))
	if len(scored) != maxScoredDeductions+1 || len(aside) != 300-maxScoredDeductions {
		t.Fatalf("%d are scored, and %d set aside", len(scored), len(aside))
	}
	for _, c := range aside {
		if !Default().Shows(c) {
			t.Fatalf("%s is withheld", describe(c))
		}
	}
}

func TestOnlyAGuessCanBeHopeless(t *testing.T) {
	for _, c := range []struct {
		candidate suggest.Scored
		hopeless  bool
	}{{guess(1, "x", 0.0019), true}, {guess(1, "x", 0.0021), false}, {deduction(1, "x", 0), false}} {
		if Default().IsHopeless(c.candidate, 0.5) != c.hopeless {
			t.Errorf("a %s of %v: hopeless should be %v", c.candidate.Kind, c.candidate.Prior, c.hopeless)
		}
	}
}

func TestTheGeneratorGetsTheLikeliestPlacesThatLackAText(t *testing.T) {
	at := func(place, exact float64) trait {
		return func(c *suggest.Scored) { c.Score = suggest.Score{AtPlace: place, Exact: exact} }
	}
	place := func(line int, chance float64) suggest.Scored { return guess(line, "", 0.5, jump, at(chance, 0)) }
	for _, c := range []selection{
		{"the two likeliest", list{place(1, 0.7), place(3, 0.9), place(5, 0.8)}, []string{"3 b here", "5 b here"}},
		{"an unlikely place", list{place(1, 0.45)}, nil},
		{"neighbours", list{place(1, 0.9), place(2, 0.8)}, []string{"1 b here"}},
		{"a deduced text", list{place(1, 0.9), deduction(1, "x", 0.3)}, nil},
		{"a settled text", list{guess(1, "x", 0.5, at(0.9, 0.61))}, nil},
		{"a doubtful text", list{guess(1, "x", 0.5, at(0.9, 0.59))}, []string{"1 b x"}},
		{"a notice", list{deduction(1, "", 1, notice("clash"), at(0.9, 0))}, nil},
	} {
		expect(t, c.name, Default().PlacesWithoutText(c.given, 0.5, 2), c.want...)
	}
}
