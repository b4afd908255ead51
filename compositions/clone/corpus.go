package clone

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxPages = 90
	// How many files are taken for the words that an example removes, and for those around it.
	pagesByCore    = 30
	pagesByContext = 8
	// A token on more lines than this says too little about where to look.
	maxHolders = 1200
)

// A page is a file cut into lines and tokens.
type page struct {
	*sdk.File
	tokens  []text.Token
	texts   []string
	starts  []int            // the offset of each line, and the end
	firsts  []int            // the index of each line's first token, and their number
	holders map[string][]int // the lines that have a token
	unit    string           // of indentation
}

// pages spares the cutting of files that have not changed. No result depends on it.
var pages, _ = lru.New[*sdk.File, *page](2 * maxPages)

func pageOf(f *sdk.File) *page {
	p, cut := pages.Get(f)
	if !cut {
		p = cutPage(f)
		pages.Add(f, p)
	}
	return p
}

func cutPage(f *sdk.File) *page {
	p := &page{File: f, tokens: text.LexAll(f.Text), holders: map[string][]int{}, unit: text.IndentUnit(f.Text)}
	p.texts = text.Texts(p.tokens)
	at, next := 0, 0
	for line := range strings.Lines(f.Text) {
		n := len(p.starts)
		p.starts, p.firsts = append(p.starts, at), append(p.firsts, next)
		for at += len(line); next < len(p.tokens) && p.tokens[next].Start < at; next++ {
			if held := p.holders[p.texts[next]]; len(held) == 0 || held[len(held)-1] != n {
				p.holders[p.texts[next]] = append(held, n)
			}
		}
	}
	p.starts, p.firsts = append(p.starts, at), append(p.firsts, next)
	return p
}

func (p *page) count() int { return len(p.starts) - 1 }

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

// A corpus is the files in which clones are sought.
type corpus struct {
	pages   []*page
	lines   int
	weights map[string]float64
}

// gather reads the edited files, and those that share rare words with an example.
func gather(ctx context.Context, pass *sdk.Pass, examples []*example) (*corpus, error) {
	c := &corpus{weights: map[string]float64{}}
	read := func(paths []string) error {
		files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: paths})
		for _, f := range files {
			c.pages = append(c.pages, pageOf(f))
			c.lines += c.pages[len(c.pages)-1].count()
		}
		return err
	}
	var paths []string
	for _, e := range pass.Edits {
		if !slices.Contains(paths, e.Path) {
			paths = append(paths, e.Path)
		}
	}
	if err := read(paths); err != nil {
		return nil, err
	}
	var queries []sdk.Query
	for _, x := range examples {
		if i := slices.IndexFunc(c.pages, func(p *page) bool { return p.Path == x.Path }); i >= 0 {
			x.page = c.pages[i]
			queries = append(queries, x.queries()...)
		}
	}
	hits, err := pass.Search(ctx, queries...)
	if err != nil {
		return nil, err
	}
	edited := len(paths)
	for _, h := range hits { // those of the newest edits first
		for _, path := range h.Paths {
			if len(paths) < maxPages && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return c, read(paths[edited:])
}

func (x *example) queries() []sdk.Query {
	names := func(words ...string) []string {
		words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !text.IsWord(w) || x.page.Language.IsKeyword(w) })
		slices.Sort(words)
		return slices.Compact(words)
	}
	var queries []sdk.Query
	kept := text.Words(x.now)
	removed := slices.DeleteFunc(slices.Sorted(maps.Keys(text.Words(x.old))), func(w string) bool { return kept[w] })
	if len(removed) > 0 && len(removed) <= 6 {
		queries = append(queries, sdk.Query{Words: removed, Near: x.Path, Limit: pagesByCore >> min(x.age, 2)})
		if len(removed) == 1 && len(text.LowerParts(removed[0])) > 1 {
			queries = append(queries, sdk.Query{Words: removed, Parts: true, Near: x.Path, Limit: pagesByContext})
		}
	}
	if x.share == 1 {
		around := text.Texts(text.LexAll(x.old))
		if lines := x.page.linesOf(x.at); len(names(around...)) < 3 {
			around = append(around, x.page.words(text.Span{Start: lines.Start - 2, End: lines.Start})...)
			around = append(around, x.page.words(text.Span{Start: lines.End, End: lines.End + 2})...)
		}
		queries = append(queries, sdk.Query{Words: names(around...), Any: true, Near: x.Path, Limit: 2 * pagesByContext >> min(x.age, 2)})
	}
	return queries
}

