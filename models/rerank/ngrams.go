package rerank

import (
	"math"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxOrder is the length of the longest n-gram that is counted.
const maxOrder = 6

const lineEnd = "\n"

// lex returns the tokens of some lines, with one for the end of each line that is not blank.
func lex(lines string) []string {
	tokens := make([]string, 0, len(lines)/3)
	for line := range strings.Lines(lines) {
		before := len(tokens)
		for t := range text.Tokens(line) {
			tokens = append(tokens, t.Text)
		}
		if len(tokens) > before {
			tokens = append(tokens, lineEnd)
		}
	}
	return tokens
}

// A corpus is a kind of text in which n-grams are counted.
type corpus int

const (
	inFile   corpus = iota // without the lines to rewrite
	inNearby               // the part of that which is close to them
	inAfter                // the edits' new lines
	inBefore               // the lines that those replaced
	inIntent
	corpusCount
)

// An ngram is a node of a trie. The trie holds only the n-grams of the texts that are compared, so a corpus is counted
// in one pass, with about one lookup for each token.
type ngram struct {
	next   map[string]*ngram
	counts [corpusCount]int
}

// insert adds the n-grams of some tokens. Item [i][n] of its result is the n-gram of n tokens that ends with token i;
// it is nil if that would begin before the first token.
func (root *ngram) insert(tokens []string) [][maxOrder + 1]*ngram {
	ending := make([][maxOrder + 1]*ngram, len(tokens))
	for start := range tokens {
		node := root
		ending[start][0] = root
		for n, token := range tokens[start:min(start+maxOrder, len(tokens))] {
			if node.next == nil {
				node.next = map[string]*ngram{}
			}
			if node.next[token] == nil {
				node.next[token] = &ngram{}
			}
			node = node.next[token]
			ending[start+n][n+1] = node
		}
	}
	return ending
}

// count notes each occurrence of the trie's n-grams in a passage of a corpus.
func (root *ngram) count(in corpus, tokens []string) {
	root.counts[in] += len(tokens)
	for start := range tokens {
		node := root
		for _, token := range tokens[start:min(start+maxOrder, len(tokens))] {
			if node = node.next[token]; node == nil {
				break
			}
			node.counts[in]++
		}
	}
}

// surprise returns the bits that a corpus needs for token i of a text, given the n-grams that end with each token.
// Each order is smoothed towards the next shorter one.
func surprise(ending [][maxOrder + 1]*ngram, i int, in corpus) float32 {
	const (
		unseenToken = 1e-4
		smoothing   = 2.0
	)
	chance := unseenToken
	for n := 1; n <= min(maxOrder, i+1); n++ {
		context := ending[max(i-1, 0)][n-1]
		chance = (float64(ending[i][n].counts[in]) + smoothing*chance) / (float64(context.counts[in]) + smoothing)
	}
	return float32(-math.Log2(chance))
}
