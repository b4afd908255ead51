package pipeline

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gathers every site of one rule, for a preview. The user decides on those, so no model scores them.

// everywhereLimit is how long a composition has for that. It may have to parse thousands of files.
const everywhereLimit = time.Minute

// Everywhere returns all that follows from a rule, or from that of the newest edit if rule is "". The set is empty if
// no composition knows one. Its texts do not overlap, and each file parses with them as well as it does now.
func (p *Pipeline) Everywhere(
	ctx context.Context, in *suggest.Input, budget Budget, rule string,
) (*suggest.Set, error) {
	r := p.newRun(in, budget)
	ctx, stop := context.WithTimeout(ctx, everywhereLimit)
	defer stop()
	serverCtx, stopAskingServer := context.WithTimeout(ctx, budget.ServerWait)
	defer stopAskingServer()
	pass := &sdk.Pass{
		Host:       host.New(serverCtx, host.Options{Log: r.Log, Input: in, Parser: r.Parser, Cache: r.serverCache}),
		Roots:      in.Snapshot.Roots(),
		Edits:      in.Edits,
		Accepted:   in.Accepted,
		Dismissed:  in.Feedback.Dismissals(),
		Intent:     in.Intent,
		Everywhere: true,
		Rule:       rule,
	}
	best := &suggest.Set{}
	for _, composition := range r.Compositions() {
		if len(in.Edits) == 0 || in.Disables(composition.Name) || !slices.Contains(composition.Triggers, sdk.Everywhere) {
			continue
		}
		suggestions, err := composition.Run(ctx, pass)
		if err != nil {
			return nil, fmt.Errorf("the plugin %s failed: %w", composition.Name, err)
		}
		// A composition that does not know the rule answers with one of its own.
		if len(suggestions) > 0 && (len(best.All) == 0 || suggestions[0].Rule == rule) {
			best = r.previewOf(ctx, composition.Name, suggestions)
		}
	}
	return best, ctx.Err()
}

func (r *run) previewOf(ctx context.Context, source string, suggestions []sdk.Suggestion) *suggest.Set {
	cause := r.in.Edit(suggestions[0].Cause)
	set := &suggest.Set{Rule: suggestions[0].Rule, Texts: map[string]string{cause.Path: r.in.Text(cause.Path)}}
	byFile := map[string][]sdk.Suggestion{}
	for _, s := range suggestions[:min(len(suggestions), maxSuggestions)] {
		f := r.in.Snapshot.File(s.Path)
		if f != nil && isWellFormed(f.Text, s) && s.Kind != sdk.Veto && r.in.Snapshot.Together(cause.Path, s.Path) {
			byFile[s.Path] = append(byFile[s.Path], s)
			set.Texts[s.Path] = f.Text
		}
	}
	paths := slices.Sorted(maps.Keys(byFile))
	checked := make([][]suggest.Suggestion, len(paths))
	fault.Each(len(paths), runtime.NumCPU(), func(i int) {
		checked[i] = r.checkFile(ctx, source, paths[i], byFile[paths[i]])
	})
	set.All = slices.Concat(checked...)
	return set
}

// checkFile returns the suggestions for one file. If its changes do not go together, it returns one place instead.
func (r *run) checkFile(ctx context.Context, source, path string, suggestions []sdk.Suggestion) []suggest.Suggestion {
	content := r.in.Text(path)
	var all []suggest.Suggestion
	var changes []text.Change
	mayBreak := false
	for _, s := range suggestions {
		next := suggest.Suggestion{Change: s.Change, Source: source, Reason: text.Squeeze(s.Reason)}
		next.Jump = s.Kind != sdk.Replace
		next.Notice = s.Kind == sdk.Notice
		if !next.Jump {
			next.Kind = suggest.Guess
			next.Text = text.WithLineEndsOf(content, s.Text)
			next.Change.Change = text.Narrow(content, next.Change.Change)
			changes = append(changes, next.Change.Change)
			mayBreak = mayBreak || !r.onlySwapsNames(next.Change)
		}
		all = append(all, next)
	}
	text.Sort(changes)
	if text.Valid(content, changes...) && (!mayBreak || !r.breaksSyntax(ctx, path, changes...)) {
		return all
	}
	place := suggest.Suggestion{Change: all[0].Change, Jump: true, Source: source}
	place.Reason = "the file would not parse with its changes"
	return []suggest.Suggestion{place}
}
