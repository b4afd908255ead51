package git

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Patterns are the lines of one file in the format of .gitignore.
type Patterns []pattern

type pattern struct {
	negated     bool
	foldersOnly bool
	anchored    bool // it is matched against the whole path, and not against the last name alone
	foldCase    bool
	// literal is a text that each match contains. Looking for it first spares most paths the expression.
	literal string
	source  string // of the regular expression
	// expression is compiled when first needed, since most patterns of a file never are. It is nil if malformed.
	expression func() *regexp.Regexp
}

// ParsePatterns reads the lines of an ignore file. As in git, a malformed line matches nothing.
func ParsePatterns(content string, foldCase bool) Patterns {
	var patterns Patterns
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		line = trimSpaces(strings.TrimRight(line, "\r\n"))
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{foldCase: foldCase}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.foldersOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		if p.compile(strings.TrimPrefix(line, "/")) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// trimSpaces removes the spaces at the end of a line, but for one that a backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// globToken matches a run of stars, a bracket expression, an escaped character, a run of plain ones, or any other.
var globToken = regexp.MustCompile(`(?s)\*+|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*\]|\\.|[^*?\[\\/]+|.`)

func (p *pattern) compile(glob string) (valid bool) {
	var source strings.Builder
	tokens := globToken.FindAllString(strings.ToValidUTF8(glob, "\ufffd"), -1)
	for i := 0; i < len(tokens); i++ {
		token := tokens[i]
		last := i == len(tokens)-1
		crossesFolders := strings.HasPrefix(token, "**") && (i == 0 || tokens[i-1] == "/")
		switch {
		case token == "[" || token == `\`: // left open
			return false
		case crossesFolders && last:
			source.WriteString(".+")
		case crossesFolders && tokens[i+1] == "/":
			source.WriteString("(?:.*/)?")
			i++
		case token[0] == '*':
			source.WriteString("[^/]*")
		case token == "?":
			source.WriteString("[^/]")
		case token[0] == '[':
			source.WriteString(bracketExpression(token))
		default:
			plain := strings.TrimPrefix(token, `\`)
			source.WriteString(regexp.QuoteMeta(plain))
			if len(plain) > len(p.literal) {
				p.literal = plain
			}
		}
	}
	flags := "(?s)"
	if p.foldCase {
		flags = "(?is)"
		p.literal = strings.ToLower(p.literal)
	}
	p.source = flags + "^" + source.String() + "$"
	p.expression = sync.OnceValue(func() *regexp.Regexp {
		compiled, _ := regexp.Compile(p.source)
		return compiled
	})
	return true
}

var escapedWordCharacter = regexp.MustCompile(`\\(\\)|\\(\w)`)

// bracketExpression rewrites one of a glob, such as [!a-z], for a regular expression.
func bracketExpression(token string) string {
	// In a glob \d is the letter d.
	members := escapedWordCharacter.ReplaceAllString(token[1:len(token)-1], "$1$1$2")
	if strings.HasPrefix(members, "!") || strings.HasPrefix(members, "^") {
		return "[^" + members[1:] + "/]"
	}
	return "[" + members + "]"
}

// Match applies the last pattern that matches a path, if there is one. The path has slashes, and starts
// at the folder of the patterns. The folders above it are not considered.
func (patterns Patterns) Match(name string, isDir bool) (ignored, matched bool) {
	if len(patterns) == 0 {
		return false, false
	}
	if patterns[0].foldCase {
		name = strings.ToLower(name)
	}
	base := path.Base(name)
	for _, p := range slices.Backward(patterns) {
		subject := base
		if p.anchored {
			subject = name
		}
		if p.foldersOnly && !isDir || !strings.Contains(subject, p.literal) {
			continue
		}
		if expression := p.expression(); expression != nil && expression.MatchString(subject) {
			return !p.negated, true
		}
	}
	return false, false
}

// Covers reports whether the patterns ignore a path or a folder above it.
func (patterns Patterns) Covers(name string, isDir bool) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if ignored, _ := patterns.Match(name, isDir); ignored {
			return true
		}
		isDir = true
	}
	return false
}
