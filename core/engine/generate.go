package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the generator write the text for likely places that lack a good one.

// Generator is the source of the built-in generator's suggestions.
const Generator = "generator"

const (
	maxGenerated  = 2 // places in one run
	generatedWide = 4 // texts for each
	leastLikely   = 0.01
)

// wanting returns the likeliest places that have no text which is deduced, or likelier right than wrong, the best first.
func wanting(pool []candidate, least float64, n int) []candidate {
	pool = slices.SortedStableFunc(slices.Values(pool), func(a, b candidate) int { return cmp.Compare(b.found, a.found) })
	var places []candidate
	for _, c := range pool {
		meets := func(o candidate) bool { return o.Path == c.Path && o.lines.Touches(c.lines) }
		if calibrated(c.found) < least || len(places) == n {
			break
		}
		if !slices.ContainsFunc(places, meets) && !slices.ContainsFunc(pool, func(o candidate) bool {
			return meets(o) && o.Kind != sdk.Jump && (o.exact > c.found/2 || o.deduces() && o.Confidence >= rankedThreshold)
		}) {
			places = append(places, c)
		}
	}
	return places
}

// generate returns the generator's candidates. A text is never likelier than its place, so it leaves out those that could not be shown.
func (r *run) generate(ctx context.Context, s *feature.Survey, pool []candidate) []candidate {
	if r.models.Generator == nil {
		return nil
	}
	least := r.least(r.threshold)
	var all []candidate
	for _, place := range wanting(pool, least, maxGenerated) {
		task := s.Task(place.Path, place.lines)
		if place.source == feature.Locator {
			task.Form = s.Form(place.Path, place.lines)
		}
		source, err := draft.Read(task)
		if err != nil {
			continue
		}
		var texts []draft.Text
		r.noteFailure(ctx, r.models.Generator.With(source.Row(), func(decode draft.Decoder) (err error) {
			texts, err = source.Search(ctx, decode, generatedWide, max(leastLikely, least/4))
			return err
		}))
		for _, t := range texts {
			for _, c := range r.admit(Generator, false, []sdk.Suggestion{place.withText(task.Content, t.Text, place.found*t.Chance)}) {
				c.found = place.found
				all = append(all, c)
			}
		}
	}
	return all
}

// withText returns a guess at the new text of a candidate's lines.
func (c candidate) withText(content, now string, confidence float64) sdk.Suggestion {
	reason := c.Reason
	if c.Kind != sdk.Jump {
		reason = "a guess, since " + reason
	}
	change := text.Change{Span: c.lines, Text: fitted(content, c.lines, now)}
	return sdk.Suggestion{Change: sdk.Change{Path: c.Path, Change: change}, Confidence: confidence, Reason: reason, Cause: c.Cause}
}
