package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes commits as the people do whom the invoker and the ranker will meet.

const (
	// In this share of the sittings the hunks are typed. In the others each comes in one change.
	typedSittings = 0.7
	// The user takes this share of the right texts that they are shown, and makes the others by hand.
	acceptedTexts = 0.7
	// Of a typed hunk's pauses about so many are samples. More would teach little, as they end in the same edit.
	rankedPauses = 2.0
)

// mineRuns makes a commit as a user would who follows the first suggestion that is at a hunk.
func (w *watcher) mineRuns(ctx context.Context, s *sitting, random *rand.Rand) error {
	w.root = root
	types := s.mode == replay.Live && random.Float64() < typedSittings
	answer := &suggest.Set{}
	ask := func(request session.Request) (err error) {
		w.remaining = s.remaining
		if s.mode == replay.Live || len(s.remaining) > 0 {
			answer, err = s.Suggest(request)(ctx)
		}
		return err
	}
	for len(s.remaining) > 0 {
		next, right := w.firstFound(answer)
		var err error
		switch {
		case right != nil && s.mode == replay.Live && random.Float64() < acceptedTexts:
			err = ask(s.accept(*right))
		case types:
			err = s.typeAndAsk(next, random, ask)
		default:
			err = ask(s.make(next))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// firstFound returns the index of the remaining hunk that the best suggestion is at, or 0 if none is at any. It also
// returns that suggestion, if its text is right.
func (w *watcher) firstFound(answer *suggest.Set) (int, *suggest.Suggestion) {
	for _, suggestion := range answer.All {
		g := w.grade(answer.Texts[suggestion.Path], suggestion.Change, suggestion.Jump)
		if g.Right && !suggestion.Jump {
			return max(g.Gold, 0), &suggestion
		}
		if g.Found {
			return g.Gold, nil
		}
	}
	return 0, nil
}

func (s *sitting) typeAndAsk(i int, random *rand.Rand, ask func(session.Request) error) error {
	for p := range s.typeHunk(i, rankedPauses, random) {
		if err := ask(session.Request{Cursor: p.cursor, Intent: s.intent, Limit: 5}); err != nil {
			return err
		}
	}
	return nil
}

// accept applies a right suggestion, which may be only a part of a hunk, and returns the request that follows.
func (s *sitting) accept(suggestion suggest.Suggestion) session.Request {
	path := suggestion.Path
	content, _ := s.Text(path)
	lines := text.SplitLines(content)
	hunks := hunksIn(path, s.remaining)
	var changes []text.Change
	for _, hunk := range hunks {
		changes = append(changes, hunk.Change(lines))
	}
	text.Sort(changes)
	goal := text.Apply(content, changes...)

	now := text.Apply(content, suggestion.Change.Change)
	name := hunks[0].Path
	var left []replay.Hunk
	for _, change := range text.DiffLines(now, goal) {
		left = append(left, replay.HunkOf(name, now, change))
	}
	others := slices.DeleteFunc(slices.Clone(s.remaining), func(hunk replay.Hunk) bool { return hunk.Path == name })
	s.remaining = append(left, others...)
	s.blobs[name] = ""
	s.Change(path, now)
	return s.request()
}
