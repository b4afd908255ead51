// Command ensue-lang-rust serves package rust as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(rust.Adapter) }
