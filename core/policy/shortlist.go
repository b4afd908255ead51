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
	maxImplausible = 48
	// It scores this many alternatives for each place.
	maxScoredAlternatives = 2
	// It only orders deductions, so it scores no more of them than a user would step through.
	maxScoredDeductions = 200
)

// Shortlist returns the compositions' candidates that the ranker is asked about: the best text and the best
// pointer for each place by their sources' word, and the nearest alternatives.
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

	var pool []suggest.Scored
	implausible := 0
	for _, c := range slices.Concat(s.run(texts), s.run(places)) {
		if c.Kind == suggest.Guess && !plausible(c) {
			implausible++
			if implausible > maxImplausible {
				continue
			}
		}
		n := min(len(c.Alternatives), maxScoredAlternatives)
		alternatives := c.Alternatives[:n]
		c.Alternatives = c.Alternatives[n:]
		pool = append(pool, c)
		for _, alternative := range alternatives {
			alternative.IsAlternative = true
			pool = append(pool, alternative)
		}
	}
	return pool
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
		if p.Calibrate(c.AtPlace) < minChance || len(places) == n {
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
