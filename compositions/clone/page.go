package clone

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A page is a file cut into lines and tokens.
type page struct {
	*sdk.File
	library *library
	folder  string
	// A page keeps its tokens as numbers, which take a quarter of the room of strings and no time of the collector.
	vocabulary []string // the library's, when the page was cut
	numbers    []int32  // of the tokens
	offsets    []int32  // where each starts
	starts     []int    // the offset of each line, and the end
	firsts     []int    // the index of each line's first token, and their number
	holders    func() postings
	unit       func() string // of indentation
	lower      func() string // the text with its ASCII letters in lower case

	mu sync.Mutex
	// spelt has what spellings has found, by the parts joined with spaces. A changed text gets a new page.
	spelt map[string][]text.Span
}

// findLines sets starts and firsts.
func (p *page) findLines() {
	room := strings.Count(p.Text, "\n") + 2
	p.starts = make([]int, 0, room)
	p.firsts = make([]int, 0, room)
	at, next := 0, 0
	for line := range strings.Lines(p.Text) {
		p.starts = append(p.starts, at)
		p.firsts = append(p.firsts, next)
		at += len(line)
		for next < len(p.offsets) && int(p.offsets[next]) < at {
			next++
		}
	}
	p.starts = append(p.starts, at)
	p.firsts = append(p.firsts, next)
}

func (p *page) count() int { return len(p.starts) - 1 }

// token returns the bytes of a token.
func (p *page) token(i int) text.Span {
	return text.Span{Start: int(p.offsets[i]), End: int(p.offsets[i]) + len(p.word(i))}
}

// word returns the text of a token.
func (p *page) word(i int) string { return p.vocabulary[p.numbers[i]] }

// textsOf returns the tokens with some numbers.
func (p *page) textsOf(numbers []int32) []string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = p.vocabulary[number]
	}
	return texts
}

// lineAt returns the number of the line that holds offset, from 0.
func (p *page) lineAt(offset int) int { return sort.SearchInts(p.starts, offset+1) - 1 }

// linesOf returns the numbers of the lines that a span has bytes of; for an empty one, the gap before its line.
func (p *page) linesOf(s text.Span) text.Span {
	if s.Empty() {
		return text.Span{Start: p.lineAt(s.Start), End: p.lineAt(s.Start)}
	}
	return text.Span{Start: p.lineAt(s.Start), End: p.lineAt(s.End-1) + 1}
}

func (p *page) clamp(lines text.Span) text.Span {
	return text.Span{Start: min(max(lines.Start, 0), p.count()), End: min(max(lines.End, 0), p.count())}
}

// span returns the bytes of some lines.
func (p *page) span(lines text.Span) text.Span {
	lines = p.clamp(lines)
	return text.Span{Start: p.starts[lines.Start], End: p.starts[lines.End]}
}

// read returns some lines as an example has them.
func (p *page) read(lines text.Span) string { return plain(p.span(lines).In(p.Text)) }

// words returns the tokens of some lines.
func (p *page) words(lines text.Span) []string { return p.textsOf(p.numbersOf(lines)) }

// isEmpty reports whether line n has no token, or lies outside the page.
func (p *page) isEmpty(n int) bool { return len(p.numbersOf(line(n))) == 0 }

// numbersOf returns the numbers of the tokens of some lines.
func (p *page) numbersOf(lines text.Span) []int32 {
	lines = p.clamp(lines)
	return p.numbers[p.firsts[lines.Start]:p.firsts[lines.End]]
}

// has reports whether p has a token.
func (p *page) has(token string) bool { return len(p.holders().of(p.library.number(token))) > 0 }

func line(n int) text.Span { return text.Span{Start: n, End: n + 1} }

// nonBlank returns the first line with tokens from n on, in steps of 1 or -1. It may lie outside the page.
func (p *page) nonBlank(n, step int) int {
	for 0 <= n && n < p.count() && p.firsts[n] == p.firsts[n+1] {
		n += step
	}
	return n
}

// holding returns the lines of p that have any of some tokens, in order.
func (p *page) holding(tokens []string) []int {
	var lines []int
	for _, t := range tokens {
		for _, n := range p.holders().of(p.library.number(t)) {
			lines = append(lines, int(n))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
