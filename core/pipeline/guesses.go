package pipeline

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file checks the text of a guess, whatever its source. A guess is made by analogy, which readily coins a name
// or leaves a seam.

// usesKnownNames reports whether each name that a change brings in exists, and can be meant at its place.
func (r *run) usesKnownNames(ctx context.Context, change sdk.Change) bool {
	content := r.in.Text(change.Path)
	// A change may begin or end within a word, so whole lines are compared.
	lines := text.Span{Start: text.LineStart(content, change.Start), End: text.LineEnd(content, change.End)}
	before := text.Words(lines.In(content))
	proposed := applyWithin(content, lines, change.Change)
	inCode := text.Words(withoutLiterals(proposed, r.Parser.Language(change.Path).Quotes()))
	for word := range text.Words(proposed) {
		// A plain word in a string is no name: a new case AMBER may return "amber".
		isName := text.IsName(word) && (inCode[word] || len(text.LowerParts(word)) > 1)
		if isName && !before[word] && !r.nameExists(change.Path, word) {
			return false
		}
	}
	return r.respectsScopes(ctx, change) && !r.misplacesSelf(ctx, change, before)
}

// misplacesSelf reports whether a change brings in Rust's self or Self outside any type, or puts Self for another type
// than the one around it. before has the words of its lines.
func (r *run) misplacesSelf(ctx context.Context, change sdk.Change, before map[string]bool) bool {
	language, written := r.Parser.Language(change.Path), text.Words(change.Text)
	bringsSelf := slices.ContainsFunc(language.Self, func(name string) bool { return written[name] && !before[name] })
	if !language.Has(sdk.ModuleTree) || !bringsSelf || change.Empty() || before["use"] || written["use"] {
		return false
	}
	f := r.Parser.Parse(ctx, r.in.Snapshot.File(change.Path))
	around := f.Facts.Enclosing(change.Start, sdk.Function, sdk.Method)
	if around == nil {
		return false
	}
	replaced := change.In(f.Text)
	return around.Owner == "" || change.Text == "Self" && text.IsName(replaced) && replaced != around.Owner
}

// nameExists reports whether the project, the language or the user's intent has a name.
func (r *run) nameExists(path, name string) bool {
	if r.Parser.Language(path).IsKeyword(name) {
		return true
	}
	if known, asked := r.knownNames.Load(name); asked {
		return known.(bool)
	}
	anyFile := func(string) bool { return true }
	known := len(text.Find(r.in.Intent, name)) > 0 ||
		r.in.Snapshot.Search(sdk.Query{Words: []string{name}, Near: path}, anyFile).Total > 0
	r.knownNames.Store(name, known)
	return known
}

// straySpaces are spaces that most code does without, each with what to put in its place.
// mayHaveStraySpace must hold for all that they match.
var straySpaces = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`([(\[]) +(\S)`), "$1$2"},
	{regexp.MustCompile(`([^\s;]) +([)\],;])`), "$1$2"},
	{regexp.MustCompile(`(\S)  +(\S)`), "$1 $2"},
	{regexp.MustCompile(`(?m)(\S)[ \t]+(\r?)$`), "$1$2"},
}

// mayHaveStraySpace is false for most code that none of straySpaces matches, and far quicker than they are.
func mayHaveStraySpace(code string) bool {
	for line := range strings.Lines(code) {
		line = strings.TrimLeft(strings.TrimSuffix(line, "\n"), " \t")
		for i := 1; i < len(line); i++ {
			if line[i] != ' ' && line[i] != '\t' {
				continue
			}
			opens := line[i-1] == '(' || line[i-1] == '['
			if opens || i+1 == len(line) || strings.IndexByte(" \t\r)],;", line[i+1]) >= 0 {
				return true
			}
		}
	}
	return false
}

// styleMargin is how many bytes on each side of a change show the style of its file.
const styleMargin = 400

// withoutStraySpaces returns a change without the spaces that it would leave, as in "cast( Iterator". A kind of
// space that the lines nearby or the user's edits have is their style, and stays.
func (r *run) withoutStraySpaces(change sdk.Change) sdk.Change {
	content := r.in.Text(change.Path)
	lines := linesOf(content, change.Change)
	proposed := applyWithin(content, lines, change.Change)
	if !mayHaveStraySpace(proposed) {
		return change
	}
	nearby := content[max(0, lines.Start-styleMargin):text.LineEnd(content, min(len(content), lines.End+styleMargin))]

	quotes := r.Parser.Language(change.Path).Quotes()
	tidy := proposed
	for _, stray := range straySpaces {
		inEdit := func(edit sdk.Edit) bool { return stray.pattern.MatchString(edit.After) }
		if stray.pattern.MatchString(tidy) && !stray.pattern.MatchString(nearby) && !slices.ContainsFunc(r.in.Edits, inEdit) {
			// Two matches can share a character, as in "a  +  b", and then only the first is found.
			for range 2 {
				tidy = replaceOutsideQuotes(tidy, quotes, stray.pattern, stray.replacement)
			}
		}
	}
	if tidy == proposed || tidy == lines.In(content) {
		return change
	}
	change.Change = text.Change{Span: lines, Text: tidy}
	if !lines.Empty() {
		change.Change = text.Narrow(content, change.Change)
	}
	return change
}

// A string may have a prefix, as f"" has, and placeholders that hold code.
var (
	stringPrefix = regexp.MustCompile(`\b[a-zA-Z]{1,2}$`)
	placeholder  = regexp.MustCompile(`\{[^{}]*\}`)
)

// literalsIn returns the stretches of code between a pair of equal quotes, with those. Only backticks span lines.
func literalsIn(code, quotes string) []text.Span {
	var literals []text.Span
	for at := 0; at < len(code); at++ {
		quote := code[at]
		if strings.IndexByte(quotes, quote) < 0 {
			continue
		}
		limit := len(code)
		if quote != '`' {
			limit = text.LineEnd(code, at)
		}
		if length := strings.IndexByte(code[at+1:limit], quote); length >= 0 {
			literals = append(literals, text.Span{Start: at, End: at + length + 2})
			at += length + 1
		}
	}
	return literals
}

// withoutLiterals returns code with nothing left of its strings but their placeholders.
func withoutLiterals(code, quotes string) string {
	var blanks []text.Change
	for _, literal := range literalsIn(code, quotes) {
		kept := " " + strings.Join(placeholder.FindAllString(literal.In(code), -1), " ")
		// Three bytes are enough to tell a prefix from the end of a longer word.
		literal.Start -= len(stringPrefix.FindString(code[max(0, literal.Start-3):literal.Start]))
		blanks = append(blanks, text.Change{Span: literal, Text: kept})
	}
	return text.Apply(code, blanks...)
}

// replaceOutsideQuotes leaves strings alone, where a space is data.
func replaceOutsideQuotes(code, quotes string, pattern *regexp.Regexp, replacement string) string {
	literals := literalsIn(code, quotes)
	var result strings.Builder
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(code, -1) {
		space := match[3] // the spaces begin after the first group
		if slices.ContainsFunc(literals, func(l text.Span) bool { return l.Start < space && space < l.End }) {
			continue
		}
		result.WriteString(code[done:match[0]])
		result.Write(pattern.ExpandString(nil, replacement, code, match))
		done = match[1]
	}
	return result.String() + code[done:]
}
