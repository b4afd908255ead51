package pipeline

import (
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file is about the guesses that follow a rule, which "Do this everywhere" can apply at all of its sites.

// shareRules gives a site's rule to the guesses that make the same change, since any of them may be the one shown.
func shareRules(candidates []suggest.Scored) {
	rules := map[sdk.Change]string{}
	for _, c := range candidates {
		if c.Rule != "" && c.HasText() {
			rules[c.Change] = c.Rule
		}
	}
	for i, c := range candidates {
		if c.Rule == "" && c.Kind == suggest.Guess {
			candidates[i].Rule = rules[c.Change]
		}
	}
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
