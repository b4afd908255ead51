package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads from git what has changed, and how the project stands after it.

const byteOrderMark = "\ufeff"

// A Target names a change. The zero value is what is not committed.
type Target struct {
	Staged bool
	// Revision is a commit, or a range A..B or A...B.
	Revision string
}

func (t Target) isWorkTree() bool { return t == Target{} }

// A Change is what is checked. Its paths are absolute.
type Change struct {
	Target
	// Root is the top of the work tree.
	Root string
	// Past is the last commit before the change, up to which history may be read. It is "" if there is none.
	Past  string
	Files []git.Revised
	// Overlay has the text after the change of each file that the work tree has otherwise. That of a file which does
	// not exist then is empty.
	Overlay map[string]string

	// lacking are the files of which a partial clone lacks a version that is needed, and commits those that have them.
	lacking, commits []string
}

// Read returns a change of the repository that holds a folder. exclude are the user's patterns.
func Read(ctx context.Context, dir string, target Target, exclude []string) (*Change, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("%w. ensue check compares with a commit, so it needs a git repository", err)
	}
	if repo.Top == "" {
		return nil, fmt.Errorf("%s has no work tree: check the change in a clone", repo.Dir)
	}
	repo.Top = lsp.Resolve(repo.Top)
	c := &Change{Target: target, Root: repo.Top, Overlay: map[string]string{}}
	if target.Revision == "" {
		err = c.readUncommitted(ctx, repo)
	} else {
		err = c.readRevision(ctx, repo)
	}
	if err != nil {
		return nil, err
	}
	for _, f := range c.Files {
		if f.Deleted {
			c.Overlay[f.Path] = ""
		}
		if f.Lacking {
			c.lacking = append(c.lacking, f.Path)
			c.requireCommit(c.Past)
		}
	}
	c.leaveOutMovedSecrets(exclude)
	return c, nil
}

func (c *Change) readUncommitted(ctx context.Context, repo git.Repo) error {
	unmerged, err := repo.Unmerged(ctx)
	if err != nil {
		return err
	}
	if len(unmerged) > 0 {
		return conflictError(repo.Operation(), unmerged)
	}
	head, _ := repo.Commit(ctx, "HEAD") // a repository with no commit yet has no past
	c.Past = head.ID
	if !c.Staged {
		c.Files, err = repo.RevisedInWorkTree(ctx)
		return err
	}
	diffs, err := repo.Uncommitted(ctx, true)
	if err != nil {
		return err
	}
	c.Files = repo.RevisedBy(diffs)
	return c.readOverlay(ctx, repo, "")
}

func conflictError(operation string, unmerged []string) error {
	files := unmerged[0] + " has"
	if len(unmerged) > 1 {
		files = fmt.Sprintf("%s and %d more have", unmerged[0], len(unmerged)-1)
	}
	if operation != "" {
		files = "a " + operation + " is in progress, and " + files
	}
	return fmt.Errorf("%s conflicts: resolve them, run git add, and check again", files)
}

func (c *Change) readRevision(ctx context.Context, repo git.Repo) error {
	from, to, err := repo.Ends(ctx, c.Revision)
	if errors.Is(err, git.ErrShallow) {
		return fmt.Errorf("cannot check %s, because %w", c.Revision, err)
	}
	if err != nil && repo.IsShallow(ctx) {
		return fmt.Errorf("%w. The clone is shallow: get the rest with git fetch --unshallow", err)
	}
	if err != nil {
		return err
	}
	past, _ := repo.Commit(ctx, from) // before a first commit there is only the empty tree
	c.Past = past.ID
	diffs, err := repo.Diff(ctx, from, to)
	if err != nil {
		return err
	}
	c.Files = repo.RevisedBy(diffs)
	return c.readOverlay(ctx, repo, to)
}

