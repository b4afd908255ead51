package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/core/resolve"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// How many files are parsed to find a name.
	maxHolders = 100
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

func (p project) Holders(word string) []string {
	return p.Search(sdk.Query{Words: []string{word}, Near: p.from, Limit: 50 * maxHolders}, p.r.engine.syntax.akin(p.from)).Paths
}

func (p project) parse(paths []string, limit int) []*sdk.File {
	return p.r.engine.syntax.files(p.ctx, p.Snapshot, paths[:min(len(paths), limit)], true)
}

func (p project) Holding(word string) []*sdk.File {
	paths := p.Holders(word)
	wanted := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !p.r.wants(path) })
	return p.parse(append(wanted, slices.DeleteFunc(paths, p.r.wants)...), maxHolders)
}

func (p project) Text(path string) (string, bool) { return p.text(path) }

func (p project) Parse(path string) *sdk.File {
	if f := p.File(path); f != nil {
		return p.r.engine.syntax.parse(p.ctx, f)
	}
	return nil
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
	if resolve.NameAt(f, at.Start) == "" {
		return sdk.Symbol{}, nil
	}
	symbol := resolve.References(p, f, at.Start)

	lookups := []Lookup{lookup}
	if lookup == FindReferences && slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool { return ref.Related }) {
		lookups = append(lookups, FindImplementations)
	}
	if answers, err := r.locate(p, lookups, at.Start, symbol); err == nil {
		resolve.Confirm(&symbol, p, f, at.Start, p.serverAnswer(lookup, answers))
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

// serverAnswer joins the answers to some lookups, and sets apart the places outside the project.
func (p project) serverAnswer(lookup Lookup, answers [][]Place) resolve.ServerAnswer {
	answer := resolve.ServerAnswer{Definition: lookup == FindDefinition}
	for _, place := range slices.Concat(answers...) {
		if p.File(place.Path) == nil || !p.Together(p.from, place.Path) {
			answer.Outside = true
		} else {
			answer.Places = append(answer.Places, resolve.Place(place))
		}
	}
	return answer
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
