// Package typist simulates a person who makes a commit's changes to one file, key by key.
//
// A commit shows only finished text, while ensue mostly sees text that is half typed. Models are trained and scored on
// the states that a [Typist] goes through: with pauses, brackets that the editor closed, typos, deleted lines that are
// typed again, and pasted blocks that are then adapted. The same texts, seed and habits always give the same states.
//
//	person := typist.New(before, after, seed, typist.RandomHabits(seed))
//	for state := range person.All() {
//		// Send state.Change to the editor. If state.Paused(), ask for suggestions at state.Cursor.
//	}
//
// To choose the order of the hunks, or to move between the files of a commit, call [Typist.Make] for each hunk.
package typist

import (
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// An Action is what one keystroke does.
type Action string

// The actions of a typist.
const (
	Key     Action = "key"     // types a character or a line break, with whatever the editor adds to it
	Typo    Action = "typo"    // types a wrong character, which is deleted again
	Delete  Action = "delete"  // deletes one character or a selection
	Move    Action = "move"    // steps over a closing bracket that the editor added; the text stays as it is
	Paste   Action = "paste"   // inserts a copy of other lines of the file
	Comment Action = "comment" // comments lines out with the editor's command
)

// MinPause is the shortest delay that counts as a pause. The delays within a burst of typing are shorter.
const MinPause = 500 * time.Millisecond

// A State is the editor after one keystroke.
type State struct {
	Action Action
	Change text.Change // leads from the previous text to Text
	Text   string
	Cursor int           // a byte offset in Text
	Delay  time.Duration // the time until the next keystroke
	Hunk   int           // the hunk that is being made, as an index into [Typist.Hunks]
	// Finished says that the hunk now has the commit's text. It is set in the hunk's last state, which is a pause.
	Finished bool
	// Mistyped says that a typo stands before the cursor.
	Mistyped bool
}

// Paused reports whether the person stops to think or to read after this keystroke.
func (s State) Paused() bool { return s.Delay >= MinPause }

// A Hunk is a run of whole lines that the commit changes.
type Hunk struct {
	Span     text.Span // where it stands in the present text
	Old, New string    // its text before and after the commit
}

// A Typist turns one text into another. It is not safe for concurrent use.
type Typist struct {
	habits Habits
	random *rand.Rand
	text   string
	hunks  []Hunk
	// interrupted says that the text has changed under the keystrokes that were planned.
	interrupted bool
}

// New returns a typist who has the text before in the editor, and wants the text after.
func New(before, after string, seed uint64, habits Habits) *Typist {
	t := &Typist{habits: habits, random: rand.New(rand.NewPCG(seed, 1)), text: before}
	for _, change := range text.DiffLines(before, after) {
		t.hunks = append(t.hunks, Hunk{Span: change.Span, Old: change.In(before), New: change.Text})
	}
	return t
}

// Text returns the present text.
func (t *Typist) Text() string { return t.text }

// Hunks returns all hunks from the top of the file down, whether they are made or not.
func (t *Typist) Hunks() []Hunk { return slices.Clone(t.hunks) }

// Finished reports whether a hunk has the commit's text.
func (t *Typist) Finished(hunk int) bool {
	return t.hunks[hunk].Span.In(t.text) == t.hunks[hunk].New
}

// All makes every hunk, from the top of the file down.
func (t *Typist) All() iter.Seq[State] {
	return func(yield func(State) bool) {
		for hunk := range t.hunks {
			for state := range t.Make(hunk) {
				if !yield(state) {
					return
				}
			}
		}
	}
}

// Make yields the states in which one hunk is made. If the loop is left early, a later call takes the hunk up again.
func (t *Typist) Make(hunk int) iter.Seq[State] {
	return func(yield func(State) bool) {
		for !t.Finished(hunk) {
			t.interrupted = false
			for _, stroke := range t.plan(hunk) {
				if !yield(t.press(hunk, stroke)) {
					return
				}
				if t.interrupted || t.Finished(hunk) {
					break
				}
			}
		}
	}
}

// Accept makes a change that the person did not type, such as a suggestion, and reports whether it could. The change
// must lie within the hunk. It may be called in a loop over [Typist.Make], which then goes on from the new text.
func (t *Typist) Accept(hunk int, change text.Change) bool {
	if !t.hunks[hunk].Span.Contains(change.Span) {
		return false
	}
	t.apply(hunk, change)
	t.interrupted = true
	return true
}

func (t *Typist) press(hunk int, stroke keystroke) State {
	t.apply(hunk, stroke.change)
	state := State{
		Action:   stroke.action,
		Change:   stroke.change,
		Text:     t.text,
		Cursor:   stroke.cursor,
		Hunk:     hunk,
		Finished: t.Finished(hunk),
		Mistyped: stroke.mistyped,
	}
	state.Delay = t.delay(state.Finished || t.random.Float64() < stroke.pauseChance)
	return state
}

func (t *Typist) apply(hunk int, change text.Change) {
	t.text = text.Apply(t.text, change)
	t.hunks[hunk].Span.End += change.Growth()
	for later := hunk + 1; later < len(t.hunks); later++ {
		t.hunks[later].Span = t.hunks[later].Span.Shift(change.Growth())
	}
}

func (t *Typist) delay(pause bool) time.Duration {
	if pause {
		return MinPause + time.Duration(t.random.ExpFloat64()*float64(1500*time.Millisecond))
	}
	return time.Duration(60+t.random.IntN(180)) * time.Millisecond
}
