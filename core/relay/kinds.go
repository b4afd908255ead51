package relay

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file picks from a board by what can be done with a suggestion: apply it with others, go to it, or only read it.

// isSafeEdit reports whether a suggestion is a deduction with a text, and so may be applied unread.
func isSafeEdit(s suggest.Suggestion) bool { return s.Kind != suggest.Guess && !s.Jump }

// placesOf returns the suggestions that the user can go to, best first.
func placesOf(b *suggest.Set) []suggest.Suggestion {
	return slices.DeleteFunc(slices.Clone(b.All), func(s suggest.Suggestion) bool { return s.Notice })
}

// noticesOf returns the suggestions that are only a message.
func noticesOf(b *suggest.Set) []suggest.Suggestion {
	return slices.DeleteFunc(slices.Clone(b.All), func(s suggest.Suggestion) bool { return !s.Notice })
}

// groupOf returns what Apply all makes when it is chosen at s: its group, and the other groups that follow from the
// same edits, such as the imports that a rename needs. At a guess that is nothing.
func groupOf(b *suggest.Set, s suggest.Suggestion) []suggest.Suggestion {
	if s.Kind == suggest.Guess {
		return nil
	}
	members := b.GroupOf(s)
	if s.Group != 0 {
		causes := map[int]bool{}
		for _, member := range members {
			causes[member.CauseID] = true
		}
		groups := map[int]bool{}
		for _, other := range b.All {
			groups[other.Group] = groups[other.Group] || other.Group != 0 && causes[other.CauseID]
		}
		members = b.Filter(func(other suggest.Suggestion) bool { return groups[other.Group] }).All
	}
	return safeEditsOf(members)
}

// safeEditsOf returns those of some suggestions that may be applied unread, in their order. No two of them overlap.
func safeEditsOf(suggestions []suggest.Suggestion) []suggest.Suggestion {
	var safe []suggest.Suggestion
	taken := map[string][]text.Span{}
	for _, s := range suggestions {
		if isSafeEdit(s) && !slices.ContainsFunc(taken[s.Path], s.Overlaps) {
			taken[s.Path] = append(taken[s.Path], s.Span)
			safe = append(safe, s)
		}
	}
	return safe
}

// byKind returns the places of a board: the deductions, and the guesses.
func byKind(b *suggest.Set) (deductions, guesses []suggest.Suggestion) {
	for _, s := range placesOf(b) {
		if s.Kind == suggest.Guess {
			guesses = append(guesses, s)
		} else {
			deductions = append(deductions, s)
		}
	}
	return deductions, guesses
}

// following returns the place after one in the order of files and lines, or the best if there is no such one.
func following(b *suggest.Set, id int) (suggest.Suggestion, bool) {
	places := placesOf(b)
	if len(places) == 0 {
		return suggest.Suggestion{}, false
	}
	ordered := slices.SortedFunc(slices.Values(places), func(a, b suggest.Suggestion) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Start-b.Start)
	})
	if i := slices.IndexFunc(ordered, func(s suggest.Suggestion) bool { return s.ID == id }); i >= 0 {
		return ordered[(i+1)%len(ordered)], true
	}
	return places[0], true
}

// pathsOf returns the files of some suggestions, in order and each once.
func pathsOf(suggestions []suggest.Suggestion) []string {
	var paths []string
	for _, s := range suggestions {
		paths = append(paths, s.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
