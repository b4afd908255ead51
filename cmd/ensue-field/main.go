// Command ensue-field serves the field composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/field"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(field.Composition) }
