package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repo is a git repository. It is only read.
type Repo struct {
	Name string
	Dir  string // the git directory
	Top  string // of the work tree, or "" if there is none
}

// Open returns the repository that holds a folder.
func Open(ctx context.Context, dir string) (Repo, error) {
	gitDir, err := output(command(ctx, "-C", dir, "rev-parse", "--absolute-git-dir"))
	if err != nil {
		return Repo{}, fmt.Errorf("read the repository at %s: %w", dir, err)
	}
	r := Repo{Dir: strings.TrimSuffix(gitDir, "\n")}
	if top, err := output(command(ctx, "-C", dir, "rev-parse", "--show-toplevel")); err == nil {
		r.Top = filepath.FromSlash(strings.TrimSuffix(top, "\n"))
	} else if filepath.Base(r.Dir) == ".git" { // dir is that folder itself
		r.Top = filepath.Dir(r.Dir)
	}
	r.Name = filepath.Base(strings.TrimSuffix(r.Dir, string(filepath.Separator)+".git"))
	return r, nil
}

// OpenClone finds the clone of a repository, named as in owner/name, in a folder of clones.
func OpenClone(clones, name string) (Repo, error) {
	flat := strings.ReplaceAll(name, "/", "+")
	for _, place := range []string{name + "/.git", name + ".git", name, flat + "/repo", flat + "/.git", flat} {
		dir, _ := filepath.Abs(filepath.Join(clones, place)) // if it fails, so does Stat
		if _, err := os.Stat(filepath.Join(dir, "objects")); err != nil {
			continue
		}
		r := Repo{Name: name, Dir: dir}
		if filepath.Base(dir) == ".git" {
			r.Top = filepath.Dir(dir)
		}
		return r, nil
	}
	return Repo{}, fmt.Errorf("%s has no clone of %s", clones, name)
}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	where := []string{"--git-dir", r.Dir}
	if r.Top != "" {
		where = append(where, "-C", r.Top, "--work-tree", r.Top)
	}
	return command(ctx, slices.Concat(where, args)...)
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	return output(r.command(ctx, args...))
}

// List returns the ids of the commits that a revision or a range names, oldest first.
func (r Repo) List(ctx context.Context, revision string) ([]string, error) {
	out, err := r.run(ctx, "rev-list", "--reverse", "--no-walk", "--end-of-options", revision, "--")
	if err != nil {
		hint := ""
		if shallow, _ := r.run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true\n" {
			hint = ". The clone is shallow: get the rest with git fetch --unshallow"
		}
		return nil, fmt.Errorf("%s has no revision %q%s", r.Name, revision, hint)
	}
	ids := strings.Fields(out)
	if len(ids) == 0 {
		return nil, fmt.Errorf("%q names no commit of %s", revision, r.Name)
	}
	return ids, nil
}

// A Commit is the metadata of one.
type Commit struct {
	ID      string
	Parents []string
	Message string
	// Files are those that it changes. Only [Repo.Log] lists them.
	Files []ChangedFile
}

// A ChangedFile is a path with git's letter for what was done to it, such as M for modified.
type ChangedFile struct{ Status, Path string }

// ErrShallow says that a commit has a parent which the clone lacks.
var ErrShallow = errors.New("its parent is cut off in this shallow clone: get it with git fetch --deepen=1")

// Commit returns the commit that a revision names. With [ErrShallow] it lacks only its parents.
func (r Repo) Commit(ctx context.Context, revision string) (Commit, error) {
	out, err := r.run(ctx, "rev-list", "-n1", "--format=%P%x00%B", "--encoding=UTF-8",
		"--end-of-options", revision+"^{commit}", "--")
	if err != nil || out == "" {
		return Commit{}, fmt.Errorf("the repository has no commit %q", revision)
	}
	title, rest, _ := strings.Cut(out, "\n")
	parents, message, _ := strings.Cut(rest, "\x00")
	c := Commit{
		ID:      strings.TrimPrefix(title, "commit "),
		Parents: strings.Fields(parents),
		Message: strings.TrimSpace(message),
	}
	if len(c.Parents) > 0 {
		return c, nil
	}
	// Git shows the oldest commit of a shallow clone as a first one. Only its stored form tells them apart.
	stored, _ := r.run(ctx, "cat-file", "commit", c.ID)
	if headers, _, _ := strings.Cut(stored, "\n\n"); strings.Contains(headers, "\nparent ") {
		return c, ErrShallow
	}
	return c, nil
}

// Log returns at most limit commits that lead to head, newest first and without merges.
func (r Repo) Log(ctx context.Context, head string, limit int) ([]Commit, error) {
	out, err := r.run(ctx, "log", "--no-merges", "--no-renames", "--no-ext-diff", "--no-textconv", "--name-status",
		"-z", "--format=%x01%H %P%x02%B%x02", fmt.Sprint("-n", limit), "--end-of-options", head, "--")
	if err != nil {
		return nil, fmt.Errorf("read the history of %s: %w", r.Name, err)
	}
	var commits []Commit
	for entry := range strings.SplitSeq(out, "\x01") {
		parts := strings.Split(entry, "\x02")
		if len(parts) != 3 { // the message holds one of the separators
			continue
		}
		id, parents, _ := strings.Cut(parts[0], " ")
		c := Commit{ID: id, Parents: strings.Fields(parents), Message: strings.TrimSpace(parts[1])}
		for pair := range slices.Chunk(records(strings.Trim(parts[2], "\x00\n")), 2) {
			c.Files = append(c.Files, ChangedFile{Status: pair[0], Path: pair[len(pair)-1]})
		}
		commits = append(commits, c)
	}
	return commits, nil
}
