package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// This file finds out what a partial clone lacks. Git gives up on a whole diff for one such file.

const lackingNote = "the clone lacks its content"

// Missing returns the ids of the objects that some commits have and the clone lacks.
func (r Repo) Missing(ctx context.Context, commits ...string) map[string]bool {
	// Unlike cat-file, this does not try to fetch them. If it fails, so will the command that reads them.
	args := []string{"rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", "--end-of-options"}
	out, _ := r.run(ctx, slices.Concat(args, commits, []string{"--"})...)
	missing := map[string]bool{}
	for line := range strings.Lines(out) {
		if id, isMissing := strings.CutPrefix(strings.TrimSpace(line), "?"); isMissing {
			missing[id] = true
		}
	}
	return missing
}

// lackingFiles returns the files that differ in a comparison, and of which the clone lacks either side.
func (r Repo) lackingFiles(ctx context.Context, filters []string, c comparison) []FileDiff {
	missing := r.Missing(ctx, c.commits...)
	if len(missing) == 0 {
		return nil
	}
	args := c.args("-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules")
	out, _ := output(r.unfiltered(ctx, filters, args...))
	var files []FileDiff
	for pair := range slices.Chunk(records(out), 2) {
		// The fields are the two modes, the two objects and the status.
		if slices.ContainsFunc(strings.Fields(pair[0]), func(field string) bool { return missing[field] }) {
			path := pair[len(pair)-1]
			files = append(files, FileDiff{Path: path, OldPath: path, Note: lackingNote})
		}
	}
	return files
}

// explainPartial adds the likely cause to an error of git's, if the clone is partial. It may lack whole folders.
func (r Repo) explainPartial(ctx context.Context, err error) error {
	if filter, _ := r.run(ctx, "config", "--get-regexp", `^remote\..*\.partialclonefilter$`); filter == "" {
		return err
	}
	return fmt.Errorf("the clone is partial, and ensue fetches nothing: "+
		"get the rest with git fetch --refetch --no-filter (git says: %w)", err)
}
