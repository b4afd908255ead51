// Command ensue-rename serves the rename composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/rename"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(rename.Composition) }
