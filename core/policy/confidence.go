package policy

import (
	"cmp"
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Threshold returns the confidence that a candidate needs to be shown in an editor.
func (p Policy) Threshold(c suggest.Scored) float64 {
	threshold := cmp.Or(p.UserThreshold, p.Plausible)
	if c.Kind == suggest.Guess && c.Ranked && !c.AtShownPlace {
		threshold = p.GuessThreshold()
	}
	if c.FromModel && !c.HasText() {
		threshold = p.raised(threshold, p.LocatorPlace)
	}
	return threshold
}

// MarkTextsAtShownPlaces marks the texts for the places of the locator's that are likely enough to be shown. The user
// is sent there in any case, so a plausible text costs no more attention than a bare pointer, and says more.
func (p Policy) MarkTextsAtShownPlaces(candidates []suggest.Scored) {
	for _, place := range candidates {
		if !place.FromModel || place.HasText() || !p.Shows(place) {
			continue
		}
		// A composition's pointer has a reason to give, and its source has found no text that is safe.
		if slices.ContainsFunc(candidates, func(c suggest.Scored) bool {
			return c.Action == sdk.Jump && !c.FromModel && c.Path == place.Path && c.Lines.Touches(place.Lines) && p.Shows(c)
		}) {
			continue
		}
		for i, c := range candidates {
			if c.HasText() && c.Path == place.Path && c.Lines == place.Lines {
				candidates[i].AtShownPlace = true
			}
		}
	}
}

// raised lifts a threshold by the share by which stricter lies above Guess, so that it follows the user's setting.
func (p Policy) raised(threshold, stricter float64) float64 {
	return threshold + (1-threshold)*(stricter-p.Guess)/(1-p.Guess)
}

// GuessThreshold returns what the ranker must give a guess.
func (p Policy) GuessThreshold() float64 { return cmp.Or(p.UserThreshold, p.Guess) }

// Shows reports whether a candidate is likely enough for an editor.
func (p Policy) Shows(c suggest.Scored) bool { return c.Kept || c.Confidence >= p.Threshold(c) }

// ShowsEarly is [Policy.Shows] before the server has answered. It leaves for later what that answer may well
// withdraw: what a model proposes, and what only the ranker has lifted.
func (p Policy) ShowsEarly(c suggest.Scored) bool {
	lifted := c.Ranked && c.Prior < p.Plausible && !c.Confirmed
	return p.Shows(c) && !lifted && !c.FromModel
}

// Prior returns what is left of the confidence that a source states for a guess which has been passed over.
func (p Policy) Prior(stated float64, passes int) float64 {
	return stated * math.Pow(p.PassDecay, float64(passes))
}

// WithoutRanker sets the confidence of a candidate that the ranker has not seen. bias is that of its source.
func (p Policy) WithoutRanker(c suggest.Scored, bias float64) suggest.Scored {
	switch {
	case c.Action == sdk.Veto:
	case c.Confirmed:
		c.Confidence = max(c.Prior, p.Threshold(c))
	case c.Kind == suggest.Guess:
		c.Confidence = withBias(c.Prior, bias)
	}
	c.Priority = c.Confidence
	return c
}

// WithScore sets the confidence and the priority of a candidate from the ranker's score. bias is that of its source.
//
// The ranker decides on guesses. It only orders deductions, which are shown on their source's word.
func (p Policy) WithScore(c suggest.Scored, score suggest.Score, bias float64) suggest.Scored {
	c.Score = score
	c.Ranked = true
	right := max(score.Right, 1e-9)
	c.Evident = c.Evident || p.isEvident(c, right)

	worth := score.AtPlace
	if c.HasText() {
		worth += p.ExactWeight * score.Exact
	}
	if c.Kind == suggest.Deduction {
		c.Confidence = c.Prior
		c.Priority = max(worth, right)
	} else {
		c.Confidence = withBias(right, bias)
	}
	switch {
	case c.Confirmed:
		c.Confidence = max(withBias(right, bias), c.Prior, p.GuessThreshold())
	case c.Kind == suggest.Guess && c.Evident && bias > -p.Distrust:
		// The prior keeps such guesses in their source's order.
		c.Confidence = max(c.Confidence, p.Guess+c.Prior/100)
	}
	if c.Kind == suggest.Guess {
		// What the bias has taken from the confidence, it takes from the priority too.
		c.Priority = max(worth*min(c.Confidence/right, 1), c.Confidence)
	}
	return c
}

// isEvident reports whether a user would miss a guess that was not shown.
func (p Policy) isEvident(c suggest.Scored, right float64) bool {
	if c.Prior < p.Plausible {
		return false
	}
	if c.Features[sdk.Expected] > 0 {
		return c.Passes == 0
	}
	isMarked := c.Features[sdk.Evident] > 0 && !c.Tentative
	return isMarked && (right >= p.EvidentGuess || c.AtPlace >= p.Plausible)
}

// ChanceGivenPlace returns the chance of a candidate's text, given that its place changes.
func (p Policy) ChanceGivenPlace(c suggest.Scored) float64 {
	if !c.Ranked {
		return c.Confidence
	}
	// Where the ranker finds the place unlikely, the ratio of two tiny numbers says little, so it is smoothed.
	return min(1, (c.Exact+p.SmoothingText*c.Confidence)/(c.AtPlace+p.SmoothingPlace))
}

// LearnBias returns a source's bias after the user has accepted or dismissed one of its suggestions.
// It is one step of gradient descent on the log loss of that suggestion's confidence. Accepts only win back what
// dismissals have cost: most wrong guesses are ignored and not dismissed, so a bias that could rise would only rise.
func (p Policy) LearnBias(bias, confidence float64, accepted bool) float64 {
	outcome := 0.0
	if accepted {
		outcome = 1
	}
	bias += p.BiasRate * (outcome - confidence)
	return min(max(bias, -p.MaxBias), 0)
}

func withBias(confidence, bias float64) float64 {
	if bias == 0 {
		return confidence
	}
	return scaleOdds(confidence, math.Exp(bias))
}

func scaleOdds(chance, factor float64) float64 {
	return chance * factor / (chance*factor + 1 - chance)
}

// MakeMonotonic makes the confidences fall along a list and keeps their sum, by isotonic regression: neighbours
// that rise share their mean. The list is ordered by priority, and a client expects the confidences to agree.
func MakeMonotonic(all []suggest.Scored) {
	var blockStarts []int
	for end := range all {
		start := end
		for len(blockStarts) > 0 && all[start-1].Confidence < all[start].Confidence {
			previous := blockStarts[len(blockStarts)-1]
			blockStarts = blockStarts[:len(blockStarts)-1]
			sum := all[previous].Confidence*float64(start-previous) + all[start].Confidence*float64(end+1-start)
			for i := previous; i <= end; i++ {
				all[i].Confidence = sum / float64(end+1-previous)
			}
			start = previous
		}
		blockStarts = append(blockStarts, start)
	}
}
