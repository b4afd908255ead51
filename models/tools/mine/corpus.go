package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/replay"
)

const (
	searchedCommits = 8000
	// Commits are taken in runs, since neighbours share nearly all their files.
	runLength = 20
	// A change past these limits is more than one sitting's work.
	maxFiles     = 10
	maxHunks     = 20
	maxHunkLines = 30
	// The generator learns from single hunks, so it takes changes of so many times that size. Larger ones are bulk work,
	// or written by a tool.
	generatorLeeway = 3
)

var (
	scripts = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
	sources = map[string][]string{
		"go": {".go"}, "python": {".py", ".pyi"}, "java": {".java"}, "rust": {".rs"},
		"javascript": scripts, "typescript": scripts,
	}
	prose = []string{".md", ".rst", ".txt", ".adoc", ""}
)

// A source is a repository of the corpus.
type source struct {
	git.Repo
	language, head string
}

func (s source) holdsCode(name string) bool {
	return slices.Contains(sources[s.language], path.Ext(name))
}

// readCorpus returns the repositories of one split, with the languages in turn.
func readCorpus(list, split, clones string) ([]source, error) {
	file, err := os.Open(list)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", list, err)
	}
	if len(rows) == 0 || len(rows[0]) < 4 || !slices.Equal(rows[0][:4], []string{"split", "language", "repo", "head"}) {
		return nil, fmt.Errorf("%s must begin with the columns split, language, repo and head", list)
	}
	var found []source
	seen, turn := map[string]int{}, map[string]int{}
	for _, row := range rows[1:] {
		if row[0] != split {
			continue
		}
		repo, err := git.OpenClone(clones, row[2])
		if err != nil {
			return nil, err
		}
		seen[row[1]]++
		found, turn[repo.Name] = append(found, source{repo, row[1], row[3]}), seen[row[1]]
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s has no repository in the split %q", list, split)
	}
	slices.SortStableFunc(found, func(a, b source) int { return turn[a.Name] - turn[b.Name] })
	return found, nil
}

// A commit is one that changes source files in place.
type commit struct {
	id, parent, message string
	hunks               []replay.Hunk
	// A spare one only teaches the generator: it changes more than a few of those and prose, or is among the many
	// that change one file.
	spare bool
}

// log returns the commits that may be mined, newest first.
func (s source) log(ctx context.Context, depth int) ([]commit, error) {
	history, err := s.Log(ctx, s.head, depth)
	if err != nil {
		return nil, err
	}
	var commits []commit
	singles := 0
	for _, c := range history {
		if len(c.Parents) == 0 {
			continue
		}
		code, other := 0, 0
		for _, file := range c.Files {
			if s.holdsCode(file.Path) && file.Status == "M" {
				code++
			} else if !slices.Contains(prose, path.Ext(file.Path)) {
				other++
			}
		}
		if code == 1 {
			singles++
		}
		if code > 0 && code <= generatorLeeway*maxFiles {
			spare := other > 0 || code > maxFiles || code == 1 && singles%3 != 0
			commits = append(commits, commit{id: c.ID, parent: c.Parents[0], message: c.Message, spare: spare})
		}
	}
	return commits, nil
}

// runs deals the commits out: every fifth run is for the ranker, which must meet the locator on commits new to it.
// The runs come in an order that soon covers the whole history.
func runs(commits []commit, forRanker, spares bool) []commit {
	var all [][]commit
	var run []commit
	counted := 0
	for i, c := range commits {
		if (counted/runLength%5 == 1) == forRanker && (spares || !c.spare) {
			run = append(run, c)
		}
		if !c.spare {
			counted++
		}
		if run != nil && (!c.spare && counted%runLength == 0 || i == len(commits)-1) {
			all, run = append(all, run), nil
		}
	}
	var dealt []commit
	for offset := range 4 {
		for i := offset; i < len(all); i += 4 {
			dealt = append(dealt, all[i]...)
		}
	}
	return dealt
}

// readHunks completes a commit, and reports whether it is within so many times the limits.
func (s source) readHunks(ctx context.Context, c *commit, leeway int) bool {
	hunks, _, err := replay.HunksBetween(ctx, s.Repo, c.parent, c.id)
	c.hunks = slices.DeleteFunc(hunks, func(h replay.Hunk) bool { return !s.holdsCode(h.Path) })
	return err == nil && c.isWithin(leeway)
}

func (c commit) isWithin(leeway int) bool {
	isLong := func(h replay.Hunk) bool { return max(h.End-h.Start, len(h.New)) > leeway*maxHunkLines }
	return len(c.hunks) > 0 && len(c.hunks) <= leeway*maxHunks && !slices.ContainsFunc(c.hunks, isLong)
}
