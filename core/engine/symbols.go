package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/core/resolve"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// How many files are parsed to find a name, and to find a type.
	maxHolders   = 100
	maxDeclarers = 4
	// How many files are opened for a server that overlooks the others.
	maxLent    = 30
	answerLife = 30 * time.Second
)

// A symbolKey is a question to the server. The digest is that of the texts that it was about.
type symbolKey struct {
	digest uint64
	path   string
	offset int
	first  Lookup
}

// A symbolCache keeps the server's answers. Each accepted place of a rename
// leads back to the same earlier text, so the server is asked once. Answers
// expire because a server that is still loading gives partial ones.
type symbolCache = lru.Cache[symbolKey, located]

type located struct {
	answers [][]Place
	expires time.Time
}

func newSymbolCache() *symbolCache {
	cache, _ := lru.New[symbolKey, located](64) // fails only for a size below one
	return cache
}

// A project is a view as the resolver sees it, from one file.
type project struct {
	ctx context.Context
	r   *run
	view
	from string
}

func (p project) holders(word string) []string {
	return p.Search(sdk.Query{Words: []string{word}, Near: p.from, Limit: 50 * maxHolders}, p.r.engine.syntax.akin(p.from)).Paths
}

func (p project) parse(paths []string, limit int) []*sdk.File {
	return p.r.engine.syntax.files(p.ctx, p.Snapshot, paths[:min(len(paths), limit)], true)
}

func (p project) Holding(word string) []*sdk.File {
	paths := p.holders(word)
	wanted := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !p.r.wants(path) })
	return p.parse(append(wanted, slices.DeleteFunc(paths, p.r.wants)...), maxHolders)
}

// Declaring takes the files in which the name follows a keyword of types, or heads a line before one.
func (p project) Declaring(name string) []*sdk.File {
	language := p.r.engine.syntax.language(p.from)
	declares := func(path string) bool {
		content := p.File(path).Text
		return slices.ContainsFunc(text.Find(content, name), func(s text.Span) bool {
			lead := strings.Fields(content[text.LineStart(content, s.Start):s.Start])
			next := strings.Fields(content[s.End:text.LineEnd(content, s.End)])
			return len(lead) > 0 && slices.Contains(language.TypeKeywords, lead[len(lead)-1]) ||
				len(lead) == 0 && len(next) > 0 && slices.Contains(language.TypeKeywords, next[0])
		})
	}
	var paths []string
	for _, path := range p.holders(name) {
		if len(paths) < maxDeclarers && declares(path) {
			paths = append(paths, path)
		}
	}
	return p.parse(paths, maxDeclarers)
}

func (r *run) References(ctx context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	return r.symbol(ctx, q, FindReferences)
}

func (r *run) Definition(ctx context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	symbol, err := r.symbol(ctx, q, FindDefinition)
	symbol.References = slices.DeleteFunc(symbol.References, func(ref sdk.Reference) bool {
		return !ref.Declares || ref.Certainty == sdk.Namesake
	})
	return symbol, err
}

// symbol lays the server's answer over that of syntax.
func (r *run) symbol(ctx context.Context, q sdk.SymbolQuestion, lookup Lookup) (sdk.Symbol, error) {
	v, err := r.view(q.Undo)
	if err != nil {
		return sdk.Symbol{}, err
	}
	at := text.Span{Start: q.Offset, End: q.Offset + 1}
	if !q.Undone {
		at, _ = text.Move(at, v.undone[q.Path]...)
	}
	if f := v.File(q.Path); f == nil || !(text.Span{Start: at.Start, End: at.Start}).Fits(f.Text) {
		return sdk.Symbol{}, fmt.Errorf("%s has no offset %d", filepath.Base(q.Path), q.Offset)
	}
	p := project{ctx, r, v, q.Path}
	f := r.engine.syntax.parse(ctx, v.File(q.Path))
	name := resolve.NameAt(f, at.Start)
	if name == "" {
		return sdk.Symbol{}, nil
	}
	symbol := resolve.References(p, f, at.Start)

	lookups := []Lookup{lookup}
	if lookup == FindReferences && slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool { return ref.Related }) {
		lookups = append(lookups, FindImplementations)
	}
	if answers, err := r.locate(p, lookups, at.Start, symbol); err == nil {
		confirm(&symbol, p, name, lookups, answers)
	} else {
		r.doWithout(err)
	}
	symbol.References = r.inPresent(v, symbol.References)
	return symbol, ctx.Err()
}

