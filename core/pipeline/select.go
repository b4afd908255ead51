package pipeline

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxAlternatives = 9
	maxWithheld     = 50
)

// selectVisible turns the scored candidates into the sets that the budget asks for.
func (r *run) selectVisible(ctx context.Context, candidates []suggest.Scored) Result {
	result := Result{Partial: r.budget.Quick && r.timedOut || r.deferred}
	r.stage(suggest.StageSelect, func(stage *suggest.Stage) {
		r.policy.MarkTextsAtShownPlaces(candidates)
		wanted := r.policy.Shows
		if result.Partial {
			wanted = r.policy.ShowsEarly
		}
		stage.Candidates = r.selectWanted(ctx, candidates, wanted)
		result.Display = r.setOf(stage.Candidates)
		result.Display.Rule = likeliestRule(candidates)
		result.Answer = result.Display

		if least := r.budget.MinConfidence; least != nil {
			wanted = func(c suggest.Scored) bool { return c.Confidence >= *least }
			result.Answer = r.setOf(r.selectWanted(ctx, candidates, wanted))
		}
		if r.budget.Withheld {
			withheld := slices.DeleteFunc(r.policy.Select(r.in, candidates), wanted)
			result.Withheld = r.setOf(withheld[:min(len(withheld), maxWithheld)])
		}
	})
	r.trace.BestWithheld = r.bestWithheld(candidates)
	return result
}

// selectWanted returns the best wanted candidate for each place, less those that would not parse.
func (r *run) selectWanted(
	ctx context.Context, candidates []suggest.Scored, wanted func(suggest.Scored) bool,
) []suggest.Scored {
	candidates, _ = partition(candidates, func(c suggest.Scored) bool { return c.Action == sdk.Veto || wanted(c) })
	selected := r.policy.Select(r.in, candidates)
	broken := r.findBroken(ctx, selected)

	// A text that does not parse must not take the alternatives for its place with it.
	isBroken := func(c suggest.Scored) bool { return c.HasText() && broken[c.Change] }
	if slices.ContainsFunc(selected, isBroken) {
		selected = r.policy.Select(r.in, slices.DeleteFunc(candidates, isBroken))
		broken = r.findBroken(ctx, selected)
	}
	return slices.DeleteFunc(selected, isBroken)
}

func (r *run) bestWithheld(candidates []suggest.Scored) *suggest.Scored {
	var best *suggest.Scored
	for _, c := range candidates {
		if c.Action != sdk.Veto && !r.policy.Shows(c) && (best == nil || c.Confidence > best.Confidence) {
			best = &c
		}
	}
	return best
}

// setOf turns selected candidates into suggestions.
func (r *run) setOf(selected []suggest.Scored) *suggest.Set {
	set := &suggest.Set{Texts: map[string]string{}, LastEdit: r.in.LastEdit()}
	keepText := func(path string) {
		if f := r.in.Snapshot.File(path); f != nil {
			set.Texts[path] = f.Text
		}
	}
	keepText(set.LastEdit.Path)

	type groupKey struct{ source, group string }
	groups := map[groupKey]int{}
	monotonic := slices.Clone(selected)
	// Notices come last, and their confidence is no chance of an edit.
	places, _ := partition(selected, func(c suggest.Scored) bool { return c.Action != sdk.Notice })
	policy.MakeMonotonic(monotonic[:len(places)])
	for i, c := range selected {
		s := r.suggestionOf(c)
		s.Confidence = monotonic[i].Confidence
		if c.Kind == suggest.Deduction && c.HasText() && c.Group != "" && r.policy.Shows(c) {
			key := groupKey{source: c.Source, group: c.Group}
			if groups[key] == 0 {
				groups[key] = len(groups) + 1
			}
			s.Group = groups[key]
		}
		set.All = append(set.All, s)
		keepText(s.Path)
		keepText(s.Cause.Path)
	}
	return set
}

func (r *run) suggestionOf(c suggest.Scored) suggest.Suggestion {
	cause := r.in.Edit(c.Cause)
	s := suggest.Suggestion{
		Change:  c.Change,
		Kind:    c.Kind,
		Jump:    !c.HasText(),
		Notice:  c.Action == sdk.Notice,
		Source:  c.Source,
		Reason:  c.Reason,
		Rule:    c.Rule,
		Clues:   c.Features,
		Passes:  c.Passes,
		Cause:   suggest.Place{Path: cause.Path, Span: cause.Span},
		CauseID: cause.ID,
	}
	addAlternatives(r.in.Text(c.Path), &s, c.Alternatives)
	return s
}

// addAlternatives gives s other texts. All texts are for one range, which grows if it must.
func addAlternatives(content string, s *suggest.Suggestion, others []suggest.Scored) {
	span := s.Span
	for _, other := range others {
		span = span.Join(other.Span)
	}
	widen := func(change text.Change) string { return applyWithin(content, span, change) }
	best := widen(s.Change.Change)
	for _, other := range others {
		alternative := widen(other.Change.Change)
		isNew := alternative != best && !slices.Contains(s.Alternatives, alternative)
		if isNew && len(s.Alternatives) < maxAlternatives {
			s.Alternatives = append(s.Alternatives, alternative)
		}
	}
	if len(s.Alternatives) > 0 {
		s.Span = span
		s.Text = best
	}
}
