// Package phrase puts suggestions into words for a person. Whatever it takes
// from a project comes out as one line of printable text.
package phrase

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/core/engine"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxRunes = 72
	maxFiles = 4
	// A change that only adds or removes is shown with this many tokens on each side.
	context = 2
)

// Printable replaces the characters by which a text could steer a terminal or reorder a line.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Lines is [Printable] for each line of a text.
func Lines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Clip returns s as one short line.
func Clip(s string) string {
	runes := []rune(Printable(text.Squeeze(s)))
	if len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return string(runes)
}

// Count returns a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Change returns a change of content as "old → new".
func Change(content string, c text.Change) string {
	old, now := c.In(content), c.Text
	if (text.IsBlank(old) || text.IsBlank(now)) && !strings.Contains(old+now, "\n") {
		left := text.Lex(content, text.Span{Start: text.LineStart(content, c.Start), End: c.Start})
		right := text.Lex(content, text.Span{Start: c.End, End: text.LineEnd(content, c.End)})
		wide := c.Span
		for _, t := range append(left[max(0, len(left)-context):], right[:min(len(right), context)]...) {
			wide = wide.Join(t.Span())
		}
		old, now = wide.In(content), content[wide.Start:c.Start]+now+content[c.End:wide.End]
	}
	side := func(s string) string {
		if text.IsBlank(s) {
			return "(nothing)"
		}
		return Clip(s)
	}
	return side(old) + " → " + side(now)
}

// Message returns what to do at a place, and why.
func Message(content string, s engine.Suggestion) string {
	if s.Jump {
		return "Edit here: " + Printable(s.Reason)
	}
	return Change(content, s.Change.Change) + " (" + Printable(s.Reason) + ")"
}

// Place returns where a suggestion is, as in "cart.go:42".
func Place(b *engine.Board, s engine.Suggestion) string {
	return fmt.Sprintf("%s:%d", Clip(filepath.Base(s.Path)), text.LineNumber(b.Texts[s.Path], s.Start))
}

// Summary says how many more edits there are, and in which files.
func Summary(b *engine.Board) string {
	return Count(len(b.All), "more edit") + " in " + Files(b.All)
}

// Files names the first few files of some suggestions, and counts the rest.
func Files(suggestions []engine.Suggestion) string {
	names := fileNames(suggestions)
	if len(names) > maxFiles+1 {
		return strings.Join(names[:maxFiles], ", ") + " and " + Count(len(names)-maxFiles, "other file")
	}
	return strings.Join(names, ", ")
}

// AllFiles names every file of some suggestions.
func AllFiles(suggestions []engine.Suggestion) string {
	return strings.Join(fileNames(suggestions), ", ")
}

// fileNames gives a file its folder too where another has its name.
func fileNames(suggestions []engine.Suggestion) []string {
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
		names[i] = Clip(names[i])
	}
	return names
}
