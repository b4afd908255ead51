// Command ensue-cases serves the cases composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/cases"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(cases.Composition) }
