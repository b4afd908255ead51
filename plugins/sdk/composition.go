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

// A Pass is one run of a composition, on one state of the project.
type Pass struct {
	Host
	Edits     []Edit // newest first, never empty
	Dismissed []Dismissal
	Intent    string // what the user says they are doing, or ""
	// Wanted, unless empty, are the only files in which suggestions count.
	Wanted []string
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
)

// Evident is a clue by which a composition with the trigger [Clone] marks so plain a repetition that it is to be
// shown on its word. Any other composition says so with a confidence of 0.5 or more.
const Evident = "evident"

// A Suggestion is one place that should change. The host merges neighbours of
// one group, fits line ends, and drops what breaks a file or was dismissed.
type Suggestion struct {
	Change
	Kind SuggestionKind
	// Confidence is the chance, from 0 to 1, that the user makes this edit.
	Confidence float64
	Reason     string
	// Group is any key shared by suggestions that can be applied together, or "".
	Group string
	// Cause is the ID of the edit that this follows from. While the user types
	// in that edit again, the suggestion is withdrawn.
	Cause int
	// Confirmed says that the language server proves the code broken until
	// this is done. It is then shown however long it has been passed over.
	Confirmed bool
	// Clues are what the confidence was made from, if the composition cares to say.
	Clues map[string]float64
}
