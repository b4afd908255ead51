// Package diagnostics mends what the recent edits have broken. Imports it
// deduces from syntax, which needs no server and no wait; for the rest it takes
// the server's new diagnostics and their quick fixes.
package diagnostics

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Composition is the diagnostics composition.
var Composition = sdk.Composition{
	Name: "diagnostics", Version: sdk.Version, Run: run,
	Triggers: []sdk.Trigger{sdk.EveryEdit, sdk.NewDiagnostics},
}

// How far each kind of suggestion is believed.
const (
	importJustAdded = 0.7  // the user has added it in another file
	importKnown     = 0.65 // the project imports the name so
	importByServer  = 0.6
	importUnused    = 0.62
	variableUnused  = 0.45
	variableActs    = 0.6 // from 0.5 up the host keeps guesses from deleting the line
	preferredFix    = 0.33
	otherFix        = 0.05
	errorElsewhere  = 0.31
	errorAtHand     = 0.2 // in a file that the user is editing, where the server shows it
)

// The adapters' names, for the rules that hold in one language only.
const (
	golang     = "go"
	python     = "python"
	typescript = "typescript" // and JavaScript
)

// A nameIn is a name in one file.
type nameIn struct{ path, name string }

// An inquiry is one run.
type inquiry struct {
	*sdk.Pass
	revisions []sdk.Revision
	found     []sdk.Suggestion
	// handled holds the names that syntax has seen to, so that the server's word on them is not needed.
	handled map[nameIn]bool
	// borrowed are the imports that are taken from other files, unless the server knows better.
	borrowed []*borrowedImport
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	// Any of the many edits of an Apply all may need an import, or leave one unused.
	whole := *pass
	whole.Edits = slices.Concat(pass.Edits, pass.Accepted)
	pass = &whole
	revisions, err := pass.Revisions(ctx, len(pass.Edits))
	if err != nil {
		return nil, err
	}
	q := &inquiry{Pass: pass, revisions: revisions, handled: map[nameIn]bool{}}
	var await []string
	for i, r := range revisions {
		// It is still being written, and so is all that a server says of it.
		if r.Now.Facts.Errors > r.Before.Facts.Errors {
			if i == 0 {
				return nil, nil
			}
			continue
		}
		unused := unusedIn(r)
		unsure, err := q.addMissing(ctx, r, unused)
		if err != nil {
			return nil, err
		}
		if err := q.followNamespaces(ctx, r); err != nil {
			return nil, err
		}
		q.removeUnused(r.Now, unused)
		q.followUnusedVariables(r)
		if unsure && i == 0 {
			await = append(await, r.Now.Path)
		}
	}
	if err := q.followServer(ctx, await); err != nil {
		return nil, err
	}
	return append(q.found, joined(q.borrowed)...), nil
}
