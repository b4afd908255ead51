// Command ensue-move serves the move composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/move"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(move.Composition) }
