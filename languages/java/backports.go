package java

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// backports are for the valid syntax that the grammar does not know.
var backports = []syntax.Backport{
	// Patterns: final variables, qualified records, and several types.
	syntax.ReadAs(`(?:\bcase|[(,])\s*(final)\s`, ""),
	syntax.Excuse(`\b(?:case|instanceof)\s+((?:\w+\.)+)[A-Z]\w*\(`, ""),
	syntax.Excuse(`\bcase\s+[\w.]+\s+_((?:\s*,\s*[\w.]+\s+_)+)`, ""),

	syntax.ReadAs(`[;}]\s*(?:(s)uper|(t)his)\(`, "_"), // after other statements of a constructor
	syntax.Excuse(`\bimport\s+(module)\s+\w`, ""),
	syntax.Excuse(`(@[\w.]*\w)\s*\.\.\.`, ""),
}

func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	return grammar.ParseWith(backports, path, source, errorsOnly)
}
