package twin

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the functions that are worth lining up with an edited one.

const (
	// For one function so many other files are read, and so many of those are parsed.
	maxReadEach   = 8
	maxParsedEach = 5
	// The same for one run. The newest edits go first.
	maxRead   = 96
	maxParsed = 24
	// An edited function is lined up with at most this many.
	maxCandidates = 16
	// A function must share this much of its words with the edited one, unless its name makes it a twin.
	leastSharedWords = 0.5
)

// filesWithTwins returns for each example the other files that have a function of its name with many of its words.
func filesWithTwins(ctx context.Context, pass *sdk.Pass, examples []*example) (map[*example][]*sdk.File, error) {
	found, err := filesWithNames(ctx, pass, examples)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, x := range examples {
		share := map[*sdk.File]float64{}
		for _, f := range found[x] {
			share[f] = x.bestShareIn(f.Text)
			if x.mayHaveSiblingIn(f) {
				share[f] += leastSharedWords / 2
			}
			if text.Index(f.Text, x.header()) >= 0 {
				share[f] += leastSharedWords
			}
		}
		files := slices.DeleteFunc(found[x], func(f *sdk.File) bool { return share[f] < leastSharedWords })
		slices.SortStableFunc(files, func(a, b *sdk.File) int { return cmp.Compare(share[b], share[a]) })
		found[x] = files[:min(len(files), maxParsedEach)]
		for _, f := range found[x] {
			paths = appendNew(paths, f.Path)
		}
	}
	parsed, err := pass.Files(ctx, sdk.FilesQuestion{Paths: paths[:min(len(paths), maxParsed)], Facts: true})
	for x, unparsed := range found {
		found[x] = slices.DeleteFunc(slices.Clone(parsed), func(f *sdk.File) bool {
			return !slices.ContainsFunc(unparsed, func(o *sdk.File) bool { return o.Path == f.Path })
		})
	}
	return found, err
}

// filesWithNames returns for each example the nearest other files that have its name, without their facts.
func filesWithNames(ctx context.Context, pass *sdk.Pass, examples []*example) (map[*example][]*sdk.File, error) {
	var queries []sdk.Query
	for _, x := range examples {
		// A name such as run is in many files. The second query prefers those that share rare words.
		words := slices.Sorted(maps.Keys(x.words()))
		queries = append(queries,
			sdk.Query{Words: x.twinNames(), Any: true, Near: x.Path, Limit: maxReadEach},
			sdk.Query{Words: words, Any: true, Near: x.Path, Limit: maxReadEach / 2})
	}
	hits, err := pass.Search(ctx, queries...)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, h := range hits {
		paths = appendNew(paths, h.Paths...)
	}
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: paths[:min(len(paths), maxRead)]})
	found := map[*example][]*sdk.File{}
	for i, x := range examples {
		own := slices.Concat(hits[2*i].Paths, hits[2*i+1].Paths)
		found[x] = slices.DeleteFunc(slices.Clone(files), func(f *sdk.File) bool {
			return f.Path == x.Path || !slices.Contains(own, f.Path)
		})
	}
	return found, err
}

func appendNew(all []string, more ...string) []string {
	for _, s := range more {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}

// twinNames returns the names that a twin in another file may have.
func (x *example) twinNames() []string { return append(syncAndAsyncNames(x.decl.Name), x.decl.Name) }

// header returns the name of a function with what follows it up to its body.
func (fn *function) header() string {
	return fn.file.Text[fn.decl.NameSpan.Start:max(fn.decl.NameSpan.End, fn.decl.ParamList.End, fn.decl.Type.End)]
}

// words returns the words of a function's code. The set is shared.
func (fn *function) words() map[string]bool {
	if fn.wordSet != nil {
		return fn.wordSet
	}
	words := map[string]bool{}
	for _, l := range fn.lines {
		for _, token := range l.tokens {
			if text.IsWord(token) {
				words[token] = true
			}
		}
	}
	fn.wordSet = words
	return words
}

// bestShareIn returns the largest share of x's words that follows one of its names in a text.
func (x *example) bestShareIn(content string) float64 {
	const maxTried = 8
	words := x.words()
	best := 0.0
	for _, name := range x.twinNames() {
		places := text.Find(content, name)
		for _, place := range places[:min(len(places), maxTried)] {
			start := text.LineStart(content, place.Start)
			window := content[start:min(len(content), start+2*x.decl.Span.Len())]
			best = max(best, shareOf(words, window))
		}
	}
	return best
}

// mayHaveSiblingIn reports whether a file names a supertype of x's type.
func (x *example) mayHaveSiblingIn(f *sdk.File) bool {
	class := x.class()
	isNamed := func(name string) bool { return len(text.Find(f.Text, name)) > 0 }
	return class != nil && slices.ContainsFunc(class.Supers, isNamed)
}

// shareOf returns the share of some words that a text has.
func shareOf(words map[string]bool, content string) float64 {
	shared := map[string]bool{}
	for t := range text.Tokens(content) {
		if text.IsWord(t.Text) && words[t.Text] {
			shared[t.Text] = true
		}
	}
	return float64(len(shared)) / float64(max(len(words), 1))
}

// A candidate is a function that may be a twin.
type candidate struct {
	file    *sdk.File
	decl    *sdk.Decl
	kinship kinship
	promise float64
}

// pairs lines x up with the likeliest functions of its own file and some others.
func (x *example) pairs(others []*sdk.File) []*pair {
	candidates := x.candidatesIn(x.file)
	for _, f := range others {
		candidates = append(candidates, x.candidatesIn(f)...)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.promise, a.promise) })
	var pairs []*pair
	for _, c := range candidates[:min(len(candidates), maxCandidates)] {
		if twin := functionOf(c.file, c.decl, x.inProse); twin != nil {
			pairs = append(pairs, newPair(x, twin, c.kinship))
		}
	}
	return pairs
}

func (x *example) candidatesIn(f *sdk.File) []candidate {
	var candidates []candidate
	words, names := x.words(), x.twinNames()
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		nested := f.Path == x.Path && d.Span.Overlaps(x.decl.Span)
		// In another file only the name shows a twin, unless the file has more methods of the same type.
		isFar := f.Path != x.Path && d.Owner != x.decl.Owner && !slices.Contains(names, d.Name)
		if !d.IsCallable() || d.Kind == sdk.Type || nested || isFar {
			continue
		}
		kin := kinshipOf(x.function, f, d)
		if kin == unrelated {
			continue
		}
		share := shareOf(words, d.Span.In(f.Text))
		if kin == opposite || kin == syncAndAsync {
			share++
		}
		if share >= leastSharedWords || kin == namesake {
			candidates = append(candidates, candidate{f, d, kin, share})
		}
	}
	return candidates
}
