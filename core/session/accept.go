package session

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An editor does not say where a change comes from, and some apply a suggestion without any command. So an accept
// is known by its result.

// An offer is a text that the editor may apply.
type offer struct {
	text.Change
	kind suggest.Kind
	// shown is nil if the editor has been given it, and the session has learned from that.
	shown *suggest.Suggestion
}

// recognizeAccept says whether a revision makes exactly one suggestion, or the deductions of Apply all. If so, it
// puts them in the place of the revision's own changes, which come from a diff and may be cut otherwise.
func (s *Session) recognizeAccept(r *revision) history.Origin {
	if s.recognizePreview(r) {
		return history.AcceptedGuess
	}
	var deductions []text.Change
	for _, o := range s.offersIn(r.path) {
		if r.isMadeBy(o.Change) {
			r.accept(o.Change)
			if o.shown != nil {
				s.learnBias(*o.shown, true)
			}
			if o.kind == suggest.Guess {
				return history.AcceptedGuess
			}
			return history.AcceptedDeduction
		}
		if o.kind == suggest.Deduction && o.Fits(r.before) && r.reaches(o.Span) {
			deductions = append(deductions, o.Change)
		}
	}
	text.Sort(deductions)
	deductions = slices.Compact(deductions)
	if len(deductions) > 1 && text.Valid(r.before, deductions...) && text.Apply(r.before, deductions...) == r.after {
		r.accept(deductions...)
		return history.AcceptedDeduction
	}
	return history.Typed
}

// isMadeBy reports whether one change amounts to r. It is asked of each offer at each key, so it copies no text.
func (r *revision) isMadeBy(c text.Change) bool {
	end := c.Start + len(c.Text)
	return c.Fits(r.before) && len(r.before)+c.Growth() == len(r.after) &&
		r.after[c.Start:end] == c.Text && r.after[:c.Start] == r.before[:c.Start] && r.after[end:] == r.before[c.End:]
}

func (r *revision) accept(changes ...text.Change) {
	r.changes = changes
	r.accepted = true
}

// offersIn returns the texts that are on show in a file, and those that the editor has been given to apply.
func (s *Session) offersIn(path string) []offer {
	var offers []offer
	for i := range s.shown.All {
		suggestion := &s.shown.All[i]
		if suggestion.Path != path || suggestion.Jump {
			continue
		}
		offers = append(offers, offer{Change: suggestion.Change.Change, kind: suggestion.Kind, shown: suggestion})
		for _, alternative := range suggestion.Alternatives {
			offers = append(offers, offer{Change: text.Change{Span: suggestion.Span, Text: alternative}, kind: suggest.Guess})
		}
	}
	if file := s.feedback.files[path]; file != nil {
		for _, m := range file.marks {
			if m.Applied {
				offers = append(offers, offer{Change: m.Change, kind: m.kind})
			}
		}
	}
	return offers
}
