package syntax

import (
	"context"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file parses the next text of a file that is being edited from the tree of an earlier one.

type fileKey struct {
	language *sitter.Language
	path     string
}

type keptTree struct {
	source string
	tree   *sitter.Tree
}

// keptFiles is how many of the files that are being edited have their tree and their facts kept.
const keptFiles = 4

// A tree takes many times the room of its text, so one is kept only for a file that comes a second time.
var (
	keeping sync.Mutex
	seen, _ = simplelru.NewLRU[fileKey, bool](256, nil)
	kept, _ = simplelru.NewLRU(keptFiles, func(_ fileKey, k keptTree) { k.tree.Close() })
)

// wasSeen reports whether a file has come before, as one that is being edited does.
func wasSeen(key fileKey) bool {
	keeping.Lock()
	defer keeping.Unlock()
	return seen.Contains(key)
}

// largeSource is the size in bytes from which a parse of the whole text takes longer than all else in a pause.
const largeSource = 100 << 10

// parseTree gives the same tree with or without an earlier one. Recovery from an error may not, so it then begins anew,
// but for a large text. Either recovery is only a guess at what the broken lines mean.
func parseTree(key fileKey, source string) (*sitter.Tree, error) {
	earlier := editedTree(key, source)
	tree, err := parseFrom(key.language, earlier, source)
	if earlier != nil {
		earlier.Close()
		if err == nil && tree.RootNode().HasError() && len(source) < largeSource {
			tree.Close()
			return parseFrom(key.language, nil, source)
		}
	}
	if err == nil && !tree.RootNode().HasError() {
		keeping.Lock()
		defer keeping.Unlock()
		if seen.Contains(key) {
			kept.Remove(key)
			kept.Add(key, keptTree{source, tree.Copy()})
		}
		seen.Add(key, true)
	}
	return tree, err
}

func parseFrom(language *sitter.Language, earlier *sitter.Tree, source string) (*sitter.Tree, error) {
	// A parser that has run out of time stays unsound, so each text gets its own.
	parser := sitter.NewParser()
	defer parser.Close()
	trimTimer.Reset(trimAfter)
	parser.SetLanguage(language)
	parser.SetOperationLimit(int(parseLimit.Microseconds()))
	return parser.ParseCtx(context.Background(), earlier, []byte(source))
}

// editedTree returns a copy of the file's kept tree that has been told of the changes up to source, or nil.
func editedTree(key fileKey, source string) *sitter.Tree {
	keeping.Lock()
	defer keeping.Unlock()
	k, ok := kept.Get(key)
	if !ok {
		return nil
	}
	// The bindings pass the old end's point for the new one's. With whole lines only the rows go wrong, which nothing reads.
	c := text.Between(k.source, source)
	start, end := text.LineStart(k.source, c.Start), text.LineEnd(k.source, c.End)
	point := func(at int) sitter.Point { return sitter.Point{Row: uint32(strings.Count(k.source[:at], "\n"))} }
	tree := k.tree.Copy()
	tree.Edit(sitter.EditInput{
		StartIndex: uint32(start), OldEndIndex: uint32(end), NewEndIndex: uint32(end + c.Growth()),
		StartPoint: point(start), OldEndPoint: point(end), NewEndPoint: point(end),
	})
	return tree
}
