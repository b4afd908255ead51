package replay

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// A Commit is one to replay.
type Commit struct {
	Repo     git.Repo
	ID       string
	Language string // found from its files, unless a list says it
}

// Resolve returns the commits that some revisions or ranges name, in that order and each range oldest first.
func Resolve(ctx context.Context, repo git.Repo, revisions []string) ([]Commit, error) {
	var commits []Commit
	for _, revision := range revisions {
		ids, err := repo.List(ctx, revision)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			commits = append(commits, Commit{Repo: repo, ID: id})
		}
	}
	return commits, nil
}

// A Skip is the reason why a commit cannot be replayed.
type Skip string

func (s Skip) Error() string { return string(s) }

// The reasons to skip a commit.
const (
	SkipUnknown Skip = "the clone does not have it"
	SkipRoot    Skip = "it is the first commit, with nothing before it to edit"
	SkipMerge   Skip = "it is a merge"
	SkipShallow Skip = "its parent is cut off in this shallow clone: get it with git fetch --deepen=1"
	SkipBlob    Skip = "the clone lacks the content of a file that it changes"
	SkipNoText  Skip = "it changes no text file in place"
	SkipLarge   Skip = "it has too many hunks: raise --max-hunks"
)

// A change is a commit as an editor would make it.
type change struct {
	parent, message string
	hunks           []Hunk
	leftOut         int // files that are binary, not UTF-8, new, deleted or no regular files
}

func (c Commit) read(ctx context.Context) (change, error) {
	commit, err := c.Repo.Commit(ctx, c.ID)
	read := change{message: commit.Message}
	switch {
	case errors.Is(err, git.ErrShallow):
		return read, SkipShallow
	case err != nil:
		return read, SkipUnknown
	case len(commit.Parents) == 0:
		return read, SkipRoot
	case len(commit.Parents) > 1:
		return read, SkipMerge
	}
	read.parent = commit.Parents[0]
	read.hunks, read.leftOut, err = HunksBetween(ctx, c.Repo, read.parent, commit.ID)
	return read, err
}

// HunksBetween returns the hunks from one commit to another, and the number of files that it leaves out.
func HunksBetween(ctx context.Context, repo git.Repo, from, to string) (hunks []Hunk, leftOut int, err error) {
	files, leftOut, err := repo.Edits(ctx, from, to)
	if err != nil {
		return nil, 0, err
	}
	for _, f := range files {
		for _, h := range f.Hunks {
			hunks = append(hunks, Hunk{Path: f.Path, Start: h.OldStart, End: h.OldStart + len(h.Old), New: h.New})
		}
	}
	if len(hunks) == 0 {
		return nil, leftOut, SkipNoText
	}
	return hunks, leftOut, nil
}

var globCharacter = regexp.MustCompile(`[*?\[\\ ]`)

// checkOut writes the files of a commit into an empty folder. It returns the user's exclusions, and with them
// the files that only the rules of the present work tree keep private, such as an untracked .ensue.toml.
func checkOut(ctx context.Context, repo git.Repo, id, root string, exclude []string) ([]string, error) {
	entries, err := repo.Tree(ctx, id)
	if err == nil {
		err = repo.Extract(ctx, entries, root)
	}
	if err != nil {
		return nil, err
	}
	// In the commit these files were tracked, so that git ignored none of them.
	rules := workspace.NewRules(root, exclude...)
	var ignored []string
	for _, e := range entries {
		if rules.Exclusion(e.Path) == workspace.IgnoredByGit {
			ignored = append(ignored, e.Path)
		}
	}
	if len(ignored) > 0 {
		if err := git.Track(ctx, root, ignored); err != nil {
			return nil, fmt.Errorf("check out %s: %w", id, err)
		}
		rules = workspace.NewRules(root, exclude...)
	}
	if repo.Top == "" {
		return exclude, nil
	}
	present := workspace.NewRules(lsp.Resolve(repo.Top))
	exclude = slices.Clone(exclude)
	for _, e := range entries {
		if present.Private(e.Path) && !rules.Private(e.Path) {
			exclude = append(exclude, "/"+globCharacter.ReplaceAllString(e.Path, `\$0`))
		}
	}
	return exclude, nil
}
