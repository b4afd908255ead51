// Command ensue-lang-php serves package php as a plugin. ensue starts it.
package main

import (
	"github.com/ensue-lsp/ensue/languages/php"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() { transport.ServeAdapter(php.Adapter) }
