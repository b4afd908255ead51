package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the generator read the likely places that lack a sure text. It judges what is proposed there, and writes its own.

// Generator is the source of the built-in generator's suggestions.
const Generator = feature.Generator

const (
	maxGenerated  = 2 // places in one run
	generatedWide = 4 // texts for each
	leastLikely   = 0.03
	// Its opinion hardly ever makes a place more than so many times as likely.
	mostGenerated = 1.5
	// A text with this chance of being a whole hunk needs no second opinion.
	settledText = 0.6
	// For training it reads places down to this chance.
	leastMined = 0.08
)

// wanting returns the likeliest places that have no text which is deduced, or likely to be a whole hunk, the best first.
func wanting(pool []candidate, least float64, n int) []candidate {
	pool = slices.SortedStableFunc(slices.Values(pool), func(a, b candidate) int { return cmp.Compare(b.found, a.found) })
	var places []candidate
	for _, c := range pool {
		meets := func(o candidate) bool { return o.Path == c.Path && o.lines.Touches(c.lines) }
		if calibrated(c.found) < least || len(places) == n {
			break
		}
		if !slices.ContainsFunc(places, meets) && !slices.ContainsFunc(pool, func(o candidate) bool {
			return meets(o) && o.Kind != sdk.Jump && (o.exact > settledText || !o.Guess && o.Confidence >= plausible)
		}) {
			places = append(places, c)
		}
	}
	return places
}

// generate gives the candidates at the likeliest places the generator's opinion, and returns its own.
func (r *run) generate(ctx context.Context, s *feature.Survey, pool []candidate) []candidate {
	if r.models.Generator == nil || r.disabled(Generator) {
		return nil
	}
	least := r.least(r.threshold) / mostGenerated
	if r.observation != nil {
		least = leastMined
	}
	var all []candidate
	for _, place := range wanting(pool, least, maxGenerated) {
		task := s.Doubt(place.Path, place.lines)
		opinion, written, read := r.read(ctx, task, place)
		if !read {
			continue
		}
		// The same hunk can be part of several texts, and be put in more than one way.
		result := func(c candidate) string {
			now, within := textFor(task.Content, task.Lines, c.Change.Change)
			return fmt.Sprint(within, now)
		}
		chances, results := map[string]float64{}, make([]string, len(written))
		for i, c := range written {
			results[i] = result(c)
			chances[results[i]] += c.Confidence
			opinion.Best = max(opinion.Best, chances[results[i]])
		}
		proposed := map[string]bool{}
		opine := func(c *candidate, result string) {
			if c.opinion = new(opinion); c.Kind != sdk.Jump {
				c.opinion.Own, proposed[result] = chances[result], true
			}
		}
		for i := range pool {
			if c := &pool[i]; c.Path == place.Path && c.opinion == nil && (task.Lines.Contains(c.lines) || c.lines.Overlaps(place.lines)) {
				opine(c, result(*c))
			}
		}
		for i, c := range written {
			if !proposed[results[i]] {
				opine(&c, results[i])
				c.Confidence = (place.found + opinion.Within) / 2 * min(c.opinion.Own, 1)
				all = append(all, c)
			}
		}
	}
	return all
}

// read returns the generator's verdict on a place, and the hunks of its texts, each with the chance of its text.
func (r *run) read(ctx context.Context, task draft.Task, place candidate) (o feature.Opinion, written []candidate, read bool) {
	source, err := draft.Read(task)
	if err != nil {
		return o, nil, false
	}
	var texts []draft.Text
	err = r.models.Generator.With(source.Row(), func(decode draft.Decoder) error {
		verdicts, err := source.Verdicts(decode)
		if o = (feature.Opinion{Stays: verdicts[draft.Stays], Within: verdicts[draft.Within], Found: place.found}); err == nil {
			texts, err = source.Search(ctx, decode, generatedWide, leastLikely)
		}
		return err
	})
	r.noteFailure(ctx, err)
	place.lines = task.Lines
	for _, t := range texts {
		written = append(written, r.admit(Generator, true, []sdk.Suggestion{place.withText(task.Content, t.Text, t.Chance)})...)
	}
	return o, written, err == nil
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
