package clone

import (
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file weighs tokens by their rarity in the corpus, and compares runs of them. That is most of the composition's
// work, since each of many examples is held against thousands of lines. So tokens are compared by their numbers.

// terms say how rare each token is in a corpus.
type terms struct {
	vocabulary  []string  // by number
	frequencies []int32   // by number
	weights     []float64 // by number; 0 until it is asked for
	surrounding map[pageLines]phrase
	heaviest    map[string]phrase // by text; see heaviestLine
	row         []float64         // scratch space of likeness
	unmatched   []int32           // by number; scratch space, which is all zero between calls
}

type pageLines struct {
	page  *page
	lines text.Span
}

// A phrase is a run of tokens as their numbers.
type phrase struct {
	numbers []int32
	mass    float64
	// sketch has a bit for each number, modulo 64. A token whose bit is clear is not in the phrase.
	sketch uint64
}

func (p phrase) has(number int32) bool {
	return p.sketch&(1<<(number&63)) != 0 && slices.Contains(p.numbers, number)
}

// countTerms counts the lines that have each token, once all pages are read.
func (c *corpus) countTerms() {
	c.surrounding = map[pageLines]phrase{}
	c.heaviest = map[string]phrase{}
	c.followLibrary()
	for _, p := range c.pages {
		holders := p.holders()
		for i, number := range holders.tokens {
			c.frequencies[number] += int32(len(holders.at(i)))
		}
	}
}

// followLibrary makes room for the tokens that the library has gained.
func (c *corpus) followLibrary() {
	c.vocabulary = c.library.vocabulary()
	more := len(c.vocabulary) - len(c.weights)
	c.frequencies = append(c.frequencies, make([]int32, more)...)
	c.unmatched = append(c.unmatched, make([]int32, more)...)
	c.weights = append(c.weights, make([]float64, more)...)
}

func (c *corpus) number(token string) int32 {
	number := c.library.number(token)
	if int(number) >= len(c.vocabulary) {
		c.followLibrary()
	}
	return number
}

// frequency is the number of lines that have a token.
func (c *corpus) frequency(token string) int {
	number := c.number(token)
	return int(c.frequencies[number])
}

// weight says how much a token tells, from near 0 for a mark to 1 for a word that occurs once.
func (c *corpus) weight(token string) float64 { return c.weightOf(c.number(token)) }

func (c *corpus) weightOf(number int32) float64 {
	if c.weights[number] == 0 {
		c.weights[number] = c.rarity(c.vocabulary[number], c.frequencies[number])
	}
	return c.weights[number]
}

func (c *corpus) rarity(token string, frequency int32) float64 {
	all := float64(c.lines + 2000) // so that a small project has rare words too
	weight := math.Log(all/float64(max(frequency, 1))) / math.Log(all)
	switch {
	case !text.IsWord(token):
		return min(weight, 0.1*float64(len(token)))
	case c.pages[0].Language.IsKeyword(token):
		return min(weight, 0.3)
	}
	return weight
}

func (c *corpus) mass(tokens []string) float64 {
	sum := 0.0
	for _, t := range tokens {
		sum += c.weight(t)
	}
	return sum
}

func (c *corpus) extend(p *phrase, number int32) {
	p.numbers = append(p.numbers, number)
	p.mass += c.weightOf(number)
	p.sketch |= 1 << (number & 63)
}

func (c *corpus) phraseOf(tokens []string) phrase {
	p := phrase{numbers: make([]int32, 0, len(tokens))}
	for _, token := range tokens {
		c.extend(&p, c.number(token))
	}
	return p
}

// phraseAt returns the phrase of some lines.
func (c *corpus) phraseAt(p *page, lines text.Span) phrase {
	found := phrase{numbers: p.numbersOf(lines)}
	for _, number := range found.numbers {
		weight := c.weights[number]
		if weight == 0 { // weightOf is not inlined, and this is the innermost loop
			weight = c.weightOf(number)
		}
		found.mass += weight
		found.sketch |= 1 << (number & 63)
	}
	return found
}

// lineLikeness is the likeness of line n of one page and line k of another.
func (c *corpus) lineLikeness(p *page, n int, other *page, k int) float64 {
	return c.likenessOf(c.phraseAt(p, line(n)), c.phraseAt(other, line(k)))
}

// mostLikeness is what likenessOf would be if the order of tokens did not count, and so never less. It takes the sum
// of two lengths where that takes their product.
func (c *corpus) mostLikeness(a, b phrase) float64 {
	const roundingError = 1e-9
	for _, number := range a.numbers {
		c.unmatched[number]++
	}
	shared := 0.0
	for _, number := range b.numbers {
		if c.unmatched[number] > 0 {
			c.unmatched[number]--
			shared += c.weights[number]
		}
	}
	for _, number := range a.numbers {
		c.unmatched[number] = 0
	}
	if shared == 0 {
		return 0
	}
	return 2*shared/(a.mass+b.mass) + roundingError
}

// isLikerThan reports whether the likeness of a and b is above a limit.
func (c *corpus) isLikerThan(a, b phrase, limit float64) bool {
	return c.mostLikeness(a, b) > limit && c.likenessOf(a, b) > limit
}

// likenessOf is the share of the weight of a and b that lies in their common subsequence.
func (c *corpus) likenessOf(a, b phrase) float64 {
	if size := len(a.numbers) * len(b.numbers); size == 0 || size > 16*maxLineTokens*maxLineTokens {
		return 0
	}
	c.row = slices.Grow(c.row[:0], len(b.numbers))
	row := c.row[:len(b.numbers)]
	clear(row)
	for _, x := range a.numbers {
		if b.sketch&(1<<(x&63)) == 0 {
			continue
		}
		// The row stays as it is up to the first match.
		first := slices.Index(b.numbers, x)
		if first < 0 {
			continue
		}
		diagonal := 0.0
		if first > 0 {
			diagonal = row[first-1]
		}
		weight, best := c.weights[x], diagonal
		for j := first; j < len(row); j++ {
			if row[j] > best { // max is slow, since it minds NaN
				best = row[j]
			}
			if x == b.numbers[j] && diagonal+weight > best {
				best = diagonal + weight
			}
			diagonal, row[j] = row[j], best
		}
	}
	return 2 * row[len(row)-1] / (a.mass + b.mass)
}

// around returns the words of the four lines on each side of some lines, once each.
func (c *corpus) around(p *page, lines text.Span) phrase {
	const reach = 4
	words, known := c.surrounding[pageLines{p, lines}]
	if known {
		return words
	}
	words.numbers = make([]int32, 0, 32)
	for _, start := range []int{lines.Start - reach, lines.End} {
		for _, number := range p.numbersOf(text.Span{Start: start, End: start + reach}) {
			if c.unmatched[number] == 0 && text.IsWord(c.vocabulary[number]) {
				c.unmatched[number] = 1
				c.extend(&words, number)
			}
		}
	}
	for _, number := range words.numbers {
		c.unmatched[number] = 0
	}
	c.surrounding[pageLines{p, lines}] = words
	return words
}

// overlap is the share of the weight of two sets of words that they have in common.
func (c *corpus) overlap(a, b phrase) float64 {
	shared := 0.0
	for _, number := range a.numbers {
		if b.has(number) {
			shared += c.weights[number]
		}
	}
	return 2 * shared / max(a.mass+b.mass, 1)
}
