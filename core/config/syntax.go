package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/unicode/runenames"
)

// syntaxError says where and why a file is no TOML.
func syntaxError(path, content string, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := wrong.Position()
		path = fmt.Sprintf("%s:%d", path, line)
		if lines := strings.Split(content, "\n"); line <= len(lines) {
			cause = explain(lines[line-1], column-1, cause)
		}
	}
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		cause = "it is UTF-16: save it as UTF-8"
	}
	return fmt.Errorf("%s: %s; the whole file is left out", path, cause)
}

// explain names the character at which the parser stopped, if that is one which the user cannot see or tell from
// another. The parser shows only its first byte, so that a no-break space reads as 'Â'.
func explain(line string, offset int, cause string) string {
	offset = max(0, min(offset, len(line)))
	for offset > 0 && offset < len(line) && !utf8.RuneStart(line[offset]) && utf8.ValidString(line) {
		offset--
	}
	// The parser takes a curly quote that was meant to close a string for a part of it, and stops at the line's end.
	if curly := strings.LastIndexAny(line, "“”‘’"); curly >= 0 && strings.TrimSpace(line[offset:]) == "" {
		offset = curly
	}
	r, size := utf8.DecodeRuneInString(line[offset:])
	switch {
	case strings.Contains(strings.TrimSuffix(line, "\r"), "\r"):
		return "a line ends in CR alone: save it with LF or CRLF line ends"
	case r == utf8.RuneError && size == 1:
		return "it is not UTF-8: save it as UTF-8"
	case r < utf8.RuneSelf || size == 0:
		return cause
	}
	advice := "it may stand only in a string or a comment"
	switch {
	case unicode.IsSpace(r):
		advice = "type a plain space"
	case unicode.Is(unicode.Quotation_Mark, r):
		advice = `type a plain "`
	case unicode.Is(unicode.Cf, r):
		advice = "it is invisible, so type the line again"
	}
	column := 1 + utf8.RuneCountInString(line[:offset])
	return fmt.Sprintf("column %d has the %s (%U): %s", column, strings.ToLower(runenames.Name(r)), r, advice)
}
