package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The source of a paste is sought by so many of its words, in so many files.
const (
	maxSourceWords = 12
	maxSourceFiles = 8
)

// filesLike returns the files that may be the source of a block that was pasted into path, the nearest first.
func (s *Session) filesLike(path, block string) []sdk.File {
	// The longest names are likely to be the rarest.
	words := slices.SortedFunc(maps.Keys(text.Words(block)), func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
	words = slices.DeleteFunc(words, func(word string) bool { return !text.IsName(word) })
	if len(words) == 0 {
		return nil
	}
	snapshot := s.workspace.Snapshot()
	query := sdk.Query{Words: words[:min(len(words), maxSourceWords)], Near: path, Limit: maxSourceFiles}
	var files []sdk.File
	for _, hit := range snapshot.Search(query, func(other string) bool { return other != path }).Paths {
		files = append(files, sdk.File{Path: hit, Text: snapshot.File(hit).Text})
	}
	return files
}
