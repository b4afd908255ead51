package pipeline

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file settles between a guess that follows a rule and the other guesses for its place. A rule rests on several
// examples and has checked its site, so its text goes before a likeness or a model's.

// withoutRivalsOfRules drops the guesses that a site on show contradicts. Of two that agree it keeps one, which
// names the rule: mostly the other, whose clues the ranker knows, unless only the rule's own is plausible.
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
			case agrees && !isVouchedFor(*site) && (r.policy.Shows(*other) || site.Prior < r.policy.Plausible):
				other.Rule = site.Rule
				other.SharesRule = true
				dropped[k] = true
			case agrees || r.outweighsRivals(*site):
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

func isVouchedFor(site suggest.Scored) bool {
	return site.Features[sdk.Expected] > 0 || site.Features[sdk.Evident] > 0
}

// outweighsRivals reports whether a site will be shown. One that the ranker may yet hide must take no other guess
// with it.
func (r *run) outweighsRivals(site suggest.Scored) bool {
	if site.Ranked {
		return r.policy.Shows(site)
	}
	return site.Prior >= r.policy.Plausible && (r.models.Ranker == nil || isVouchedFor(site))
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
