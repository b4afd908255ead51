// Command ensue-lang-java serves package java as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(java.Adapter) }
