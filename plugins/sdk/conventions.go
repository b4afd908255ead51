package sdk

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Conventions say how a language marks comments and strings, and names its tests. They serve where there are no
// [Facts]: for text that is only proposed or half typed, a fragment of a diff, or a file that is known by its path.
//
// The methods of Conventions answer only from what is declared. Those of [Language] know the default too.
type Conventions struct {
	// LineComments begin a comment that ends with its line. They add to the default: //, #, -- and %.
	LineComments  []string
	BlockComments []BlockComment
	// Quotes are the ASCII characters that open and close literal text, in code or in a comment. The default is both
	// quotation marks and the backtick. Leave out one that also stands alone, as ' does in Rust and Lisp.
	Quotes string
	// TestFiles are patterns for the name of a file of tests, without its folder, as [filepath.Match] takes them.
	// They add to the rule of [Language.IsTest].
	TestFiles []string
}

// A BlockComment is the pair of marks around a comment that may span lines.
type BlockComment struct{ Open, Close string }

// These hold for a file with no adapter, and for an adapter that does not say otherwise.
var (
	defaultConventions = Conventions{LineComments: []string{"//", "#", "--", "%"}, Quotes: "\"'`"}
	testWords          = []string{"test", "tests", "spec", "specs"}
)

// DeclaresComments reports whether c has any comment mark.
func (c *Conventions) DeclaresComments() bool { return len(c.LineComments)+len(c.BlockComments) > 0 }

// BeginsComment reports whether a line begins with a declared comment mark, after its indentation.
func (c *Conventions) BeginsComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	begins := func(mark string) bool { return mark != "" && strings.HasPrefix(line, mark) }
	return slices.ContainsFunc(c.LineComments, begins) ||
		slices.ContainsFunc(c.BlockComments, func(b BlockComment) bool { return begins(b.Open) })
}

// TrimComment returns a line of a comment without the declared marks and the white space at its ends.
func (c *Conventions) TrimComment(line string) string {
	line = strings.TrimSpace(line)
	// Blocks come first, since Lua's --[[ begins with its mark for lines.
	for _, block := range c.BlockComments {
		line = strings.TrimSuffix(strings.TrimPrefix(line, block.Open), block.Close)
	}
	for _, mark := range c.LineComments {
		if mark != "" && strings.HasPrefix(line, mark) {
			line = strings.TrimLeft(line[len(mark):], mark[len(mark)-1:]) // as in ;;; and ---
		}
	}
	return strings.TrimSpace(line)
}

// NamesTest reports whether the name of a file matches one of the declared [Conventions.TestFiles].
func (c *Conventions) NamesTest(path string) bool {
	name := filepath.Base(path)
	return slices.ContainsFunc(c.TestFiles, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // a malformed pattern matches nothing
		return matches
	})
}

// IsLineComment reports whether mark begins a line comment: it is one of the default ones, or another that l
// declares, which may be repeated as in ;;.
func (l *Language) IsLineComment(mark string) bool {
	repeats := func(declared string) bool {
		isDefault := slices.Contains(defaultConventions.LineComments, declared) // ## and //// are headings and rules
		return !isDefault && mark != "" && strings.ReplaceAll(mark, declared, "") == ""
	}
	return slices.Contains(defaultConventions.LineComments, mark) ||
		slices.ContainsFunc(l.Conventions.LineComments, repeats)
}

// Quotes returns the characters that open and close literal text in l, or the default ones.
func (l *Language) Quotes() string { return cmp.Or(l.Conventions.Quotes, defaultConventions.Quotes) }

// IsTest reports whether a file holds tests: its name matches a declared pattern, or that name or one of the two
// folders above it has a word for which [IsTestWord] holds. The path should begin at the root of the project,
// which may itself lie in a folder called tests: [Pass.IsTest] sees to that.
func (l *Language) IsTest(path string) bool {
	elements := strings.Split(filepath.ToSlash(path), "/")
	nearest := strings.Join(elements[max(0, len(elements)-3):], " ")
	return slices.ContainsFunc(text.LowerParts(nearest), IsTestWord) || l.Conventions.NamesTest(path)
}

// IsTestWord reports whether a word in lower case marks a test in any language: test or spec, or their plurals.
func IsTestWord(word string) bool { return slices.Contains(testWords, word) }
