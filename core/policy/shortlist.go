package policy

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file chooses what the models spend their time on.

const (
	// The ranker scores this many guesses that their sources find implausible, and every other candidate.
	maxImplausible = 96
	// It only orders deductions, so it scores no more of them than a user would step through.
	maxScoredDeductions = 200
)

// Shortlist returns the compositions' candidates that the ranker is asked about, the likeliest first.
//
// The best text and the best pointer for each place are chosen by their sources' word, and neighbours are joined.
// But the confidences of different sources cannot be compared, so the guesses that lose there stay in as alternatives.
func (p Policy) Shortlist(in *suggest.Input, candidates []suggest.Scored) []suggest.Scored {
	var texts, places []suggest.Scored
	for _, c := range candidates {
		if c.Action == sdk.Jump || c.Action == sdk.Notice {
			places = append(places, c)
		} else {
			texts = append(texts, c)
		}
	}
	plausible := func(c suggest.Scored) bool { return c.Confidence >= p.Plausible }
	s := selector{policy: p, input: in, shows: plausible}
	isGuess := func(c suggest.Scored) bool { return c.Kind == suggest.Guess }

	best := s.run(texts)
	for i := range best {
		best[i].Alternatives = slices.DeleteFunc(best[i].Alternatives, isGuess)
	}
	pool := slices.Concat(best, otherGuesses(in, texts, best), s.run(places))
	slices.SortStableFunc(pool, s.compare)

	implausible := 0
	return slices.DeleteFunc(pool, func(c suggest.Scored) bool {
		if !isGuess(c) || plausible(c) {
			return false
		}
		implausible++
		return implausible > maxImplausible
	})
}

// otherGuesses returns, as alternatives, the guesses among some texts that are neither chosen, deduced nor vetoed.
func otherGuesses(in *suggest.Input, texts, chosen []suggest.Scored) []suggest.Scored {
	type proposal struct {
		source string
		change sdk.Change
	}
	taken := map[proposal]bool{}
	deduced := map[sdk.Change]bool{}
	for _, c := range chosen {
		taken[proposal{c.Source, c.Change}] = true
		deduced[c.Change] = deduced[c.Change] || c.Kind == suggest.Deduction
	}
	vetoes := Vetoes(texts)
	var others []suggest.Scored
	for _, c := range texts {
		key := proposal{c.Source, c.Change}
		if c.Kind != suggest.Guess || taken[key] || deduced[c.Change] || IsVetoed(in.Text(c.Path), c, vetoes) {
			continue
		}
		taken[key] = true
		c.IsAlternative = true
		others = append(others, c)
	}
	return others
}

// SetAsideDeductions splits a shortlist into what the ranker scores, and the deductions that are too many for it.
// Those come after the others in the order of suggestions.
func (p Policy) SetAsideDeductions(pool []suggest.Scored) (ranked, unranked []suggest.Scored) {
	deductions := 0
	for _, c := range pool {
		if c.Kind == suggest.Deduction {
			deductions++
		}
		if c.Kind == suggest.Guess || deductions <= maxScoredDeductions {
			ranked = append(ranked, c)
			continue
		}
		c = p.WithoutRanker(c, 0)
		c.Priority = 0
		unranked = append(unranked, c)
	}
	return ranked, unranked
}

// IsHopeless reports whether a guess is so weak that the ranker would not lift it to a wanted confidence.
func (p Policy) IsHopeless(c suggest.Scored, wanted float64) bool {
	return c.Kind == suggest.Guess && c.Prior < wanted/p.RankerLift
}

// PlacesWithoutText returns up to n scored candidates, the likeliest first, whose places reach a chance and have no
// text that is deduced or likely to be a whole hunk. Those are worth a generator's time.
func (p Policy) PlacesWithoutText(pool []suggest.Scored, minChance float64, n int) []suggest.Scored {
	pool = slices.Clone(pool)
	slices.SortStableFunc(pool, func(a, b suggest.Scored) int { return cmp.Compare(b.AtPlace, a.AtPlace) })
	var places []suggest.Scored
	for _, c := range pool {
		if c.AtPlace < minChance || len(places) == n {
			break
		}
		meets := func(other suggest.Scored) bool { return other.Path == c.Path && other.Lines.Touches(c.Lines) }
		settles := func(other suggest.Scored) bool { return meets(other) && p.isSettled(other) }
		if c.Action != sdk.Notice && !slices.ContainsFunc(places, meets) && !slices.ContainsFunc(pool, settles) {
			places = append(places, c)
		}
	}
	return places
}

func (p Policy) isSettled(c suggest.Scored) bool {
	deduced := c.Kind == suggest.Deduction && c.Confidence >= p.Plausible
	return c.HasText() && (deduced || c.Exact > p.SettledText)
}
