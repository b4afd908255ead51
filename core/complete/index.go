package complete

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models/ghost"
)

const (
	// shardTokens is the size at which a shard is closed. A changed file costs the rebuilding of one, about 15 ms.
	shardTokens = 1 << 17
	// maxIndexTokens bounds the memory of an index, to about 25 MB. That is some 300,000 lines of code.
	maxIndexTokens = 18 * shardTokens
	// maxIndexBytes is how much text is chosen for it, at about four bytes a token.
	maxIndexBytes = 4 * maxIndexTokens
	// A larger file is mostly data.
	maxIndexedFile = 256 << 10
)

// An Index holds the n-grams of a project. It never changes. A nil index is empty.
//
// Of a project that is too large for it, it holds the files nearest to the one that is being edited, those of the same
// type first. They are the ones with most to say about it.
type Index struct {
	parts []indexPart
}

type indexPart struct {
	shard *ghost.Shard
	files []*workspace.File
}

func (x *Index) shards() []*ghost.Shard {
	shards := make([]*ghost.Shard, len(x.parts))
	for i, part := range x.parts {
		shards[i] = part.shard
	}
	return shards
}

// Updated returns the index of a snapshot, in which the file at focus is being edited. It shares all shards with x
// whose files are unchanged. If ctx ends, the result lacks some files.
func (x *Index) Updated(ctx context.Context, snapshot *workspace.Snapshot, focus string) *Index {
	kept, missing := x.plan(snapshot, focus)
	return kept.with(ctx, missing)
}

// plan returns what can stay of x, and the files that must be added to that.
func (x *Index) plan(snapshot *workspace.Snapshot, focus string) (kept *Index, missing []*workspace.File) {
	wanted := nearestFiles(snapshot, focus)
	isOutdated := func(file *workspace.File) bool {
		now := wanted[file.Path]
		// Requests read the focus from its buffer, so typing there leaves the index alone.
		return now == nil || now.Text != file.Text && file.Path != focus
	}

	kept = &Index{}
	if x != nil {
		kept.parts = slices.DeleteFunc(slices.Clone(x.parts), func(part indexPart) bool {
			return slices.ContainsFunc(part.files, isOutdated)
		})
	}
	if len(kept.missing(wanted)) > 0 {
		// Small shards are packed again with the missing files, or their number would grow with every change.
		kept.parts = slices.DeleteFunc(kept.parts, func(part indexPart) bool { return part.shard.Len() < shardTokens/2 })
	}
	return kept, kept.missing(wanted)
}

// missing returns the wanted files that x lacks, in the order of their paths, unless x is full.
func (x *Index) missing(wanted map[string]*workspace.File) []*workspace.File {
	if x.isFull() {
		return nil
	}
	held := map[string]bool{}
	for _, part := range x.parts {
		for _, file := range part.files {
			held[file.Path] = true
		}
	}
	var files []*workspace.File
	for path, file := range wanted {
		if !held[path] {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b *workspace.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// isFull allows a quarter more tokens than are expected, so only a project of unusually dense text reaches the limit.
func (x *Index) isFull() bool {
	tokens := 0
	for _, part := range x.parts {
		tokens += part.shard.Len()
	}
	return tokens >= maxIndexTokens+maxIndexTokens/4
}

// with returns x with more files.
func (x *Index) with(ctx context.Context, files []*workspace.File) *Index {
	larger := &Index{parts: slices.Clone(x.parts)}
	for len(files) > 0 && !larger.isFull() && ctx.Err() == nil {
		var builder ghost.ShardBuilder
		count := 0
		for ; count < len(files) && builder.Len() < shardTokens; count++ {
			builder.Add(files[count].Path, files[count].Text)
		}
		larger.parts = append(larger.parts, indexPart{shard: builder.Build(), files: slices.Clone(files[:count])})
		files = files[count:]
	}
	return larger
}

// nearestFiles returns as many of a snapshot's files as an index has room for.
func nearestFiles(snapshot *workspace.Snapshot, focus string) map[string]*workspace.File {
	type rankedFile struct {
		*workspace.File
		nearness int
	}
	var files []rankedFile
	for path := range snapshot.Paths() {
		if file := snapshot.File(path); len(file.Text) <= maxIndexedFile {
			files = append(files, rankedFile{file, nearness(path, focus)})
		}
	}
	slices.SortFunc(files, func(a, b rankedFile) int {
		return cmp.Or(cmp.Compare(b.nearness, a.nearness), strings.Compare(a.Path, b.Path))
	})

	nearest := map[string]*workspace.File{}
	size := 0
	for _, file := range files {
		if size += len(file.Text); size > maxIndexBytes {
			break
		}
		nearest[file.Path] = file.File
	}
	return nearest
}

// nearness grows with the number of folders that two paths share, and is higher for any file of the same type.
func nearness(path, focus string) int {
	same := 0
	for same < min(len(path), len(focus)) && path[same] == focus[same] {
		same++
	}
	folders := strings.Count(path[:same], string(filepath.Separator))
	if filepath.Ext(path) == filepath.Ext(focus) {
		const aboveAnyDepth = 1 << 10
		return folders + aboveAnyDepth
	}
	return folders
}
