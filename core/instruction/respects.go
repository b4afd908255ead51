package instruction

import (
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// editingWords are those that the built-in generator knows from the instructions it is trained on, and articles.
var editingWords = text.Words(`
	a add after also an and be call change do drop from get give include insert instead is it leave make missing needed
	needs not now of out pass prefer remove rename replace rid set should stop switch takes the this to too turn into
	use using with without`)

// Respects reports whether a new text for some lines can be an answer to an instruction.
//
// A small model pastes any word that it is told into the code, as `load(path, errors)` for "handle errors". So a text
// must add a word, each word that it adds must be spelled as code in the instruction, and each that it takes away must
// be named there. The instruction must ask for nothing else.
func Respects(instruction, old, now string) bool {
	named := text.Words(instruction)
	before := countWords(old)
	after := countWords(now)
	addsWord := false
	for word := range after {
		if before[word] > 0 {
			continue
		}
		if !named[word] || !isSpelledAsCode(word, instruction) || standsAlone(word, now) {
			return false
		}
		addsWord = true
	}
	for word, count := range before {
		if after[word] < count && !named[word] {
			return false
		}
	}
	for word := range named {
		isEditingWord := editingWords[strings.ToLower(word)] && !isSpelledAsCode(word, instruction)
		if before[word] == 0 && after[word] == 0 && !isEditingWord {
			return false
		}
	}
	return addsWord
}

// standsAlone reports whether a word has a line to itself. The generator puts it there when it finds no place for it.
func standsAlone(word, lines string) bool {
	for line := range strings.Lines(lines) {
		if strings.Trim(line, " \t\r\n;") == word {
			return true
		}
	}
	return false
}

func countWords(s string) map[string]int {
	counts := map[string]int{}
	for token := range text.Tokens(s) {
		if text.IsWord(token.Text) {
			counts[token.Text]++
		}
	}
	return counts
}

// isSpelledAsCode reports whether a word of an instruction is a number, a name of several parts, or in backquotes.
func isSpelledAsCode(word, instruction string) bool {
	if unicode.IsDigit(rune(word[0])) || len(text.LowerParts(word)) > 1 {
		return true
	}
	for i, piece := range strings.Split(instruction, "`") {
		isQuoted := i%2 == 1
		if isQuoted && text.Words(piece)[word] {
			return true
		}
	}
	return false
}
