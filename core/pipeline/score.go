package pipeline

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// score adds the models' candidates to those of the compositions, and gives each its confidence.
func (r *run) score(ctx context.Context, proposed []suggest.Scored) []suggest.Scored {
	shareRules(proposed)
	if r.models.Ranker == nil || ctx.Err() != nil {
		return r.scoreWithoutRanker(proposed)
	}
	vetoes := policy.Vetoes(proposed)

	// Hopeless guesses stay in the pool, where the ranker sees them as the others' context.
	hopeless, hopeful := partition(r.policy.Shortlist(r.in, proposed), func(c suggest.Scored) bool {
		return r.policy.IsHopeless(c, r.leastWanted())
	})
	hopeful, unranked := r.policy.SetAsideDeductions(hopeful)
	located := r.withoutVetoed(r.locate(ctx, hopeful), vetoes)
	pool := slices.Concat(hopeless, hopeful, located)
	if !r.runRanker(pool, len(hopeless)) {
		return r.scoreWithoutRanker(slices.Concat(proposed, located))
	}

	fromEndpoint := r.withoutVetoed(r.askEndpoint(ctx, pool), vetoes)
	generated := r.withoutVetoed(r.generate(ctx, pool), vetoes)
	// The ranker scores anew the candidates on which the generator has given an opinion.
	unread, read := partition(pool, func(c suggest.Scored) bool { return c.Opinion == nil })
	pool = slices.Concat(unread, read, generated)
	if len(pool) > len(unread) {
		r.runRanker(pool, len(unread))
	}
	return slices.Concat(pool, unranked, fromEndpoint)
}

func (r *run) scoreWithoutRanker(candidates []suggest.Scored) []suggest.Scored {
	scored := make([]suggest.Scored, len(candidates))
	for i, c := range candidates {
		scored[i] = r.policy.WithoutRanker(c, r.in.Feedback.Bias[c.Source])
	}
	return scored
}

// runRanker scores pool[from:] in place, and reports whether the ranker has answered.
func (r *run) runRanker(pool []suggest.Scored, from int) (ranked bool) {
	r.stage(suggest.StageRank, func(stage *suggest.Stage) {
		ranking, err := r.models.Ranker.Score(pool, from)
		for i, score := range ranking.Scores {
			c := pool[from+i]
			pool[from+i] = r.policy.WithScore(c, score, r.in.Feedback.Bias[c.Source])
		}
		ranked = ranking.Scores != nil
		stage.Candidates = slices.Clone(pool[from:])
		stage.Rows = ranking.Rows
		stage.Err = err
	})
	return ranked
}

// leastWanted returns the lowest confidence of a guess that the editor, or whoever asks, wants to see.
func (r *run) leastWanted() float64 {
	if r.budget.MinConfidence != nil {
		return min(r.policy.GuessThreshold(), *r.budget.MinConfidence)
	}
	return r.policy.GuessThreshold()
}

// locate returns the locator's candidates, once it has read the places of the others too.
func (r *run) locate(ctx context.Context, others []suggest.Scored) (candidates []suggest.Scored) {
	if r.models.Locator == nil {
		return nil
	}
	r.stage(suggest.SourceLocator, func(stage *suggest.Stage) {
		places := make([]suggest.Place, len(others))
		for i, c := range others {
			places[i] = suggest.Place{Path: c.Path, Span: c.Lines}
		}
		locations, err := r.models.Locator.Locate(ctx, places)
		var suggestions []sdk.Suggestion
		for _, location := range locations {
			suggestions = append(suggestions, r.suggestionsAt(location)...)
		}
		candidates = r.validate(ctx, origin{source: suggest.SourceLocator, model: true}, suggestions)
		stage.Candidates = slices.Clone(candidates)
		stage.Err = err
	})
	return candidates
}

// suggestionsAt returns a pointer to a location, and its deletion if the locator expects that.
func (r *run) suggestionsAt(location suggest.Location) []sdk.Suggestion {
	index := slices.IndexFunc(r.trace.Edits, func(edit sdk.Edit) bool { return edit.ID == location.Cause })
	cause := r.trace.Edits[max(0, index)]
	if hasEditAlready(r.in.Text(location.Path), location.Span, cause.Before, cause.After) {
		return nil
	}
	causeFile := sdk.File{Path: cause.Path, Text: r.in.Text(cause.Path)}
	edit := "the " + cause.Noun() + " at " + causeFile.Where(cause.Span.Start)

	pointer := sdk.Suggestion{Kind: sdk.Jump, Confidence: location.Chance, Cause: cause.ID}
	pointer.Path = location.Path
	pointer.Span = location.Span
	pointer.Reason = "likely to change with " + edit
	if location.Delete == 0 {
		return []sdk.Suggestion{pointer}
	}
	deletion := pointer
	deletion.Kind = sdk.Replace
	deletion.Confidence = location.Chance * location.Delete
	deletion.Reason = "likely to go after " + edit
	return []sdk.Suggestion{pointer, deletion}
}

func (r *run) withoutVetoed(candidates, vetoes []suggest.Scored) []suggest.Scored {
	_, allowed := partition(candidates, func(c suggest.Scored) bool {
		return policy.IsVetoed(r.in.Text(c.Path), c, vetoes)
	})
	return allowed
}

// partition returns the candidates that pass a test, and the others, each in their order.
func partition(candidates []suggest.Scored, test func(suggest.Scored) bool) (passed, failed []suggest.Scored) {
	for _, c := range candidates {
		if test(c) {
			passed = append(passed, c)
		} else {
			failed = append(failed, c)
		}
	}
	return passed, failed
}
