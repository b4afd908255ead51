package pipeline

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxSearchedBatches bounds the search for the unfinished edits of a large change, which nobody has asked for.
const maxSearchedBatches = 25

// Essentials returns the few edits of a change that an editor should go on following, and those that bear on them.
// If the change has more than one run can follow, the edits from which something is deduced come first.
func (p *Pipeline) Essentials(
	ctx context.Context, in *suggest.Input, c *Change, budget Budget,
) (followed, related []sdk.Edit) {
	index := newEditIndex(in, c.Edits)
	unfinished := map[int]bool{}
	batches := c.batches()
	for i := 0; len(batches) > 1 && i < min(len(batches), maxSearchedBatches) && ctx.Err() == nil; i++ {
		own := *in
		own.Complete = true
		own.Edits, own.Accepted = c.inputFor(batches[i], index)
		for _, candidate := range p.newRun(&own, budget).runCompositions(ctx) {
			if candidate.Kind == suggest.Deduction && candidate.Action != sdk.Veto && candidate.Action != sdk.Notice {
				unfinished[candidate.Cause] = true
			}
		}
	}

	sorted := *c
	sorted.Edits = slices.Concat(
		slices.DeleteFunc(slices.Clone(c.Edits), func(edit sdk.Edit) bool { return !unfinished[edit.ID] }),
		slices.DeleteFunc(slices.Clone(c.Edits), func(edit sdk.Edit) bool { return unfinished[edit.ID] }),
	)
	n := min(len(c.Edits), batchEdits)
	recent, older := sorted.inputFor(text.Span{End: n}, newEditIndex(in, sorted.Edits))
	return recent[:n:n], slices.Concat(recent[n:], older)
}
