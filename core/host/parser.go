package host

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// parallelParses is how many files an adapter is given at once.
const parallelParses = 4

// An Adapter is a language adapter as the host calls it, in another process or in this one.
type Adapter struct {
	Language *sdk.Language
	Parse    func(ctx context.Context, path, text string, errorsOnly bool) (*sdk.Facts, error)
}

// noLanguage stands for every language that has no adapter.
var noLanguage = &sdk.Language{}

// A Parser gets facts from the adapters, and keeps the recent ones. It is safe for concurrent use.
type Parser struct {
	adapterFor func(path string) *Adapter
	cache      *factsCache
	parsing    singleflight.Group
	verdicts   verdicts
	// errorCounts are by digest. Each run checks the same suggestions for the files that have not changed.
	errorCounts *lru.Cache[uint64, int]
}

// NewParser returns a parser. adapterFor gives nil for a file that no adapter knows.
func NewParser(adapterFor func(path string) *Adapter) *Parser {
	errorCounts, _ := lru.New[uint64, int](1024) // fails only for a size below one
	return &Parser{adapterFor: adapterFor, cache: newFactsCache(), errorCounts: errorCounts}
}

// Release drops the facts that a rename in very many files has left in the cache.
func (p *Parser) Release() { p.cache.reset() }

// Language returns the language of a file, which has no name if no adapter knows it.
func (p *Parser) Language(path string) *sdk.Language {
	if adapter := p.adapterFor(path); adapter != nil {
		return adapter.Language
	}
	return noLanguage
}

// SameLanguage returns a test for the files in the language of path.
func (p *Parser) SameLanguage(path string) func(other string) bool {
	language := p.Language(path)
	if language == noLanguage {
		return func(other string) bool { return filepath.Ext(other) == filepath.Ext(path) }
	}
	return func(other string) bool { return p.Language(other) == language }
}

// DescribeServer returns what the adapter for path knows of a server. It is zero for an unknown server, and for none.
func (p *Parser) DescribeServer(server suggest.Server, path string) sdk.Server {
	if server == nil {
		return sdk.Server{}
	}
	identity := strings.ToLower(server.Identity())
	for _, known := range p.Language(path).Servers {
		if strings.Contains(identity, strings.ToLower(known.Command)) {
			return known
		}
	}
	return sdk.Server{}
}

// Parse returns f with its facts, which are empty if no adapter gives them before ctx ends.
func (p *Parser) Parse(ctx context.Context, f *workspace.File) *sdk.File {
	return p.withVerdict(f, func(f *workspace.File) *sdk.File { return p.byGrammar(ctx, f) })
}

// byGrammar is [Parser.Parse] without the server's verdict.
func (p *Parser) byGrammar(ctx context.Context, f *workspace.File) *sdk.File {
	if parsed := p.cache.get(f.Digest()); parsed != nil {
		return parsed
	}
	withoutFacts := &sdk.File{Path: f.Path, Text: f.Text, Language: p.Language(f.Path), Facts: &sdk.Facts{}}
	adapter := p.adapterFor(f.Path)
	if adapter == nil || ctx.Err() != nil {
		return withoutFacts
	}
	done := p.parsing.DoChan(strconv.FormatUint(f.Digest(), 36), func() (any, error) {
		// Others may be waiting for this text, so the parse outlives the caller.
		facts, err := adapter.Parse(context.WithoutCancel(ctx), f.Path, f.Text, false)
		if err != nil {
			return withoutFacts, err
		}
		parsed := &sdk.File{Path: f.Path, Text: f.Text, Language: adapter.Language, Facts: facts}
		p.cache.add(f.Digest(), parsed)
		return parsed, nil
	})
	select {
	case result := <-done:
		return result.Val.(*sdk.File)
	case <-ctx.Done():
		return withoutFacts
	}
}

// Cached returns f with its facts if they are at hand, and else nil. It never waits for an adapter.
func (p *Parser) Cached(f *workspace.File) *sdk.File {
	return p.withVerdict(f, func(f *workspace.File) *sdk.File { return p.cache.get(f.Digest()) })
}

// Files returns those of paths that the snapshot has.
func (p *Parser) Files(ctx context.Context, snapshot *workspace.Snapshot, paths []string, withFacts bool) []*sdk.File {
	var present []*workspace.File
	for _, path := range paths {
		if f := snapshot.File(path); f != nil {
			present = append(present, f)
		}
	}
	files := make([]*sdk.File, len(present))
	fault.Each(len(present), parallelParses, func(i int) {
		f := present[i]
		if withFacts {
			files[i] = p.Parse(ctx, f)
		} else {
			files[i] = &sdk.File{Path: f.Path, Text: f.Text, Language: p.Language(f.Path)}
		}
	})
	return files
}

// CountErrors counts the places in a text that do not parse. It is 0 if no adapter can tell.
func (p *Parser) CountErrors(ctx context.Context, path, content string) int {
	f := workspace.NewFile(path, content)
	parse := func(f *workspace.File) *sdk.File { return p.byGrammar(ctx, f) }
	return p.excuse(f, p.countByGrammar(ctx, f), parse)
}

func (p *Parser) countByGrammar(ctx context.Context, f *workspace.File) int {
	if parsed := p.cache.get(f.Digest()); parsed != nil {
		return parsed.Facts.Errors
	}
	count, known := p.errorCounts.Get(f.Digest())
	adapter := p.adapterFor(f.Path)
	if known || adapter == nil {
		return count
	}
	facts, err := adapter.Parse(ctx, f.Path, f.Text, true)
	if err != nil {
		return 0
	}
	p.errorCounts.Add(f.Digest(), facts.Errors)
	return facts.Errors
}
