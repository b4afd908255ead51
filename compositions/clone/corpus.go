package clone

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	isTest  map[*page]bool
	spelt   []string // scratch space of appendMatches
	library *library
	terms
	changes map[[2]string]*wordChange // by the old and the new text
	// For each word: how many edits add it, how many remove it, and on how many of their lines it stands.
	added, removed, written map[string]int
}

// gather reads the edited files, and those that share rare words with an example.
func gather(ctx context.Context, pass *sdk.Pass, examples []*example) (*corpus, error) {
	c := &corpus{
		wanted: pass.Wanted, isTest: map[*page]bool{}, library: openLibrary(), changes: map[[2]string]*wordChange{},
		added: map[string]int{}, removed: map[string]int{}, written: map[string]int{},
	}
	for _, e := range pass.Edits {
		c.countWords(e)
	}
	read := func(paths []string) error {
		files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: paths})
		for _, f := range files {
			p := c.library.pageOf(f)
			c.pages = append(c.pages, p)
			c.lines += p.count()
			c.isTest[p] = pass.IsTest(f)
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
	if err := read(paths[edited:]); err != nil {
		return nil, err
	}
	c.countTerms()
	for _, x := range examples {
		if x.page != nil {
			x.phrase = c.phraseOf(x.was)
			x.oldTokens = text.LexAll(x.old)
			x.swaps = sync.OnceValue(x.Swaps)
			x.guarded = sync.OnceValue(x.guardedWords)
			x.around = c.around(x.page, x.page.linesOf(x.at))
		}
	}
	return c, nil
}

func (c *corpus) countWords(e sdk.Edit) {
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

// rarest returns up to n of the words of tokens that are on few lines, the rarest first.
func (c *corpus) rarest(tokens []string, n int) []string {
	words := slices.Compact(slices.Sorted(slices.Values(tokens)))
	words = slices.DeleteFunc(words, func(w string) bool { k := c.frequency(w); return k == 0 || k > maxHolders })
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(c.weight(b), c.weight(a)) })
	return words[:min(len(words), n)]
}
