package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Respell replaces some [LowerParts] of a name by others, in the name's own case and with its own separator.
// With width for height, getMaxWidth becomes getMaxHeight, and MAX_WIDTH becomes MAX_HEIGHT.
// A name that lacks the parts stays as it is.
func Respell(name string, from, to []string) string {
	parts := slices.AppendSeq(make([]Span, 0, 8), Parts(name))
	isPart := func(span Span, part string) bool { return strings.EqualFold(span.In(name), part) }
	for i := 0; len(from) > 0 && len(to) > 0 && i+len(from) <= len(parts); i++ {
		run := parts[i : i+len(from)]
		if !slices.EqualFunc(run, from, isPart) {
			continue
		}
		span := run[0].Join(run[len(run)-1])
		allUpper := strings.ToUpper(name) == name && span.Len() > 1
		separator := ""
		if len(parts) > 1 {
			k := min(i, len(parts)-2)
			separator = name[parts[k].End:parts[k+1].Start]
		} else if allUpper {
			separator = "_"
		}
		spelt := strings.ToUpper(strings.Join(to, separator))
		if !allUpper {
			spelt = joinLike(span.In(name), to, separator)
		}
		return name[:span.Start] + spelt + name[span.End:]
	}
	return name
}

// joinLike joins parts in lower case, with capitals where model begins with one or no separator sets them apart.
func joinLike(model string, parts []string, separator string) string {
	first, _ := utf8.DecodeRuneInString(model)
	spelt := slices.Clone(parts)
	for i, part := range parts {
		if unicode.IsUpper(first) || i > 0 && separator == "" {
			initial, size := utf8.DecodeRuneInString(part)
			spelt[i] = string(unicode.ToUpper(initial)) + part[size:]
		}
	}
	return strings.Join(spelt, separator)
}

// DifferingParts drops the parts with which two names begin and end alike.
func DifferingParts(a, b []string) (onlyA, onlyB []string) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
