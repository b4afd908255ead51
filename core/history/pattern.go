package history

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Replacements returns a key for each distinct run of tokens that a change replaces, whatever stands around it.
func Replacements(before, after string) []string {
	old, now := text.TokenTexts(before), text.TokenTexts(after)
	var keys []string
	for _, h := range text.Diff(old, now) {
		removed, added := old[h.Old.Start:h.Old.End], now[h.New.Start:h.New.End]
		keys = append(keys, strings.Join(removed, " ")+"\t"+strings.Join(added, " "))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Pattern returns a key that is the same for two changes which make the same replacements.
func Pattern(before, after string) string { return strings.Join(Replacements(before, after), "\n") }
