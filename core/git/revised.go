package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file lists the text files of a change, each with its earlier text.

const (
	// A file that has gone and a new one are the same file if they share this much of their lines, as git has it.
	minShared = 0.5
	// No more pairs of files than this are compared for that.
	maxPairs = 10_000
	// A larger file is no source that was moved.
	maxMovedSize = 1 << 20
)

// A Revised is a text file that a change has made, changed, moved or deleted. Its paths are absolute.
type Revised struct {
	Path, OldPath string
	// Before is its earlier text, with LF and without a byte order mark. That of a new file is empty.
	Before  string
	Deleted bool
}

// RevisedBy returns the files whose lines some diffs change. That leaves out submodules and binary files.
func (r Repo) RevisedBy(diffs []FileDiff) []Revised {
	var files []Revised
	for _, diff := range diffs {
		if len(diff.Hunks) > 0 && filepath.IsLocal(diff.Path) && filepath.IsLocal(diff.OldPath) {
			files = append(files, Revised{
				Path:    filepath.Join(r.Top, diff.Path),
				OldPath: filepath.Join(r.Top, diff.OldPath),
				Before:  diff.Before,
				Deleted: diff.After == "",
			})
		}
	}
	return files
}

// RevisedInWorkTree returns the files that differ from HEAD, the untracked ones among them.
func (r Repo) RevisedInWorkTree(ctx context.Context) ([]Revised, error) {
	diffs, err := r.Uncommitted(ctx, false)
	if err != nil {
		return nil, err
	}
	untracked, err := r.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	files := r.RevisedBy(diffs)
	var gone []int
	for i, f := range files {
		if f.Deleted {
			gone = append(gone, i)
		}
	}
	// Git finds no move to a file that it does not track yet.
	compares := len(gone)*len(untracked) <= maxPairs
	for _, name := range untracked {
		path := filepath.Join(r.Top, name)
		origin := slices.IndexFunc(gone, func(i int) bool {
			return files[i].Path == path || compares && wasMovedTo(files[i], path)
		})
		if origin < 0 {
			files = append(files, Revised{Path: path, OldPath: path})
			continue
		}
		files[gone[origin]].Path = path
		files[gone[origin]].Deleted = false
		gone = slices.Delete(gone, origin, origin+1)
	}
	return files, nil
}

func wasMovedTo(gone Revised, path string) bool {
	if filepath.Ext(gone.Path) != filepath.Ext(path) {
		return false
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxMovedSize {
		return false
	}
	earlier := map[string]int{}
	for line := range strings.Lines(gone.Before) {
		earlier[line]++
	}
	now := text.WithLineEndsOf("", readRegular(path))
	shared := 0
	for line := range strings.Lines(now) {
		if earlier[line] > 0 {
			earlier[line]--
			shared += len(line)
		}
	}
	return float64(shared) >= minShared*float64(max(len(gone.Before), len(now)))
}

// IsShallow reports whether the clone lacks its older commits.
func (r Repo) IsShallow(ctx context.Context) bool {
	answer, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true\n"
}
