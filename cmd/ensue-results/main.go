// Command ensue-results serves the results composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/results"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(results.Composition) }