// readOverlay finds where the work tree differs from a commit, or from the index if commit is "".
func (c *Change) readOverlay(ctx context.Context, repo git.Repo, commit string) error {
	if len(c.Files) == 0 {
		return nil
	}
	entries, err := repo.NotInWorkTree(ctx, commit)
	if err != nil {
		return err
	}
	var missing map[string]bool
	if commit != "" && len(entries) > 0 {
		missing = repo.Missing(ctx, commit)
	}
	var paths, blobs []string
	for _, entry := range entries {
		file := filepath.Join(c.Root, entry.Path)
		c.Overlay[file] = ""
		if missing[entry.Blob] {
			c.lacking = append(c.lacking, file)
			c.requireCommit(commit)
		} else if entry.Blob != "" {
			paths = append(paths, file)
			blobs = append(blobs, entry.Blob)
		}
	}
	return repo.Blobs(ctx, blobs, func(i int, content []byte) error {
		stored := string(content)
		c.Overlay[paths[i]] = stored
		// Git may store other line ends than the work tree has.
		onDisk, err := workspace.Read(paths[i])
		stored = strings.TrimPrefix(stored, byteOrderMark)
		if err == nil && text.WithLineEndsOf("", onDisk) == text.WithLineEndsOf("", stored) {
			delete(c.Overlay, paths[i])
		}
		return nil
	})
}

func (c *Change) requireCommit(id string) {
	const shortID = 12
	if id = id[:min(len(id), shortID)]; id != "" && !slices.Contains(c.commits, id) {
		c.commits = append(c.commits, id)
	}
}

// requireSources fails if a partial clone lacks a source file, without which the findings could be wrong. Other files
// are passed over: mostly they were left out of the clone for their size.
func (c *Change) requireSources(parser *host.Parser, exclude []string) error {
	if len(c.lacking) == 0 {
		return nil
	}
	rules := workspace.NewRules(c.Root, exclude...)
	for _, file := range c.lacking {
		if parser.Language(file).Name == "" || rules.Exclusion(file) != "" {
			continue
		}
		if info, err := os.Lstat(file); err == nil && info.Size() > workspace.MaxFileSize {
			continue
		}
		fetch := "git diff --shortstat " + strings.Join(c.commits, " && git diff --shortstat ")
		return fmt.Errorf("this partial clone lacks a version of %s, and ensue fetches nothing: run %s, and check again",
			c.name(file), fetch)
	}
	return nil
}

// leaveOutMovedSecrets drops the files that were moved from a private path. Their earlier lines must go nowhere.
func (c *Change) leaveOutMovedSecrets(exclude []string) {
	if !slices.ContainsFunc(c.Files, git.Revised.HasMoved) {
		return
	}
	rules := workspace.NewRules(c.Root, exclude...)
	c.Files = slices.DeleteFunc(c.Files, func(f git.Revised) bool { return f.HasMoved() && rules.Private(f.OldPath) })
}

// ownExclusions returns the files of a snapshot that the checked version excludes by a list which the work tree
// lacks. It may be a branch that is not checked out.
func (c *Change) ownExclusions(snapshot *workspace.Snapshot) ([]string, error) {
	lists := map[string]string{}
	for file, content := range c.Overlay {
		if content != "" && workspace.ListsExclusions(filepath.Base(file)) {
			lists[c.name(file)] = content
		}
	}
	if len(lists) == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "ensue-check-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for name, content := range lists {
		err := os.MkdirAll(filepath.Join(scratch, path.Dir(name)), 0o700)
		if err := errors.Join(err, os.WriteFile(filepath.Join(scratch, name), []byte(content), 0o600)); err != nil {
			return nil, fmt.Errorf("read the exclusions of %s: %w", name, err)
		}
	}
	rules := workspace.NewRules(lsp.Resolve(scratch))
	var excluded []string
	for file := range snapshot.Paths() {
		if why := rules.Exclusion(c.name(file)); why == workspace.ByProject || why == workspace.ByIgnoreFile {
			excluded = append(excluded, file)
		}
	}
	return excluded, nil
}

// name returns a path from the root on, with slashes.
func (c *Change) name(file string) string {
	name, _ := filepath.Rel(c.Root, file) // it lies within
	return filepath.ToSlash(name)
}
