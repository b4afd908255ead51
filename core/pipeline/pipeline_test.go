package pipeline_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestWhichCompositionsRun(t *testing.T) {
	invoker := func(trigger sdk.Trigger, chance float64) func(*rig) {
		return func(r *rig) { r.models.Invoker = fakeInvoker{chances: map[sdk.Trigger]float64{trigger: chance}} }
	}
	byRules := func(*rig) {}
	const file = "def tax(rate):\n    due = rate * 2\n    return due\n"
	for _, c := range []struct {
		name, before, after string
		trigger             sdk.Trigger
		arrange             func(*rig)
		runs                bool
	}{
		{"a variable's new name", "due", "sum", sdk.VariableRename, byRules, true},
		{"is no function's", "due", "sum", sdk.FunctionRename, byRules, false},
		{"a function's new name", "tax", "fee", sdk.FunctionRename, byRules, true},
		{"a number is no name", "2", "3", sdk.VariableRename, byRules, false},
		{"a new parameter", "(rate)", "(rate, base)", sdk.DefUse, byRules, true},
		{"a body is no signature", "2", "3", sdk.DefUse, byRules, false},
		{"no diagnostic is new", "2", "3", sdk.NewDiagnostics, byRules, false},
		{"a label", "    return", "    # why\n    return", sdk.Labelled("documentation"), byRules, true},
		{"the invoker overrules a rule", "2", "3", sdk.Clone, invoker(sdk.Clone, 0.019), false},
		{"the invoker is at its threshold", "2", "3", sdk.VariableRename, invoker(sdk.VariableRename, 0.03), true},
		{"the invoker cannot overrule a new parameter", "(rate)", "(rate, base)", sdk.DefUse, invoker(sdk.DefUse, 0), true},
		{"the invoker fails", "due", "sum", sdk.VariableRename, func(r *rig) {
			r.models.Invoker = fakeInvoker{err: errors.New("broken")}
		}, true},
		{"its suggestions are on show", "2", "3", sdk.DefUse, func(r *rig) {
			r.in.Shown = &suggest.Set{All: []suggest.Suggestion{{Source: "p"}}}
		}, true},
		{"all are invoked", "2", "3", sdk.DefUse, func(r *rig) { r.budget.Policy.InvokeAll = true }, true},
		{"it is switched off", "2", "3", sdk.EveryEdit, func(r *rig) { r.in.Disabled = []string{"p"} }, false},
		{"there is no edit", "2", "2", sdk.EveryEdit, byRules, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, file, c.before, c.after)
			r.propose("p")
			r.compositions[0].Triggers = []sdk.Trigger{c.trigger}
			c.arrange(r)
			r.run()
			ran := slices.ContainsFunc(r.trace.Stages, func(stage suggest.Stage) bool { return stage.Name == "p" })
			if ran != c.runs {
				t.Errorf("ran is %v; the triggers are %v", ran, r.trace.Triggers)
			}
		})
	}
}

func TestTheRankerHidesGuessesButNoDeduction(t *testing.T) {
	const deduction, guess = "p: fourth = read(a)", "p: third = read(a)"
	for name, c := range map[string]struct {
		ranker suggest.Ranker
		want   []string
	}{
		"no ranker":           {nil, []string{deduction, guess}},
		"a failing ranker":    {fakeRanker{err: errors.New("broken")}, []string{deduction, guess}},
		"a ranker that likes": {rankAll(0.9), []string{deduction, guess}},
		"a ranker that hates": {rankAll(0.01), []string{deduction}},
	} {
		t.Run(name, func(t *testing.T) {
			r := plainRig(t)
			r.models.Ranker = c.ranker
			r.propose("p", r.guess("(c)", "(a)"), r.deduction("(d)", "(a)"))
			r.expect(c.want...)
		})
	}
}

func TestApplyAllTakesOnlyTheDeducedTextsOfOneSourceAndGroup(t *testing.T) {
	r := newRig(t, plainFile+"\nfifth = read(e)\n\nsixth = read(f)\n", "1", "2")
	pointer := withKind(sdk.Jump, r.deduction("(e)", ""))
	r.propose("p", r.deduction("(a)", "(c)"), r.guess("(b)", "(c)"), r.deduction("(d)", "(c)"), pointer)
	r.propose("q", r.deduction("(f)", "(c)"))
	r.run()
	group := &suggest.Set{All: r.result.Display.GroupOf(r.result.Display.All[0])}
	r.expectIn(group, "p: first = read(c)", "p: fourth = read(c)")
}

func TestOnlyAGuessFadesWhenItIsPassedOver(t *testing.T) {
	r := plainRig(t)
	guess, deduction := r.guess("(c)", "(a)"), r.deduction("(d)", "(a)")
	r.in.Feedback.Reactions = map[string][]suggest.Reaction{r.path: {
		{Change: guess.Change.Change, Passes: 2},
		{Change: deduction.Change.Change, Passes: 20},
	}}
	r.propose("p", guess, deduction)
	r.expect("p: fourth = read(a)")
}

func TestAfterAnUndoNoNewGuessIsShown(t *testing.T) {
	r := plainRig(t)
	r.propose("p", r.guess("(a)", "(c)"))
	r.expect("p: first = read(c)")

	r.in.Shown = r.result.Display
	r.in.AfterUndo = true
	r.compositions = nil
	r.propose("p", r.guess("(c)", "(a)"), r.deduction("(d)", "(a)"))
	r.expect("p: fourth = read(a)", "p: first = read(c)")
}

func TestANoticeIsShownWhateverTheRankerSays(t *testing.T) {
	r := plainRig(t)
	r.models.Ranker = rankAll(0)
	r.propose("p", withKind(sdk.Notice, r.guess("limit", "")))
	r.expect("p at line 1")
	if s := r.result.Display.All[0]; !s.Notice || s.Reason != "because" || s.Group != 0 {
		t.Errorf("the notice is %+v", s)
	}
}

