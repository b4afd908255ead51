package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Diffs come from plumbing commands, so that the user's settings for git diff change nothing.
var diffFlags = []string{
	"-p", "-r", "--indent-heuristic", "--diff-algorithm=myers",
	"-U100000000", // each file whole
	"--no-ext-diff", "--no-textconv",
	// To find changes within a submodule, git would start another git there, with that repository's filters.
	"--ignore-submodules=dirty",
}

var findRenames = []string{"-M", "-l0"}

// Uncommitted returns what differs from HEAD in the files that git tracks, or only what is staged.
func (r Repo) Uncommitted(ctx context.Context, staged bool) ([]FileDiff, error) {
	head, err := r.Commit(ctx, "HEAD")
	base := head.ID
	if base == "" {
		base, err = r.emptyTree(ctx)
	}
	if err != nil && !errors.Is(err, ErrShallow) {
		return nil, err
	}
	if staged {
		return r.readDiff(ctx, nil, comparison{command: []string{"diff-index", "--cached"}, commits: []string{base}})
	}
	filters := r.filters(ctx)
	files, err := r.readDiff(ctx, filters, comparison{command: []string{"diff-index"}, commits: []string{base}})
	if err != nil || len(filters) == 0 {
		return files, err
	}
	return files, r.withholdFiltered(ctx, files, filters)
}

// unfiltered returns a command with some filters switched off. To compare a file of the work tree, git would else
// pass it through its filter, which is a program.
func (r Repo) unfiltered(ctx context.Context, filters []string, args ...string) *exec.Cmd {
	var off []string
	for _, name := range filters {
		for _, key := range []string{"clean", "process", "required"} {
			// Unlike -c, this takes a name that holds an equals sign.
			off = append(off, "--config-env=filter."+name+"."+key+"=ENSUE_EMPTY")
		}
	}
	cmd := r.command(ctx, slices.Concat(off, args)...)
	cmd.Env = append(cmd.Env, "ENSUE_EMPTY=")
	return cmd
}

func (r Repo) emptyTree(ctx context.Context) (string, error) {
	id, err := r.run(ctx, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(id), err
}

// filters returns the names of the filters that git's settings define.
func (r Repo) filters(ctx context.Context) []string {
	keys, _ := r.run(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\..*\.`) // it fails if there is none
	var names []string
	for _, key := range records(keys) {
		names = append(names, key[len("filter."):strings.LastIndexByte(key, '.')])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// withholdFiltered drops the lines of the files that have a filter. Unfiltered, they are not what would be
// committed, and may be just what the filter is there to encrypt or to strip.
func (r Repo) withholdFiltered(ctx context.Context, files []FileDiff, filters []string) error {
	var paths strings.Builder
	for _, f := range files {
		paths.WriteString(f.Path + "\x00")
	}
	cmd := r.command(ctx, "check-attr", "-z", "--stdin", "filter")
	cmd.Stdin = strings.NewReader(paths.String())
	out, err := output(cmd)
	answers := records(out) // for each file its path, the word filter, and the value
	if err != nil || len(answers) != 3*len(files) {
		return fmt.Errorf("find the files that have a filter: %w", cmp.Or(err, errors.New("git's answer is cut off")))
	}
	for i, f := range files {
		if slices.Contains(filters, answers[3*i+2]) {
			const note = "has a filter of git's, which is not run: stage the file, and use --staged"
			files[i] = FileDiff{Path: f.Path, OldPath: f.OldPath, Note: note}
		}
	}
	return nil
}

// Ends returns the two sides of a revision: a commit and its first parent, or those of a range A..B or A...B.
func (r Repo) Ends(ctx context.Context, revision string) (from, to string, err error) {
	start, end, isRange := strings.Cut(revision, "..")
	if !isRange {
		c, err := r.Commit(ctx, revision)
		switch {
		case err != nil:
			return "", "", err
		case len(c.Parents) > 0:
			return c.Parents[0], c.ID, nil
		}
		from, err = r.emptyTree(ctx)
		return from, c.ID, err
	}
	end, sinceFork := strings.CutPrefix(end, ".")
	var ids []string
	for _, name := range []string{start, end} {
		c, err := r.Commit(ctx, cmp.Or(name, "HEAD"))
		if c.ID == "" {
			return "", "", err
		}
		ids = append(ids, c.ID)
	}
	if !sinceFork {
		return ids[0], ids[1], nil
	}
	fork, err := r.run(ctx, "merge-base", ids[0], ids[1])
	if err != nil {
		return "", "", fmt.Errorf("%q has nothing to be compared with: %w", revision, err)
	}
	return strings.TrimSpace(fork), ids[1], nil
}

// Diff returns the change from one commit to another, as a reviewer reads it.
func (r Repo) Diff(ctx context.Context, from, to string) ([]FileDiff, error) {
	return r.readDiff(ctx, nil, comparison{command: []string{"diff-tree"}, commits: []string{from, to}})
}

// A comparison is one of git's diff commands, with the commits that it is given.
type comparison struct{ command, commits []string }

func (c comparison) args(flags ...string) []string {
	return slices.Concat(c.command, flags, c.commits, []string{"--"})
}

// readDiff runs a comparison without some filters. A file whose content the clone lacks gets only a note.
func (r Repo) readDiff(ctx context.Context, filters []string, c comparison) ([]FileDiff, error) {
	args := c.args(slices.Concat(diffFlags, findRenames)...)
	out, err := output(r.unfiltered(ctx, filters, args...))
	if err == nil {
		return parseDiff(out, true)
	}
	lacking := r.lackingFiles(ctx, filters, c)
	if len(lacking) == 0 {
		return nil, r.explainPartial(ctx, err)
	}
	for _, f := range lacking {
		args = append(args, ":(top,literal,exclude)"+f.Path)
	}
	if out, err = output(r.unfiltered(ctx, filters, args...)); err != nil {
		return nil, r.explainPartial(ctx, err)
	}
	files, err := parseDiff(out, true)
	return append(files, lacking...), err
}

// Edits returns the change from one commit to another, as an editor would make it: only the regular files of
// UTF-8 text that change in place, with the line ends that they have. It also counts the other files.
func (r Repo) Edits(ctx context.Context, from, to string) (edited []FileDiff, others int, err error) {
	out, err := r.run(ctx, slices.Concat([]string{"diff-tree", "--no-renames"}, diffFlags, []string{from, to, "--"})...)
	if err != nil {
		return nil, 0, fmt.Errorf("%w: %w", ErrMissing, err)
	}
	files, _, err := gitdiff.Parse(strings.NewReader(out))
	if err != nil {
		return nil, 0, fmt.Errorf("read its patch: %w", err)
	}
	for _, f := range files {
		if !isEditable(f) {
			others++
			continue
		}
		diff := FileDiff{Path: f.OldName, OldPath: f.OldName}
		diff.readHunks(f.TextFragments, func(line string) string { return strings.TrimPrefix(line, "\ufeff") })
		edited = append(edited, diff)
	}
	return edited, others, nil
}

func isEditable(f *gitdiff.File) bool {
	const typeBits, regular = 0o170000, 0o100000
	if f.IsBinary || f.IsNew || f.IsDelete || f.OldMode&typeBits != regular || !filepath.IsLocal(f.OldName) {
		return false
	}
	size := 0
	for _, fragment := range f.TextFragments {
		for _, l := range fragment.Lines {
			size += len(l.Line)
			if size >= MaxBlob || !utf8.ValidString(l.Line) {
				return false
			}
		}
	}
	return true
}
