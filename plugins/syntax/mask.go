package syntax

import (
	"regexp"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes the texts for [Grammar.ParseMasked]. Each keeps every offset.

// Blank returns source with spaces in some spans. Line ends stay.
func Blank(source string, spans ...text.Span) string {
	masked := []byte(source)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = ' '
			}
		}
	}
	return string(masked)
}

// Mask returns source with another text, filled up with spaces, for the first group of each match of a pattern.
func Mask(source string, pattern *regexp.Regexp, standIn string) string {
	matches := pattern.FindAllStringSubmatchIndex(source, -1)
	if len(matches) == 0 {
		return source
	}
	masked := []byte(source)
	for _, match := range matches {
		group := masked[match[2]:match[3]]
		for i := copy(group, standIn); i < len(group); i++ {
			group[i] = ' '
		}
	}
	return string(masked)
}
