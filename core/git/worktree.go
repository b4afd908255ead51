package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file tells how the work tree stands to the index and to commits.

// Untracked returns the paths of the files that git neither tracks nor ignores.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	isRepository := func(path string) bool { return strings.HasSuffix(path, "/") }
	return slices.DeleteFunc(records(out), isRepository), err
}

// Unmerged returns the paths of the files that have an unresolved conflict.
func (r Repo) Unmerged(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--unmerged")
	var paths []string
	for _, record := range records(out) {
		_, path, _ := strings.Cut(record, "\t")
		paths = append(paths, path)
	}
	return slices.Compact(paths), err
}

// operations are the files by which git remembers a command that has stopped halfway. A rebase stops in a
// cherry-pick of its own, so it comes first.
var operations = []struct{ file, name string }{
	{"rebase-merge", "rebase"},
	{"rebase-apply", "rebase"},
	{"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"},
	{"REVERT_HEAD", "revert"},
}

// Operation names the command that is in progress, such as "merge", or returns "".
func (r Repo) Operation() string {
	for _, operation := range operations {
		if _, err := os.Stat(filepath.Join(r.Dir, operation.file)); err == nil {
			return operation.name
		}
	}
	return ""
}

// NotInWorkTree lists the files that the work tree may have otherwise than a commit, or than the index if commit is
// "". An entry has no blob if only the work tree has the file. Files that were merely touched are listed too.
func (r Repo) NotInWorkTree(ctx context.Context, commit string) ([]Entry, error) {
	args := []string{"diff-files", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules"}
	if commit != "" {
		args[0] = "diff-index"
		args = append(args, commit)
	}
	out, err := output(r.unfiltered(ctx, r.filters(ctx), append(args, "--")...))
	if err != nil {
		return nil, err
	}
	var entries []Entry
	listed := map[string]bool{}
	for pair := range slices.Chunk(records(out), 2) {
		// The fields are the two modes, the two objects and the status.
		fields := strings.Fields(pair[0])
		entry := Entry{Path: pair[len(pair)-1]}
		if strings.HasPrefix(fields[0], ":100") {
			entry.Blob = fields[2]
		}
		if filepath.IsLocal(entry.Path) {
			entries = append(entries, entry)
			listed[entry.Path] = true
		}
	}
	untracked, err := r.Untracked(ctx)
	for _, path := range untracked {
		if !listed[path] {
			entries = append(entries, Entry{Path: path})
		}
	}
	return entries, err
}
