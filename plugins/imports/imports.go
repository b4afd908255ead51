// Package imports adds an import to a file or takes one out, in the layout that the file has, and works out how one
// file must write the module that another imports. It serves any composition whose edits need imports.
package imports

import "github.com/ensue-lsp/ensue/plugins/sdk"

// The adapters' names, for the rules that hold in one language only.
const (
	golang = "go"
	python = "python"
)

// A Source is an import in some file that can be copied.
type Source struct {
	*sdk.Import
	File *sdk.File
	// Written is the module as the file that needs the import must write it; see [ModuleFrom].
	Written string
}

// ItemText returns the part of the statement that is about the imported name.
func (s Source) ItemText() string { return s.Item.In(s.File.Text) }
