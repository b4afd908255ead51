package rust

import (
	"regexp"
	"strings"
)

// misplaced matches what the grammar lets pass and the compiler does not: dyn in the bound of a type parameter, and a
// type parameter that is the placeholder '_. Both come of repeating an edit where a name is declared and not used.
var misplaced = regexp.MustCompile(`\b[A-Z]\w*\s*:\s*dyn\s|\b(impl|(struct|enum|trait|fn)\s+\w+)\s*<'_[,>]`)

// countMisplaced counts such errors in a text, outside the comments that end a line.
func countMisplaced(source string) int {
	count := 0
	for line := range strings.Lines(source) {
		code, _, _ := strings.Cut(line, "//")
		if (strings.Contains(code, "dyn") || strings.Contains(code, "'_")) && misplaced.MatchString(code) {
			count++
		}
	}
	return count
}
