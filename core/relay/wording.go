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

const (
	maxFiles = 4
	// maxColumns is the room that "ensue: " leaves in a line of 80 columns. A message that fills the line, or is
	// longer, makes Vim's kin ask for a key.
	maxColumns = 72
)

const guessesOnly = "nothing was changed, since guesses are applied one by one"

func fitLine(message string) string { return phrase.Fit(message, maxColumns) }

// inFiles returns "start in a.go, b.go (reason)", with as many names as fit one line, and the reason if that fits too.
func inFiles(start string, suggestions []suggest.Suggestion, reason string) string {
	message := start + " in " + filesOf(suggestions, maxColumns-phrase.Width(start+" in "))
	if whole := message + " (" + phrase.Clip(reason) + ")"; reason != "" && phrase.Width(whole) <= maxColumns {
		return whole
	}
	return message
}

// messageOf returns what to do at a place, and why.
func messageOf(content string, s suggest.Suggestion) string {
	if s.Notice {
		return phrase.Printable(s.Reason)
	}
	if s.Jump {
		return "Edit here: " + phrase.Printable(s.Reason)
	}
	return labelOf(content, s) + " (" + phrase.Printable(s.Reason) + ")"
}

// labelOf returns what to do at a place.
func labelOf(content string, s suggest.Suggestion) string {
	if s.Jump {
		return "Edit here"
	}
	return phrase.Change(content, s.Change.Change)
}

// markedMessageOf is messageOf for a reader who has no colour to tell a guess by.
func markedMessageOf(content string, s suggest.Suggestion) string {
	if s.Kind == suggest.Guess && !s.Notice {
		return "Guess: " + messageOf(content, s)
	}
	return messageOf(content, s)
}

// placeOf returns where a suggestion is, as in "cart.go:42".
func placeOf(b *suggest.Set, s suggest.Suggestion) string {
	return fmt.Sprintf("%s:%d", phrase.Clip(filepath.Base(s.Path)), text.LineNumber(b.Texts[s.Path], s.Start))
}

// summaryOf says how many more edits there are and in which files. It counts the guesses apart, since Apply all
// leaves them.
func summaryOf(b *suggest.Set) string {
	deductions, guesses := byKind(b)
	if len(deductions) == 0 {
		return inFiles(phrase.Count(len(guesses), "guess"), guesses, "")
	}
	start, end := phrase.Count(len(deductions), "more edit")+" in ", ""
	if len(guesses) > 0 {
		end = "; " + phrase.Count(len(guesses), "guess")
	}
	return start + filesOf(deductions, maxColumns-phrase.Width(start+end)) + end
}

// remainderOf says what no apply will do: the notices, and the deductions that have no text. It may be "".
func remainderOf(b *suggest.Set) string {
	var parts []string
	notices := noticesOf(b)
	for _, s := range notices[:min(len(notices), maxFiles)] {
		parts = append(parts, phrase.Printable(s.Reason))
	}
	if len(notices) > maxFiles {
		parts = append(parts, phrase.Count(len(notices)-maxFiles, "more notice"))
	}
	byHand := slices.DeleteFunc(placesOf(b), func(s suggest.Suggestion) bool {
		return s.Kind == suggest.Guess || !s.Jump
	})
	switch {
	case len(byHand) == 1:
		parts = append(parts, placeOf(b, byHand[0])+" is left to edit by hand ("+phrase.Printable(byHand[0].Reason)+")")
	case len(byHand) > 1:
		parts = append(parts, phrase.Count(len(byHand), "place")+" in "+allFilesOf(byHand)+" are left to edit by hand")
	}
	return strings.Join(parts, "; ")
}

// withCaveats adds to a message those of some caveats that are not empty.
func withCaveats(message string, caveats ...string) string {
	caveats = slices.DeleteFunc(caveats, func(caveat string) bool { return caveat == "" })
	if len(caveats) == 0 {
		return message
	}
	return message + ", but " + strings.Join(caveats, "; ")
}

// nothingToSuggest is the answer to a command when the board has no place to go to.
func nothingToSuggest(b *suggest.Set) string {
	if remainder := remainderOf(b); remainder != "" {
		return withCaveats("there is no edit to offer", remainder)
	}
	return "there is nothing to suggest"
}

// filesOf names as many files of some suggestions as fit some columns, and counts the rest.
func filesOf(suggestions []suggest.Suggestion, columns int) string {
	names := fileNames(suggestions)
	if all := strings.Join(names, ", "); phrase.Width(all) <= columns {
		return all
	}
	for n := min(len(names)-1, maxFiles); n > 0; n-- {
		some := strings.Join(names[:n], ", ") + " and " + phrase.Count(len(names)-n, "other file")
		if phrase.Width(some) <= columns {
			return some
		}
	}
	return phrase.Count(len(names), "file")
}

// allFilesOf names every file of some suggestions.
func allFilesOf(suggestions []suggest.Suggestion) string {
	return strings.Join(fileNames(suggestions), ", ")
}

// fileNames gives a file its folder too where another has its name.
func fileNames(suggestions []suggest.Suggestion) []string {
	paths := pathsOf(suggestions)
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
