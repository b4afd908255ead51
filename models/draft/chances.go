package draft

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads the decoder's output for one step. A word can be copied from any token that has it, be copied in
// another style from any that has its stem, or be written, so its chance is a sum.

// negligible is the chance below which a way to a word is not followed.
const negligible = 1e-5

// nextWords returns the words that can come next, each once.
func (s *Source) nextWords(chances []float32) (words []Text) {
	// add sums the chance into that of the same word among some of them, or else appends the word.
	add := func(word string, chance float64, among []Text) {
		if chance <= negligible || word == "" || word == start {
			return
		}
		if at := slices.IndexFunc(among, func(t Text) bool { return t.Text == word }); at >= 0 {
			words[at].Chance += chance
		} else {
			words = append(words, Text{Text: word, Chance: chance})
		}
	}
	var copied, restyled [SourceTokens]float64
	for i := range s.tokens {
		copied[s.words[i]] += float64(chances[outCopy+i])
		restyled[s.stems[i]] += float64(chances[outRestyle+i])
	}
	for i := range s.tokens {
		k := &s.tokens[i]
		add(k.text, copied[i], words)
		if restyled[i] <= negligible || !hasStyles(k.stem) {
			continue
		}
		for n, style := range styles {
			if chance := restyled[i] * float64(chances[outStyle+n]); chance > negligible {
				add(style.of(k.stem), chance, words)
			}
		}
	}

	// Hundreds of words may be written, so each is looked for only among the few that can also be copied.
	copies := len(words)
	for id, word := range Words() {
		add(word, float64(chances[outWrite+id]), words[:copies])
	}
	return words
}

// chanceOf returns the chance of one word. A word that there is no way to counts as one of all such.
func (s *Source) chanceOf(word string, chances []float32) (chance float64) {
	label := s.labelOf(word)
	if label.id != 0 || label.first == 0 && label.styles == 0 {
		chance = float64(chances[outWrite+label.id])
	}
	var style float64
	for n := range styles {
		style += float64(chances[outStyle+n]) * float64(label.styles>>n&1)
	}
	for i := 1; i < len(s.tokens); i++ {
		if s.words[i] == label.first {
			chance += float64(chances[outCopy+i])
		}
		if s.stems[i] == label.firstOfStem {
			chance += style * float64(chances[outRestyle+i])
		}
	}
	return chance
}

// endsInName reports whether a piece is one that a name can go on from.
func endsInName(piece string) bool {
	letters, _ := continuation(piece)
	return text.IsName(letters)
}
