package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the generators write texts for the likely places that lack one. The prior of such a text is the
// chance that its place changes, times the chance of the text given that it does.

const (
	// For each place it writes so many texts, and gives the chances of so many of other sources.
	maxGeneratedTexts = 4
	maxJudgedTexts    = 4
	// A change that reaches this far beyond some lines is no text for them.
	maxOverreach = 4096
)

// generate returns the built-in generator's candidates. It gives those in pool that are at the places which it has
// read its opinion of them.
func (r *run) generate(ctx context.Context, pool []suggest.Scored) (generated []suggest.Scored) {
	if r.models.Generator == nil || r.in.Disables(suggest.SourceGenerator) {
		return nil
	}
	places := r.policy.PlacesWithoutText(pool, r.leastWanted()/r.policy.GeneratorLift, r.policy.GeneratedPlaces)
	if len(places) > 0 && r.budget.Quick && slices.ContainsFunc(pool, r.isSureEdit) {
		r.deferred = true // so that the generator does not hold that edit back
		return nil
	}
	r.stage(suggest.SourceGenerator, func(stage *suggest.Stage) {
		for _, place := range places {
			task := suggest.Task{
				Place:     suggest.Place{Path: place.Path, Span: place.Lines},
				Uncertain: true,
				MaxTexts:  maxGeneratedTexts,
				MinChance: r.policy.GeneratedText,
				Proposed:  r.textsAt(place, pool),
			}
			generation, err := r.models.Generator.Generate(ctx, task)
			if err == nil {
				generated = append(generated, r.absorb(ctx, task, generation, place, pool)...)
			} else if !errors.Is(err, suggest.ErrTooLong) {
				stage.Err = err
			}
		}
		stage.Candidates = slices.Clone(generated)
	})
	return generated
}

func (r *run) isSureEdit(c suggest.Scored) bool {
	return c.Kind == suggest.Deduction && c.HasText() && r.policy.Shows(c)
}

// textsAt returns what the likeliest candidates make of the lines of a place.
func (r *run) textsAt(place suggest.Scored, pool []suggest.Scored) (texts []string) {
	rivals, _ := partition(pool, func(c suggest.Scored) bool {
		return c.HasText() && c.Path == place.Path && place.Lines.Contains(c.Lines)
	})
	slices.SortStableFunc(rivals, func(a, b suggest.Scored) int { return cmp.Compare(b.Right, a.Right) })
	for _, c := range rivals {
		now, within := textFor(r.in.Text(place.Path), place.Lines, c.Change.Change)
		if within && len(texts) < maxJudgedTexts && !slices.Contains(texts, now) {
			texts = append(texts, now)
		}
	}
	return texts
}

// absorb gives the candidates in pool that are at a place the generator's opinion, and returns those of its texts
// that no other source has proposed.
func (r *run) absorb(
	ctx context.Context, task suggest.Task, generation suggest.Generation, place suggest.Scored, pool []suggest.Scored,
) []suggest.Scored {
	content := r.in.Text(place.Path)
	// One hunk can be part of several texts, and be put in more than one way, so hunks are compared by their result.
	type result struct {
		text   string
		within bool
	}
	resultOf := func(c suggest.Scored) result {
		now, within := textFor(content, generation.Lines, c.Change.Change)
		return result{text: now, within: within}
	}

	opinion := suggest.Opinion{Stays: generation.Stays, Within: generation.Within, Found: place.AtPlace}
	written := r.candidatesOf(ctx, origin{source: suggest.SourceGenerator, model: true}, generation, place, 1)
	chances := map[result]float64{}
	for _, c := range written {
		chances[resultOf(c)] += c.Prior
		opinion.Best = max(opinion.Best, chances[resultOf(c)])
	}

	for i, chance := range generation.Proposed {
		now, within := textFor(content, generation.Lines, text.Change{Span: task.Span, Text: task.Proposed[i]})
		judged := result{text: now, within: within}
		chances[judged] = max(chances[judged], chance)
	}

	proposed := map[result]bool{}
	giveOpinion := func(c *suggest.Scored) {
		c.Opinion = new(opinion)
		if c.HasText() {
			c.Opinion.Own = chances[resultOf(*c)]
			proposed[resultOf(*c)] = true
		}
	}
	for i, c := range pool {
		atPlace := generation.Lines.Contains(c.Lines) || c.Lines.Overlaps(place.Lines)
		if c.Path == place.Path && atPlace && c.Opinion == nil {
			giveOpinion(&pool[i])
		}
	}

	var novel []suggest.Scored
	placeChance := (place.AtPlace + opinion.Within) / 2
	for _, c := range written {
		if proposed[resultOf(c)] {
			continue
		}
		giveOpinion(&c)
		c.Prior = placeChance * min(c.Opinion.Own, 1)
		c.Confidence = c.Prior
		c.Priority = c.Prior
		novel = append(novel, c)
	}
	return novel
}

