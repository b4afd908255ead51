package pipeline

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// withKept returns the scored candidates with the guesses that stay on show. Only a veto, a deduction or a new text
// for its place can take one of those away.
func (r *run) withKept(scored, vetoes []suggest.Scored) []suggest.Scored {
	staying := r.in.Kept
	if r.holdsGuessesBack() {
		staying = r.in.Shown.Filter(func(s suggest.Suggestion) bool { return s.Kind == suggest.Guess }).All
		scored = slices.DeleteFunc(scored, func(c suggest.Scored) bool { return c.Kind == suggest.Guess })
	}
	var kept []suggest.Scored
	for _, s := range staying {
		causeStands := r.in.Edit(s.CauseID).ID == s.CauseID
		if causeStands && r.in.Wants(s.Path) && !r.in.Disables(s.Source) {
			kept = append(kept, r.keptCandidate(s))
		}
	}
	return append(scored, r.withoutVetoed(kept, vetoes)...)
}

func (r *run) keptCandidate(s suggest.Suggestion) suggest.Scored {
	content := r.in.Text(s.Path)
	c := suggest.Candidate{
		Change:   s.Change,
		Lines:    s.Span,
		Action:   sdk.Jump,
		Kind:     suggest.Guess,
		Source:   s.Source,
		Prior:    s.Confidence,
		Reason:   s.Reason,
		Rule:     s.Rule,
		Cause:    s.CauseID,
		Features: s.Clues,
	}
	if !s.Jump {
		c.Action = sdk.Replace
		if len(s.Alternatives) > 0 && !s.Empty() {
			c.Change.Change = text.Narrow(content, s.Change.Change) // it was widened for them
		}
		c.Lines = linesOf(content, c.Change.Change)
	}
	// With no priority it gives way to any text that is shown on its merit.
	return suggest.Scored{Candidate: c, Confidence: s.Confidence, Kept: true}
}
