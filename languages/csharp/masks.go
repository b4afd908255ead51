package csharp

import (
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file hides from the grammar the valid code that it would take for an error.

var (
	emptyCollection = regexp.MustCompile(`(?:[=(,:]\s*|=>\s*|\?\s+|\breturn\s+)(\[\])`)
	// paramsCollection matches the keyword before a type that is no array.
	paramsCollection = regexp.MustCompile(`[(,]\s*(params)\s+[\w.]+<[^()]*?>\??\s+\w`)
	bodilessType     = regexp.MustCompile(`(?m)^[ \t]*(?:[a-z]+ )*(?:class|struct|interface) \w+[^{};=\n]*(;\s)`)
	conditional      = regexp.MustCompile(`(?m)^\x{feff}?[ \t]*#[ \t]*(if|elif|else|endif)\b[^\r\n]*`)
)

func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	masked := syntax.Mask(source, emptyCollection, "00")
	masked = syntax.Mask(masked, paramsCollection, "")
	masked = syntax.Mask(masked, bodilessType, "{}")
	facts, err := grammar.ParseMasked(path, source, masked, errorsOnly)
	if err != nil || facts.Errors == 0 || !conditional.MatchString(source) {
		return facts, err
	}
	// The grammar knows #if only around whole statements and members.
	directives, unread := conditionals(source)
	flat, err := grammar.ParseMasked(path, source, syntax.Blank(masked, append(directives, unread...)...), errorsOnly)
	if err != nil || flat.Errors >= facts.Errors {
		return facts, nil //nolint:nilerr // the first parse stands
	}
	flat.Markup = unread
	return flat, nil
}

// conditionals returns the lines of #if and its kin, and the later branches that cannot simply follow the first.
func conditionals(source string) (directives, unread []text.Span) {
	type branch struct {
		start     int
		isSkipped bool
	}
	var open []branch
	for _, match := range conditional.FindAllStringSubmatchIndex(source, -1) {
		directives = append(directives, text.Span{Start: match[0], End: match[1]})
		word := source[match[2]:match[3]]
		next := branch{start: match[1]}
		if last := len(open) - 1; word != "if" && last >= 0 {
			code := text.Span{Start: open[last].start, End: match[0]}
			if open[last].isSkipped {
				unread = append(unread, code)
			}
			next.isSkipped = open[last].isSkipped || !isWhole(code.In(source))
			open = open[:last]
		}
		if word != "endif" {
			open = append(open, next)
		}
	}
	return directives, unread
}

// isWhole reports whether code looks like whole statements, members or attributes.
func isWhole(code string) bool {
	code = strings.TrimSpace(code)
	continues := strings.HasPrefix(code, "=>") || strings.HasPrefix(code, "{") || strings.HasPrefix(code, ".")
	return code == "" || strings.Count(code, "{") == strings.Count(code, "}") && !continues &&
		strings.ContainsAny(code[len(code)-1:], ";}]")
}
