// Command ensue-lang-python serves package python as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(python.Adapter) }
