package main

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/typist"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file types commits key by key, for the states that a finished hunk never shows.

const (
	// Some hunks come in one change, as from a refactoring, and some are typed in an editor that adds nothing.
	wholeHunks = 0.15
	bareHunks  = 0.15
	// In some hunks the editor sends only the text at each pause, as those do that wait for one.
	batchedHunks = 0.2
	// People hesitate within a new name far more often than they stop there, and that is long enough for a run.
	hesitation = 0.06
	// Of a hunk with more pauses, about so many become samples. Each then stands for several.
	pausesPerHunk = 4.0

	renamesPerCommit = 3
	// This share of their new names is one word of a longer name.
	shortenedNames = 0.4
	// In this share of the commits the project is only a few files, as a new one is.
	smallProjects = 0.6
)

// A pause is a state in which ensue would look at the edit in progress.
type pause struct {
	cursor suggest.Place
	// finished and whole are the truth of [suggest.Progress].
	finished, whole bool
	// hesitates says that the person types on in a moment.
	hesitates bool
	// weight is the number of pauses that it stands for.
	weight float64
}

// typeHunk makes the ith of the hunks that remain as a person would, and yields at about the wanted number of
// pauses, always at the last. Meanwhile the remaining hunks are those of the present text, the rest of this one too.
func (s *sitting) typeHunk(i int, wanted float64, random *rand.Rand) iter.Seq[pause] {
	return func(yield func(pause) bool) {
		hunk := s.remaining[i]
		path := pathOf(hunk.Path)
		before, _ := s.Text(path)
		change := hunk.Change(text.SplitLines(before))
		goal := text.Apply(before, change)
		others := slices.Delete(slices.Clone(s.remaining), i, i+1)
		rest := replay.Without(s.remaining, i)
		s.blobs[hunk.Path] = ""

		states := statesOf(before, change, random)
		isPause := func(state typist.State) bool {
			inWord := state.Cursor > 0 && text.IsWordByte(state.Text[state.Cursor-1])
			return state.Paused() || inWord && len(states) < 60 && random.Float64() < hesitation
		}
		paused := make([]bool, len(states))
		pauses := 0.0
		for k, state := range states {
			paused[k] = isPause(state)
			pauses += float64(bit(paused[k]))
		}
		weight := max(1, pauses/wanted)
		batched := random.Float64() < batchedHunks

		for k, state := range states {
			if !batched || paused[k] {
				s.Change(path, state.Text)
			}
			p := pause{cursor: suggest.Place{Path: path, Span: text.Span{Start: state.Cursor, End: state.Cursor}}, weight: 1}
			p.hesitates = !state.Paused()
			p.whole = history.SameCode(state.Text, goal)
			p.finished = p.whole || endsChangeInPlace(change.In(before), change, len(before), states[k:])
			if k < len(states)-1 {
				if !paused[k] || random.Float64() >= 1/weight {
					continue
				}
				p.weight = weight
				s.remaining = remainingMidway(others, hunk, before, state.Text, goal)
			} else {
				s.Change(path, goal)
				s.remaining = rest
			}
			if !yield(p) {
				return
			}
		}
	}
}

// endsChangeInPlace reports whether the first of the states that are left has a change within the old lines typed to
// its end: its line is as the author has it, or the person goes on somewhere else.
func endsChangeInPlace(old string, hunk text.Change, sizeBefore int, states []typist.State) bool {
	state := states[0]
	present := state.Text[hunk.Start : hunk.End+len(state.Text)-sizeBefore]
	line := text.LineAt(state.Text, state.Cursor).In(state.Text)
	if strings.Count(present, "\n") != strings.Count(old, "\n") || text.IsBlank(line) || strings.Contains(old, line) {
		return false
	}
	for _, pair := range []string{"()", "[]", "{}"} {
		depth := func(s string) int { return strings.Count(s, pair[:1]) - strings.Count(s, pair[1:]) }
		if depth(present) != depth(old) {
			return false
		}
	}
	if slices.Contains(text.SplitLines(hunk.Text), line) {
		return true
	}
	// Someone who deletes key by key first moves to the end of what must go.
	return len(states) > 1 && state.Action == typist.Key && states[1].Action != typist.Move &&
		!states[1].Change.Touches(text.Span{Start: state.Cursor, End: state.Cursor})
}

