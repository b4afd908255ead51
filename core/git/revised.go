package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// HasMoved reports whether the file had another path before.
func (f Revised) HasMoved() bool { return f.Path != f.OldPath }

// ErrInProgress says that git is changing the work tree, or has stopped in a merge or the like.
var ErrInProgress = errors.New("git is in the middle of something")

// staleLock is the age from which a lock was more likely left by a git that was killed.
const staleLock = time.Minute

// IsBusy reports whether a git command is changing the checkout at top just now.
func IsBusy(top string) bool {
	own, _ := gitDirs(top)
	info, err := os.Stat(filepath.Join(own, "index.lock"))
	return err == nil && time.Since(info.ModTime()) < staleLock
}

// OwnChange returns the files of the checkout at top that its user has changed since HEAD. Before a first commit there
// are none, and in a merge or a conflict they cannot be told from git's.
func OwnChange(ctx context.Context, top string) ([]Revised, error) {
	r := Repo{Top: top}
	r.Dir, _ = gitDirs(top)
	// Unlike the commands below, this one refuses a repository that belongs to another user.
	head, err := output(commandIn(ctx, top, "rev-parse", "--verify", "HEAD"))
	if err != nil {
		return nil, err
	}
	files, err := r.RevisedInWorkTree(ctx)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	unmerged, err := r.Unmerged(ctx)
	if err != nil {
		return nil, err
	}
	// A checkout writes the files first and moves HEAD last.
	headAfter, _ := output(commandIn(ctx, top, "rev-parse", "--verify", "HEAD"))
	if len(unmerged) > 0 || r.Operation() != "" || headAfter != head {
		return nil, ErrInProgress
	}
	return files, nil
}
