package check

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file counts what a whole change has done, and what it has left. The ranker sees a few edits of work in
// progress. It cannot see that nine of ten like lines have changed, or that a new name is declared and never used.

const (
	// A word in more files than this is common, and its places are not counted.
	maxCountedFiles = 24
	commonCount     = 100
	// The tokens of a longer edit are not compared.
	maxComparedBytes = 4096
)

// evidence is what a change as a whole says for or against a candidate. It is not safe for concurrent use.
type evidence struct {
	snapshot *workspace.Snapshot
	parser   *host.Parser
	edits    []sdk.Edit
	byFile   map[string][]sdk.Edit
	// replacements lists the edits that make each replacement.
	replacements map[string][]sdk.Edit
	// These count the edits that bring a word in, and that take one out.
	adding, removing map[string]int
	// growth is how many more places each word has than before.
	growth map[string]int
	// newLines and oldLines count the squeezed lines that the edits have brought in and taken out.
	newLines, oldLines map[string]int
	// declared holds the names that the edits declare.
	declared  map[string]bool
	looseEnds []looseEnd

	counts map[string]int // of words in the project
}

func gatherEvidence(ctx context.Context, snapshot *workspace.Snapshot, parser *host.Parser, all []sdk.Edit) *evidence {
	e := &evidence{
		snapshot: snapshot, parser: parser, edits: all, byFile: map[string][]sdk.Edit{},
		replacements: map[string][]sdk.Edit{}, adding: map[string]int{}, removing: map[string]int{},
		growth: map[string]int{}, newLines: map[string]int{}, oldLines: map[string]int{},
		declared: map[string]bool{},
		counts:   map[string]int{},
	}
	for _, edit := range all {
		e.add(edit)
	}
	for path, edits := range e.byFile {
		for _, decl := range parser.Parse(ctx, snapshot.File(path)).Facts.Decls {
			isInEdit := func(edit sdk.Edit) bool { return edit.Span.Contains(decl.NameSpan) }
			if e.adding[decl.Name] > 0 && slices.ContainsFunc(edits, isInEdit) {
				e.declared[decl.Name] = true
			}
		}
	}
	e.findLooseEnds(ctx)
	return e
}

func (e *evidence) add(edit sdk.Edit) {
	e.byFile[edit.Path] = append(e.byFile[edit.Path], edit)
	if len(edit.Before)+len(edit.After) <= maxComparedBytes {
		for _, key := range history.Replacements(edit.Before, edit.After) {
			e.replacements[key] = append(e.replacements[key], edit)
		}
	}
	for word, n := range wordGrowth(edit.Before, edit.After) {
		e.growth[word] += n
		if n > 0 {
			e.adding[word]++
		} else if n < 0 {
			e.removing[word]++
		}
	}
	for line := range strings.Lines(edit.Before) {
		e.oldLines[text.Squeeze(line)]++
	}
	for line := range strings.Lines(edit.After) {
		e.newLines[text.Squeeze(line)]++
	}
}

// wordGrowth returns how many more times each name stands in after than in before.
func wordGrowth(before, after string) map[string]int {
	growth := map[string]int{}
	for sign, content := range map[int]string{-1: before, 1: after} {
		for token := range text.Tokens(content) {
			if text.IsName(token.Text) {
				growth[token.Text] += sign
			}
		}
	}
	return growth
}

// concerns reports whether any edit brings a word in or takes it out.
func (e *evidence) concerns(word string) bool { return e.adding[word]+e.removing[word] > 0 }

// isNew reports whether the files in the language of path lacked a word before the change.
func (e *evidence) isNew(path, word string) bool {
	return e.growth[word] > 0 && e.count(path, word) <= e.growth[word]
}

// count returns how often a word stands in the files in the language of path, up to commonCount.
func (e *evidence) count(path, word string) int {
	key := e.parser.Language(path).Name + " " + word
	if n, known := e.counts[key]; known {
		return n
	}
	n := commonCount
	if files, few := e.holders(path, []string{word}); few {
		n = 0
		for _, content := range files {
			n += len(text.Find(content, word))
		}
	}
	e.counts[key] = min(n, commonCount)
	return e.counts[key]
}

// countLine returns how many lines in the language of path read as one, up to commonCount.
func (e *evidence) countLine(path, line string) int {
	var words []string
	for word := range text.Words(line) {
		words = append(words, word)
	}
	files, few := e.holders(path, words)
	if !few || len(words) == 0 {
		return commonCount
	}
	n := 0
	for _, content := range files {
		n += strings.Count(content, strings.TrimSpace(line))
	}
	return min(n, commonCount)
}

// holders returns the texts of the files in the language of path that hold all of some words, if those are few.
func (e *evidence) holders(path string, words []string) (texts []string, few bool) {
	query := sdk.Query{Words: words, Near: path, Limit: maxCountedFiles}
	hits := e.snapshot.Search(query, e.parser.SameLanguage(path))
	for _, holder := range hits.Paths {
		texts = append(texts, e.snapshot.File(holder).Text)
	}
	return texts, hits.Total <= maxCountedFiles
}
