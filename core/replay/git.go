package replay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/ensue-lsp/ensue/core/git"
)

// A blob of this size is no source file, and a clone may lack it.
const maxBlob = 4 << 20

// A Repo is a git repository. It is only read.
type Repo struct {
	Name string
	Dir  string // the git directory
}

// Git returns a git command for the repository.
func (r Repo) Git(ctx context.Context, args ...string) *exec.Cmd {
	return git.Command(ctx, append([]string{"--git-dir", r.Dir}, args...)...)
}

// OpenRepo returns the repository that holds a folder.
func OpenRepo(ctx context.Context, dir string) (Repo, error) {
	found, err := git.Output(git.Command(ctx, "-C", dir, "rev-parse", "--absolute-git-dir"))
	if err != nil {
		return Repo{}, fmt.Errorf("read the repository at %s: %w", dir, err)
	}
	r := Repo{Dir: strings.TrimSpace(found)}
	r.Name = filepath.Base(strings.TrimSuffix(r.Dir, string(filepath.Separator)+".git"))
	return r, nil
}

// Resolve returns the commits that a revision or a range names, oldest first.
func (r Repo) Resolve(ctx context.Context, revision string) ([]Commit, error) {
	args := []string{"rev-list", "--reverse", "--no-walk", "--end-of-options", revision, "--"}
	ids, err := git.Output(r.Git(ctx, args...))
	if err != nil {
		hint := ""
		if r.shallow(ctx) {
			hint = ". The clone is shallow: get the rest with git fetch --unshallow"
		}
		return nil, fmt.Errorf("%s has no revision %q%s", r.Name, revision, hint)
	}
	var commits []Commit
	for id := range strings.FieldsSeq(ids) {
		commits = append(commits, Commit{Repo: r, ID: id})
	}
	if len(commits) == 0 {
		return nil, fmt.Errorf("%q names no commit of %s", revision, r.Name)
	}
	return commits, nil
}

func (r Repo) shallow(ctx context.Context) bool {
	answer, _ := git.Output(r.Git(ctx, "rev-parse", "--is-shallow-repository"))
	return strings.TrimSpace(answer) == "true"
}

// A Commit is one to replay.
type Commit struct {
	Repo     Repo
	ID       string
	Language string // found from its files, unless a list says it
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
	head, err := git.Output(c.Repo.Git(ctx, "show", "-s", "--no-show-signature", "--format=%P%x00%B", "--end-of-options", c.ID+"^{commit}", "--"))
	if err != nil {
		return change{}, SkipUnknown
	}
	parents, message, _ := strings.Cut(head, "\x00")
	read := change{parent: parents, message: strings.TrimSpace(message)}
	switch raw, _ := git.Output(c.Repo.Git(ctx, "cat-file", "commit", c.ID)); {
	case parents == "" && strings.Contains(strings.SplitN(raw, "\n\n", 2)[0], "\nparent "):
		return read, SkipShallow
	case parents == "":
		return read, SkipRoot
	case strings.Contains(parents, " "):
		return read, SkipMerge
	}
	read.hunks, read.leftOut, err = c.Repo.Diff(ctx, parents, c.ID)
	return read, err
}

// Diff returns the hunks from one commit to another, and the number of files that it leaves out.
func (r Repo) Diff(ctx context.Context, from, to string) (all []Hunk, leftOut int, err error) {
	// Plumbing, so that the user's settings for git diff change nothing and run nothing.
	patch, err := git.Output(r.Git(ctx, "diff-tree", "-p", "-r", "--no-renames", "--indent-heuristic", "--diff-algorithm=myers", "-U10000000", from, to))
	if err != nil {
		return nil, 0, SkipBlob
	}
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil, 0, fmt.Errorf("read its patch: %w", err)
	}
	for _, f := range files {
		const kind, regular = 0o170000, 0o100000
		if hunks, readable := hunksOf(f); readable && !f.IsBinary && !f.IsNew && !f.IsDelete && f.OldMode&kind == regular && filepath.IsLocal(f.OldName) {
			all = append(all, hunks...)
		} else {
			leftOut++
		}
	}
	if len(all) == 0 {
		return nil, leftOut, SkipNoText
	}
	return all, leftOut, nil
}

// hunksOf returns each run of changed lines. A file is not readable if it is too large or not UTF-8.
func hunksOf(f *gitdiff.File) (hunks []Hunk, readable bool) {
	size := 0
	for _, fragment := range f.TextFragments {
		at, within := max(int(fragment.OldPosition)-1, 0), false
		for _, l := range fragment.Lines {
			if size += len(l.Line); size >= maxBlob || !utf8.ValidString(l.Line) {
				return nil, false
			}
			if l.Op != gitdiff.OpContext && !within {
				hunks = append(hunks, Hunk{Path: f.OldName, Start: at, End: at})
			}
			switch within = l.Op != gitdiff.OpContext; l.Op {
			case gitdiff.OpAdd:
				hunks[len(hunks)-1].New = append(hunks[len(hunks)-1].New, strings.TrimPrefix(l.Line, "\ufeff"))
				continue
			case gitdiff.OpDelete:
				hunks[len(hunks)-1].End++
			}
			at++
		}
	}
	return hunks, true
}

// checkOut writes the regular files of a commit into an empty folder, as they are stored.
func (r Repo) checkOut(ctx context.Context, id, dir string) error {
	listing, err := git.Output(r.Git(ctx, "ls-tree", "-r", "-z", "--full-tree", id))
	if err != nil {
		return SkipBlob
	}
	var paths, ids []string
	for entry := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		// A folder named .git could make a server's git run what the commit chooses.
		if fields := strings.Fields(about); strings.HasPrefix(about, "100") && filepath.IsLocal(path) && !slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git") {
			paths, ids = append(paths, path), append(ids, fields[2])
		}
	}
	return r.Blobs(ctx, ids, func(i int, content []byte) error {
		path := filepath.Join(dir, paths[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return fmt.Errorf("check out %s: %w", paths[i], err)
		}
		return nil
	})
}

// Blobs hands over the content of each object in turn, but for those that are missing or too large.
func (r Repo) Blobs(ctx context.Context, ids []string, take func(i int, content []byte) error) error {
	cmd := r.Git(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n"))
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = out.Close(), cmd.Wait() }()
	blobs := bufio.NewReaderSize(out, 1<<16)
	for i := range ids {
		header, err := blobs.ReadString('\n')
		if err != nil {
			return SkipBlob
		}
		size, err := strconv.Atoi(strings.TrimSpace(header))
		if err != nil { // it is missing
			continue
		}
		if size >= maxBlob {
			_, err = blobs.Discard(size + 1) // a line feed follows each
		} else {
			content := make([]byte, size+1)
			if _, err = io.ReadFull(blobs, content); err == nil {
				err = take(i, content[:size])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
