package instruction

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Respects reports whether a new text for some lines can be an answer to an instruction: it adds a word, and each
// word that it adds or takes away is one that the instruction names. It may repeat the words of the old lines.
//
// A small model copies and deletes whatever it is told, and this keeps such a text from passing for an answer.
func Respects(instruction, old, now string) bool {
	named := text.Words(strings.ToLower(instruction))
	before, after := text.Words(old), text.Words(now)
	addsWord := false
	for word := range after {
		if before[word] {
			continue
		}
		if !named[strings.ToLower(word)] {
			return false
		}
		addsWord = true
	}
	for word := range before {
		if !after[word] && !named[strings.ToLower(word)] {
			return false
		}
	}
	return addsWord
}
