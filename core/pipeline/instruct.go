package pipeline

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/instruction"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Instruct is [Pipeline.Rewrite] where the input's intent is an instruction for these very lines, and no mere hint.
// It returns no text that ignores it. The endpoint's text comes first, then that of the rules, then the generator's.
func (p *Pipeline) Instruct(
	ctx context.Context, in *suggest.Input, budget Budget, place suggest.Place,
) (suggest.Rewrites, error) {
	r := p.newRun(in, budget)
	var answer suggest.Rewrites
	spelled, refusal := r.carryOut(ctx, place)
	if refusal == nil {
		answer.Candidates = []suggest.Rewrite{spelled}
	} else if errors.Is(refusal, instruction.ErrFreeForm) {
		answer.Candidates = p.respectfulRewrites(ctx, in, budget, place)
	}
	if budget.Endpoint != nil {
		answer = r.withEndpointRewrite(ctx, place, answer)
	}
	answer.Candidates = slices.DeleteFunc(answer.Candidates, func(c suggest.Rewrite) bool {
		return c.Source == suggest.SourceEndpoint && len(r.soundRewrites(ctx, place, []suggest.Rewrite{c})) == 0
	})
	// An endpoint speaks for itself.
	if refusal != nil && budget.Endpoint == nil && answer.Trouble == "" {
		answer.Trouble = r.troubleWith(refusal, answer.Candidates)
	}
	return answer, ctx.Err()
}

// troubleWith says why an instruction that the rules have refused has no good text, or "" if it has one.
func (r *run) troubleWith(refusal error, texts []suggest.Rewrite) string {
	if !errors.Is(refusal, instruction.ErrFreeForm) {
		return refusal.Error()
	}
	if len(texts) > 0 && texts[0].Confidence >= r.policy.GoodRewrite {
		return ""
	}
	return "this instruction is beyond the built-in model: name a larger one as endpoint.url, " +
		"or spell the edit out, as in `replace a with b`"
}

// carryOut makes the edit that the instruction spells out.
func (r *run) carryOut(ctx context.Context, place suggest.Place) (suggest.Rewrite, error) {
	f := r.Parser.Parse(ctx, r.in.Snapshot.File(place.Path))
	now, err := instruction.Apply(f, place.Span, r.in.Intent)
	switch {
	case err != nil:
		return suggest.Rewrite{}, err
	case now == place.Span.In(f.Text):
		return suggest.Rewrite{}, errors.New("the lines are so already")
	case r.breaksSyntax(ctx, place.Path, text.Change{Span: place.Span, Text: now}):
		return suggest.Rewrite{}, errors.New("the lines would no longer parse")
	}
	return suggest.Rewrite{Text: now, Confidence: 1, Source: suggest.SourceInstruction}, nil
}

// respectfulRewrites returns the built-in texts that keep to the instruction's words.
func (p *Pipeline) respectfulRewrites(
	ctx context.Context, in *suggest.Input, budget Budget, place suggest.Place,
) []suggest.Rewrite {
	budget.Endpoint = nil
	// Backquotes only mark what is code, and the generator would copy them into it.
	unquoted := *in
	unquoted.Intent = strings.ReplaceAll(in.Intent, "`", "")
	answer, err := p.Rewrite(ctx, &unquoted, budget, place)
	if err != nil { // the lines are too long, so the caller's word holds: they are beyond the built-in model
		return nil
	}
	old := place.Span.In(in.Text(place.Path))
	return slices.DeleteFunc(answer.Candidates, func(c suggest.Rewrite) bool {
		return !instruction.Respects(in.Intent, old, c.Text)
	})
}
