// Command ensue-lang-csharp serves package csharp as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/csharp"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(csharp.Adapter) }
