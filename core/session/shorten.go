package session

import (
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// shorten returns what is left of a suggestion after a revision at its place, if the user is typing it by hand:
// all that they have put there is its text's beginning, brackets that the editor has closed, and what is left of
// the old text.
func shorten(s suggest.Suggestion, r revision) (rest suggest.Suggestion, ok bool) {
	if s.Path != r.path || s.Jump || r.accepted || len(r.changes) != 1 {
		return s, false
	}
	change := r.changes[0]
	if !s.Contains(change.Span) {
		change = r.smallest // a line break within the suggestion
	}
	if !s.Contains(change.Span) {
		return s, false
	}
	left := text.Change{Span: text.Span{Start: s.Start, End: s.End + change.Growth()}, Text: s.Text}
	if left.In(r.after) == left.Text {
		return s, false // it is done
	}

	present := left.In(r.after)
	typed := text.Between(present, s.Text).Start
	remainder := present[typed:]
	if !strings.Contains(s.In(r.before), remainder) && !isSubsequence(remainder, s.Text[typed:]) {
		return s, false
	}
	s.Change.Change = text.Narrow(r.after, left)
	s.Alternatives = nil
	s.Begun = true
	return s, true
}

// isSubsequence reports whether the marks of part occur in whole in their order. A letter is never a closing mark.
func isSubsequence(part, whole string) bool {
	for _, c := range part {
		if unicode.IsSpace(c) {
			continue
		}
		at := strings.IndexRune(whole, c)
		if at < 0 || text.IsWord(string(c)) {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}
