package typescript

import "github.com/ensue-lsp/ensue/plugins/syntax"

// backports are for the valid syntax that the grammar does not know.
var backports = []syntax.Backport{
	syntax.ReadAs(`\b(await)\s+using\s+\w`, ""),
	syntax.ReadAs(`\b(using)\s+[\w$]+\s*(?:[=:]|of\b)`, "const"),
	syntax.ReadAs(`\bexport\s+(type)\s*\*`, ""),
	syntax.ReadAs(`\bfrom\s*["'][^"'\n]+["']\s*((?:with|assert)\s*\{[^}]*\})`, ""),
	syntax.ReadAs(`\bimport\s+(defer|source)\s+(?:\*|[\w$]+\s+from\b)`, ""),
	syntax.ReadAs(`\b(accessor)\s+[#\w$]`, ""),
	// The variance of a type parameter.
	syntax.ReadAs(`[<,]\s*(in\s+out|in|out)\s+[A-Z]`, ""),
	// An import as a type.
	syntax.Excuse(`\b(import\(["'][^"'\n]*["']\))[.>]`, "M"),
	// With this flag the classes of a regular expression nest.
	syntax.Excuse(`/(\[[^\n]*\])/[a-z]*v\b`, "a"),
}
