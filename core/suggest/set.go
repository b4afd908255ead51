package suggest

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Suggestions share the editor's "next problem" key with real errors, so few are shown at a time.
const (
	maxShownPerFile = 5
	maxShown        = 20
)

// A Suggestion is one hunk that should change, as an editor gets it.
type Suggestion struct {
	ID int
	sdk.Change
	Kind Kind
	// Jump marks a place without a text.
	Jump bool
	// Notice marks a message at the user's edit, with nothing to go to. Jump is set too.
	Notice       bool
	Alternatives []string
	Confidence   float64
	Source       string
	Reason       string
	// Group is shared by the deductions that Apply all takes together, or is 0.
	Group int
	// Rule names the change of which a guess is one site, or is "". The user can ask for all its sites.
	Rule   string
	Clues  map[string]float64
	Passes int // how often the user has edited something else instead
	// Begun says that the user is typing it by hand, and that this is the rest.
	Begun bool
	// Cause is the place of the edit that it follows from, and CauseID that edit's ID.
	Cause   Place
	CauseID int
}

// A Set is the suggestions for one state of the text, best first. It never changes.
type Set struct {
	All []Suggestion
	// Texts holds the text of each file that a suggestion, its cause or LastEdit is in.
	Texts    map[string]string
	LastEdit Place
	// Rule is the likeliest that has a site left, whether or not that is among All, or "".
	Rule string
	// Withheld are the best of those that were too weak, if a request asked for them.
	Withheld []Suggestion
}

// Shown returns the suggestions that an editor is shown.
func (s *Set) Shown() []Suggestion {
	var shown []Suggestion
	perFile := map[string]int{}
	for _, suggestion := range s.All {
		if suggestion.Notice {
			shown = append(shown, suggestion) // it says why something else is missing, so it has no rival
			continue
		}
		perFile[suggestion.Path]++
		if perFile[suggestion.Path] <= maxShownPerFile && len(shown) < maxShown {
			shown = append(shown, suggestion)
		}
	}
	return shown
}

// Find returns the suggestion with an ID.
func (s *Set) Find(id int) (Suggestion, bool) {
	for _, suggestion := range s.All {
		if suggestion.ID == id {
			return suggestion, true
		}
	}
	return Suggestion{}, false
}

// HasFrom reports whether a source has a suggestion in s.
func (s *Set) HasFrom(source string) bool {
	return slices.ContainsFunc(s.All, func(suggestion Suggestion) bool { return suggestion.Source == source })
}

// GroupOf returns the suggestions that can be applied together with one, itself among them.
func (s *Set) GroupOf(one Suggestion) []Suggestion {
	if one.Group == 0 {
		return []Suggestion{one}
	}
	return s.Filter(func(other Suggestion) bool { return other.Group == one.Group }).All
}

// Filter returns a copy of s with the suggestions that keep accepts.
func (s *Set) Filter(keep func(Suggestion) bool) *Set {
	next := &Set{Texts: map[string]string{}, LastEdit: s.LastEdit, Rule: s.Rule}
	keepText := func(path string) {
		if content, known := s.Texts[path]; known {
			next.Texts[path] = content
		}
	}
	keepText(s.LastEdit.Path)
	for _, suggestion := range s.All {
		if keep(suggestion) {
			next.All = append(next.All, suggestion)
			keepText(suggestion.Path)
			keepText(suggestion.Cause.Path)
		}
	}
	return next
}
