package pipeline

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file settles between a guess that follows a rule and the other guesses for its place. A rule rests on several
// examples and has checked its site, so its text goes before a likeness or a model's.

// withoutRivalsOfRules drops the guesses that a plausible rule contradicts. Of two that agree it keeps one, which
// names the rule: the rule's own if that is shown on its word, and else the other, whose clues the ranker knows.
func (r *run) withoutRivalsOfRules(candidates []suggest.Scored) []suggest.Scored {
	var sites []int
	for i, c := range candidates {
		if c.Rule != "" && !c.SharesRule && c.HasText() {
			sites = append(sites, i)
		}
	}
	if len(sites) == 0 {
		return candidates
	}
	candidates = slices.Clone(candidates)
	dropped := map[int]bool{}
	for i := range candidates {
		other := &candidates[i]
		if other.Rule != "" || other.Kind != suggest.Guess || !other.HasText() {
			continue
		}
		for _, k := range sites {
			site := &candidates[k]
			agrees := site.Change == other.Change
			switch {
			case site.Path != other.Path || !site.Lines.Overlaps(other.Lines) || !site.Touches(other.Span):
			case agrees && site.Features[sdk.Expected] == 0:
				other.Rule = site.Rule
				other.SharesRule = true
				dropped[k] = true
			case site.Prior >= r.policy.Plausible:
				dropped[i] = true
			}
		}
	}
	var kept []suggest.Scored
	for i, c := range candidates {
		if !dropped[i] {
			kept = append(kept, c)
		}
	}
	return kept
}

// likeliestRule returns the rule of the likeliest candidate that has one, shown or not, or "".
func likeliestRule(candidates []suggest.Scored) string {
	var best suggest.Scored
	for _, c := range candidates {
		if c.Rule != "" && (best.Rule == "" || c.Confidence > best.Confidence) {
			best = c
		}
	}
	return best.Rule
}
