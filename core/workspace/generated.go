package workspace

import (
	"regexp"
	"strings"
)

// A generator's notice stands within this many bytes of the top, which leaves room for a licence.
const noticeReach = 4096

// The notices of generators, each at the start of a line. "Auto-generated ids are unique" is a sentence about
// the code and no notice, so the word counts only with a warning, with "this file", or on a line of its own.
var (
	plainNotice = regexp.MustCompile(`(?mi)^\W*(` +
		`@generated\b|` +
		`(code )?generated .*do not (edit|modify)|` +
		`this (file|code) (is|was|has been) (auto[- ]?|automatically )generated\b|` +
		`this is an? (auto[- ]?|automatically )?generated file|` +
		`(auto[- ]?|automatically )generated( (file|code))?\W*$|` +
		`(auto[- ]?|automatically )generated (file |code )?(by|from) \S+[./_-]\w\S*\W*$)`)
	saysGenerated = regexp.MustCompile(
		`(?mi)^\W*(warning\W+)?(this \w+ (is|was|has been) )?(auto[- ]?|automatically )?generated\b`)
	warnsOfEdits = regexp.MustCompile(
		`(?mi)\b(do not|don't) (edit|modify|change)( (this file|it|manually|directly|by hand))*[ \t]*([^\w \t]|$)|` +
			`\b(changes|edits)\b.* will be (lost|overwritten)`)
)

// header matches what may precede a notice or hold it: comments, docstrings, and the package and import clauses.
// What follows is code, in which the same words are the comment of a field or the template of a generator.
var header = regexp.MustCompile(`\A(?:\s+|(?s:/\*.*?(?:\*/|\z)|<!--.*?(?:-->|\z)|` +
	`r?""".*?(?:"""|\z)|r?'''.*?(?:'''|\z))|(?:[^\w\s]|(?:package|import|from|using|use|syntax)\b).*)*`)

func isGenerated(content string) bool {
	top := content[:min(len(content), noticeReach)]
	if !strings.Contains(strings.ToLower(top), "generated") {
		return false
	}
	top = header.FindString(top)
	return plainNotice.MatchString(top) || saysGenerated.MatchString(top) && warnsOfEdits.MatchString(top)
}
