package clone

import (
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A page is a file cut into lines and tokens.
type page struct {
	*sdk.File
	library *library
	texts   []string // of the tokens
	numbers []int32  // the number of each in the library
	offsets []int32  // and where each starts
	starts  []int    // the offset of each line, and the end
	firsts  []int    // the index of each line's first token, and their number
	holders func() postings
	unit    string        // of indentation
	lower   func() []byte // the text with its ASCII letters in lower case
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
	return text.Span{Start: int(p.offsets[i]), End: int(p.offsets[i]) + len(p.texts[i])}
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
func (p *page) words(lines text.Span) []string {
	lines = p.clamp(lines)
	return p.texts[p.firsts[lines.Start]:p.firsts[lines.End]]
}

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
