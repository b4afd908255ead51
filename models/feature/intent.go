package feature

import (
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const maxIntentWords = 80

var (
	trailer = regexp.MustCompile(`(?im)^[ \t]*([a-z]+(-[a-z]+)*-(by|id|url|to|on)|cc|refs?|bug|issue|closes|fixes|resolves|see-also):.*$|^\(cherry picked from.*$`)
	ticket  = regexp.MustCompile(`(?:(?i:\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|pr)\b):?\s+)?` +
		`[(\[]?(?:https?://\S+|[\w./-]*#\d+|\b(?i:gh)-\d+|\b[A-Z]{2,10}-\d{2,}\b)[)\]]?:?`)
	// These look like tickets, and name things in code.
	standard = regexp.MustCompile(`\b(?:UTF|SHA|ISO|AES|RFC|CRC)-\d+`)
)

// CleanIntent returns a statement of intent, such as a commit message, without its trailers, links and ticket numbers.
func CleanIntent(s string) string {
	s = ticket.ReplaceAllStringFunc(trailer.ReplaceAllString(s, ""), func(found string) string {
		if standard.MatchString(found) {
			return found
		}
		return " "
	})
	words := strings.Fields(s)
	return strings.Join(words[:min(len(words), maxIntentWords)], " ")
}

// intentWords returns the words of an intent, in order.
func intentWords(intent string) []string {
	var words []string
	for t := range text.Tokens(CleanIntent(intent)) {
		if text.IsName(t.Text) {
			words = append(words, t.Text)
		}
	}
	return words
}
