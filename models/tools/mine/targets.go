package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the invoker's samples as the TRACE paper's RQ4 has them. docs/accuracy.md states the protocol.

const (
	targetsPerCommit = 3
	backgroundHunks  = 2
)

// mineTargets writes a sample for each of a few hunks of a commit, which is made after up to two others.
func (w *watcher) mineTargets(ctx context.Context, r *rehearsal, random *rand.Rand) error {
	request := session.Request{Limit: 1, Wait: session.DefaultWait, Finish: true}
	count := len(r.commit.hunks)
	for _, target := range random.Perm(count)[:min(count, targetsPerCommit)] {
		others := slices.DeleteFunc(random.Perm(count), func(i int) bool { return i == target })
		background := others[:min(len(others), random.IntN(backgroundHunks+1))]
		r.makeOnly(nil, append(slices.Clip(background), target))
		row := feature.NewContext(r.Input(request), w.parser).InvokerRow(ctx)

		// The invoker reads all those hunks, but the tools are invoked at the target alone.
		remaining := r.makeOnly(background, []int{target})
		w.trace = suggest.Trace{}
		if _, err := r.Suggest(request)(ctx); err != nil {
			return err
		}
		if len(w.trace.Edits) > 0 { // a hunk that only changes white space is no edit
			w.out.write("invoker", row, targetLabels(w.trace, remaining))
		}
	}
	return nil
}

// targetLabels returns for each class whether its tool has led to a remaining hunk, and then whether the rules call
// for it, as in the invoker's other samples.
func targetLabels(trace suggest.Trace, remaining []replay.Hunk) []byte {
	found := map[sdk.Trigger]bool{}
	for _, stage := range trace.Stages {
		for _, c := range stage.Candidates {
			isPlace := stage.Composition && c.Action != sdk.Veto && c.Action != sdk.Notice
			if isPlace && overlapsHunk(trace.Input.Text(c.Path), c.Span, hunksIn(c.Path, remaining)) {
				found[classOf(c, trace.Input)] = true
			}
		}
	}
	var labels, byRules []byte
	for _, class := range feature.Classes {
		labels = append(labels, bit(found[class]))
		byRules = append(byRules, bit(trace.ByRules[class]))
	}
	return append(labels, byRules...)
}

// overlapsHunk reports whether a span shares a line with a hunk of its file. A gap counts with the lines beside it.
func overlapsHunk(content string, span text.Span, hunks []replay.Hunk) bool {
	if len(hunks) == 0 {
		return false
	}
	place := replay.PlaceOf(hunks[0].Path, content, span)
	lines := text.Span{Start: place.Start, End: place.End}
	return slices.ContainsFunc(hunks, func(h replay.Hunk) bool {
		own := text.Span{Start: h.Start, End: h.End}
		return own.Overlaps(lines) || own.Contains(lines) || lines.Contains(own)
	})
}

func (w *watcher) keepTrace(trace suggest.Trace) { w.trace = trace }
