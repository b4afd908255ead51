package typist

import "math/rand/v2"

// Habits describe a person and their editor. With the zero value, the person selects what must go, types only what
// differs, makes no mistake, and pauses only when a hunk is finished. The editor always indents a new line.
type Habits struct {
	// ClosesBrackets says that the editor adds the closing bracket or quote when the opening one is typed.
	ClosesBrackets bool
	// SplitsBrackets says that a line break after such a bracket also moves the closing one to a line of its own.
	SplitsBrackets bool

	Typos      float64 // the chance that a word is mistyped and corrected
	Backspaces float64 // the chance that a short text is deleted key by key, and not selected
	EditsWords float64 // the chance that the start of a changed word is kept, and only its end is changed
	Retypes    float64 // the chance that a hunk is typed anew from its first difference on
	Pastes     float64 // the chance that new lines begin as a copy of similar ones, if the file has any

	// Pauses scales how often the person pauses. At 1 they do after about one token in eight, and after most lines.
	Pauses float64
}

// RandomHabits returns the habits of some plausible person. They are assumptions, not measurements: the ranges are wide
// so that a model does not come to depend on one way of typing.
func RandomHabits(seed uint64) Habits {
	random := rand.New(rand.NewPCG(seed, 2))
	closes := random.Float64() < 0.6
	return Habits{
		ClosesBrackets: closes,
		SplitsBrackets: closes && random.Float64() < 0.6,
		Typos:          0.04 * random.Float64(),
		Backspaces:     0.6 * random.Float64(),
		EditsWords:     0.6 * random.Float64(),
		Retypes:        0.3 * random.Float64(),
		Pastes:         0.4 + 0.6*random.Float64(),
		Pauses:         0.6 + 0.6*random.Float64(),
	}
}

// The chances of a pause after a keystroke, before [Habits.Pauses] scales them.
const (
	pauseInWord      = 0.012
	pauseAfterSpace  = 0.06
	pauseAfterToken  = 0.1
	pauseAtLineStart = 0.15
	pauseAfterClause = 0.18 // after an opening bracket, a comma or the like
	pauseAfterDelete = 0.25
	pauseAfterTypo   = 0.3
	pauseAtLineEnd   = 0.65
	pauseBeforeMove  = 0.85 // before the cursor goes to another place in the hunk
)
