package clone

import (
	"slices"
	"sort"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A page is a file cut into lines and tokens.
type page struct {
	*sdk.File
	texts   []string         // of the tokens
	offsets []int32          // and where each starts
	starts  []int            // the offset of each line, and the end
	firsts  []int            // the index of each line's first token, and their number
	holders map[string][]int // the lines that have a token
	unit    string           // of indentation
	lower   func() []byte    // the text with its ASCII letters in lower case
}

// pages holds the last page of each path, which spares the cutting of files that have not changed. No result depends
// on it.
var pages, _ = lru.New[string, *page](maxPages + maxPages/3)

func pageOf(f *sdk.File) *page {
	p, cut := pages.Get(f.Path)
	if !cut || p.Text != f.Text || p.Language.Name != f.Language.Name {
		p = cutPage(f)
		pages.Add(f.Path, p)
	}
	return p
}

func cutPage(f *sdk.File) *page {
	p := &page{File: f, holders: make(map[string][]int, len(f.Text)/64), unit: text.IndentUnit(f.Text)}
	p.lower = sync.OnceValue(func() []byte {
		lower := []byte(f.Text)
		for i, b := range lower {
			if 'A' <= b && b <= 'Z' {
				lower[i] += 'a' - 'A'
			}
		}
		return lower
	})
	tokens := text.LexAll(f.Text)
	p.texts, p.offsets = text.Texts(tokens), make([]int32, len(tokens))
	at, next := 0, 0
	for line := range strings.Lines(f.Text) {
		n := len(p.starts)
		p.starts, p.firsts = append(p.starts, at), append(p.firsts, next)
		for at += len(line); next < len(tokens) && tokens[next].Start < at; next++ {
			p.offsets[next] = int32(tokens[next].Start)
			if held := p.holders[p.texts[next]]; len(held) == 0 || held[len(held)-1] != n {
				p.holders[p.texts[next]] = append(held, n)
			}
		}
	}
	p.starts, p.firsts = append(p.starts, at), append(p.firsts, next)
	return p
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
		lines = append(lines, p.holders[t]...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
