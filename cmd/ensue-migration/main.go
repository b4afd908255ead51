// Command ensue-migration serves the migration composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/migration"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(migration.Composition) }
