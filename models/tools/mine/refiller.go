package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxBlank = 6
	// CodeEditor blanks 30% of each function. Here that is the most, since real fixes mostly change one place.
	maxBlankedShare = 0.3
	// So many tokens on each side of a blank are compared.
	blankContext = 4
	// Of the places that have the two tokens before a blank, so many are looked at.
	maxFillSites = 150
)

// A refiller is a language model for blanks that reads both sides. Its guesses are what a project has elsewhere between
// the same tokens, so they mostly parse, and use names that exist.
type refiller struct {
	words  []string
	spaces []string            // before each word
	sites  map[[2]string][]int // the indexes of the words that follow two others
}

func newRefiller() *refiller { return &refiller{sites: map[[2]string][]int{}} }

func (m *refiller) learn(content string) {
	at := 0
	for t := range text.Tokens(content) {
		if n := len(m.words); n >= 2 {
			before := [2]string(m.words[n-2:])
			m.sites[before] = append(m.sites[before], n)
		}
		m.words = append(m.words, t.Text)
		m.spaces = append(m.spaces, content[at:t.Start])
		at = t.End()
	}
}

// refill returns the likeliest text for a blank among some words, other than what stands there. It may be empty.
func (m *refiller) refill(words []string, blank text.Span, random *rand.Rand) (best string, found bool) {
	original := words[blank.Start:blank.End]
	sites := m.sites[[2]string(words[blank.Start-2:])]
	votes := map[string]float64{}
	for range min(len(sites), maxFillSites) {
		site := sites[random.IntN(len(sites))]
		left := commonSuffix(m.words[:site], words[:blank.Start])
		for to := site; to <= site+maxBlank && to < len(m.words); to++ {
			filling := m.words[site:to]
			if to > site && strings.Contains(m.spaces[to-1], "\n") {
				break
			}
			right := commonPrefix(m.words[to:], words[blank.End:])
			if right == 0 || slices.Equal(filling, original) || unmatched(filling) != unmatched(original) {
				continue
			}
			guess := m.spell(site, to)
			votes[guess] += math.Pow(3, float64(left+right))
			if !found || votes[guess] > votes[best] {
				best, found = guess, true
			}
		}
	}
	return best, found
}

// spell returns a run of the learned words, with the spaces before each.
func (m *refiller) spell(from, to int) string {
	var run strings.Builder
	for i := from; i < to; i++ {
		run.WriteString(m.spaces[i] + m.words[i])
	}
	return run.String()
}

func commonPrefix(a, b []string) (n int) {
	for n < min(len(a), len(b), blankContext) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []string) (n int) {
	for n < min(len(a), len(b), blankContext) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// unmatched returns the brackets and quotes among some words that have no partner there.
func unmatched(words []string) (open string) {
	openers := map[string]string{")": "(", "]": "[", "}": "{", `"`: `"`, "'": "'", "`": "`"}
	for _, word := range words {
		opener, closes := openers[word]
		if closes && strings.HasSuffix(open, opener) {
			open = strings.TrimSuffix(open, opener)
		} else if closes || word == "(" || word == "[" || word == "{" {
			open += word
		}
	}
	return open
}

// damage refills some blanks in a text, each within a line.
func (m *refiller) damage(lines string, random *rand.Rand) string {
	tokens := text.LexAll(lines)
	words := text.Texts(tokens)
	budget := max(1, int(random.Float64()*random.Float64()*maxBlankedShare*float64(len(words))))
	var blanks []text.Span
	var changes []text.Change
	for _, at := range random.Perm(len(words)) {
		blank := text.Span{Start: at, End: at + random.IntN(maxBlank+1)}
		if at < 2 || blank.End >= len(words) || slices.ContainsFunc(blanks, blank.Touches) {
			continue
		}
		change := text.Change{Span: text.Span{Start: tokens[at-1].End(), End: tokens[blank.End-1].End()}}
		if strings.Contains(change.In(lines), "\n") {
			continue
		}
		filling, found := m.refill(words, blank, random)
		if !found {
			continue
		}
		change.Text = filling
		if text.IsWord(lines[change.End:]) { // or it could join the word before it
			change.Text += " "
		}
		blanks = append(blanks, blank)
		changes = append(changes, change)
		budget -= max(1, blank.Len())
		if budget <= 0 {
			break
		}
	}
	text.Sort(changes)
	return text.Apply(lines, changes...)
}