// remainingMidway returns the hunks that are left while one is half made: its rest, and the others at their present
// lines.
func remainingMidway(others []replay.Hunk, typed replay.Hunk, before, now, goal string) []replay.Hunk {
	grown := strings.Count(now, "\n") - strings.Count(before, "\n")
	var remaining []replay.Hunk
	for _, hunk := range others {
		if hunk.Path == typed.Path && hunk.Start >= typed.End {
			hunk.Start += grown
			hunk.End += grown
		}
		remaining = append(remaining, hunk)
	}
	for _, change := range text.DiffLines(now, goal) {
		remaining = append(remaining, replay.HunkOf(typed.Path, now, change))
	}
	return remaining
}

// statesOf returns the states through which someone makes a change of whole lines. The last has its result.
func statesOf(before string, change text.Change, random *rand.Rand) []typist.State {
	goal := text.Apply(before, change)
	whole := typist.State{Text: goal, Cursor: change.Start + len(change.Text), Delay: typist.MinPause}
	var states []typist.State
	switch way := random.Float64(); {
	case way < wholeHunks:
	case way < wholeHunks+bareHunks:
		states = bareStates(before, text.Narrow(before, change), random)
	default:
		seed := random.Uint64()
		states = slices.Collect(typist.New(before, goal, seed, typist.RandomHabits(seed)).All())
	}
	if len(states) == 0 {
		return []typist.State{whole}
	}
	states[len(states)-1].Delay = typist.MinPause
	return states
}

// bareStates deletes the old text and types the new one straight through, its line ends and indentation too.
func bareStates(before string, change text.Change, random *rand.Rand) []typist.State {
	const pauseAfterWord, pauseAtLineEnd = 0.1, 0.6
	var states []typist.State
	for typed := 0; typed <= len(change.Text); typed++ {
		next := change.Text[typed:]
		if next != "" && !utf8.RuneStart(next[0]) || typed == 0 && change.Empty() {
			continue
		}
		content := before[:change.Start] + change.Text[:typed] + before[change.End:]
		state := typist.State{Text: content, Cursor: change.Start + typed}
		endsWord := typed == 0 || next != "" && !text.IsWordByte(next[0]) && change.Text[typed-1] > ' '
		endsLine := strings.HasPrefix(next, "\n")
		if endsWord && random.Float64() < pauseAfterWord || endsLine && random.Float64() < pauseAtLineEnd {
			state.Delay = typist.MinPause
		}
		states = append(states, state)
	}
	return states
}

// mineFinishes types a commit and some renames in its files, and writes for each pause how far the edit has come.
func (s *sitting) mineFinishes(ctx context.Context, random *rand.Rand, out *shards) {
	typeFirst := func() {
		for p := range s.typeHunk(0, pausesPerHunk, random) {
			in := s.Input(session.Request{Cursor: p.cursor})
			if in.Typing == nil || in.Typing.ID == 0 {
				continue
			}
			// A long pause is seen twice, first as a short one.
			for _, short := range []bool{true, false} {
				if in.ShortPause = short; short || !p.hesitates {
					row := feature.NewContext(in, s.Parser()).TypingRow(ctx)
					weightInQuarters := byte(min(4*p.weight+0.5, 255))
					out.write("finish", row, []byte{bit(p.finished), bit(p.whole), weightInQuarters})
				}
			}
		}
	}
	path := s.remaining[0].Path
	for len(s.remaining) > 0 {
		typeFirst()
	}
	for range renamesPerCommit {
		if rename, ok := s.madeUpRename(ctx, path, random); ok {
			s.Forget()
			s.remaining = []replay.Hunk{rename}
			typeFirst()
		}
	}
}

// madeUpRename returns a hunk that gives a declaration of a file the name of one in an earlier file. Commits hold
// too few renames to learn from them where a new name ends.
func (s *sitting) madeUpRename(ctx context.Context, name string, random *rand.Rand) (replay.Hunk, bool) {
	file := s.Parser().Parse(ctx, s.Input(session.Request{}).Snapshot.File(pathOf(name)))
	decls := file.Facts.Decls
	if len(decls) == 0 {
		return replay.Hunk{}, false
	}
	for range 20 {
		s.names = append(s.names, decls[random.IntN(len(decls))].Name)
	}
	decl := decls[random.IntN(len(decls))]
	newName := s.names[random.IntN(len(s.names))]
	if parts := slices.Collect(text.Parts(newName)); len(parts) > 1 && random.Float64() < shortenedNames {
		newName = parts[random.IntN(len(parts))].In(newName)
	}
	if !text.IsName(newName) || newName == decl.Name || decl.NameSpan.In(file.Text) != decl.Name {
		return replay.Hunk{}, false
	}
	return replay.HunkOf(name, file.Text, text.Change{Span: decl.NameSpan, Text: newName}), true
}
