package clone

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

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

// A corpus is the files in which clones are sought.
type corpus struct {
	pages   []*page
	wanted  []string // as in the pass
	lines   int
	weights map[string]float64
	// For each word: how many edits add it, how many remove it, and on how many of their lines it stands.
	added, removed, written map[string]int
}

// gather reads the edited files, and those that share rare words with an example.
func gather(ctx context.Context, pass *sdk.Pass, examples []*example) (*corpus, error) {
	c := &corpus{wanted: pass.Wanted, weights: map[string]float64{}, added: map[string]int{}, removed: map[string]int{}, written: map[string]int{}}
	for _, e := range pass.Edits {
		c.tally(e)
	}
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
			x.around = x.page.around(x.page.linesOf(x.at))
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

func (c *corpus) tally(e sdk.Edit) {
	before, after := text.Words(e.Before), text.Words(e.After)
	for word := range before {
		c.removed[word] += int(yes(!after[word]))
	}
	for word := range after {
		c.added[word] += int(yes(!before[word]))
	}
	for l := range strings.Lines(e.After) {
		for word := range text.Words(l) {
			c.written[word] += int(yes(!before[word]))
		}
	}
}

// overlap is the share of the weight of two ordered sets that they have in common.
func (c *corpus) overlap(a, b []string) float64 {
	shared := 0.0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared += c.weight(word)
		}
	}
	return 2 * shared / max(c.mass(a)+c.mass(b), 1)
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
		around := slices.Clone(x.was)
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
	row, mass := append(make([]float64, 0, 32), make([]float64, len(b)+1)...), 0.0
	for _, x := range a {
		w, diagonal := c.weight(x), 0.0
		mass += w
		for j, y := range b {
			best := row[j+1]
			if row[j] > best { // max is slow, since it minds NaN
				best = row[j]
			}
			if diagonal+w > best && x == y {
				best = diagonal + w
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return 2 * row[len(b)] / (mass + c.mass(b))
}

// rarest returns up to n of the words of tokens that are on few lines, the rarest first.
func (c *corpus) rarest(tokens []string, n int) []string {
	words := slices.Compact(slices.Sorted(slices.Values(tokens)))
	words = slices.DeleteFunc(words, func(w string) bool { k := c.frequency(w); return k == 0 || k > maxHolders })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(c.weight(b), c.weight(a)) })
	return words[:min(len(words), n)]
}
