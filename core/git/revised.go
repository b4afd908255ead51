package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// This file lists the text files of a change, each with its earlier text.

// A Revised is a text file that a change has made, changed, moved or deleted. Its paths are absolute.
type Revised struct {
	Path, OldPath string
	// Before is its earlier text, with LF and without a byte order mark. That of a new file is empty.
	Before  string
	Deleted bool
	// OnlyMoved says that its lines are not part of the change, and Lacking that a partial clone cannot tell how they
	// have changed. Before is then empty.
	OnlyMoved, Lacking bool
}

// RevisedBy returns the files whose lines or paths some diffs change. Submodules and binary files have no lines.
func (r Repo) RevisedBy(diffs []FileDiff) []Revised {
	var files []Revised
	for _, diff := range diffs {
		hasLines := len(diff.Hunks) > 0
		f := Revised{
			Path:      filepath.Join(r.Top, diff.Path),
			OldPath:   filepath.Join(r.Top, diff.OldPath),
			Before:    diff.Before,
			Deleted:   hasLines && diff.Removed,
			OnlyMoved: !hasLines && diff.Path != diff.OldPath,
			Lacking:   diff.Note == lackingNote,
		}
		if (hasLines || f.OnlyMoved || f.Lacking) && filepath.IsLocal(diff.Path) && filepath.IsLocal(diff.OldPath) {
			files = append(files, f)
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
	for i, name := range untracked {
		untracked[i] = filepath.Join(r.Top, name)
	}
	return withUntracked(r.RevisedBy(diffs), untracked), nil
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
