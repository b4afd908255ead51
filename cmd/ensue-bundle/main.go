// Command ensue-bundle serves several compositions as one plugin. ensue starts it.
//
// Nearly all of them run at each edit, read the edited file, and find nothing to do. In one process they share that
// file, and the memory that each process takes.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/cases"
	"github.com/ensue-lsp/ensue/compositions/field"
	"github.com/ensue-lsp/ensue/compositions/mention"
	"github.com/ensue-lsp/ensue/compositions/migration"
	"github.com/ensue-lsp/ensue/compositions/move"
	"github.com/ensue-lsp/ensue/compositions/paste"
	"github.com/ensue-lsp/ensue/compositions/repeat"
	"github.com/ensue-lsp/ensue/compositions/results"
	"github.com/ensue-lsp/ensue/compositions/twin"
	"github.com/ensue-lsp/ensue/compositions/unused"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() {
	transport.ServeBundle(
		cases.Composition,
		field.Composition,
		mention.Composition,
		migration.Composition,
		move.Composition,
		paste.Composition,
		repeat.Composition,
		results.Composition,
		twin.Composition,
		unused.Composition,
	)
}
