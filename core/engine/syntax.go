package engine

import (
	"context"
	"path/filepath"
	"strconv"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const (
	cachedFacts  = 128
	cachedLabels = 64
	// parallelParses is how many files an adapter is given at once.
	parallelParses = 4
)

// noLanguage stands for every language that has no adapter.
var noLanguage = &sdk.Language{}

// syntax gets facts from the adapters, and keeps the recent ones.
type syntax struct {
	plugins func() *registry.Registry // waits for their discovery
	cache   *lru.Cache[uint64, *sdk.File]
	parsing singleflight.Group
	labels  *lru.Cache[labelKey, []sdk.EditLabel]
}

func newSyntax(discover func() *registry.Registry) *syntax {
	cache, _ := lru.New[uint64, *sdk.File](cachedFacts) // fails only for a size below one
	labels, _ := lru.New[labelKey, []sdk.EditLabel](cachedLabels)
	return &syntax{plugins: sync.OnceValue(discover), cache: cache, labels: labels}
}

func (s *syntax) language(path string) *sdk.Language {
	if adapter := s.plugins().Adapter(path); adapter != nil {
		return adapter.Language
	}
	return noLanguage
}

// akin returns a test for the files in the language of path.
func (s *syntax) akin(path string) func(string) bool {
	language := s.language(path)
	if language == noLanguage {
		return func(other string) bool { return filepath.Ext(other) == filepath.Ext(path) }
	}
	return func(other string) bool { return s.language(other) == language }
}

// parse returns f with its facts, which are empty if no adapter gives them.
func (s *syntax) parse(ctx context.Context, f *workspace.File) *sdk.File {
	if parsed, ok := s.cache.Get(f.Digest()); ok {
		return parsed
	}
	bare := &sdk.File{Path: f.Path, Text: f.Text, Language: s.language(f.Path), Facts: &sdk.Facts{}}
	adapter := s.plugins().Adapter(f.Path)
	if adapter == nil || ctx.Err() != nil {
		return bare
	}
	done := s.parsing.DoChan(strconv.FormatUint(f.Digest(), 36), func() (any, error) {
		// Others may be waiting for this text, so the parse outlives the caller.
		facts, err := adapter.Parse(context.WithoutCancel(ctx), f.Path, f.Text, false)
		if err != nil {
			return bare, err
		}
		parsed := &sdk.File{Path: f.Path, Text: f.Text, Language: adapter.Language, Facts: facts}
		s.cache.Add(f.Digest(), parsed)
		return parsed, nil
	})
	select {
	case result := <-done:
		return result.Val.(*sdk.File)
	case <-ctx.Done():
		return bare
	}
}

// files returns those of paths that the snapshot has.
func (s *syntax) files(ctx context.Context, snapshot *workspace.Snapshot, paths []string, withFacts bool) []*sdk.File {
	var present []*workspace.File
	for _, path := range paths {
		if f := snapshot.File(path); f != nil {
			present = append(present, f)
		}
	}
	files := make([]*sdk.File, len(present))
	fault.Each(len(present), parallelParses, func(i int) {
		if f := present[i]; withFacts {
			files[i] = s.parse(ctx, f)
		} else {
			files[i] = &sdk.File{Path: f.Path, Text: f.Text, Language: s.language(f.Path)}
		}
	})
	return files
}

// errors counts the places in a text that do not parse. It is 0 if no adapter can tell.
func (s *syntax) errors(ctx context.Context, path, content string) int {
	if adapter := s.plugins().Adapter(path); adapter != nil {
		if facts, err := adapter.Parse(ctx, path, content, true); err == nil {
			return facts.Errors
		}
	}
	return 0
}
