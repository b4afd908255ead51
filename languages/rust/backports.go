package rust

import "github.com/ensue-lsp/ensue/plugins/syntax"

// backports are for the valid syntax that the grammar does not know.
var backports = []syntax.Backport{
	syntax.ReadAs(`\b(unsafe)\s+extern\s*(?:"[^"\n]*")?\s*\{`, ""),
	syntax.ReadAs(`\b(safe)\s+(?:fn|static)\s`, ""),
	syntax.ReadAs(`(\+\s*use\s*<\s*>)`, ""),
	syntax.ReadAs(`\b(async)\s+(?:move\s*)?\|`, ""),
	syntax.ReadAs(`&\s*(?:(raw\s+const)|(raw)\s+mut)\s`, ""),
	syntax.ReadAs(`\bconst\s+\w+\s*:\s*\w+\s*(=\s*(?:\d+|true|false))\s*[,>]`, ""),
	syntax.ReadAs(`\b(where)\s*\{`, ""),
	syntax.Excuse(`\b(where\s[^;{]*);`, ""),
	syntax.Excuse(`\b(for\s*<[^>]*>)\s*(?:move\s*)?\|`, ""),

	// Patterns: a range without a start, an attribute on a field, and the rest of a struct that is assigned to.
	syntax.ReadAs(`[,|{]\s*(\.\.=?)[\w'-]+\s*(?:=>|\|)`, ""),
	syntax.ReadAs(`(#\[cfg\([^\]]*\)\])\s*(?:ref\s+|mut\s+)*\w+\s*[,:}]`, ""),
	syntax.ReadAs(`(,\s*\.\.)\s*\}\s*=[^=>]`, ""),

	// Macros: new fragments, tokens that only they take, and names that are keywords to the grammar.
	syntax.ReadAs(`\$\w+:(?:expr(_2021)|pat(_param))`, ""),
	syntax.ReadAs(`(~)|(\$)\s*[^\w\s($]`, "+"),
	syntax.ReadAs(`\b(?:(t)ry|(s)tr)!`, "_"),
}
