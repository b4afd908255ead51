package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file runs the pipeline over all edits of a change. The compositions and the models follow only the newest few
// edits, so the change is dealt out in batches, and each batch is the newest in one run. A run is also told of the
// edits that bear on its batch, and of no others, which keeps the time linear.

const (
	// MaxDistinct is how many edits of a change are followed at most, repetitions aside.
	MaxDistinct = 1000
	// A batch has as many edits as the models read, and as many changed declarations as a composition follows.
	batchEdits        = 12
	batchDeclarations = 4
	// A run is told of this many edits that name a declaration of its batch, and of this many more in its files.
	maxRelated   = 2000
	maxSameFile  = 100
	parallelRuns = 4
	// The name of a call stands within this many bytes above an edit of its arguments.
	callReach = 400
)

// Review returns what follows from a change, down to a least confidence. in is the project, with no edits.
func (p *Pipeline) Review(
	ctx context.Context, in *suggest.Input, c *Change, budget Budget, least float64,
) (suggest.Review, error) {
	if c.Distinct > MaxDistinct {
		return suggest.Review{}, fmt.Errorf("the change has over %d hunks that repeat no other", MaxDistinct)
	}
	index := newEditIndex(in, c.Edits)
	batches := c.batches()
	reviews := make([]suggest.Review, len(batches))
	fault.Each(len(batches), min(runtime.NumCPU(), parallelRuns), func(i int) {
		own := *in
		own.Complete = true
		own.Edits, own.Accepted = c.inputFor(batches[i], index)
		reviews[i] = p.reviewBatch(ctx, &own, budget, least)
		reviews[i].Candidates = index.withoutUnknownPlaces(reviews[i].Candidates, &own)
	})

	if len(c.Moves) > 0 {
		// Moves get one run of their own, which is told of every edit, since any of them may have mended an import.
		own := *in
		own.Complete = true
		own.Moves = c.Moves
		own.Accepted = c.Edits
		reviews = append(reviews, p.reviewBatch(ctx, &own, budget, least))
	}

	all := suggest.Review{Edits: c.Edits, Moves: c.Moves}
	for _, review := range reviews {
		all.Candidates = append(all.Candidates, review.Candidates...)
		all.Failed = append(all.Failed, review.Failed...)
	}
	if len(reviews) > 1 {
		all.Candidates = budget.Policy.Select(in, all.Candidates)
	}
	slices.Sort(all.Failed)
	all.Failed = slices.Compact(all.Failed)
	return all, ctx.Err()
}

func (p *Pipeline) reviewBatch(ctx context.Context, in *suggest.Input, budget Budget, least float64) suggest.Review {
	r := p.newRun(in, budget)
	var scored []suggest.Scored
	if len(in.Edits) == 0 {
		scored = r.followMoves(ctx)
	} else {
		r.models = p.Models(in)
		scored = r.score(ctx, r.propose(ctx))
	}
	var review suggest.Review
	review.Candidates = r.selectWanted(ctx, scored, func(c suggest.Scored) bool { return c.Confidence >= least })
	for _, stage := range r.trace.Stages {
		if stage.Composition && stage.Err != nil {
			review.Failed = append(review.Failed, stage.Name)
		}
	}
	return review
}

// batches returns the ranges of the edits that are followed together.
func (c *Change) batches() []text.Span {
	var batches []text.Span
	for start := 0; start < c.Distinct; {
		end, declarations := start, 0
		for ; end < min(c.Distinct, start+batchEdits); end++ {
			if c.declared[c.Edits[end].ID] != nil {
				declarations++
			}
			if declarations > batchDeclarations {
				break
			}
		}
		batches = append(batches, text.Span{Start: start, End: end})
		start = end
	}
	return batches
}

// inputFor returns a batch with the edits that bear on it. Those that are too many to count as recent come apart.
func (c *Change) inputFor(batch text.Span, index editIndex) (recent, older []sdk.Edit) {
	edits := slices.Clone(c.Edits[batch.Start:batch.End])
	if len(c.Edits) <= history.MaxEdits {
		return slices.Concat(edits, c.Edits[batch.End:], c.Edits[:batch.Start]), nil
	}
	taken := map[int]bool{}
	take := func(numbers []int, limit int) {
		for _, n := range numbers {
			if len(taken) < limit && !taken[n] && !batch.Has(n) {
				taken[n] = true
				edits = append(edits, c.Edits[n])
			}
		}
	}
	for _, edit := range c.Edits[batch.Start:batch.End] {
		for _, name := range c.declared[edit.ID] {
			take(index.byWord[name], maxRelated)
		}
	}
	limit := len(taken) + maxSameFile
	for _, edit := range c.Edits[batch.Start:batch.End] {
		take(index.byPath[edit.Path], limit)
	}
	n := min(len(edits), history.MaxEdits)
	return edits[:n:n], edits[n:]
}

// An editIndex finds the edits of a change, as their places in a list.
type editIndex struct {
	edits []sdk.Edit
	// byWord lists those that have a word in their lines or just above.
	byWord map[string][]int
	// byPath lists those of a file, in the order of its text.
	byPath map[string][]int
}

func newEditIndex(in *suggest.Input, edits []sdk.Edit) editIndex {
	index := editIndex{edits: edits, byWord: map[string][]int{}, byPath: map[string][]int{}}
	for n, edit := range edits {
		index.byPath[edit.Path] = append(index.byPath[edit.Path], n)
		above := in.Text(edit.Path)[max(0, edit.Span.Start-callReach):edit.Span.End]
		for word := range text.Words(above + "\n" + edit.Before) {
			index.byWord[word] = append(index.byWord[word], n)
		}
	}
	for _, numbers := range index.byPath {
		slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(edits[a].Span.Start, edits[b].Span.Start) })
	}
	return index
}

// withoutUnknownPlaces drops the candidates at edits of which their run was not told. Their sources took those lines
// for untouched, and would swap two arguments back.
func (x editIndex) withoutUnknownPlaces(candidates []suggest.Scored, in *suggest.Input) []suggest.Scored {
	known := map[int]bool{}
	for _, edit := range slices.Concat(in.Edits, in.Accepted) {
		known[edit.ID] = true
	}
	return slices.DeleteFunc(candidates, func(c suggest.Scored) bool {
		inFile := x.byPath[c.Path]
		first, _ := slices.BinarySearchFunc(inFile, c.Lines.Start, func(n, at int) int { return x.edits[n].Span.End - at })
		for _, n := range inFile[first:] {
			edit := x.edits[n]
			if edit.Span.Start > c.Lines.End {
				break
			}
			if !known[edit.ID] && edit.Span.Overlaps(c.Lines) {
				return true
			}
		}
		return false
	})
}
