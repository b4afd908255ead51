package relay

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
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

// groupOf returns what Apply all makes when it is chosen at s. At a guess that is nothing.
func groupOf(b *suggest.Set, s suggest.Suggestion) []suggest.Suggestion {
	if s.Kind == suggest.Guess {
		return nil
	}
	return slices.DeleteFunc(b.GroupOf(s), func(o suggest.Suggestion) bool { return !isSafeEdit(o) })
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
