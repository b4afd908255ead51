package engine

import (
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
	// A source that states this much for a deduction is believed, whatever commits have taught the ranker.
	sure = 0.5
)

// ask returns nil if a model fails.
func (r *run) ask(m *models.Model, rows []byte) []float32 {
	chances, err := m.Run(rows)
	if err != nil {
		r.engine.modelFailed.Do(func() { r.engine.Log.Warn().Err(err).Msg("a model has failed; the rules stand in for it") })
	}
	return chances
}

// weigh adds the locator's candidates to those of the compositions, and gives all their final confidence.
func (r *run) weigh(ctx context.Context, s *feature.Survey, found []candidate) []candidate {
	if s == nil || ctx.Err() != nil {
		return r.lean(found)
	}
	pool := r.shortlist(found)
	located := r.places(ctx, s, pool)
	pool = append(pool, located...)
	if r.observation != nil {
		r.observation.Proposed, r.observation.Candidates = described(found), described(pool)
		r.observation.RankerRows = s.RankerRows(r.observation.Candidates)
	}
	var chances []float32
	if r.models.Ranker != nil {
		chances = r.ask(r.models.Ranker, s.RankerRows(described(pool)))
	}
	if chances == nil {
		return r.lean(append(found, located...))
	}
	r.threshold = rankedThreshold
	for i := range pool {
		c, out := &pool[i], chances[i*feature.RankerOutputs:]
		stated, right := c.Confidence, max(float64(out[feature.Right]), 1e-9)
		c.Confidence = r.feedback.shift(c.source, right)
		switch {
		case c.Confirmed:
			c.Confidence = max(c.Confidence, stated, r.threshold)
		case c.isPlain(stated) && !r.feedback.distrusts(c.source):
			c.Confidence = max(c.Confidence, r.threshold+0.01*stated)
		}
		// A place is worth as much as a text for it.
		worth := float64(out[feature.Found])
		if c.Kind != sdk.Jump {
			worth += float64(out[feature.Exact])
		}
		c.bonus = max(worth*min(c.Confidence/right, 1), c.Confidence) - c.Confidence
	}
	return pool
}

// isPlain reports whether a user would miss a candidate that was not shown.
func (c candidate) isPlain(stated float64) bool {
	if c.imitates {
		return c.Clues[sdk.Evident] > 0 && stated >= plausible
	}
	return c.source != feature.Locator && stated >= sure
}

// lean shifts the sources' own confidences by what the user has made of them.
func (r *run) lean(found []candidate) []candidate {
	for i := range found {
		if c := &found[i]; c.Kind != sdk.Veto && !c.Confirmed {
			c.Confidence = r.feedback.shift(c.source, c.Confidence)
		}
	}
	return found
}

// shortlist returns the hunks that the ranker is asked about: the best for each place by the sources' word, and its nearest rivals.
func (r *run) shortlist(found []candidate) []candidate {
	var pool []candidate
	doubted := 0
	texts := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.Kind == sdk.Jump })
	jumps := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.Kind != sdk.Jump })
	for _, c := range slices.Concat(r.settlePlaces(texts, plausible), r.settlePlaces(jumps, plausible)) {
		if c.imitates && c.Confidence < plausible {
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
			all = append(all, feature.Candidate{Suggestion: c.Suggestion, Source: c.source, Lines: c.lines, Passes: c.passes, Parts: c.parts, Backers: c.backers, Rival: c.rival})
		}
	}
	return all
}