func (r *run) locate(p project, lookups []Lookup, offset int, floor sdk.Symbol) ([][]Place, error) {
	server, present := r.engine.serverFor(p.from)
	if !present || len(p.undone) > 0 && !server.TakesOldText {
		return nil, fmt.Errorf("no server can be asked about that text of %s", filepath.Base(p.from))
	}
	// A server would search all its libraries, which takes jdtls a minute, and meanwhile answer nothing else.
	if lookups[0] == FindReferences && floor.External && !slices.ContainsFunc(floor.References, func(ref sdk.Reference) bool { return ref.Declares }) {
		return nil, errors.New("the name belongs to a library")
	}
	key := symbolKey{p.Digest(), p.from, offset, lookups[0]}
	if cached, ok := r.engine.symbols.Get(key); ok && time.Now().Before(cached.expires) {
		return cached.answers, nil
	}
	lend := slices.Sorted(maps.Keys(p.undone))
	for _, ref := range floor.References {
		if server.OpenFirst && lookups[0] == FindReferences && ref.Certainty > sdk.Namesake && len(lend) < maxLent && !slices.Contains(lend, ref.Path) {
			lend = append(lend, ref.Path)
		}
	}
	if server.OpenFirst && !slices.Contains(lend, p.from) {
		lend = append(lend, p.from)
	}
	answers, err := r.engine.Server.Locate(r.patience, Question{Lookups: lookups, Path: p.from, Offset: offset, TextOf: p.text, Lend: lend, Await: server.OpenFirst && lookups[0] == FindReferences})
	if err == nil {
		r.engine.symbols.Add(key, located{answers, time.Now().Add(answerLife)})
	}
	return answers, err
}

// confirm raises the places that the server names, and lowers those that it had reason to name.
func confirm(symbol *sdk.Symbol, p project, name string, lookups []Lookup, answers [][]Place) {
	symbol.Answered = true
	index := map[Place]int{}
	for i, ref := range symbol.References {
		index[Place{ref.Path, ref.Span}] = i
	}
	seen := map[string]bool{} // the files in which the server found the symbol
	for k, places := range answers {
		for _, place := range places {
			f := p.File(place.Path)
			if f == nil || !p.Together(p.from, place.Path) {
				symbol.External = symbol.External || lookups[k] == FindDefinition
				continue
			}
			// A server may give a whole qualified name or call, or a place that uses an alias.
			spans := text.Find(place.Span.In(f.Text), name)
			if len(spans) == 0 {
				continue
			}
			place.Span = spans[0].Shift(place.Span.Start)
			i, known := index[place]
			if !known {
				i, index[place] = len(symbol.References), len(symbol.References)
				symbol.References = append(symbol.References, sdk.Reference{Path: place.Path, Span: place.Span})
			}
			ref := &symbol.References[i]
			ref.Certainty, ref.Declares = sdk.Confirmed, ref.Declares || lookups[k] == FindDefinition && !known
			seen[place.Path] = true
		}
	}
	dynamic := p.r.engine.syntax.language(p.from).Has(sdk.DynamicMembers)
	for i := range symbol.References {
		switch ref := &symbol.References[i]; {
		case len(seen) == 0 || ref.Certainty == sdk.Confirmed:
		case lookups[0] == FindDefinition:
			if ref.Declares && !ref.Related && slices.ContainsFunc(symbol.References, func(o sdk.Reference) bool { return o.Declares && o.Certainty == sdk.Confirmed }) {
				ref.Certainty = sdk.Namesake
			}
		case dynamic || ref.Related:
		case ref.Certainty == sdk.Possible:
			ref.Certainty = sdk.Namesake
		case ref.Certainty == sdk.Likely, ref.Certainty == sdk.Scoped && seen[ref.Path] && !ref.Declares && len(answers[0]) > 1:
			ref.Certainty = sdk.Possible
		}
	}
}

// inPresent carries references from a view over to the present text.
func (r *run) inPresent(v view, refs []sdk.Reference) []sdk.Reference {
	redo := map[string][]text.Change{}
	for path, undone := range v.undone {
		redo[path] = text.Invert(r.snapshot.File(path).Text, undone)
	}
	var present []sdk.Reference
	for _, ref := range refs {
		moved, intact := text.Move(ref.Span, redo[ref.Path]...)
		if intact || slices.ContainsFunc(redo[ref.Path], func(c text.Change) bool { return c.Span == ref.Span }) {
			ref.Span = moved
			present = append(present, ref)
		}
	}
	return present
}
