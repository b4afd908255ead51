// Command ensue-lang-typescript serves package typescript as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(typescript.Adapter) }
