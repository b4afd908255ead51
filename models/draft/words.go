package draft

import (
	_ "embed"
	"encoding/binary"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// words are the tokens that can be written without copying, the commonest first. `mine words` makes the list.
//
//go:embed words.txt
var words string

// Vocabulary is the number of word ids. Id 0 stands for any other token.
const Vocabulary = 1536

// These are no tokens of a text, since each has a space in it.
const (
	start = "the start"
	end   = "the end"
)

// Words returns the text of each word id.
var Words = sync.OnceValue(func() []string {
	all := append([]string{"", start, end, lineEnd}, strings.Fields(words)...)
	return append(head(all, Vocabulary), make([]string, max(0, Vocabulary-len(all)))...)
})

var vocabulary = sync.OnceValue(func() map[string]int {
	ids := map[string]int{}
	for id, word := range Words() {
		if word != "" {
			ids[word] = id
		}
	}
	return ids
})

func appendWord(row []byte, word string) []byte {
	return binary.LittleEndian.AppendUint16(row, uint16(vocabulary()[word]))
}

// shapeOf says how a word is spelt: its case, and the number of its parts.
func shapeOf(word string) byte {
	if !text.IsWord(word) {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(word)
	return byte(1 + flag(unicode.IsUpper(first)) + 2*flag(strings.ContainsFunc(word, unicode.IsLower)) + 4*flag(unicode.IsDigit(first)) +
		8*flag(strings.Contains(word, "_")) + 16*min(len(text.LowerParts(word)), 3))
}

// The shape of the rows.
const (
	// TokenWidth is that of a token in the encoder's input: a word id, the index of its first occurrence, and a byte for each trait.
	TokenWidth = 2 + 1 + 12
	// StepWidth is that of the decoder's input: word ids, indices of source tokens, traits, and how each source token relates to the step.
	StepWidth = 2*stepWords + stepPlaces + stepTraits + SourceTokens
	// StepOutputs is the number of chances for one step: to copy each token, to write each word, and of each gap before the last token.
	// The first step has no last token, and gives in their place the chance of each [Verdict].
	StepOutputs = SourceTokens + Vocabulary + gaps

	stepWords  = 5
	stepPlaces = 2
	stepTraits = 8
	maxStep    = 3
	gaps       = 2 + 2*maxStep + 1 + 1 // none, a space, each step of indentation, and as in the source
)

// Layout tells the training code where the parts of each row lie.
var Layout = map[string]int{
	"words": Vocabulary, "source_tokens": SourceTokens, "token_width": TokenWidth, "step_words": stepWords, "step_places": stepPlaces,
	"step_traits": stepTraits, "relations": relations, "gaps": gaps, "generator": SourceTokens * TokenWidth,
}
