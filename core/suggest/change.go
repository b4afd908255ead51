package suggest

import "github.com/ensue-lsp/ensue/plugins/sdk"

// A ChangedFile is a file of a change that ensue has not watched being made. Its present text is the workspace's.
type ChangedFile struct {
	Path string
	// Before is its text before the change, which is empty for a new file.
	Before string
	// MovedFrom is its earlier path, or "" if it has stayed.
	MovedFrom string
}

// A Review is what follows from a whole change.
type Review struct {
	// Edits and Moves are all those of the change.
	Edits []sdk.Edit
	Moves []sdk.FileMove
	// Candidates are the best for each place, with the weak ones among them. No two are for one place.
	Candidates []Scored
	// Failed names the compositions that gave no answer.
	Failed []string
}
