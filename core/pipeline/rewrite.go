package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the new text of lines that the user has chosen. That they change is given, so a confidence here
// is the chance of a text alone.

// minRewriteChance lets the generator's search fill its list.
const minRewriteChance = 1e-6

// Rewrite returns texts for whole lines of a file of the input, or for a gap between lines. It waits for the
// budget's endpoint.
func (p *Pipeline) Rewrite(
	ctx context.Context, in *suggest.Input, budget Budget, place suggest.Place,
) (suggest.Rewrites, error) {
	r := p.newRun(in, budget)
	r.models = p.Models(in)
	answer := suggest.Rewrites{Candidates: r.rewritesOfCompositions(ctx, place)}

	if r.models.Generator == nil || in.Disables(suggest.SourceGenerator) {
		answer.Trouble = "the built-in generator is off"
	} else {
		blended, err := r.blendWithGenerator(ctx, place, answer.Candidates)
		if err == nil {
			answer.Candidates = blended
		} else if !errors.Is(err, suggest.ErrTooLong) {
			answer.Trouble = "the built-in generator failed: " + err.Error()
		} else if len(answer.Candidates) == 0 && budget.Endpoint == nil {
			return suggest.Rewrites{}, fmt.Errorf("%w: choose fewer, or name an endpoint", err)
		}
	}
	sortRewrites(answer.Candidates)
	if budget.Endpoint != nil {
		answer = r.withEndpointRewrite(ctx, place, answer)
	}
	answer.Candidates = r.soundRewrites(ctx, place, answer.Candidates)
	return answer, ctx.Err()
}

func sortRewrites(all []suggest.Rewrite) {
	slices.SortStableFunc(all, func(a, b suggest.Rewrite) int { return cmp.Compare(b.Confidence, a.Confidence) })
}

// rewritesOfCompositions returns what the compositions have for a place: each change alone, and the plausible ones
// together.
func (r *run) rewritesOfCompositions(ctx context.Context, place suggest.Place) []suggest.Rewrite {
	if len(r.in.Edits) == 0 {
		return nil
	}
	content := r.in.Text(place.Path)
	pool, _ := partition(r.propose(ctx), func(c suggest.Scored) bool {
		_, within := textFor(content, place.Span, c.Change.Change)
		return within && (c.HasText() || c.Action == sdk.Veto)
	})
	pool = r.policy.Shortlist(r.in, pool)
	if r.models.Ranker != nil && len(pool) > 0 {
		r.runRanker(pool, 0)
	}

	var rewrites []suggest.Rewrite
	var plausible []text.Change
	together := suggest.Rewrite{Confidence: 1}
	for _, c := range pool {
		chance := r.policy.ChanceGivenPlace(c)
		now, _ := textFor(content, place.Span, c.Change.Change)
		rewrites = append(rewrites, suggest.Rewrite{Text: now, Confidence: chance, Source: c.Source})
		if !c.IsAlternative && c.Confidence >= r.policy.Plausible {
			plausible = append(plausible, c.Change.Change)
			together.Confidence = min(together.Confidence, chance+c.Confidence/2)
			together.Source = c.Source
		}
	}
	text.Sort(plausible)
	if len(plausible) < 2 || !text.Valid(content, plausible...) {
		return rewrites
	}
	now, within := textFor(content, place.Span, plausible...)
	if !within {
		return rewrites
	}
	for i := range rewrites {
		rewrites[i].Confidence *= 1 - together.Confidence
	}
	together.Text = now
	return append(rewrites, together)
}

// blendWithGenerator adds the generator's texts to those of the compositions, and lets it score those too.
func (r *run) blendWithGenerator(
	ctx context.Context, place suggest.Place, proposed []suggest.Rewrite,
) ([]suggest.Rewrite, error) {
	sortRewrites(proposed)
	all := slices.Clone(proposed[:min(len(proposed), suggest.MaxRewrites)])
	task := suggest.Task{Place: place, MaxTexts: suggest.MaxRewrites, MinChance: minRewriteChance}
	for _, rewrite := range all {
		task.Proposed = append(task.Proposed, rewrite.Text)
	}
	generation, err := r.models.Generator.Generate(ctx, task)
	if err != nil {
		return nil, err
	}

	// The surer the compositions are, the less the generator's word counts.
	compositionShare := 1 - r.policy.GeneratorShare
	generatorShare := 1.0
	if len(all) > 0 {
		generatorShare -= compositionShare * min(1, 2*all[0].Confidence)
	}
	for i := range all {
		all[i].Confidence = generatorShare*generation.Proposed[i] + compositionShare*all[i].Confidence
	}
	for _, t := range generation.Texts {
		all = append(all, suggest.Rewrite{
			Text:       fitLineEnds(r.in.Text(place.Path), place.Span, t.Text),
			Confidence: generatorShare * t.Chance,
			Source:     suggest.SourceGenerator,
		})
	}
	return all, nil
}

// withEndpointRewrite puts the endpoint's text first, as a user expects who has named one.
func (r *run) withEndpointRewrite(ctx context.Context, place suggest.Place, answer suggest.Rewrites) suggest.Rewrites {
	generation, err := r.budget.Endpoint.Generate(ctx, suggest.Task{Place: place, MaxTexts: 1})
	if err != nil {
		answer.Trouble = err.Error()
		return answer
	}
	if len(generation.Texts) == 0 {
		return answer
	}
	content := r.in.Text(place.Path)
	now := fitLineEnds(content, generation.Lines, generation.Texts[0].Text)
	first := splitWindow(content, place.Span, text.Change{Span: generation.Lines, Text: now})
	first.Confidence = r.policy.EndpointRewrite
	first.Source = suggest.SourceEndpoint
	if len(answer.Candidates) > 0 {
		first.Confidence = max(first.Confidence, answer.Candidates[0].Confidence)
	}
	return suggest.Rewrites{Candidates: slices.Insert(answer.Candidates, 0, first)}
}

// soundRewrites keeps the texts that change something, differ from each other, take no edit back and break no file.
func (r *run) soundRewrites(ctx context.Context, place suggest.Place, all []suggest.Rewrite) []suggest.Rewrite {
	content := r.in.Text(place.Path)
	kept := []suggest.Rewrite{}
	seen := map[string]bool{}
	for _, rewrite := range all {
		change := sdk.Change{Path: place.Path, Change: rewrite.Change(content, place.Span)}
		// Texts that differ only in their spaces are one.
		key := fmt.Sprint(strings.Count(change.Text, "\n"), text.Texts(text.LexAll(change.Text)))
		isIdle := change.Text == change.In(content)
		if len(kept) == suggest.MaxRewrites || isIdle || seen[key] || r.reverses(change, r.in.Edits) {
			continue
		}
		seen[key] = true
		if r.onlySwapsNames(change) || !r.breaksSyntax(ctx, place.Path, change.Change) {
			kept = append(kept, rewrite)
		}
	}
	return kept
}