// askEndpoint returns the text of the user's endpoint for the likeliest place without one, if it has answered.
// The ranker has never seen such a text, so it is as likely as its place.
func (r *run) askEndpoint(ctx context.Context, pool []suggest.Scored) (candidates []suggest.Scored) {
	if r.budget.Endpoint == nil || r.in.Disables(suggest.SourceEndpoint) {
		return nil
	}
	r.stage(suggest.SourceEndpoint, func(stage *suggest.Stage) {
		for _, place := range r.policy.PlacesWithoutText(pool, r.policy.GuessThreshold(), 1) {
			task := suggest.Task{Place: suggest.Place{Path: place.Path, Span: place.Lines}, Uncertain: true, MaxTexts: 1}
			generation, err := r.budget.Endpoint.Generate(ctx, task)
			from := origin{source: suggest.SourceEndpoint, model: true, knowsLibraries: true}
			written := r.candidatesOf(ctx, from, generation, place, place.AtPlace)
			candidates = r.scoreWithoutRanker(written)
			stage.Err = err
		}
		for i := range candidates {
			candidates[i].Priority *= r.policy.ExactWeight
		}
		stage.Candidates = slices.Clone(candidates)
	})
	return candidates
}

// candidatesOf returns the hunks of a generator's texts for a place that changes with some chance.
func (r *run) candidatesOf(
	ctx context.Context, from origin, generation suggest.Generation, place suggest.Scored, placeChance float64,
) []suggest.Scored {
	reason := place.Reason
	if place.HasText() {
		reason = "a guess, since " + reason
	}
	var suggestions []sdk.Suggestion
	for _, t := range generation.Texts {
		change := text.Change{Span: generation.Lines, Text: fitLineEnds(r.in.Text(place.Path), generation.Lines, t.Text)}
		suggestions = append(suggestions, sdk.Suggestion{
			Change:     sdk.Change{Path: place.Path, Change: change},
			Confidence: placeChance * t.Chance,
			Reason:     reason,
			Cause:      place.Cause,
		})
	}
	return r.validate(ctx, from, suggestions)
}

// textFor returns what some lines become by changes, and whether those leave all other lines as they are.
func textFor(content string, lines text.Span, changes ...text.Change) (now string, within bool) {
	region := lines
	for _, change := range changes {
		region = region.Join(change.Span)
	}
	if region.Len() > lines.Len()+maxOverreach {
		return "", false
	}
	now = applyWithin(content, region, changes...)
	now, keepsHead := strings.CutPrefix(now, content[region.Start:lines.Start])
	now, keepsTail := strings.CutSuffix(now, content[lines.End:region.End])
	wholeLines := now == "" || strings.HasSuffix(now, "\n") || lines.End == len(content)
	return now, keepsHead && keepsTail && wholeLines
}

// fitLineEnds gives the new text of whole lines the line ends of their file, and of its last line if that has none.
func fitLineEnds(content string, lines text.Span, now string) string {
	atOpenEnd := lines.End == len(content) && content != "" && !strings.HasSuffix(content, "\n")
	if atOpenEnd && now != "" {
		now = strings.TrimSuffix(now, "\n")
		if lines.Empty() {
			now = "\n" + now
		}
	}
	return text.WithLineEndsOf(content, now)
}
