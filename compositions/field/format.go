package field

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file adds a member to a printed form that is one string: f"Box(w={self.w})", or "Box{w: %d}" with arguments.
// Either is a row of placeholders, each with the text that leads up to it.

var (
	placeholder = regexp.MustCompile(`%%|\{\{|%[-+#0]*\d*(?:\.\d+)?(?:ll?|z|h)?[a-zA-Z]|\{\w*(?:[!:][^{}\s]*)?\}`)
	// quote matches a quotation mark around a placeholder, which belongs to the type of its value.
	openingQuote = regexp.MustCompile(`(?:\\?['"])$`)
	closingQuote = regexp.MustCompile(`^(?:\\?['"])`)
	integerType  = regexp.MustCompile(`^(?:u?int\d*|short|Integer)$`)
	stringType   = regexp.MustCompile(`^(?:(?:const )?char ?(?:\*|\[\])|string|String|str)$`)
)

// A format is the placeholders of a string, whose values are the items of a list from some index on.
type format struct {
	holes []text.Span
	first int
}

// format reports whether the items of the list fill a string. That is one of the items, or stands before % or .format.
func (l *list) format() (format, bool) {
	if l.kind != ofItems {
		return format{}, false
	}
	if holes := l.placeholdersIn(l.before); len(holes) > 0 {
		return format{holes: holes}, true
	}
	for i, item := range l.items[:min(len(l.items), 3)] {
		if holes := l.placeholdersIn(item); len(holes) > 0 {
			return format{holes: holes, first: i + 1}, true
		}
	}
	return format{}, false
}

func (l *list) placeholdersIn(c code) []text.Span {
	var holes []text.Span
	for _, e := range c {
		if e.is("(") && e.children.anywhere(func(_, e element) bool { return e.kind == sdk.String }) && len(c) > 1 {
			holes = append(holes, l.placeholdersIn(e.children)...) // a long string in brackets of its own
		}
		if e.kind != sdk.String {
			continue
		}
		for _, match := range placeholder.FindAllStringIndex(e.token, -1) {
			if found := e.token[match[0]:match[1]]; found != "%%" && found != "{{" {
				holes = append(holes, text.Span{Start: e.Start + match[0], End: e.Start + match[1]})
			}
		}
	}
	return holes
}

// fillString adds a placeholder that holds its own code.
func (l *list) fillString(m *member, entries []entry, anchor entry) ([]text.Change, bool) {
	holes := make([]text.Span, len(l.items))
	for i, item := range l.items {
		holes[i] = item.span()
	}
	last := entries[len(entries)-1]
	lead, hasLead := l.leadOf(holes, last.item, last.member, m, len(entries) == 1)
	value, hasValue := l.entryFor(m, entries)
	return []text.Change{insertion(l.afterQuote(holes[anchor.item]), lead+value)}, hasLead && hasValue
}

// fillFormat adds a placeholder, and its value to the arguments.
func (l *list) fillFormat(m *member, f format, entries []entry, anchor entry) ([]text.Change, bool) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.item < f.first })
	if len(f.holes) != len(l.items)-f.first || len(entries) == 0 || anchor.item < f.first {
		return nil, false
	}
	last := entries[len(entries)-1]
	verb := l.verbFor(m, f, entries)
	if _, err := strconv.Atoi(strings.Trim(verb, "{}")); err == nil { // numbered, so the others keep their places
		verb, anchor = "{"+strconv.Itoa(len(f.holes))+"}", entry{code: l.items[len(l.items)-1], item: len(l.items) - 1}
	}
	lead, hasLead := l.leadOf(f.holes, last.item-f.first, last.member, m, len(entries) == 1)
	value, hasValue := l.entryFor(m, entries)
	changes := []text.Change{
		insertion(l.afterQuote(f.holes[anchor.item-f.first]), lead+verb),
		l.insert(value, anchor, false),
	}
	return changes, hasLead && hasValue && verb != ""
}

// leadOf returns the text before a placeholder, from the one before it, for another member. A placeholder that is
// the only one lends just its label.
func (l *list) leadOf(holes []text.Span, i int, from, to *member, isOnly bool) (string, bool) {
	content := l.f.Text
	span := text.Span{Start: text.LineStart(content, holes[i].Start), End: holes[i].Start}
	if l.isQuoted(holes[i]) {
		span.End -= len(openingQuote.FindString(span.In(content)))
	}
	if !isOnly && i > 0 {
		span.Start = l.afterQuote(holes[i-1])
		lead := l.respelt(l.f, span, from, to)
		// Words that do not name the member are about it all the same, as in "{name} is {age} years old".
		return lead, lead != span.In(content) || len(text.Words(lead)) == 0
	}
	labels := l.mentionsOf(span)
	if len(labels) == 0 {
		return ", ", strings.HasSuffix(span.In(content), "(")
	}
	span.Start = labels[len(labels)-1].Start
	return ", " + l.respelt(l.f, span, from, to), true
}

// isQuoted reports whether a placeholder stands between quotation marks that are printed.
func (l *list) isQuoted(hole text.Span) bool {
	content := l.f.Text
	before := openingQuote.FindString(content[max(0, hole.Start-2):hole.Start])
	token, _ := l.f.Facts.TokenAt(hole.Start - 1)
	opensString := token.End-token.Start <= 3 && token.End == hole.Start &&
		strings.Trim(token.In(content), `fr"'$`) == "" ||
		token.Start == hole.Start-1 && token.End > hole.Start
	return before != "" && !opensString && closingQuote.FindString(content[hole.End:]) == before
}

func (l *list) afterQuote(hole text.Span) int {
	if !l.isQuoted(hole) {
		return hole.End
	}
	return hole.End + len(closingQuote.FindString(l.f.Text[hole.End:]))
}

// verbFor returns the placeholder that prints a member, or "" if none is known to.
func (l *list) verbFor(m *member, f format, entries []entry) string {
	last := entries[len(entries)-1]
	verb := f.holes[last.item-f.first].In(l.f.Text)
	if strings.HasPrefix(verb, "{") {
		name, _, _ := strings.Cut(strings.Trim(l.respelt(l.f, f.holes[last.item-f.first], last.member, m), "{}"), ":")
		if strings.HasSuffix(verb, ":?}") {
			name += ":?"
		}
		return "{" + name + "}"
	}
	for _, e := range slices.Backward(entries) {
		if e.member.typ == m.typ && m.typ != "" {
			return f.holes[e.item-f.first].In(l.f.Text)
		}
	}
	switch language := l.f.Language; {
	case verb == "%r" || verb == "%v":
		return verb
	case integerType.MatchString(m.typ):
		return "%d"
	case stringType.MatchString(m.typ):
		return "%s"
	case language.Name == "go":
		return "%v"
	case language.Name != "c": // elsewhere %s prints anything
		return "%s"
	}
	return verbsOfC[m.typ]
}

var verbsOfC = map[string]string{
	"double": "%g", "float": "%g", "long": "%ld", "size_t": "%zu", "bool": "%d", "char": "%c",
}
