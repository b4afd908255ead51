package imports

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows what must stay above the imports of a file: a shebang, a coding line, a licence, build tags, the
// package clause, a docstring, `from __future__`, and directives such as "use client".

const byteOrderMark = "\ufeff"

var (
	// A comment of these kinds is about the file, even where code follows it directly.
	fileComment = regexp.MustCompile(`(?i)^#!|coding[:=]|copyright|licen[cs]e|spdx-|^///\s*<|` +
		`@(flow|jsx|ts-check|ts-nocheck|file|module|\w+-environment)|(eslint-(disable|env)|global)(\s|$)|` +
		`^#\s*(pyright|mypy|ruff|flake8|pylint|vim|type):`)
	// A comment of these kinds is about the next line alone.
	lineDirective = regexp.MustCompile(`-next-line|disable-next|@ts-(ignore|expect-error)|prettier-ignore|biome-ignore`)
)

// textStart returns the offset of the first line, past a byte order mark.
func textStart(f *sdk.File) int { return len(f.Text) - len(strings.TrimPrefix(f.Text, byteOrderMark)) }

// IsPrologue reports whether a token begins a statement that, at the head of a file, must precede the imports.
func IsPrologue(f *sdk.File, t sdk.Token) bool {
	if t.Start > textStart(f) && text.LineStart(f.Text, t.Start) != t.Start {
		return false
	}
	line := f.Text[t.Start:text.LineEnd(f.Text, t.Start)]
	words := strings.Fields(line)
	switch {
	case t.Kind == sdk.String: // and no expression that only begins with one
		rest := strings.TrimLeft(f.Text[t.End:text.LineEnd(f.Text, t.End)], "; \t\r\n")
		return rest == "" || strings.ContainsAny(rest[:1], `#/"'`) || f.Language.Conventions.BeginsComment(rest)
	case t.Start == textStart(f) && strings.HasPrefix(line, "#!"):
		return true
	case t.Kind != sdk.Keyword || len(words) < 2:
		return false
	}
	return words[0] == "package" || words[0] == "from" && words[1] == "__future__"
}

// statementEnd returns the offset past the last line of the statement that begins with the ith token.
func statementEnd(f *sdk.File, i int) int {
	end, depth := text.WholeLines(f.Text, f.Facts.Tokens[i].Span).End, 0
	for _, t := range f.Facts.Tokens[i:] {
		word := t.In(f.Text)
		if text.IsBlank(word) {
			continue
		}
		continued := strings.HasSuffix(strings.TrimRight(f.Text[:end], "\r\n"), `\`)
		if t.Start >= end && depth == 0 && !continued {
			break
		}
		switch word {
		case "(":
			depth++
		case ")":
			depth--
		}
		end = max(end, text.WholeLines(f.Text, t.Span).End)
	}
	return end
}

// prologueEnd returns the offset of the first line on which an import may stand.
func prologueEnd(f *sdk.File) int {
	end := textStart(f)
	aboutFile := false // the present run of comments
	for i, t := range f.Facts.Tokens {
		word := t.In(f.Text)
		switch {
		case t.Start < end || text.IsBlank(word): // a blank token ends a statement, and takes in the lines below
		case t.Kind == sdk.Comment:
			below := text.WholeLines(f.Text, t.Span).End
			aboutFile = aboutFile || fileComment.MatchString(word) && !strings.HasPrefix(word, "#!")
			detached := text.IsBlank(text.LineAt(f.Text, below).In(f.Text))
			// Below the package clause such a comment is a heading of the code, or the preamble of import "C".
			staysAbove := detached || aboutFile || strings.HasPrefix(word, "#!")
			if staysAbove && !lineDirective.MatchString(word) && !hasCodeAbove(f, i) {
				end = below
			}
			aboutFile = aboutFile && !detached && !isBlockComment(f, word) && !strings.Contains(word, "coding")
		case IsPrologue(f, t):
			end = statementEnd(f, i)
		default:
			return end
		}
	}
	return end
}

// isBlockComment reports whether a comment has a closing mark, so that the next one does not continue it.
func isBlockComment(f *sdk.File, comment string) bool {
	opens := func(block sdk.BlockComment) bool { return strings.HasPrefix(comment, block.Open) }
	return strings.HasPrefix(comment, "/*") || slices.ContainsFunc(f.Language.Conventions.BlockComments, opens)
}

// hasCodeAbove reports whether anything but comments and a shebang comes before the ith token.
func hasCodeAbove(f *sdk.File, i int) bool {
	for _, t := range f.Facts.Tokens[:i] {
		if word := t.In(f.Text); t.Kind != sdk.Comment && !text.IsBlank(word) && !strings.HasPrefix(word, "#!") {
			return true
		}
	}
	return false
}

// firstImport puts a statement right below the prologue of a file.
func firstImport(f *sdk.File, statement string) text.Change {
	if f.Facts.Head > 0 {
		return importAtHead(f, statement)
	}
	at := prologueEnd(f)
	change := text.Change{Span: text.Span{Start: at, End: at}, Text: "\n" + statement + "\n"}
	if at == textStart(f) {
		change.Text = statement + "\n"
	}
	if !text.IsBlank(f.Text[at:text.LineEnd(f.Text, at)]) {
		change.Text += "\n"
	}
	return change
}

// importAtHead puts a statement at [sdk.Facts.Head], indented as the code there is.
func importAtHead(f *sdk.File, statement string) text.Change {
	at := f.Facts.Head
	code := len(f.Text) - len(strings.TrimLeft(f.Text[at:], " \t\r\n"))
	change := text.Change{Span: text.Span{Start: at, End: at}, Text: text.IndentAt(f.Text, code) + statement + "\n"}
	if !strings.HasSuffix(strings.TrimSpace(f.Text[:at]), ">") { // it is not the first line within a tag
		change.Text = "\n" + change.Text
	}
	if text.LineStart(f.Text, code) == at {
		change.Text += "\n"
	}
	return change
}

// aboveDirectives returns where a line goes that is to stand above the one at offset, without coming between
// that and a comment that is meant for it.
func aboveDirectives(f *sdk.File, offset int) int {
	start := text.LineStart(f.Text, offset)
	for start > 0 && lineDirective.MatchString(text.LineAt(f.Text, start-1).In(f.Text)) {
		start = text.LineStart(f.Text, start-1)
	}
	return max(start, textStart(f))
}
