// Command ensue-paste serves the paste composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/paste"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(paste.Composition) }
