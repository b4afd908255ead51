// Command ensue-defuse serves the defuse composition as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/compositions/defuse"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeComposition(defuse.Composition) }
