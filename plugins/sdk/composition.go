// Package sdk is what a plugin author writes against: a [Composition] proposes
// edits, and an [Adapter] describes a language. Neither knows its transport;
// package transport serves one from a one-line main.
package sdk

import (
	"context"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Composition deduces further edits from the recent ones. It keeps no state:
// each run gets all that it may depend on.
type Composition struct {
	Name    string // shown as the source of its suggestions
	Version string
	// Triggers say when to run: whenever any of them holds for a recent edit.
	Triggers []Trigger
	Run      func(context.Context, *Pass) ([]Suggestion, error)
}

// A Trigger is an occasion to run a composition.
type Trigger string

// The invoker's classes, and two occasions that need no invoker. [Labelled] gives more.
const (
	VariableRename Trigger = "variable-rename"
	FunctionRename Trigger = "function-rename"
	DefUse         Trigger = "def-use"
	Clone          Trigger = "clone"
	NewDiagnostics Trigger = "diagnostics"
	EveryEdit      Trigger = "edit"
)

// Everywhere is the trigger of the user's command "Do this everywhere"; see [Pass.Everywhere].
const Everywhere Trigger = "everywhere"

// A Pass is one run of a composition, on one state of the project.
type Pass struct {
	Host
	Edits []Edit // newest first; empty only for a composition with the trigger [FileMoved] or [ServerRenamed]
	// Moves are the files that the user has recently renamed or moved, newest first.
	Moves []FileMove
	// Renames are those that the user has recently had the server make, newest first.
	Renames []ServerRename
	// Accepted are the suggestions that the user has accepted since the oldest of their own Edits, as far as they are
	// too many to be among those. They have no labels.
	Accepted []Edit
	// Typing is the edit that the user is still at, or nil. Nothing should follow from it unless it is finished.
	Typing *PartialEdit
	// Pastes are the pasted or duplicated lines that recent edits lie in, newest first.
	Pastes []Paste

	// Roots are the folders that the editor has opened. See [Pass.Name].
	Roots []string

	Dismissed []Dismissal
	Intent    string // what the user says they are doing, or ""
	// Wanted, unless empty, are the only files in which suggestions count.
	Wanted []string
	// Complete says that the edits are a whole change that its author takes for done, as under `ensue check`.
	// What they have left alone, they have then probably left on purpose.
	Complete bool

	// Everywhere says that the user has asked for a preview of every site of one rule. Only compositions with the
	// trigger [Everywhere] get such a pass. They answer with all the changes that it takes, imports included, with a
	// [Jump] for each place that is left to the user, or with one [Notice] that says why they refuse.
	Everywhere bool
	// Rule is the [Suggestion.Rule] that is asked for. If it is empty, the composition takes that of the newest edit.
	Rule string
}

// A Change is a change to one file.
type Change struct {
	Path string
	text.Change
}

// A Dismissal is a suggestion that the user turned down or undid, at its present place.
type Dismissal struct {
	Change
	Source string // the composition that made it
}

// A SuggestionKind says how to read a suggestion's change.
type SuggestionKind int

const (
	// Replace proposes the change.
	Replace SuggestionKind = iota
	// Jump points at the span and has no text.
	Jump
	// Veto says that the change would be wrong, as at a namesake of a renamed
	// variable. It outweighs any other composition's weaker suggestion of it.
	Veto
	// Notice tells the user the Reason at the span, which is usually in their own edit: that a new name
	// clashes with another, or that a file was left out. It has no text, and is no place to go to.
	Notice
)

// Evident is a clue by which a composition marks a guess as so obvious that a user would miss it. The ranker then
// hides it only if it finds it unlikely.
const Evident = "evident"

// Expected is a clue for a guess that users count on although commits often lack it, such as a comment that follows
// a rename. It is shown on its composition's confidence, until the user passes over it.
const Expected = "expected"

// A Suggestion is one place that should change. The host merges neighbours of
// one group, fits line ends, and drops what breaks a file or was dismissed.
type Suggestion struct {
	Change
	Kind SuggestionKind
	// Guess tells the two kinds of suggestion apart.
	//
	// A deduction, the default, is an edit without which the user's edit is incomplete or broken, and which
	// changes nothing else that the program does. It is shown on the confidence that its composition states,
	// and stays until it is done or dismissed.
	//
	// A guess is an edit that people often make after one like the user's. The ranker decides whether it is
	// shown, it fades when the user passes over it, and Apply all never takes it.
	Guess bool
	// Confidence is the chance, from 0 to 1, that the user makes this edit.
	Confidence float64
	Reason     string
	// Group is any key shared by suggestions that belong together, or "".
	// The code action "Apply all" takes the deductions of one.
	Group string
	// Rule, for a guess that is one of many sites of one change, names that change: "ioutil.ReadFile → os.ReadFile".
	// The user can then ask for it [Everywhere]. Other sources' guesses for its place give way to it. The host does
	// not fade it, since only its composition can tell an edit that passes it over from one that repeats the rule.
	Rule string
	// Cause is the ID of the edit that this follows from. While the user types
	// in that edit again, the suggestion is withdrawn.
	Cause int
	// Confirmed says that the language server proves the code broken until
	// this is done. It is then shown however long it has been passed over.
	Confirmed bool
	// Clues are what the confidence was made from, if the composition cares to say.
	Clues map[string]float64
}
