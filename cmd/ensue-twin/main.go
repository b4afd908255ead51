// Command ensue-twin serves the twin composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/twin"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(twin.Composition) }
