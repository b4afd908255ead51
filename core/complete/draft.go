package complete

import (
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/models/ghost"
)

// This file makes ghost text from what the user's endpoint has written. It passes the checks that the built-in text
// does, except that a larger model may know a library's names which the project has never used.

// EndpointPolicy asks for more than [DefaultPolicy], since a language model's own probabilities take no account of how
// often the user wants nothing at all.
var EndpointPolicy = Policy{
	Line: 0.4, NextLine: 0.5, MoreLines: 0.6, Explicit: 0.1,
	AcceptCost: 1.5, OpenCost: 1.5, WholeLine: 1,
}

// HasRoom reports whether any text could be shown for the request. If not, the endpoint need not be asked.
func (r *Request) HasRoom() bool { return ghost.HasRoom(&r.Context) }

// FromDraft returns the part of a draft that fits and that its model is sure of.
// Without probabilities that is one line.
func (r *Request) FromDraft(draft endpoint.Draft) (Completion, bool) {
	cuts, _ := ghost.Fit(&r.Context, draft.Text, draft.Ended)
	var options []ghost.Option
	for _, cut := range cuts {
		if !draft.Scored && cut.Lines > cuts[0].Lines {
			break
		}
		if r.Allows(cut.Change) {
			cut.Probability = draft.Probability(cut.Length)
			options = append(options, cut.Option)
		}
	}
	best, ok := EndpointPolicy.choose(options, r.input.Explicit)
	return Completion{Change: best.Change, Probability: best.Probability}, ok
}

// WantsMore reports whether a longer draft could give a better text. Each token costs the server time.
func (r *Request) WantsMore(draft endpoint.Draft) bool {
	cuts, mayGrow := ghost.Fit(&r.Context, draft.Text, draft.Ended)
	if !draft.Scored {
		return mayGrow && (len(cuts) == 0 || !cuts[len(cuts)-1].EndsLine && cuts[len(cuts)-1].Lines == cuts[0].Lines)
	}
	return mayGrow && draft.Probability(len(draft.Text)) >= EndpointPolicy.threshold(0, r.input.Explicit)
}
