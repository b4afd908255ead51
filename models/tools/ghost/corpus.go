package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	searchedCommits = 3000
	// Commits are taken in runs, oldest first, that share the index of the project as it was before them. It can lack
	// a little of what a commit's author saw, but holds nothing that came later.
	runLength = 15
	runStride = 5 // of every so many runs one is taken, to cover more of the history
	// A change past these limits is bulk work, or written by a tool.
	maxFiles     = 8
	maxHunks     = 20
	maxHunkLines = 25
	maxHunkBytes = 2000
	maxCommit    = 4000 // the bytes of all new lines

	// root is where a project pretends to be. Its files are buffers, and nothing is written.
	root = "/project"
)

// A corpus says which commits to type.
type corpus struct {
	table, clones, split string
	avoided              []string
	runs, skip           int
}

// A commit is the files that it modifies, and an index of the project from shortly before it.
type commit struct {
	language, id string
	files        []changedFile
	index        *complete.Index
}

type changedFile struct{ path, before, after string }

// A project is a workspace that holds one commit of a repository after another.
type project struct {
	git.Repo
	workspace *workspace.Workspace
	index     *complete.Index
	blobs     map[string]string // the object that each file holds
}

// each calls visit for each commit of the corpus.
func (c *corpus) each(ctx context.Context, visit func(*commit)) error {
	rows, err := readTable(c.table)
	if err != nil {
		return err
	}
	var avoided strings.Builder
	for _, name := range c.avoided {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		avoided.Write(content)
	}
	for _, row := range rows {
		split, language, name, head := row[0], row[1], row[2], row[3]
		if split != c.split {
			continue
		}
		repo, err := git.OpenClone(c.clones, name)
		if err != nil {
			return err
		}
		p := &project{Repo: repo, workspace: workspace.New(zerolog.Nop(), func() {}), blobs: map[string]string{}}
		err = c.eachOf(ctx, p, head, avoided.String(), func(found *commit) {
			found.language = language
			visit(found)
		})
		p.workspace.Stop()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func readTable(name string) ([][]string, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(string(content)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(rows) == 0 || len(rows[0]) < 4 || !slices.Equal(rows[0][:4], []string{"split", "language", "repo", "head"}) {
		return nil, fmt.Errorf("%s must begin with the columns split, language, repo and head", name)
	}
	return rows[1:], nil
}

func (c *corpus) eachOf(ctx context.Context, p *project, head, avoided string, visit func(*commit)) error {
	runs, err := p.log(ctx, head)
	if err != nil {
		return err
	}
	runs = runs[min(c.skip, len(runs)):]
	for _, run := range runs[:min(c.runs, len(runs))] {
		if err := p.checkOut(ctx, run[0]); err != nil {
			return err
		}
		for _, entry := range run {
			files, err := p.read(ctx, entry)
			if err != nil {
				return err
			}
			if !strings.Contains(avoided, entry.id) && isTyped(files) {
				visit(&commit{id: entry.id, files: files, index: p.index})
			}
		}
	}
	return nil
}

type logEntry struct {
	id, parent string
	modified   []string
}

// log returns runs of commits that modify a few files, at least one of them code. The runs come in an order that soon
// covers the history.
func (p *project) log(ctx context.Context, head string) ([][]logEntry, error) {
	history, err := p.Log(ctx, head, searchedCommits)
	if err != nil {
		return nil, err
	}
	var entries []logEntry
	for _, c := range history {
		var modified []string
		for _, file := range c.Files {
			if file.Status == "M" {
				modified = append(modified, file.Path)
			}
		}
		if len(c.Parents) > 0 && len(c.Files) <= maxFiles && slices.ContainsFunc(modified, isCode) {
			entries = append(entries, logEntry{id: c.ID, parent: c.Parents[0], modified: modified})
		}
	}

	runs := slices.Collect(slices.Chunk(entries, runLength))
	var dealt [][]logEntry
	for offset := range runStride {
		for i := offset; i < len(runs); i += runStride {
			slices.Reverse(runs[i])
			dealt = append(dealt, runs[i])
		}
	}
	return dealt, nil
}

func isCode(name string) bool { return adapterFor(name) != nil || filepath.Ext(name) == ".rs" }

// read returns the files that a commit modifies, without those that ensue leaves out.
func (p *project) read(ctx context.Context, entry logEntry) ([]changedFile, error) {
	var ids []string
	for _, name := range entry.modified {
		ids = append(ids, entry.parent+":"+name, entry.id+":"+name)
	}
	texts := make([]string, len(ids))
	err := p.Blobs(ctx, ids, func(i int, content []byte) error {
		texts[i] = strings.TrimPrefix(string(content), "\ufeff")
		return nil
	})
	if err != nil {
		return nil, err
	}
	var files []changedFile
	for i, name := range entry.modified {
		path := filepath.Join(root, name)
		if _, included := p.workspace.Text(path); included {
			files = append(files, changedFile{path, texts[2*i], texts[2*i+1]})
		}
	}
	return files, nil
}

// isTyped reports whether a change is small enough to have been typed by a person.
func isTyped(files []changedFile) bool {
	hunks, size := 0, 0
	for _, file := range files {
		for _, change := range text.DiffLines(file.before, file.after) {
			hunks, size = hunks+1, size+len(change.Text)
			if strings.Count(change.Text, "\n") > maxHunkLines || max(change.Len(), len(change.Text)) > maxHunkBytes {
				return false
			}
		}
	}
	return size > 0 && size <= maxCommit && hunks <= maxHunks
}

// checkOut indexes the project as it was before a commit.
func (p *project) checkOut(ctx context.Context, entry logEntry) error {
	if err := p.setFiles(ctx, entry.parent); err != nil {
		return err
	}
	// The focus is no real file, since the index would keep its text from another commit.
	code := entry.modified[slices.IndexFunc(entry.modified, isCode)]
	p.index = p.index.Updated(ctx, p.workspace.Snapshot(), filepath.Join(root, filepath.Ext(code)))
	return nil
}

func (p *project) setFiles(ctx context.Context, id string) error {
	tree, err := p.Tree(ctx, id)
	if err != nil {
		return err
	}
	var paths, ids []string
	gone := maps.Clone(p.blobs)
	for _, entry := range tree {
		path := filepath.Join(root, entry.Path)
		delete(gone, path)
		if p.blobs[path] != entry.Blob {
			p.blobs[path] = entry.Blob
			paths, ids = append(paths, path), append(ids, entry.Blob)
		}
	}
	for path := range gone {
		p.workspace.CloseBuffer(path)
		delete(p.blobs, path)
	}
	return p.Blobs(ctx, ids, func(i int, content []byte) error {
		// An error says that the file is left out, as it would be in an editor.
		_ = p.workspace.SetBuffer(paths[i], strings.TrimPrefix(string(content), "\ufeff"))
		return nil
	})
}
