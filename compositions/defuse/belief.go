package defuse

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says how far each kind of suggestion is believed, and makes the suggestions.

// A belief is the confidence of a suggestion, and its kind. Nothing filters a deduction, and Apply all takes it.
type belief struct {
	chance float64
	guess  bool
}

// The beliefs at a place that surely belongs to the function.
var (
	deduced      = belief{chance: 0.8}  // the text follows from the signature alone
	fromScope    = belief{chance: 0.7}  // an argument is a variable of the parameter's name
	passedByCall = belief{chance: 0.5}  // a parameter is added for the variable that a call passes
	needsEdit    = belief{chance: 0.37} // the place must change, in a way that cannot be deduced
	orphaned     = belief{chance: 0.45} // the server says that it uses what was removed
	// The place must change and no text is safe. From 0.5 up the host keeps the texts of guesses away.
	needsUser = belief{chance: 0.6}

	fromExample = belief{0.55, true} // an argument is the one given at another call
	fromCall    = belief{0.5, true}  // the parameters are made to fit a call, though the call may be what is wrong
	fromType    = belief{0.45, true} // an argument is the only variable of the parameter's type
	optional    = belief{0.35, true} // the code works without it
	mayNeedEdit = belief{0.32, true}
	weakGuess   = belief{0.03, true}
)

// A guess that is this likely is one that a user would miss.
const evidentChance = 0.4

// trust is the chance that a place belongs to a symbol.
var trust = map[sdk.Certainty]float64{sdk.Confirmed: 1, sdk.Scoped: 0.97, sdk.Likely: 0.9, sdk.Possible: 0.2}

// at returns the belief for a place that may belong to a namesake.
func (b belief) at(certainty sdk.Certainty) belief {
	return belief{b.chance * trust[certainty], b.guess || certainty < sdk.Scoped}
}

// and returns the belief in something that rests on both.
func (b belief) and(o belief) belief { return belief{min(b.chance, o.chance), b.guess || o.guess} }

// guessIf makes b a guess where there is a doubt.
func (b belief) guessIf(doubt bool) belief { return belief{b.chance, b.guess || doubt} }

// A motive is why suggestions are made.
type motive struct {
	reason, group string
	cause         int
}

// but adds to the reason why a place has no text.
func (m motive) but(obstacle string) motive {
	m.reason += ", but " + obstacle
	return m
}

func (q *inquiry) add(kind sdk.SuggestionKind, m motive, path string, change text.Change, b belief) {
	s := sdk.Suggestion{
		Change: sdk.Change{Path: path, Change: change}, Kind: kind, Confidence: b.chance, Guess: b.guess,
		Reason: m.reason, Group: m.group, Cause: m.cause,
	}
	if b.guess && b.chance >= evidentChance {
		s.Clues = map[string]float64{sdk.Evident: 1}
	}
	q.found = append(q.found, s)
}

func (q *inquiry) suggest(m motive, f *sdk.File, change text.Change, b belief) {
	q.add(sdk.Replace, m, f.Path, change, b)
}

func (q *inquiry) point(m motive, f *sdk.File, span text.Span, b belief) {
	q.add(sdk.Jump, m, f.Path, text.Change{Span: span}, b)
}

// veto keeps the other sources from making a change that would be wrong.
func (q *inquiry) veto(m motive, f *sdk.File, change text.Change) {
	q.add(sdk.Veto, m, f.Path, change, needsUser)
}
