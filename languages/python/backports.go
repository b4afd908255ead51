package python

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// backports are for the valid syntax that the grammar does not know.
var backports = []syntax.Backport{
	syntax.ReadAs(`(?i)\b(?:r(t)|(t)r?)["']`, "f"), // a template string
	// The default of a type parameter is read as a bound.
	syntax.ReadWith(`\b(?:def|class|type)\s+\w+\[((?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*)\]`, '=', ':'),
	syntax.ReadWith(`\bexcept\*?\s+([\w., ]+):`, ',', '|'),
	syntax.ReadAs(`\b(lazy)\s+(?:import|from)\b`, "0;"), // spaces would indent the line
	syntax.ReadAs(`\{\s*(\*\*)[\w.]+\s+for\b`, ""),
}

func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	return grammar.ParseWith(backports, path, source, errorsOnly)
}
