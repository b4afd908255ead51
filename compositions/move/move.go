// Package move mends the imports after code has moved: a declaration that was cut and pasted into another file, or a
// file or folder that was renamed.
//
// It compares what each file names with where things now are, and offers the difference. So it does not matter in
// which order the user accepts its suggestions, and what an editor or a server has mended already brings none.
package move

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the move composition.
var Composition = sdk.Composition{
	Name: "move", Version: sdk.Version, Run: run,
	Triggers: []sdk.Trigger{sdk.EveryEdit, sdk.FileMoved},
}

const (
	// maxHolders is how many files with a moved name are read. If more have it, the user is told so instead.
	maxHolders = 2000
	// maxNames is how many declarations can move at once.
	maxNames = 200
)

// An inquiry is one run.
//
// A run asks the host many small questions, which fail only when the run is cancelled. So the first error is kept in
// err, later questions get empty answers, and the run returns that error alone.
type inquiry struct {
	*sdk.Pass
	ctx context.Context
	err error

	texts       map[string]*sdk.File // nil for a file that does not exist
	drafts      map[string]*draft
	relocations relocations
	transfers   []*transfer
	// found holds the suggestions that are no part of a draft.
	found []sdk.Suggestion
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	whole := *pass
	whole.Edits = slices.Concat(pass.Edits, pass.Accepted)
	q := &inquiry{Pass: &whole, ctx: ctx, texts: map[string]*sdk.File{}, drafts: map[string]*draft{}}

	q.readMoves()
	q.findCutAndPaste()
	q.learnFromImports()
	q.followRelocations()
	for _, t := range q.transfers {
		t.follow()
	}
	for _, path := range slices.Sorted(maps.Keys(q.drafts)) {
		q.found = append(q.found, q.drafts[path].suggestions()...)
	}
	if q.err != nil {
		return nil, q.err
	}
	return q.found, nil
}

func (q *inquiry) files(question sdk.FilesQuestion) []*sdk.File {
	if q.err != nil || len(question.Paths) == 0 {
		return nil
	}
	var files []*sdk.File
	files, q.err = q.Files(q.ctx, question)
	return files
}

// read returns those of some files that exist, without their facts. A buffer whose file has moved away does not.
func (q *inquiry) read(paths ...string) []*sdk.File {
	var unread []string
	for _, path := range paths {
		if _, known := q.texts[path]; !known {
			q.texts[path] = nil
			unread = append(unread, path)
		}
	}
	for _, f := range q.files(sdk.FilesQuestion{Paths: unread}) {
		q.texts[f.Path] = f
	}
	var files []*sdk.File
	for _, path := range paths {
		if f := q.texts[path]; f != nil && !q.hasLeft(f) {
			files = append(files, f)
		}
	}
	return files
}

// hasLeft reports whether a file has moved away. The host cannot tell that of an empty one, but its folder can.
func (q *inquiry) hasLeft(f *sdk.File) bool {
	_, moved := q.relocations.files[f.Path]
	if !moved && text.IsBlank(f.Text) {
		_, moved = q.relocations.of(f.Path)
	}
	return moved
}

func (q *inquiry) exists(path string) bool { return len(q.read(path)) > 0 }

// search returns the files that a query finds, without their facts. It reports whether those are all.
func (q *inquiry) search(query sdk.Query) (files []*sdk.File, complete bool) {
	if q.err != nil {
		return nil, true
	}
	var hits []sdk.Hits
	if hits, q.err = q.Search(q.ctx, query); q.err != nil {
		return nil, true
	}
	return q.read(hits[0].Paths...), hits[0].Total <= query.Limit
}

// holders returns the files in the language of near that have any of some words. If they are too many, it tells the
// user and returns none: to mend only a part would look like the whole.
func (q *inquiry) holders(near string, words []string, why motive) []*sdk.File {
	const wordsPerQuery = 64
	found := map[string]*sdk.File{}
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(words))), wordsPerQuery) {
		files, complete := q.search(sdk.Query{Words: some, Any: true, Near: near, Limit: maxHolders})
		if !complete {
			q.notify(near, why, fmt.Sprintf("over %d files may name it, so they are left as they are", maxHolders))
			return nil
		}
		for _, f := range files {
			found[f.Path] = f
		}
	}
	return q.read(slices.Sorted(maps.Keys(found))...)
}

// inFolder returns the files that lie directly in a folder and have the language of near.
func (q *inquiry) inFolder(folder, near string) []*sdk.File {
	files, _ := q.search(sdk.Query{Within: folder, Near: near, Limit: maxHolders})
	return slices.DeleteFunc(files, func(f *sdk.File) bool { return filepath.Dir(f.Path) != folder })
}

func (q *inquiry) notify(path string, why motive, message string) {
	q.found = append(q.found, sdk.Suggestion{
		Change: sdk.Change{Path: path}, Kind: sdk.Notice, Confidence: deduced, Cause: why.cause,
		Reason: why.reason + ", but " + message,
	})
}

// manifests returns the manifests of a language that lie above a path, the nearest first.
func (q *inquiry) manifests(language *sdk.Language, path string) []*sdk.File {
	var paths []string
	for _, folder := range foldersAbove(path) {
		for _, manifest := range language.Modules.Manifests {
			paths = append(paths, filepath.Join(folder, manifest.File))
		}
	}
	return q.read(slices.Compact(paths)...)
}

// project returns the folder of the nearest manifest above a path that names a project, and that name.
func (q *inquiry) project(language *sdk.Language, path string) (folder, name string) {
	for _, f := range q.manifests(language, path) {
		for _, manifest := range language.Modules.Manifests {
			if names := matches(manifest.Name, f.Text); manifest.File == filepath.Base(f.Path) && len(names) > 0 {
				return filepath.Dir(f.Path), names[0][1]
			}
		}
	}
	return "", ""
}

// matches returns the groups of each match of one of a manifest's patterns, which may be empty or malformed.
func matches(pattern, content string) [][]string {
	compiled, err := regexp.Compile(pattern)
	if err != nil || compiled.NumSubexp() == 0 {
		return nil
	}
	return compiled.FindAllStringSubmatch(content, -1)
}
