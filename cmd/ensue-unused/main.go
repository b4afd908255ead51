// Command ensue-unused serves the unused composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/unused"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(unused.Composition) }
