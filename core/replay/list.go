package replay

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReadList returns the commits of a table with tabs. Its first row names the
// columns: commit, and optionally language and repo. The clone of a repo is
// under clones; without that column all are commits of the repository at dir.
func ReadList(ctx context.Context, path, dir, clones string) ([]Commit, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(content), "\ufeff")))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = '\t', true, -1
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	cell := func(row []string, column string) string {
		if i := slices.IndexFunc(rows[0], func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), column) }); 0 <= i && i < len(row) {
			return strings.TrimSpace(row[i])
		}
		return ""
	}
	if len(rows) == 0 || cell(rows[0], "commit") == "" {
		return nil, fmt.Errorf("%s must be UTF-8 text with tabs between its columns, and name one of them \"commit\" in its first row", path)
	}
	repos := map[string]Repo{}
	var commits []Commit
	for _, row := range rows[1:] {
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if cell(row, "commit") == "" {
			return nil, fmt.Errorf("%s: the row %q has no commit", path, strings.Join(row, " "))
		}
		name := cell(row, "repo")
		if _, opened := repos[name]; !opened {
			if repos[name], err = OpenClone(ctx, dir, clones, name); err != nil {
				return nil, err
			}
		}
		commits = append(commits, Commit{Repo: repos[name], ID: cell(row, "commit"), Language: strings.ToLower(cell(row, "language"))})
	}
	return commits, nil
}

// OpenClone returns the repository of a name under clones, or without a name the one at dir.
func OpenClone(ctx context.Context, dir, clones, name string) (Repo, error) {
	if name == "" {
		return OpenRepo(ctx, dir)
	}
	if clones == "" {
		return Repo{}, fmt.Errorf("the list names the repository %s: say with --clones which folder holds it", name)
	}
	flat := strings.ReplaceAll(name, "/", "+")
	for _, place := range []string{name + "/.git", name + ".git", name, flat + "/repo", flat + "/.git", flat} {
		if _, err := os.Stat(filepath.Join(clones, place, "objects")); err == nil {
			return Repo{Name: name, Dir: filepath.Join(clones, place)}, nil
		}
	}
	return Repo{}, fmt.Errorf("%s has no clone of %s", clones, name)
}
