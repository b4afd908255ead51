package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps the suggestions on show true of the text between one run and the next.

// withEarlier returns a set with those suggestions of an earlier one for whose places it has none.
func withEarlier(set, earlier *suggest.Set) *suggest.Set {
	next := set.Filter(func(suggest.Suggestion) bool { return true })
	groups := 0
	for _, s := range set.All {
		groups = max(groups, s.Group)
	}
	for _, s := range earlier.All {
		samePlace := func(other suggest.Suggestion) bool { return other.Path == s.Path && other.Touches(s.Span) }
		if slices.ContainsFunc(set.All, samePlace) {
			continue
		}
		if s.Group != 0 {
			s.Group += groups
		}
		next.All = append(next.All, s)
		next.Texts[s.Path] = earlier.Texts[s.Path]
		next.Texts[s.Cause.Path] = earlier.Texts[s.Cause.Path]
	}
	return next
}

// A revision is some changes to one file.
type revision struct {
	path          string
	before, after string
	changes       []text.Change
	// smallest is the one change that amounts to them all.
	smallest text.Change
	// accepted says that the changes are suggestions, which leave the others as they were.
	accepted bool
	// followsSuggestion says that they are a step in typing one by hand, which leaves the others too.
	followsSuggestion bool
}

// moveSet returns a set after a revision. A suggestion is withdrawn if the revision reaches the edit that it
// follows from, or its own lines, unless the user is typing it there.
func moveSet(set *suggest.Set, r revision) *suggest.Set {
	next := &suggest.Set{Texts: maps.Clone(set.Texts), LastEdit: r.move(set.LastEdit), Rule: set.Rule}
	next.Texts[r.path] = r.after
	next.All = make([]suggest.Suggestion, 0, len(set.All))
	for _, s := range set.All {
		if moved, holds := moveSuggestion(s, r); holds {
			moved.Cause = r.move(s.Cause)
			next.All = append(next.All, moved)
		}
	}
	return next
}

func moveSuggestion(s suggest.Suggestion, r revision) (moved suggest.Suggestion, holds bool) {
	if s.Path == r.path && r.withdraws(s.Span) {
		return shorten(s, r)
	}
	s.Begun = false
	s.Span = r.move(suggest.Place{Path: s.Path, Span: s.Span}).Span
	return s, !r.amends(s.Cause)
}

// amends reports whether the user has typed in the lines of an edit.
func (r revision) amends(edit suggest.Place) bool {
	return edit.Path == r.path && !r.accepted && !r.followsSuggestion && r.reaches(edit.Span)
}

// move returns where a place lies after r.
func (r revision) move(place suggest.Place) suggest.Place {
	if place.Path == r.path {
		place.Span, _ = text.Move(place.Span, r.changes...)
	}
	return place
}

// withdraws reports whether a suggestion for a span no longer holds after r.
func (r revision) withdraws(span text.Span) bool {
	if !r.accepted || span.Empty() {
		return r.reaches(span)
	}
	return slices.ContainsFunc(r.changes, func(c text.Change) bool { return c.Overlaps(span) })
}

// worksOn reports whether r is at the place of a suggestion.
func (r revision) worksOn(span text.Span) bool {
	// A line that is typed in begins at the end of the line above.
	opensLine := span.Empty() && span.Start > 0 && r.reaches(text.Span{Start: span.Start - 1, End: span.Start})
	return opensLine || r.reaches(span)
}

// reaches reports whether r alters the lines of a span, or the gap between lines that the span is.
func (r revision) reaches(span text.Span) bool {
	isGap := span.Empty() && text.LineStart(r.before, span.Start) == span.Start
	lines := text.WholeLines(r.before, span)
	return slices.ContainsFunc(r.changes, func(c text.Change) bool {
		if isGap {
			return c.Touches(span)
		}
		if c.Empty() && c.Start == lines.Start {
			return c.Text[len(c.Text)-1] != '\n' // whole lines above leave it alone
		}
		appends := c.Start == len(r.before) && lines.End == len(r.before) && !strings.HasSuffix(r.before, "\n")
		return c.Overlaps(lines) || appends
	})
}
