// Package policy decides how confident ensue is of each candidate, and which of them are shown.
//
// It is pure: it reads no file, keeps no state and calls no model. Every number that shapes or gates a score is a
// field of [Policy], and [Default] is the one table of their values.
package policy

import "github.com/ensue-lsp/ensue/plugins/sdk"

// A Policy is the thresholds and factors by which candidates are scored and chosen.
type Policy struct {
	// UserThreshold, unless 0, is the user's setting. It stands in for Plausible and Guess as what a suggestion needs.
	UserThreshold float64

	// Plausible is what a source must state for a deduction to be shown. Without the ranker it holds for guesses too.
	// It is also what the ranker must give a text for a place that the locator would else point at.
	Plausible float64
	// Guess is what the ranker must give a guess.
	Guess float64
	// LocatorPlace is what it must give a place that only the locator found. Such a place has no text and only a
	// vague reason, so a wrong one costs the user more reading.
	LocatorPlace float64
	// EvidentGuess is what it must give a guess that its source marks as evident. Commits hold few textbook
	// repetitions, so the ranker underrates what a user would miss most.
	EvidentGuess float64
	// BlockingPlace is the confidence from which a deduction without a text keeps guesses' texts off its lines.
	// Its source has looked at the place, and found no text that is safe.
	BlockingPlace float64
	// MergeRatio is how near the confidences of two withheld neighbours must be for them to become one hunk.
	MergeRatio float64

	// ExactWeight is what a whole right text is worth in the order of suggestions, where the right place is worth 1.
	ExactWeight float64
	// PassDecay is what is left of a guess's prior each time that the user edits something else instead.
	PassDecay float64
	// BiasRate is the step by which an accept or a dismissal moves the log odds of a source's guesses, and MaxBias
	// how far they can fall. A source that has lost Distrust no longer has its evident guesses shown on its word.
	BiasRate, MaxBias, Distrust float64

	// Finished is the invoker's probability from which an edit that the user is still at is followed. It is low,
	// since nothing tells a user that ensue is waiting for more.
	Finished float64
	// Whole is the probability that nothing is left to change around the cursor from which guesses follow too, and
	// not only deductions. A guess repeats all of an edit, so it is wrong until the edit is whole.
	Whole float64
	// LikelyWhole is that probability below which a guess cannot count as evident.
	LikelyWhole float64
	// SurelyWhole is that probability for a place at which the user has typed on past a guess.
	SurelyWhole float64
	// Invoke is the invoker's probability from which the compositions of a trigger run. On the tuning repositories,
	// the runs below these bring more wrong suggestions than right ones.
	Invoke map[sdk.Trigger]float64
	// InvokeAll runs those compositions whatever the invoker or the rules say, as the mining of its samples must.
	InvokeAll bool
	// RankerLift is how many times likelier than its prior the ranker may find a guess. Weaker ones are not worth
	// its time.
	RankerLift float64
	// GeneratorLift is the same for the generator's opinion of a place.
	GeneratorLift float64
	// GeneratedPlaces is how many places it reads in a run at most.
	GeneratedPlaces int
	// SettledText is the chance of being a whole hunk from which a text needs no second opinion.
	SettledText float64
	// GeneratedText is the least chance of a text that the generator's search keeps.
	GeneratedText float64

	// GoodRewrite is the confidence from which a rewrite is made without showing it first. From the same chance, given
	// that its place changes, a withheld text stands in for a withheld pointer.
	GoodRewrite float64
	// GeneratorShare is the generator's part in a rewrite's confidence where a composition has a text too.
	GeneratorShare float64
	// SmoothingText and SmoothingPlace are added to the ranker's chances of a text and of its place, before the one
	// is divided by the other.
	SmoothingText, SmoothingPlace float64
	// EndpointRewrite stands for the confidence that an endpoint does not state.
	EndpointRewrite float64
}

// Default returns the policy that ensue serves with.
func Default() Policy {
	return Policy{
		Plausible:     0.3,
		Guess:         0.38,
		LocatorPlace:  0.6,
		EvidentGuess:  0.15,
		BlockingPlace: 0.5,
		MergeRatio:    0.6,

		ExactWeight: 2,
		PassDecay:   0.35,
		BiasRate:    0.5,
		MaxBias:     2,
		Distrust:    1.5,

		Finished:    0.1,
		Whole:       0.2,
		LikelyWhole: 0.4,
		SurelyWhole: 0.8,
		Invoke: map[sdk.Trigger]float64{
			sdk.VariableRename: 0.03,
			sdk.FunctionRename: 0.03,
			sdk.DefUse:         0.01,
			sdk.Clone:          0.02,
		},
		RankerLift:      250,
		GeneratorLift:   1.5,
		GeneratedPlaces: 2,
		SettledText:     0.6,
		GeneratedText:   0.03,

		GoodRewrite:     0.1,
		GeneratorShare:  0.5,
		SmoothingText:   0.02,
		SmoothingPlace:  0.05,
		EndpointRewrite: 0.5,
	}
}
