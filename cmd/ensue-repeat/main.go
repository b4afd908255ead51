// Command ensue-repeat serves the repeat composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/repeat"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(repeat.Composition) }
