package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file lets the compositions of [sdk.Pasting] help while pasted lines are adapted. The invoker takes a block for
// unfinished until all of it is adapted, and by then there is nothing left to suggest.

// adaptsPaste reports whether a composition vouches for a candidate as a step in adapting pasted lines. Such a step
// does not wait for the edit to be whole.
func (r *run) adaptsPaste(c suggest.Candidate) bool {
	vouched := !c.FromModel && (c.Kind == suggest.Deduction || c.Features[sdk.Expected] > 0)
	return vouched && slices.ContainsFunc(r.in.Pastes, func(p sdk.Paste) bool { return p.Contains(c.Path, c.Span) })
}

// typesInPaste reports whether the edit in progress is unfinished, and lies in pasted lines.
func (r *run) typesInPaste() bool {
	typing := r.in.Typing
	if typing == nil || typing.Finished || r.in.TypesSuggestion || typing.Form == sdk.CommentedOut {
		return false
	}
	return slices.ContainsFunc(r.in.Pastes, func(p sdk.Paste) bool {
		return p.Path == typing.Path && p.Span.Touches(typing.Span)
	})
}

// withAdaptations adds to the result for the finished edits what follows from an unfinished one in pasted lines.
// edits are all recent edits, that one too.
func (r *run) withAdaptations(ctx context.Context, edits []sdk.Edit, result Result) Result {
	if !r.typesInPaste() || len(edits) == 0 {
		return result
	}
	in := *r.in
	in.Edits = edits
	in.Typing = nil // what is suggested here is meant to lie in the edit in progress
	adapting := r.newRun(&in, r.budget)
	typing := r.in.Typing.PartialEdit
	typing.Finished = r.finishesLine(ctx, edits)
	candidates, sources := adapting.proposeAdaptations(ctx, &typing)
	r.trace.Stages = append(r.trace.Stages, adapting.trace.Stages...)

	display := result.Display
	if result.Unchanged {
		display = r.in.Shown
	}
	if len(candidates) == 0 && !slices.ContainsFunc(sources, display.HasFrom) {
		return result
	}
	set := adapting.selectVisible(ctx, adapting.scoreWithoutRanker(candidates)).Display
	others := display.Filter(func(s suggest.Suggestion) bool { return !slices.Contains(sources, s.Source) })
	result.Display = joinSets(set, others)
	result.Answer = result.Display
	result.Unchanged = false
	return result
}

// finishesLine reports whether the change on the cursor's line would count as finished if that line had not been
// pasted. Asked so, the invoker tells a whole name from a half-typed one.
func (r *run) finishesLine(ctx context.Context, edits []sdk.Edit) bool {
	typing := *r.in.Typing
	content := r.in.Text(typing.Path)
	line := text.LineAt(content, min(typing.Cursor, len(content)))
	i := slices.IndexFunc(r.in.Pastes, func(p sdk.Paste) bool { return p.Contains(typing.Path, line) })
	if i < 0 {
		return false
	}
	original, changed := originalLine(r.in.Pastes[i], content, line)
	if !changed {
		return false
	}
	typing.Form = sdk.InPlace
	typing.Pasted = ""
	typing.Amends = false
	typing.Span = line
	typing.Before = original
	typing.After = line.In(content)
	typing.Blocks = history.Align(typing.Before, typing.After)
	in := *r.in
	in.Edits = edits
	in.Typing = &typing
	progress, _ := r.newRun(&in, r.budget).progress(ctx, &typing) // the first stage has reported a failing invoker
	return progress.Finished >= r.policy.Finished
}

// originalLine returns what a line of a paste was when it was pasted, if the user has changed it in place.
func originalLine(paste sdk.Paste, content string, line text.Span) (string, bool) {
	line = line.Shift(-paste.Span.Start)
	present := paste.Span.In(content)
	for _, undo := range text.DiffLines(present, paste.Original) {
		if !undo.Contains(line) {
			continue
		}
		for _, block := range history.Align(undo.Text, undo.In(present)) {
			if block.New.Shift(undo.Start) == line && !block.Old.Empty() {
				return block.Old.In(undo.Text), true
			}
		}
	}
	return "", false
}

// proposeAdaptations runs the compositions of [sdk.Pasting], and returns their candidates and their names.
func (r *run) proposeAdaptations(ctx context.Context, typing *sdk.PartialEdit) (all []suggest.Scored, names []string) {
	serverCtx, stopAskingServer := context.WithTimeout(ctx, min(r.budget.ServerWait, quickLimit))
	defer stopAskingServer()
	answerer := host.New(serverCtx, host.Options{Log: r.Log, Input: r.in, Parser: r.Parser, Cache: r.serverCache})
	pass := r.newPass(answerer, r.in.Edits)
	pass.Typing = typing
	ctx, stop := withHangLimit(ctx, minHangLimit, answerer)
	defer stop()

	for _, composition := range r.Compositions() {
		if slices.Contains(composition.Triggers, sdk.Pasting) && !r.in.Disables(composition.Name) {
			names = append(names, composition.Name)
			all = append(all, r.runComposition(ctx, composition, pass)...)
		}
	}
	return slices.DeleteFunc(all, func(c suggest.Scored) bool { return !r.adaptsPaste(c.Candidate) }), names
}

// joinSets returns the suggestions of two sets, the deductions first and the notices last. Where both have one for a
// place, that of the first counts.
func joinSets(first, second *suggest.Set) *suggest.Set {
	joined := &suggest.Set{All: slices.Clone(first.All), Texts: maps.Clone(second.Texts), LastEdit: first.LastEdit}
	maps.Copy(joined.Texts, first.Texts)
	groups := 0
	for _, s := range first.All {
		groups = max(groups, s.Group)
	}
	for _, s := range second.All {
		samePlace := func(other suggest.Suggestion) bool { return other.Path == s.Path && other.Touches(s.Span) }
		if slices.ContainsFunc(first.All, samePlace) {
			continue
		}
		if s.Group != 0 {
			s.Group += groups
		}
		joined.All = append(joined.All, s)
	}
	tier := func(s suggest.Suggestion) int {
		if s.Notice {
			return int(suggest.Guess) + 1
		}
		return int(s.Kind)
	}
	slices.SortStableFunc(joined.All, func(a, b suggest.Suggestion) int { return tier(a) - tier(b) })
	return joined
}