// withModels has the locator point at the line of c, and the generator write a text for it.
func withModels(r *rig, written string) *fakeGenerator {
	generator := &fakeGenerator{text: written}
	r.models = suggest.Models{
		Locator:   fakeLocator{{Place: r.line("(c)"), Chance: 0.9}},
		Ranker:    rankAll(0.9),
		Generator: generator,
	}
	return generator
}

func TestTheModelsFindAPlaceAndWriteItsText(t *testing.T) {
	const written, pointer = "generator: third = read(a)", "locator at line 5"
	for _, c := range []struct {
		name, text string
		arrange    func(*rig)
		calls      int
		want       []string
	}{
		{"a likely place", "read(a)", func(*rig) {}, 1, []string{written}},
		{"a coined name", "read(invented)", func(*rig) {}, 1, []string{pointer}},
		{"a text that does not parse", "read(a", func(*rig) {}, 1, []string{pointer}},
		{"an unlikely place", "read(a)", func(r *rig) { r.models.Ranker = rankAll(0.2) }, 0, nil},
		{"the generator is off", "read(a)", func(r *rig) { r.in.Disabled = []string{"generator"} }, 0, []string{pointer}},
		{"the locator is off", "read(a)", func(r *rig) { r.in.Disabled = []string{"locator"} }, 0, nil},
		{"a deduction has the place", "read(a)", func(r *rig) {
			r.propose("p", r.deduction("(c)", "(b)"))
		}, 0, []string{"p: third = read(b)"}},
		{"a composition finds no text safe", "read(a)", func(r *rig) {
			r.propose("p", withKind(sdk.Jump, r.deduction("(c)", "")))
		}, 1, []string{"p at line 5"}},
		{"a veto marks a namesake", "read(a)", func(r *rig) {
			r.propose("p", withKind(sdk.Veto, r.deduction("third", "limit")))
		}, 0, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := plainRig(t)
			generator := withModels(r, "third = "+c.text+"\n")
			c.arrange(r)
			r.expect(c.want...)
			if generator.calls != c.calls {
				t.Errorf("the generator was called %d times", generator.calls)
			}
		})
	}
}

func TestAVetoHoldsAgainstAnotherCompositionWithAndWithoutTheRanker(t *testing.T) {
	for _, ranker := range []suggest.Ranker{nil, rankAll(0.9)} {
		r := plainRig(t)
		r.models.Ranker = ranker
		r.propose("p", withKind(sdk.Veto, r.deduction("third", "limit")))
		r.propose("q", r.guess("third", "limit"), r.guess("fourth", "limit"))
		r.expect("q: limit = read(d)")
	}
}

func TestAnEndpointMayKnowNamesThatTheProjectLacks(t *testing.T) {
	r := plainRig(t)
	withModels(r, "")
	r.models.Generator = nil
	r.budget.Endpoint = &fakeGenerator{text: "third = read(c).casefold()\n"}
	r.expect("endpoint: third = read(c).casefold()")
}

func TestARequestForWeakSuggestionsLeavesTheDisplayAlone(t *testing.T) {
	r := plainRig(t)
	weak, weakest := r.guess("(c)", "(a)"), r.guess("(d)", "(a)")
	weak.Confidence = 0.2
	weakest.Confidence = 0.05
	r.propose("p", r.guess("(a)", "(b)"), weak, weakest)
	r.budget.MinConfidence = new(0.1)
	r.budget.Withheld = true
	r.expect("p: first = read(b)")
	r.expectIn(r.result.Answer, "p: first = read(b)", "p: third = read(a)")
	r.expectIn(r.result.Withheld, "p: fourth = read(a)")
	if best := r.trace.BestWithheld; best == nil || best.Confidence != weak.Confidence {
		t.Errorf("the best that is withheld is %+v", best)
	}
}

func TestAFailingCompositionCostsOnlyItselfAndIsInTheTrace(t *testing.T) {
	r := plainRig(t)
	broken := errors.New("broken")
	r.propose("failing")
	r.compositions[0].Run = func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) { return nil, broken }
	r.propose("p", r.deduction("(d)", "(a)"))
	r.expect("p: fourth = read(a)")
	if !slices.ContainsFunc(r.trace.Stages, func(s suggest.Stage) bool { return errors.Is(s.Err, broken) }) {
		t.Errorf("the stages are %+v", r.trace.Stages)
	}
}

func TestAQuickRunLeavesASlowCompositionAndTheModelsForLater(t *testing.T) {
	r := plainRig(t)
	withModels(r, "third = read(a)\n")
	r.budget.Quick = true
	r.propose("slow")
	r.compositions[0].Run = func(ctx context.Context, _ *sdk.Pass) ([]sdk.Suggestion, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	r.propose("p", r.deduction("(d)", "(a)"))
	r.expect("p: fourth = read(a)")
	if !r.result.Partial {
		t.Error("the result is not marked as partial")
	}
}

func TestTheTraceHasEachStageWithItsCandidates(t *testing.T) {
	r := plainRig(t)
	withModels(r, "third = read(a)\n")
	r.propose("p", r.deduction("(a)", "(b)"))
	r.run()
	candidates := map[string]int{}
	for _, stage := range r.trace.Stages {
		candidates[stage.Name] = max(candidates[stage.Name], len(stage.Candidates))
	}
	for name, want := range map[string]int{"invoke": 0, "p": 1, "locator": 1, "generator": 1, "select": 2} {
		if got, traced := candidates[name]; !traced || got != want {
			t.Errorf("the stage %s should have %d candidates: %v", name, want, candidates)
		}
	}
}
