package twin

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes the return of a guard fit a twin with other results: `return "", ErrClosed` in Get is
// `return ErrClosed` in Set.

var (
	// returnStatement finds the values of a return that ends its line, or the block on its line.
	returnStatement = regexp.MustCompile(`(?:^\s*|[{):] )return\b( ?.*?)(?:;? }|;)?\s*$`)
	// promised finds what an async function gives once it is awaited.
	promised   = regexp.MustCompile(`^(?:Promise|Task|ValueTask|Awaitable|CompletableFuture)(?:[<\[](.*)[>\]])?$`)
	numberType = regexp.MustCompile(`^(?:u?int\d*|float\d*|byte|rune|long|short|double|number|size_t)$`)
	nullValues = []string{"null", "nil", "None", "undefined", "NULL", "nullptr"}
)

// withTwinsResults returns a new line with the values that the twin returns. It fails if those are unknown.
func (p *pair) withTwinsResults(content string) (string, bool) {
	match := returnStatement.FindStringSubmatchIndex(content)
	if match == nil || p.addsFunction() {
		return content, true
	}
	values, ok := p.valuesFor(splitList(content[match[2]:match[3]]))
	if values == nil && !ok {
		return content, false
	}
	if slices.Equal(values, splitList(content[match[2]:match[3]])) {
		return content, true
	}
	return content[:match[2]] + strings.TrimRight(" "+strings.Join(values, ", "), " ") + content[match[3]:], true
}

// addsFunction reports whether the returns of the edit may be those of a function literal.
func (p *pair) addsFunction() bool {
	return slices.ContainsFunc(p.file.Facts.Scopes, func(scope sdk.Scope) bool {
		return scope.Kind == sdk.FunctionScope && scope.Start >= p.bodyStart && scope.Overlaps(p.Span)
	})
}

func (p *pair) valuesFor(values []string) ([]string, bool) {
	own, other := p.results(), p.twin.results()
	for i := range own {
		own[i] = p.respelt(own[i])
	}
	isNull := len(values) == 1 && slices.Contains(nullValues, values[0])
	switch {
	case !p.twin.returnsValue() && p.returnsValue() && len(other) == 0:
		return nil, true
	case slices.Equal(own, other) || slices.Equal(p.results(), other):
		return values, true
	case p.file.Language.Has(sdk.DynamicMembers) && (len(own) == 0 || len(other) == 0) && len(values) > 0:
		return values, true // one of the two does not say what it returns
	case isNull && len(other) == 1 && p.file.Language.Has(sdk.TypeFirst) && p.zeroOf(other[0]) == "":
		return values, true
	}
	adapted := make([]string, len(other))
	for i, result := range other {
		adapted[i] = p.zeroOf(result)
		if k := slices.Index(own, result); k >= 0 && len(own) == len(values) {
			adapted[i] = values[k]
		}
	}
	// Where there is no error to return, a zero might pass for a success.
	sharesResult := slices.ContainsFunc(other, func(result string) bool { return slices.Contains(own, result) })
	if slices.Contains(adapted, "") || !sharesResult && !slices.Equal(adapted, []string{"false"}) {
		return nil, false
	}
	return adapted, true
}

// results returns the written types of a function's results.
func (fn *function) results() []string {
	written := text.Squeeze(fn.decl.Type.In(fn.file.Text))
	if match := promised.FindStringSubmatch(written); match != nil {
		written = match[1]
	}
	if written == "void" || written == "None" {
		return nil
	}
	if !strings.HasPrefix(written, "(") || !strings.HasSuffix(written, ")") {
		return slices.DeleteFunc([]string{written}, text.IsBlank)
	}
	results := splitList(written[1 : len(written)-1])
	for i, result := range results {
		// Go's results may have names.
		if name, rest, named := strings.Cut(result, " "); named && text.IsName(name) && name != "chan" {
			results[i] = rest
		}
	}
	return results
}

// returnsValue reports whether a function declares a result, or else has a return with a value.
func (fn *function) returnsValue() bool {
	if !fn.decl.Type.Empty() {
		return len(fn.results()) > 0
	}
	return slices.ContainsFunc(fn.lines, func(l line) bool {
		match := returnStatement.FindStringSubmatch(l.content)
		return match != nil && !text.IsBlank(match[1])
	})
}

// zeroOf returns the value that stands for no result of a type, or "" if that is unknown.
func (p *pair) zeroOf(result string) string {
	hasNil := p.file.Language.IsKeyword("nil")
	switch {
	case result == "bool" || result == "boolean":
		return toLanguage(p.file.Language, "false")
	case numberType.MatchString(result):
		return "0"
	case !hasNil:
		return ""
	case result == "string":
		return `""`
	case result == "error" || result == "any" || result == "interface{}",
		strings.HasPrefix(result, "*"), strings.HasPrefix(result, "[]"), strings.HasPrefix(result, "map["):
		return "nil"
	}
	return ""
}

// toLanguage gives a keyword the capital that it has in Python.
func toLanguage(language *sdk.Language, keyword string) string {
	if capitalised := strings.ToUpper(keyword[:1]) + keyword[1:]; language.IsKeyword(capitalised) {
		return capitalised
	}
	return keyword
}

// splitList cuts a text at the commas outside brackets and strings.
func splitList(s string) []string {
	var items []string
	var quote byte
	depth, start := 0, 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case strings.IndexByte("\"'`", c) >= 0:
			quote = c
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			items = append(items, strings.TrimSpace(s[start:i]))
			start = i + 1
		}
	}
	return slices.DeleteFunc(append(items, strings.TrimSpace(s[start:])), text.IsBlank)
}
