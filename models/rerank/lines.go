package rerank

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A line is known by two hashes: of its tokens, and of its shape, in which all words are alike.
type line struct{ exact, shape uint64 }

// linesOf yields each line of some tokens that has a word. A bare bracket says nothing, since every file has one.
func linesOf(tokens []string) iter.Seq[line] {
	const prime = 1099511628211
	return func(yield func(line) bool) {
		l, hasWord := line{shape: 1}, false
		for _, token := range tokens {
			hash := xxhash.Sum64String(token)
			l.exact = l.exact*prime + hash
			if text.IsWord(token) {
				hash, hasWord = 0, true
			}
			l.shape = l.shape*prime + hash
			if token != lineEnd {
				continue
			}
			if hasWord && !yield(l) {
				return
			}
			l, hasWord = line{shape: 1}, false
		}
	}
}

// linesOnlyIn returns the lines of some tokens that others lack.
func linesOnlyIn(tokens, others []string) []line {
	shared := slices.Collect(linesOf(others))
	return slices.DeleteFunc(slices.Collect(linesOf(tokens)), func(l line) bool { return slices.Contains(shared, l) })
}

// A lineSet holds both hashes of each of its lines.
type lineSet map[uint64]bool

func (s lineSet) add(tokens []string) {
	for l := range linesOf(tokens) {
		s[l.exact] = true
		s[l.shape] = true
	}
}

// shares returns the share of some lines that the set has, and that whose shape it has.
func (s lineSet) shares(lines []line) []float32 {
	return []float32{
		shareOf(lines, func(l line) bool { return s[l.exact] }),
		shareOf(lines, func(l line) bool { return s[l.shape] }),
	}
}

// shareOf returns the share of the items that pass a test, or -1 if there are none.
func shareOf[T any](items []T, test func(T) bool) float32 {
	if len(items) == 0 {
		return -1
	}
	return float32(countOf(items, test)) / float32(len(items))
}

func countOf[T any](items []T, test func(T) bool) (count int) {
	for _, item := range items {
		if test(item) {
			count++
		}
	}
	return count
}
