package suggest

import (
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Feedback is what the user has made of earlier suggestions.
type Feedback struct {
	// Reactions are kept by path, at their places in the present text.
	Reactions map[string][]Reaction
	// Bias says, for each source, how far accepts and dismissals have moved the log odds of its guesses.
	Bias map[string]float64
}

// A Reaction is what the user has made of one suggestion.
type Reaction struct {
	text.Change
	Source    string
	Dismissed bool // or undone
	// Applied says that the editor was given the change. It may have made it in a buffer that we do not see.
	Applied bool
	// Passes counts how often the user has edited something else while it was on show.
	Passes int
	// Superseded says that it was a guess which went when the user typed on in its cause.
	Superseded bool
}

// Lookup says whether a change must not be offered again, and how often it has been passed over.
// A part of an earlier suggestion counts as that suggestion, and one that was passed over counts in any new form.
// content is the present text of its file.
func (f Feedback) Lookup(change sdk.Change, content string) (refused bool, passes int) {
	for _, reaction := range f.Reactions[change.Path] {
		isPart := reaction.includes(change.Change, content)
		if isPart && (reaction.Dismissed || reaction.Applied) {
			return true, 0
		}
		isNewForm := reaction.Text != "" && (reaction.Overlaps(change.Span) || reaction.Span == change.Span)
		if isPart || isNewForm {
			passes = max(passes, reaction.Passes)
		}
	}
	return false, passes
}

// includes reports whether a change is a part of the one that the user has reacted to. An undo is recorded in whole
// lines, but to undo the right side of `self.size = size` says nothing about the left.
func (r Reaction) includes(change text.Change, content string) bool {
	if !r.Contains(change.Span) || !strings.Contains(r.Text, change.Text) {
		return false
	}
	if r.Change == change || !r.Fits(content) {
		return true
	}
	old := text.Lex(content, r.Span)
	hunks := text.Diff(text.Texts(old), text.Texts(text.LexAll(r.Text)))
	return len(hunks) == 0 || slices.ContainsFunc(hunks, func(hunk text.Hunk) bool {
		// What a hunk changes lies between the tokens that stay.
		changed := r.Span
		if hunk.Old.Start > 0 {
			changed.Start = old[hunk.Old.Start-1].End()
		}
		if hunk.Old.End < len(old) {
			changed.End = old[hunk.Old.End].Start
		}
		return changed.Touches(change.Span)
	})
}

// WasSuperseded reports whether the user has typed on past a guess for some lines.
func (f Feedback) WasSuperseded(path string, lines text.Span) bool {
	return slices.ContainsFunc(f.Reactions[path], func(reaction Reaction) bool {
		return reaction.Superseded && lines.Touches(reaction.Span)
	})
}

// Dismissals returns the suggestions that were turned down, as compositions are told of them.
func (f Feedback) Dismissals() []sdk.Dismissal {
	var all []sdk.Dismissal
	for _, path := range slices.Sorted(maps.Keys(f.Reactions)) {
		for _, reaction := range f.Reactions[path] {
			if reaction.Dismissed {
				change := sdk.Change{Path: path, Change: reaction.Change}
				all = append(all, sdk.Dismissal{Change: change, Source: reaction.Source})
			}
		}
	}
	return all
}
