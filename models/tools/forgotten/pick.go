package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"path"
	"slices"

	"github.com/ensue-lsp/ensue/core/git"
)

// This file chooses the commits to train on. They have the shape of those in testdata/commits/dev.tsv.

const (
	searchedCommits = 3000
	// A larger commit is bulk work, or written by a tool.
	maxFiles     = 8
	maxHunks     = 15
	maxHunkLines = 15
	// Every so many picks, one is too small to leave a hunk out. It only teaches silence.
	smallEvery = 5
	// Neighbouring commits are often parts of one change, so a pick is followed by a gap.
	gap = 7
)

var (
	scripts    = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"}
	extensions = map[string][]string{
		"go": {".go"}, "python": {".py"}, "java": {".java"}, "rust": {".rs"}, "javascript": scripts, "typescript": scripts,
	}
)

// pick writes a table of some commits of each training repository that has a clone.
func pick(ctx context.Context, list, clones string, count int, out io.Writer) error {
	rows, err := readTable(list, "split", "language", "repo", "head")
	if err != nil {
		return err
	}
	table := "language\trepo\tcommit\n"
	for _, row := range rows {
		split, language, name, head := row[0], row[1], row[2], row[3]
		if split != "train" {
			continue
		}
		commits, err := pickIn(ctx, clones, name, head, extensions[language], count)
		if err != nil {
			log.Printf("%s is passed over: %v", name, err)
		}
		for _, commit := range commits {
			table += fmt.Sprintf("%s\t%s\t%s\n", language, name, commit)
		}
	}
	_, err = io.WriteString(out, table)
	return err
}

func pickIn(ctx context.Context, clones, name, head string, extensions []string, count int) ([]string, error) {
	repo, err := git.OpenClone(clones, name)
	if err != nil {
		return nil, err
	}
	commits, err := repo.Log(ctx, head, searchedCommits)
	isOther := func(f git.ChangedFile) bool {
		return f.Status != "M" || !slices.Contains(extensions, path.Ext(f.Path))
	}
	var picked []string
	for i := 0; i < len(commits) && len(picked) < count; i++ {
		c := commits[i]
		isSmall := len(picked)%smallEvery == smallEvery-1
		if len(c.Parents) == 0 || slices.ContainsFunc(c.Files, isOther) || len(c.Files) > maxFiles {
			continue
		}
		if !isSmall && len(c.Files) < 2 {
			continue
		}
		if n := countHunks(ctx, repo, c); n > 0 && n <= maxHunks && isSmall == (n < minHunks) {
			picked = append(picked, c.ID)
			i += gap
		}
	}
	return picked, err
}

// countHunks returns 0 for a commit that cannot be read, or has a hunk that is too long.
func countHunks(ctx context.Context, repo git.Repo, c git.Commit) int {
	diffs, _, _ := repo.Edits(ctx, c.Parents[0], c.ID)
	n := 0
	for _, diff := range diffs {
		for _, hunk := range diff.Hunks {
			if max(len(hunk.Old), len(hunk.New)) > maxHunkLines {
				return 0
			}
			n++
		}
	}
	return n
}
