package draft

import (
	_ "embed"
	"encoding/binary"
	"strings"
	"sync"
)

// words are the pieces that can be written without copying, the commonest first. `mine words` makes the list.
//
//go:embed words.txt
var words string

// Vocabulary is the number of word ids. Id 0 stands for any other piece.
const Vocabulary = 3072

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

func appendWord(row []byte, word string) []byte { return appendNumbers(row, vocabulary()[word]) }

// appendNumbers appends two bytes for each id, index or set.
func appendNumbers(row []byte, numbers ...int) []byte {
	for _, n := range numbers {
		row = binary.LittleEndian.AppendUint16(row, uint16(n))
	}
	return row
}

// The shape of the rows.
const (
	// TokenWidth is that of a token in the encoder's input: the word ids of its piece and its stem; the indexes at
	// which its piece, its stem and its whole word first occur; and a byte for each trait.
	TokenWidth = 2*tokenNumbers + tokenTraits
	// StepWidth is that of the decoder's input: word ids, indexes of source tokens, traits, and how each source token
	// relates to the step.
	StepWidth = 2*stepWords + 2*stepPlaces + stepTraits + SourceTokens

	tokenNumbers = 5
	tokenTraits  = 14
	stepWords    = recentWords + 2
	recentWords  = 4
	stepPlaces   = 2
	stepTraits   = 8
	maxStep      = 3
	gaps         = 2 + 2*maxStep + 1 + 1 // none, a space, each step of indentation, and as in the source
)

// Where the decoder's chances for one step begin. The first three runs share one sum.
const (
	outCopy    = 0                         // to copy each source token as it is
	outRestyle = outCopy + SourceTokens    // to copy it in some style
	outWrite   = outRestyle + SourceTokens // to write each word
	outStyle   = outWrite + Vocabulary     // of each style, given that one is needed
	// outGap is for the gap before the last token. The first step has none, and gives the chance of each [Verdict].
	outGap = outStyle + len(styles)
	// StepOutputs is their number.
	StepOutputs = outGap + gaps
)

// Layout tells the training code where the parts of each row lie.
var Layout = map[string]int{
	"generator":     SourceTokens * TokenWidth,
	"words":         Vocabulary,
	"source_tokens": SourceTokens,
	"token_width":   TokenWidth,
	"step_words":    stepWords,
	"step_places":   stepPlaces,
	"step_traits":   stepTraits,
	"agreements":    agreements,
	"facings":       facings,
	"bearings":      bearings,
	"uses":          2,
	"styles":        len(styles),
	"gaps":          gaps,
}
