package results

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says how far each kind of suggestion is believed, and makes the suggestions.

// A belief is the confidence of a suggestion, and its kind.
type belief struct {
	chance float64
	guess  bool
}

var (
	// The text keeps what the place did.
	deduced = belief{chance: 0.85}
	// The place must change, and no text is safe. From 0.5 up the host keeps the texts of guesses away.
	needsUser = belief{chance: 0.6}
	// The place must change, and a guess may say how.
	needsEdit = belief{chance: 0.45}
	// The text is the usual way on, but it changes what a function promises its callers, or how the program fails.
	usual = belief{chance: 0.6, guess: true}
	// It is one of several usual ways, and more often wrong than right. The ranker decides whether it is shown.
	plausible = belief{chance: 0.4, guess: true}
	// The code works without it, or the place may be meant as it is.
	optional = belief{chance: 0.25, guess: true}
)

// at returns the belief in a text for a place that may belong to a namesake.
func (b belief) at(certainty sdk.Certainty) belief {
	switch {
	case certainty >= sdk.Scoped:
		return b
	case certainty == sdk.Likely:
		return belief{chance: 0.9 * b.chance, guess: true}
	}
	return belief{chance: 0.2 * b.chance, guess: true}
}

// A motive is why suggestions are made.
type motive struct {
	reason, group string
	cause         int
}

// because adds to the reason.
func (m motive) because(more string) motive {
	m.reason += ", " + more
	return m
}

func (q *inquiry) add(kind sdk.SuggestionKind, m motive, f *sdk.File, change text.Change, b belief) {
	s := sdk.Suggestion{
		Change: sdk.Change{Path: f.Path, Change: change}, Kind: kind, Confidence: b.chance, Guess: b.guess,
		Reason: m.reason, Group: m.group, Cause: m.cause,
	}
	// The ranker has seen no such guesses, and the code is broken until the user takes one or does better.
	if b.guess && b.chance > plausible.chance {
		s.Clues = map[string]float64{sdk.Expected: 1, sdk.NewNames: 1}
		// A model would copy the user's own edit to this line, and so miss what else the line needs.
		q.veto(m, f, change)
	}
	q.found = append(q.found, s)
}

func (q *inquiry) suggest(m motive, f *sdk.File, change text.Change, b belief) {
	q.add(sdk.Replace, m, f, change, b)
}

// point shows a use without a text. That needs less certainty than a text does: it is enough that nothing else is
// known to have the name.
func (q *inquiry) point(m motive, u sdk.Usage, b belief) {
	if u.Certainty < sdk.Likely {
		b = b.at(u.Certainty)
	}
	q.add(sdk.Jump, m, u.File, text.Change{Span: u.Name}, b)
}

// pointBelowHead marks a call for which a guess changes the function around it, so that it stays marked if the guess
// is dismissed. On that guess's own line the mark must let it through.
func (q *inquiry) pointBelowHead(m motive, s site) {
	if text.LineStart(s.File.Text, s.Name.Start) <= s.File.CodeBefore(s.body.Code.Start).Start {
		q.point(m, s.Usage, needsEdit)
	} else {
		q.point(m, s.Usage, needsUser)
	}
}

// veto keeps the other sources from making a change that would be wrong.
func (q *inquiry) veto(m motive, f *sdk.File, change text.Change) {
	q.add(sdk.Veto, m, f, change, needsUser)
}

func insertion(offset int, inserted string) text.Change {
	return text.Change{Span: text.Span{Start: offset, End: offset}, Text: inserted}
}

// joined returns one change that makes several, so that none of them is accepted alone.
func joined(f *sdk.File, changes ...text.Change) text.Change {
	text.Sort(changes)
	whole := changes[0].Join(changes[len(changes)-1].Span)
	local := make([]text.Change, len(changes))
	for i, change := range changes {
		local[i] = text.Change{Span: change.Shift(-whole.Start), Text: change.Text}
	}
	return text.Change{Span: whole, Text: text.Apply(whole.In(f.Text), local...)}
}
