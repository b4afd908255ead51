package golang

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// backports are for the valid syntax that the grammar does not know.
var backports = []syntax.Backport{
	// new(expression) is then an ordinary call.
	syntax.ReadAs(`\b(n)ew\(`, "N"),
	// A generic alias.
	syntax.ReadAs(`\w\[\w+(?:,\s*\w+)*\s[^=\n]+\]\s*(=)`, ""),
}

func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	return grammar.ParseWith(backports, path, source, errorsOnly)
}