// akin returns the pages in the language of an example.
func (c *corpus) akin(x *example) []*page {
	return slices.DeleteFunc(slices.Clone(c.pages), func(p *page) bool {
		return p.Language.Name != x.page.Language.Name || p.Language.Name == "" && filepath.Ext(p.Path) != filepath.Ext(x.Path)
	})
}

// frequency is the number of lines that have a token.
func (c *corpus) frequency(token string) int {
	n := 0
	for _, p := range c.pages {
		n += len(p.holders[token])
	}
	return n
}

// weight says how much a token tells, from near 0 for a mark to 1 for a word that occurs once.
func (c *corpus) weight(token string) float64 {
	w, known := c.weights[token]
	if !known {
		all := float64(c.lines + 2000) // so that a small project has rare words too
		w = math.Log(all/float64(max(c.frequency(token), 1))) / math.Log(all)
		if !text.IsWord(token) {
			w = min(w, 0.1*float64(len(token)))
		} else if c.pages[0].Language.IsKeyword(token) {
			w = min(w, 0.3)
		}
		c.weights[token] = w
	}
	return w
}

func (c *corpus) mass(tokens []string) float64 {
	sum := 0.0
	for _, t := range tokens {
		sum += c.weight(t)
	}
	return sum
}

// likeness is the share of the weight of a and b that lies in their common subsequence.
func (c *corpus) likeness(a, b []string) float64 {
	if len(a) == 0 || len(b) == 0 || len(a)*len(b) > 16*maxLineTokens*maxLineTokens {
		return 0
	}
	row := make([]float64, len(b)+1)
	for _, x := range a {
		w, diagonal := c.weight(x), 0.0
		for j, y := range b {
			best := max(row[j+1], row[j])
			if x == y {
				best = max(best, diagonal+w)
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return 2 * row[len(b)] / (c.mass(a) + c.mass(b))
}

// rarest returns up to n of the words of tokens that are on few lines, the rarest first.
func (c *corpus) rarest(tokens []string, n int) []string {
	words := slices.Compact(slices.Sorted(slices.Values(tokens)))
	words = slices.DeleteFunc(words, func(w string) bool { k := c.frequency(w); return k == 0 || k > maxHolders })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(c.weight(b), c.weight(a)) })
	return words[:min(len(words), n)]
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

// A margin is an indentation, and the step by which its file deepens one.
type margin struct{ indent, unit string }

func (p *page) marginOf(lines string) margin {
	for l := range strings.Lines(lines) {
		if !text.IsBlank(l) {
			return margin{text.Indent(l), p.unit}
		}
	}
	return margin{unit: p.unit}
}

// reindent moves each line after a line break of s from one margin to another.
func reindent(s string, from, to margin) string {
	if from.unit == "" || to.unit == "" {
		from.unit, to.unit = cmp.Or(from.unit, to.unit, "\t"), cmp.Or(to.unit, from.unit, "\t")
	}
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines) && from != to; i++ {
		indent := text.Indent(lines[i])
		if text.IsBlank(lines[i]) && (i < len(lines)-1 || indent == "") {
			continue
		}
		moved := to.indent
		if deeper, ok := strings.CutPrefix(indent, from.indent); ok {
			moved += strings.ReplaceAll(deeper, from.unit, to.unit)
		} else {
			moved = moved[:max(0, len(moved)-len(strings.ReplaceAll(from.indent[min(len(indent), len(from.indent)):], from.unit, to.unit)))]
		}
		lines[i] = moved + lines[i][len(indent):]
	}
	return strings.Join(lines, "\n")
}

// reindentLines moves whole lines.
func reindentLines(s string, from, to margin) string { return reindent("\n"+s, from, to)[1:] }
