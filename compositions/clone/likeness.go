package clone

import (
	"math"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file weighs tokens by their rarity in the corpus, and compares runs of them. That is most of the composition's
// work, since each of many examples is held against thousands of lines. So a token is looked up once for each run of
// tokens that it is in, and compared by its number.

// terms are the distinct tokens that a corpus has been asked about.
type terms struct {
	numbers     map[string]int32
	frequencies []int     // by number
	weights     []float64 // by number
	surrounding map[pageLines]phrase
	phrases     map[tokenSlice]phrase
	heaviest    map[string]phrase // by text; see heaviestLine
	row         []float64         // scratch space of likeness
}

// A tokenSlice identifies a slice of tokens, most often some lines of a page. Such a slice is never changed.
type tokenSlice struct {
	first  *string
	length int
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

func newTerms() terms {
	return terms{
		numbers: map[string]int32{}, phrases: map[tokenSlice]phrase{},
		surrounding: map[pageLines]phrase{}, heaviest: map[string]phrase{},
	}
}

func (c *corpus) number(token string) int32 {
	if number, known := c.numbers[token]; known {
		return number
	}
	frequency := 0
	for _, p := range c.pages {
		frequency += len(p.holders[token])
	}
	all := float64(c.lines + 2000) // so that a small project has rare words too
	weight := math.Log(all/float64(max(frequency, 1))) / math.Log(all)
	if !text.IsWord(token) {
		weight = min(weight, 0.1*float64(len(token)))
	} else if c.pages[0].Language.IsKeyword(token) {
		weight = min(weight, 0.3)
	}
	number := int32(len(c.weights))
	c.numbers[token] = number
	c.frequencies = append(c.frequencies, frequency)
	c.weights = append(c.weights, weight)
	return number
}

// frequency is the number of lines that have a token.
func (c *corpus) frequency(token string) int {
	number := c.number(token)
	return c.frequencies[number]
}

// weight says how much a token tells, from near 0 for a mark to 1 for a word that occurs once.
func (c *corpus) weight(token string) float64 {
	number := c.number(token)
	return c.weights[number]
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
	p.mass += c.weights[number]
	p.sketch |= 1 << (number & 63)
}

func (c *corpus) phraseOf(tokens []string) phrase {
	if len(tokens) == 0 {
		return phrase{}
	}
	key := tokenSlice{&tokens[0], len(tokens)}
	p, known := c.phrases[key]
	if known {
		return p
	}
	p.numbers = make([]int32, 0, len(tokens))
	for _, token := range tokens {
		c.extend(&p, c.number(token))
	}
	c.phrases[key] = p
	return p
}

// likeness is the share of the weight of a and b that lies in their common subsequence.
func (c *corpus) likeness(a, b []string) float64 {
	return c.likenessOf(c.phraseOf(a), c.phraseOf(b))
}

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
		for _, token := range p.words(text.Span{Start: start, End: start + reach}) {
			if !text.IsWord(token) {
				continue
			}
			if number := c.number(token); !words.has(number) {
				c.extend(&words, number)
			}
		}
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
