package pipeline

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// withoutExplained drops the guesses that repeat an edit which another composition has explained. An await that was
// added because one function became async is no example for the calls of another.
func withoutExplained(candidates []suggest.Scored) []suggest.Scored {
	explains := func(c suggest.Scored) bool { return c.Action == sdk.Veto && c.Features[sdk.Explains] > 0 }
	explainers := map[int][]string{} // by the edit's ID
	for _, c := range candidates {
		if explains(c) {
			explainers[c.Cause] = append(explainers[c.Cause], c.Source)
		}
	}
	return slices.DeleteFunc(candidates, func(c suggest.Scored) bool {
		sources := explainers[c.Cause]
		return explains(c) || c.Kind == suggest.Guess && len(sources) > 0 && !slices.Contains(sources, c.Source)
	})
}
