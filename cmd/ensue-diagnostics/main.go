// Command ensue-diagnostics serves the diagnostics composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/diagnostics"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(diagnostics.Composition) }
