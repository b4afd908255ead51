// Command ensue-clone serves the clone composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/clone"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(clone.Composition) }
