package replay

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ensue-lsp/ensue/core/git"
)

// ReadList returns the commits of a table with tabs. Its first row names the
// columns: commit, and optionally language and repo. The clone of a repo is
// under clones; without that column all are commits of the repository at dir.
func ReadList(ctx context.Context, path, dir, clones string) ([]Commit, error) {
	rows, err := readTable(path)
	if err != nil {
		return nil, err
	}
	repos := map[string]git.Repo{}
	var commits []Commit
	for _, row := range rows {
		if _, opened := repos[row.repo]; !opened {
			if repos[row.repo], err = openRepo(ctx, dir, clones, row.repo); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, row.line, err)
			}
		}
		commits = append(commits, Commit{Repo: repos[row.repo], ID: row.commit, Language: strings.ToLower(row.language)})
	}
	return commits, nil
}

func openRepo(ctx context.Context, dir, clones, name string) (git.Repo, error) {
	switch {
	case name == "":
		return git.Open(ctx, dir)
	case clones == "":
		return git.Repo{}, fmt.Errorf("the list names the repository %s: say with --clones which folder holds it", name)
	}
	return git.OpenClone(clones, name)
}

type listRow struct {
	line                   int
	commit, repo, language string
}

func readTable(path string) ([]listRow, error) {
	stored, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A spreadsheet saves text with tabs as UTF-16, and on a Mac with CR line ends.
	content, _, err := transform.String(xunicode.BOMOverride(transform.Nop), string(stored))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	reader := csv.NewReader(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)))
	reader.Comma = '\t'
	reader.LazyQuotes = true
	reader.FieldsPerRecord = -1

	var header []string
	var rows []listRow
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && header == nil:
			const format = `must have tabs between its columns, and name one of them "commit" in its first row`
			return nil, fmt.Errorf("%s %s", path, format)
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		line, _ := reader.FieldPos(0)
		row := listRow{line, cell(header, cells, "commit"), cell(header, cells, "repo"), cell(header, cells, "language")}
		switch {
		case cell(cells, cells, "commit") != "": // the header, which two joined tables have twice
			header = cells
		case header == nil || trimCell(strings.Join(cells, "")) == "": // a title above the header, or an empty row
		case len(cells) == 1 && strings.HasPrefix(cells[0], "```"): // the table was copied from Markdown
		case row.commit == "":
			return nil, fmt.Errorf("%s:%d: the row %q has no commit", path, line, strings.Join(cells, " "))
		default:
			rows = append(rows, row)
		}
	}
}

func cell(header, row []string, column string) string {
	i := slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(trimCell(name), column) })
	if i < 0 || i >= len(row) {
		return ""
	}
	return trimCell(row[i])
}

// trimCell also removes what has no width, such as the byte order mark of a second table.
func trimCell(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
