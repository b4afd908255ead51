// Command ensue-mention serves the mention composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/mention"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(mention.Composition) }
