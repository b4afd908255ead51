package label

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows what needs no grammar: the conventions of file names, comments and strings.

var (
	testPath  = regexp.MustCompile(`(^|/)(tests?|__tests?__|testdata|test_?utils?|specs?|e2e|fixtures|[a-z]+Test)/|(^|/)(test_[^/]*|conftest\.py|tests?\.\w+)$|([._-](test|spec)s?|[a-z0-9](Tests?|TestCase|IT))\.\w+$`)
	prosePath = regexp.MustCompile(`(?i)\.(md|mdx|markdown|rst|txt|adoc|asciidoc|texi|rdoc|pod|[1-8])$|(^|/)(readme|license|licence|changelog|changes|news|notice|authors|copying|contributing|history)$`)
	// These are read by programs, whatever their ending says.
	notProse = regexp.MustCompile(`(?i)(requirements|constraints|CMakeLists)[^/]*\.txt$`)
	// Indentation means something in these, and in a language whose blocks have no brackets.
	indented = []string{".py", ".pyi", ".yml", ".yaml", ".mk", ".hs", ".nim"}
)

// isTest knows the habits of many languages by itself, since a diff is full of files that have no adapter.
func isTest(name string, language *sdk.Language) bool {
	return testPath.MatchString(name) || language.Conventions.NamesTest(name)
}

func isProse(name string) bool { return prosePath.MatchString(name) && !notProse.MatchString(name) }

func indentationCounts(name string) bool {
	return slices.Contains(indented, path.Ext(name)) || path.Base(name) == "Makefile"
}

var plainToken = regexp.MustCompile(`(?m)(?P<comment>(?:^|[ \t])(?://.*|#(?:[ #!].*)?$)|/\*(?s:.*?)(?:\*/|\z)|<!--(?s:.*?)(?:-->|\z)|^[ \t]*(?:\*(?: .*|/)?|-- .*)$)|` +
	`(?P<string>"""(?s:.*?)(?:"""|\z)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`)

// tokenPatterns holds the pattern of each language, by its source.
var tokenPatterns sync.Map

// tokenPattern returns what plainToken is for a language that declares its comments. Its first group is a comment.
func tokenPattern(language *sdk.Language) *regexp.Regexp {
	if !language.Conventions.DeclaresComments() {
		return plainToken
	}
	var comments []string
	for _, block := range language.Conventions.BlockComments {
		comments = append(comments, `[ \t]?`+regexp.QuoteMeta(block.Open)+`(?s:.*?)(?:`+regexp.QuoteMeta(block.Close)+`|\z)`)
		if strings.HasSuffix(block.Open, "*") { // a hunk may begin within such a block, whose lines begin with a star
			comments = append(comments, `^[ \t]*(?:`+regexp.QuoteMeta(block.Close)+`|\*(?: .*)?)\r?$`)
		}
	}
	for _, mark := range language.Conventions.LineComments {
		comments = append(comments, `(?:^|[ \t])`+regexp.QuoteMeta(mark)+`.*`)
	}
	literals := []string{`"""(?s:.*?)(?:"""|\z)`}
	for _, quote := range language.Quotes() {
		literals = append(literals, fmt.Sprintf(`\x{%[1]x}(?:[^\x{%[1]x}\\\n]|\\.)*\x{%[1]x}`, quote))
	}
	source := `(?m)(` + strings.Join(comments, "|") + `)|` + strings.Join(literals, "|")
	pattern, known := tokenPatterns.Load(source)
	if !known {
		pattern = regexp.MustCompile(source) // every mark in it is escaped
		tokenPatterns.Store(source, pattern)
	}
	return pattern.(*regexp.Regexp)
}

// plainTokens finds comments and strings by the marks of the file's language, or else by the usual ones.
func plainTokens(f *sdk.File) []sdk.Token {
	var tokens []sdk.Token
	at := 0
	upTo := func(end int) {
		for _, t := range text.Lex(f.Text, text.Span{Start: at, End: end}) {
			kind := sdk.Punctuation
			if f.Language.IsKeyword(t.Text) {
				kind = sdk.Keyword
			} else if text.IsName(t.Text) {
				kind = sdk.Identifier
			}
			tokens = append(tokens, sdk.Token{Span: t.Span(), Kind: kind})
		}
	}
	if !isProse(f.Path) {
		for _, m := range tokenPattern(f.Language).FindAllStringSubmatchIndex(f.Text, -1) {
			upTo(m[0])
			kind := sdk.Comment
			if m[2] < 0 {
				kind = sdk.String
			}
			found := f.Text[m[0]:m[1]]
			tokens, at = append(tokens, sdk.Token{Span: text.Span{Start: m[1] - len(strings.TrimLeft(found, " \t")), End: m[1]}, Kind: kind}), m[1]
		}
	}
	upTo(len(f.Text))
	return tokens
}
