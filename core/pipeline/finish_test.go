package pipeline_test

import (
	"errors"
	"testing"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// stillTyping makes the rig's edit the one in progress.
func (r *rig) stillTyping(form sdk.TypingForm) {
	edit := r.in.Edits[0]
	r.in.Typing = &history.Typing{PartialEdit: sdk.PartialEdit{Edit: edit, Cursor: edit.Span.End - 1, Form: form}}
}

func finished(chance float64) fakeInvoker {
	return fakeInvoker{progress: suggest.Progress{Finished: chance}}
}

func TestNothingFollowsFromAnUnfinishedEdit(t *testing.T) {
	failing := fakeInvoker{progress: suggest.Progress{Finished: 1}, err: errors.New("broken")}
	for _, c := range []struct {
		name, before, after string
		form                sdk.TypingForm
		invoker             suggest.Invoker
		followed            bool
	}{
		{"a whole value", "1", "2", sdk.InPlace, nil, true},
		{"an open bracket", "1", "max(1", sdk.InPlace, nil, false},
		{"a missing operand", "1", "1 + * ", sdk.InPlace, nil, false},
		{"a copy that is not adapted", "1\n", "1\nthird = read(c)\n", sdk.PastedBlock, nil, false},
		{"a copy that is adapted", "1\n", "1\nfifth = read(c)\n", sdk.PastedBlock, nil, true},
		{"the invoker doubts it", "1", "2", sdk.InPlace, finished(0.09), false},
		{"the invoker is at its threshold", "1", "2", sdk.InPlace, finished(0.1), true},
		{"a line that is commented out", "limit", "# limit", sdk.CommentedOut, finished(1), false},
		{"the invoker fails on a whole value", "1", "2", sdk.InPlace, failing, true},
		{"the invoker fails on an open bracket", "1", "max(1", sdk.InPlace, failing, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, plainFile, c.before, c.after)
			r.models.Invoker = c.invoker
			r.propose("p", r.deduction("(d)", "(a)"))
			r.stillTyping(c.form)
			if c.followed {
				r.expect("p: fourth = read(a)")
			} else {
				r.expect()
			}
			if r.in.Typing.Finished || len(r.in.Edits) != 1 {
				t.Error("the run has changed its input")
			}
		})
	}
}

func TestWhileAnEditIsUnfinishedACurrentDisplayCostsNoComposition(t *testing.T) {
	r := plainRig(t)
	r.models.Invoker = finished(0)
	r.propose("p")
	r.stillTyping(sdk.InPlace)
	r.in.ShownIsCurrent = true
	r.run()
	if !r.result.Unchanged || len(r.trace.Stages) != 1 {
		t.Errorf("the result is %+v, after the stages %+v", r.result, r.trace.Stages)
	}
}

func TestAPlaceThatWasTypedPastGetsAnotherGuessOnlyWhenTheEditIsSurelyWhole(t *testing.T) {
	for chance, want := range map[float64][]string{
		0.79: {"p: fourth = read(a)"},
		0.8:  {"p: fourth = read(a)", "p: third = read(a, b)"},
	} {
		r := plainRig(t)
		r.models.Invoker = fakeInvoker{progress: suggest.Progress{Finished: 1, Whole: chance}}
		r.stillTyping(sdk.InPlace)
		r.in.Feedback.Reactions = map[string][]suggest.Reaction{r.path: {
			{Change: r.guess("(c)", "(a)").Change.Change, Superseded: true},
			{Change: r.guess("(d)", "(b)").Change.Change, Superseded: true},
		}}
		r.propose("p", r.guess("(c)", "(a, b)"), r.deduction("(d)", "(a)"))
		r.expect(want...)
	}
}

func TestOnlyDeductionsFollowFromAChangeInLinesThatNeedMore(t *testing.T) {
	for chance, want := range map[float64][]string{
		0.19: {"p: fourth = read(a)"},
		0.2:  {"p: fourth = read(a)", "p: third = read(a, b)"},
	} {
		r := plainRig(t)
		r.models.Invoker = fakeInvoker{progress: suggest.Progress{Finished: 1, Whole: chance}}
		r.stillTyping(sdk.InPlace)
		r.propose("p", r.guess("(c)", "(a, b)"), r.deduction("(d)", "(a)"))
		r.expect(want...)
	}
}

func TestNoGuessFollowsFromAHalfWrittenComment(t *testing.T) {
	for _, c := range []struct {
		name, comment, lastInserted string
		followed                    bool
	}{
		{"within a sentence", "# reads all of the", "e", false},
		{"one word", "# writes", "s", true},
		{"at its end", "# reads all of it.", ".", true},
		{"after its end", "# reads all of it. ", " ", true},
		{"pasted", "# reads all of the", " all of the", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, "# reads\n"+plainFile, "# reads", c.comment)
			r.models.Invoker = fakeInvoker{progress: suggest.Progress{Finished: 1, Whole: 1}}
			r.stillTyping(sdk.InPlace)
			r.in.Typing.Cursor = len(c.comment)
			r.in.Typing.LastInserted = c.lastInserted
			r.propose("p", r.guess("(c)", "(a)"))
			if c.followed {
				r.expect("p: third = read(a)")
			} else {
				r.expect()
			}
		})
	}
}
