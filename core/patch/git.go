package patch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Plumbing, so that the user's settings for git diff change nothing. The context is each file whole.
var diffFlags = []string{"-p", "-r", "-M", "-l0", "--indent-heuristic", "--diff-algorithm=myers", "-U100000000"}

// A Repo is the repository that holds a folder.
type Repo string

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	return git.Output(git.Command(ctx, append([]string{"-C", string(r)}, args...)...))
}

func (r Repo) id(ctx context.Context, revision string) (string, bool) {
	id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	return strings.TrimSpace(id), err == nil
}

// orNothing returns the id of a commit, or of the empty tree if there is none.
func (r Repo) orNothing(ctx context.Context, revision string) (string, error) {
	if id, exists := r.id(ctx, revision); exists {
		return id, nil
	}
	id, err := r.git(ctx, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(id), err
}

func (r Repo) check(ctx context.Context) error {
	if _, err := r.git(ctx, "rev-parse", "--git-dir"); err != nil {
		return fmt.Errorf("%w; a patch needs no repository: give it with --patch", err)
	}
	return nil
}

// Uncommitted returns what differs from HEAD in the files that git tracks, or only what is staged.
func (r Repo) Uncommitted(ctx context.Context, staged bool) ([]File, error) {
	if err := r.check(ctx); err != nil {
		return nil, err
	}
	head, err := r.orNothing(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	if staged {
		return r.diff(ctx, "diff-index", "--cached", head)
	}
	return r.diff(ctx, "diff-index", head)
}

// Revision returns the change of a commit against its first parent, or that of a range A..B or A...B.
func (r Repo) Revision(ctx context.Context, revision string) ([]File, error) {
	if err := r.check(ctx); err != nil {
		return nil, err
	}
	from, to, isRange := strings.Cut(revision, "..")
	to, sinceFork := strings.CutPrefix(to, ".")
	names := []string{revision}
	if isRange {
		names = []string{from, to}
	}
	var ids []string
	for _, name := range names {
		if name == "" && isRange {
			name = "HEAD"
		}
		id, exists := r.id(ctx, name)
		if !exists {
			return nil, fmt.Errorf("the repository has no commit %q", name)
		}
		ids = append(ids, id)
	}
	var err error
	switch {
	case sinceFork:
		ids[0], err = r.git(ctx, "merge-base", ids[0], ids[1])
	case !isRange:
		raw, _ := r.git(ctx, "cat-file", "commit", ids[0])
		if _, has := r.id(ctx, ids[0]+"^"); !has && strings.Contains(strings.SplitN(raw, "\n\n", 2)[0], "\nparent ") {
			return nil, errors.New("its parent is cut off in this shallow clone: get it with git fetch --deepen=1")
		}
		ids = append(ids, ids[0])
		ids[0], err = r.orNothing(ctx, ids[0]+"^")
	}
	if err != nil {
		return nil, fmt.Errorf("%q has nothing to be compared with: %w", revision, err)
	}
	return r.diff(ctx, "diff-tree", strings.TrimSpace(ids[0]), ids[1])
}

func (r Repo) diff(ctx context.Context, command string, args ...string) ([]File, error) {
	out, err := r.git(ctx, slices.Concat([]string{command}, diffFlags, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	return parse(out, true)
}

// Complete gives the files of a patch their whole texts, where the repository has them from before or after it.
func (r Repo) Complete(ctx context.Context, files []File) {
	if r.check(ctx) != nil {
		return
	}
	top, _ := r.git(ctx, "rev-parse", "--show-toplevel")
	root, err := os.OpenRoot(strings.TrimSpace(top)) // a patch must not lead outside
	if err == nil {
		defer func() { _ = root.Close() }()
	}
	for i := range files {
		f := &files[i]
		if f.Whole || len(f.Hunks) == 0 {
			continue
		}
		for _, source := range []string{f.blob, "", "HEAD:" + f.OldPath} {
			var content []byte
			if source != "" {
				stored, _ := r.git(ctx, "cat-file", "blob", "--end-of-options", source)
				content = []byte(stored)
			} else if root != nil {
				content, _ = root.ReadFile(filepath.FromSlash(f.Path))
			}
			if len(content) > 0 && f.fit(string(content)) {
				break
			}
		}
	}
}

// fit takes a text for the file after the change, or else before it, if the hunks' lines stand in it.
func (f *File) fit(content string) bool {
	lines := text.SplitLines(content)
	for i := range lines {
		lines[i] = clean(lines[i])
	}
	// replace returns the text of the other side, and how many lines bore witness.
	replace := func(sides func(Hunk) (start int, here, there []string)) (other string, witnesses int) {
		var out []string
		at := 0
		for _, h := range f.Hunks {
			start, here, there := sides(h)
			seen, from := slices.Concat(h.Above, here, h.Below), start-len(h.Above)
			if start < at || from < 0 || from+len(seen) > len(lines) || !slices.Equal(lines[from:from+len(seen)], seen) {
				return "", -1
			}
			out, at, witnesses = append(append(out, lines[at:start]...), there...), start+len(here), witnesses+len(seen)
		}
		return strings.Join(append(out, lines[at:]...), ""), witnesses
	}
	before, asAfter := replace(func(h Hunk) (int, []string, []string) { return h.NewStart, h.New, h.Old })
	after, asBefore := replace(func(h Hunk) (int, []string, []string) { return h.OldStart, h.Old, h.New })
	switch f.Whole = max(asAfter, asBefore) >= 0; {
	case asAfter > asBefore:
		f.Before, f.After = before, strings.Join(lines, "")
	case f.Whole:
		f.Before, f.After = strings.Join(lines, ""), after
	}
	return f.Whole
}
