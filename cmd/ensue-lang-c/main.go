// Command ensue-lang-c serves package c as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(c.Adapter) }
