package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file has the ranker judge the candidates of all sources on one scale.

const (
	// The ranker is asked about this many places that their sources doubt, and about every other.
	maxDoubted = 48
	maxRivals  = 2
	// It hardly ever finds a clone more than so many times as likely as its source does.
	mostLift = 50
	// An evident guess is shown unless the ranker gives it less than this, and its place is unlikely to change too.
	unlikely = 0.15
	// The ranker is too sure of itself on projects that are new to it. This share of its odds fits the tuning repositories best.
	keptOdds = 0.7
)

// calibrated corrects a chance that the ranker gives.
func calibrated(chance float64) float64 { return scaleOdds(chance, keptOdds) }

// ask returns nil if a model fails.
func (r *run) ask(m *models.Model, rows []byte) []float32 {
	chances, err := m.Run(rows)
	r.noteFailure(context.Background(), err)
	return chances
}

func (r *run) noteFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && r.engine.isNews("the models") {
		r.engine.Log.Warn().Err(err).Msg("a model has failed; the rules stand in for it")
	}
}

// weigh adds the locator's candidates to those of the compositions, and gives all their final confidence.
func (r *run) weigh(ctx context.Context, s *feature.Survey, found []candidate) []candidate {
	if s == nil || ctx.Err() != nil {
		return r.lean(found)
	}
	pool := r.shortlist(found)
	skipped := r.setAsideHopeless(pool)
	located := r.unvetoed(r.places(ctx, s, pool[skipped:]), found)
	pool = append(pool, located...)
	if r.observe(s, pool, 0); r.observation != nil {
		r.observation.Proposed = described(found)
	}
	if !r.judge(s, pool, skipped) {
		return r.lean(append(found, located...))
	}
	advised := r.unvetoed(r.consult(s, pool), found)
	written := r.unvetoed(r.generate(ctx, s, pool), found)
	known := putFirst(pool, func(c candidate) bool { return c.opinion == nil })
	if pool = append(pool, written...); len(pool) > known {
		r.observe(s, pool, known)
		r.judge(s, pool, known)
	}
	return append(pool, advised...)
}

// setAsideHopeless puts first the clones that the ranker would not lift into view, and returns their number.
func (r *run) setAsideHopeless(pool []candidate) int {
	if r.observation != nil {
		return 0
	}
	least := r.least(cmp.Or(r.settings.Threshold, rankedThreshold)) / mostLift
	return putFirst(pool, func(c candidate) bool { return c.Guess && !c.modelled && c.Confidence < least })
}

// putFirst moves some candidates to the front, and returns their number.
func putFirst(pool []candidate, goes func(candidate) bool) int {
	first := slices.DeleteFunc(slices.Clone(pool), func(c candidate) bool { return !goes(c) })
	copy(pool, append(first, slices.DeleteFunc(slices.Clone(pool), goes)...))
	return len(first)
}

// least returns the lowest confidence that the editor, or whoever asks, wants to see.
func (r *run) least(threshold float64) float64 {
	if r.request.MinConfidence != nil {
		return min(threshold, *r.request.MinConfidence)
	}
	return threshold
}

// unvetoed drops the guesses that a composition has ruled out.
func (r *run) unvetoed(guesses, found []candidate) []candidate {
	return slices.DeleteFunc(guesses, func(c candidate) bool {
		content := r.snapshot.File(c.Path).Text
		return slices.ContainsFunc(found, func(v candidate) bool { return c.isVetoed(content, v) })
	})
}

// judge gives the candidates from one on the ranker's confidence, and reports whether there is a ranker.
func (r *run) judge(s *feature.Survey, pool []candidate, from int) bool {
	var chances []float32
	if r.models.Ranker != nil {
		chances = r.ask(r.models.Ranker, s.RankerRows(described(pool), from))
	}
	if chances == nil {
		return false
	}
	r.threshold = cmp.Or(r.settings.Threshold, rankedThreshold)
	for i := range pool[from:] {
		c, out := &pool[from+i], chances[i*feature.RankerOutputs:]
		c.stated = cmp.Or(c.stated, c.Confidence)
		stated, right := c.stated, max(float64(out[feature.Right]), 1e-9)
		found, exact := float64(out[feature.Found]), float64(out[feature.Exact])
		right = calibrated(right)
		c.Confidence, c.found, c.exact, c.doubted = r.feedback.shift(c.source, right), found, exact, stated < plausible && !c.Confirmed
		c.plain = c.plain || isPlain(*c, stated, right) // whatever the generator goes on to say
		switch {
		case c.Confirmed:
			c.Confidence = max(c.Confidence, stated, r.threshold)
		case !c.Guess:
			c.Confidence = stated
		case c.plain && !r.feedback.distrusts(c.source):
			c.Confidence = max(c.Confidence, rankedThreshold+0.01*stated)
		}
		// A whole text is worth twice as much as its place.
		worth := c.found
		if c.Kind != sdk.Jump {
			worth += 2 * c.exact
		}
		c.bonus = max(worth*min(c.Confidence/right, 1), c.Confidence) - c.Confidence
		if !c.Guess { // the ranker only orders deductions
			c.bonus = max(worth, right) - c.Confidence
		}
	}
	return true
}

// isPlain reports whether a user would miss a guess that was not shown.
func isPlain(c candidate, stated, right float64) bool {
	return c.Clues[sdk.Evident] > 0 && stated >= plausible && (right >= unlikely || c.found >= plausible)
}

// lean shifts the sources' own confidences by what the user has made of them.
func (r *run) lean(found []candidate) []candidate {
	for i := range found {
		switch c := &found[i]; {
		case c.Kind == sdk.Veto:
		case c.Confirmed:
			c.Confidence = max(c.Confidence, r.threshold)
		case c.Guess:
			c.Confidence = r.feedback.shift(c.source, c.Confidence)
		}
	}
	return found
}

// shortlist returns the hunks that the ranker is asked about: the best for each place by the sources' word, and its nearest rivals.
func (r *run) shortlist(found []candidate) []candidate {
	var pool []candidate
	doubted := 0
	likely := func(c candidate) bool { return c.Confidence >= plausible }
	texts := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.Kind == sdk.Jump })
	jumps := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.Kind != sdk.Jump })
	for _, c := range slices.Concat(r.settlePlaces(texts, likely, oneHunk), r.settlePlaces(jumps, likely, oneHunk)) {
		if c.Guess && !c.modelled && c.Confidence < plausible {
			if doubted++; doubted > maxDoubted {
				continue
			}
		}
		n := min(len(c.rivals), maxRivals)
		rivals := c.rivals[:n]
		c.rivals = c.rivals[n:]
		pool = append(pool, c)
		for _, rival := range rivals {
			rival.rival = true
			pool = append(pool, rival)
		}
	}
	return pool
}

func described(candidates []candidate) []feature.Candidate {
	var all []feature.Candidate
	for _, c := range candidates {
		if c.Kind != sdk.Veto {
			c.Confidence = cmp.Or(c.stated, c.Confidence)
			all = append(all, feature.Candidate{
				Suggestion: c.Suggestion, Source: c.source, Lines: c.lines, Passes: c.passes, Parts: c.parts, Backers: c.backers, Rival: c.rival, Opinion: c.opinion,
			})
		}
	}
	return all
}
