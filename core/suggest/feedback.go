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
func (f Feedback) Lookup(change sdk.Change) (refused bool, passes int) {
	for _, reaction := range f.Reactions[change.Path] {
		isPart := reaction.Contains(change.Span) && strings.Contains(reaction.Text, change.Text)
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
