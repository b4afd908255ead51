package sdk

// NewNames is a clue for a guess that brings in a name on purpose, such as the field _depth for a parameter depth.
// Without it the host drops a guess with a name that the project does not have.
const NewNames = "new-names"

// Explains is a clue for a [Veto] by which a composition says that it knows all that follows from the edit that is the
// veto's Cause. Other compositions' guesses from that edit are dropped, wherever they are.
const Explains = "explains"

// NeedsWholeEdit is a clue for a guess that is wrong until the edit that is its Cause is whole, such as one that
// repeats that edit. While the user may still be at that edit, the host holds it back, even if it is [Expected].
const NeedsWholeEdit = "needs-whole-edit"

// Clues helps to fill [Suggestion.Clues]. A composition's own are named "family.clue", and lie between 0 and 1.
type Clues map[string]float64

// Flag sets a clue to 1 if something holds, and otherwise leaves it out.
func (c Clues) Flag(name string, holds bool) {
	if holds {
		c[name] = 1
	}
}
