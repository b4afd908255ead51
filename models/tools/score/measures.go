package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxGram = 4
	// CrystalBLEU leaves out this many of the commonest n-grams.
	trivialGrams = 500
)

// compare returns the share of texts that have the true tokens, and the mean number of tokens to insert, delete or replace.
func compare(said, truth [][]string) (exact, distance float64) {
	for i := range said {
		letters := map[string]rune{}
		spell := func(tokens []string) string {
			var b strings.Builder
			for _, t := range tokens {
				letters[t] = cmp.Or(letters[t], rune(0x10000+len(letters)))
				b.WriteRune(letters[t])
			}
			return b.String()
		}
		d := levenshtein.ComputeDistance(spell(said[i]), spell(truth[i]))
		if distance += float64(d); d == 0 {
			exact++
		}
	}
	return exact / float64(len(said)), distance / float64(len(said))
}

func grams(n int, texts ...[]string) map[string]int {
	counts := map[string]int{}
	for _, tokens := range texts {
		for i := range len(tokens) - n + 1 {
			counts[strings.Join(tokens[i:i+n], " ")]++
		}
	}
	return counts
}

// crystalBLEU is BLEU over all texts, without the n-grams that are commonest in the true ones.
func crystalBLEU(said, truth [][]string, trivial int) float64 {
	common := map[string]int{}
	for n := 1; n <= maxGram; n++ {
		maps.Copy(common, grams(n, truth...))
	}
	ranked := slices.SortedFunc(maps.Keys(common), func(a, b string) int { return cmp.Or(common[b]-common[a], strings.Compare(a, b)) })
	for _, gram := range ranked[min(trivial, len(ranked)):] {
		delete(common, gram)
	}
	sum := 0.0
	for n := 1; n <= maxGram; n++ {
		matched, all := 0, 0
		for i := range said {
			wanted := grams(n, truth[i])
			for gram, count := range grams(n, said[i]) {
				if common[gram] == 0 {
					matched, all = matched+min(count, wanted[gram]), all+count
				}
			}
		}
		sum += math.Log(float64(matched)/float64(max(all, 1))) / maxGram
	}
	brevity := 1 - float64(len(slices.Concat(truth...)))/float64(max(len(slices.Concat(said...)), 1))
	return math.Exp(sum + min(brevity, 0))
}
