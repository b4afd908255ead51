package relay

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file puts suggestions into words.

const maxFiles = 4

// messageOf returns what to do at a place, and why.
func messageOf(content string, s suggest.Suggestion) string {
	if s.Jump {
		return "Edit here: " + phrase.Printable(s.Reason)
	}
	return phrase.Change(content, s.Change.Change) + " (" + phrase.Printable(s.Reason) + ")"
}

// placeOf returns where a suggestion is, as in "cart.go:42".
func placeOf(b *suggest.Set, s suggest.Suggestion) string {
	return fmt.Sprintf("%s:%d", phrase.Clip(filepath.Base(s.Path)), text.LineNumber(b.Texts[s.Path], s.Start))
}

// summaryOf says how many more edits there are, and in which files.
func summaryOf(b *suggest.Set) string {
	return phrase.Count(len(b.All), "more edit") + " in " + filesOf(b.All)
}

// filesOf names the first few files of some suggestions, and counts the rest.
func filesOf(suggestions []suggest.Suggestion) string {
	names := fileNames(suggestions)
	if len(names) > maxFiles+1 {
		return strings.Join(names[:maxFiles], ", ") + " and " + phrase.Count(len(names)-maxFiles, "other file")
	}
	return strings.Join(names, ", ")
}

// allFilesOf names every file of some suggestions.
func allFilesOf(suggestions []suggest.Suggestion) string {
	return strings.Join(fileNames(suggestions), ", ")
}

// fileNames gives a file its folder too where another has its name.
func fileNames(suggestions []suggest.Suggestion) []string {
	var paths []string
	for _, s := range suggestions {
		paths = append(paths, s.Path)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	bearers := map[string]int{}
	for _, path := range paths {
		bearers[filepath.Base(path)]++
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i] = filepath.Base(path); bearers[names[i]] > 1 {
			names[i] = filepath.Base(filepath.Dir(path)) + "/" + names[i]
		}
		names[i] = phrase.Clip(names[i])
	}
	return names
}
