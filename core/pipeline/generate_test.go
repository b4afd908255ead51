package pipeline_test

import (
	"context"
	"testing"

	"github.com/ensue-lsp/ensue/core/suggest"
)

func TestASureEditDoesNotWaitForTheGenerator(t *testing.T) {
	r := plainRig(t)
	generator := withModels(r, "third = read(a)\n")
	r.propose("p", r.deduction("(d)", "(b)"))
	r.budget.Quick = true
	r.expect("p: fourth = read(b)")
	if generator.calls != 0 || !r.result.Partial {
		t.Errorf("the quick run called the generator %d times, and is partial: %t", generator.calls, r.result.Partial)
	}

	r.budget.Quick = false
	r.expect("p: fourth = read(b)", "generator: third = read(a)")
}

func TestAQuickRunWithNoSureEditAsksTheGenerator(t *testing.T) {
	r := plainRig(t)
	withModels(r, "third = read(a)\n")
	r.budget.Quick = true
	r.expect("generator: third = read(a)")
	if r.result.Partial {
		t.Error("the run is partial")
	}
}

// A judgingGenerator writes nothing, and has a chance for some texts.
type judgingGenerator map[string]float64

func (j judgingGenerator) Generate(_ context.Context, task suggest.Task) (suggest.Generation, error) {
	generation := suggest.Generation{Lines: task.Span, Within: 0.9}
	for _, proposed := range task.Proposed {
		generation.Proposed = append(generation.Proposed, j[proposed])
	}
	return generation, nil
}

func TestTheGeneratorGivesItsOpinionOfTextsThatItDidNotWrite(t *testing.T) {
	r := plainRig(t)
	r.models.Generator = judgingGenerator{"third = read(a)\n": 0.1, "third = read(b)\n": 0.8}
	r.models.Ranker = fakeRanker{chance: func(c suggest.Scored) float64 {
		if c.Opinion == nil {
			return 0.35
		}
		return c.Opinion.Own
	}}
	r.propose("p", r.guess("(c)", "(a)"))
	r.propose("q", r.guess("(c)", "(b)"))
	r.expect("q: third = read(b)")
}
