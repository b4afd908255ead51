// Command ensue-lang-go serves package golang as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(golang.Adapter) }
