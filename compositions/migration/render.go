package migration

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the new text of a site, in the site's own layout where the rule leaves that alone.

// changesOf returns the changes for some sites of one file, which are in order, an outer one first.
// A site in the arguments of another becomes part of that one's change.
func (r *rule) changesOf(sites []site) []text.Change {
	var changes []text.Change
	for len(sites) > 0 {
		outer := sites[0]
		end := 1
		for end < len(sites) && sites[end].from < outer.to {
			end++
		}
		changes = append(changes, text.Change{Span: outer.span(), Text: r.render(outer.match, sites[1:end])})
		sites = sites[end:]
	}
	return changes
}

func (m match) span() text.Span { return m.spanOf(m.tokenRange) }

func (r *rule) render(m match, inner []site) string {
	var out strings.Builder
	for index, p := range r.replacement {
		if index > 0 {
			gap, _ := r.gapFor(m, index)
			out.WriteString(gap)
		}
		if p.hole == noHole {
			out.WriteString(p.text)
		} else {
			out.WriteString(r.renderValue(m, p, inner))
		}
	}
	left, right := m.pullAround(m.tokenRange)
	if r.looseness != noOperator && needsBrackets(r.looseness, left, right) {
		return "(" + out.String() + ")"
	}
	return out.String()
}

func (r *rule) renderValue(m match, p part, inner []site) string {
	value := r.valueOf(m, p.hole)
	span := m.spanOf(value)
	if r.holes[p.hole] == stringHole {
		return r.stringFor(p, span.In(m.Text))
	}
	inner = slices.DeleteFunc(slices.Clone(inner), func(s site) bool { return s.from < value.from || s.to > value.to })
	changes := r.changesOf(inner)
	for i := range changes {
		changes[i].Span = changes[i].Shift(-span.Start)
	}
	content := text.Apply(span.In(m.Text), changes...)
	if r.holes[p.hole] != nameHole && r.comesApart(m, p, value) {
		return "(" + content + ")"
	}
	return content
}

// comesApart reports whether a value needs brackets at its new place: a or b does in `(a or b) in seen`.
func (t *template) comesApart(m match, p part, value tokenRange) bool {
	after, now := t.example.after, t.example.now
	if p.source.from > now.from && p.source.to < now.to &&
		after.startsArgument(p.source.from) && after.endsArgument(p.source.to) {
		return false
	}
	left, right := after.pullAround(p.source)
	siteLeft, siteRight := m.pullAround(m.tokenRange)
	if p.source.from == now.from {
		left = siteLeft
	}
	if p.source.to == now.to {
		right = siteRight
	}
	// Python lets an expression go on in the next line only within brackets.
	leavesBrackets := m.at(value.from).parent != m.at(m.from).parent &&
		after.at(p.source.from).parent == after.at(now.from).parent
	for i := m.next(value.from); leavesBrackets && i < value.to; i = m.next(i) {
		if m.at(i).startsLine {
			return true
		}
	}
	staysInPlace := value.from == m.from && p.source.from == now.from && t.holes[p.hole] == receiverHole
	return !staysInPlace && needsBrackets(m.looseness(value), left, right)
}

// stringFor returns the example's new string, with the text of another string in the place of its old one's.
func (t *template) stringFor(p part, literal string) string {
	own := unquoted(t.example.before.at(t.values[p.hole].from).text)
	now := t.example.after.at(p.source.from).text
	return now[:1] + strings.Replace(now[1:], own, unquoted(literal), 1)
}

// gapFor returns the white space before a part of the replacement. If that is the site's own, with any comment in it,
// it also returns the part of the pattern that it stands before, and else -1.
func (t *template) gapFor(m match, index int) (gap string, taken int) {
	origin, previous := t.origins[index], t.origins[index-1]
	siteGap := func(part int) string { return m.gapBefore(m.parts[part].from) }
	isWrapped := func(part int) bool {
		return t.keepsBrackets() && part > 0 && part < len(m.parts) && m.at(m.parts[part].from).startsLine
	}
	after := t.example.after
	first := t.replacement[index].source.from
	switch {
	case origin > 0 && previous == origin-1 && (t.keepsBrackets() || !m.at(m.parts[origin].from).startsLine):
		if m.parts[origin].size() == 0 {
			return "", origin
		}
		return siteGap(origin), origin
	case after.closes(first) && isWrapped(origin):
		return siteGap(origin), origin
	case after.opens(first-1) && previous >= 0 && isWrapped(previous+1):
		return siteGap(previous + 1), previous + 1
	case after.at(first-1).text == ",":
		// In a list that has a line for each item, so has a new one.
		open := slices.IndexFunc(t.replacement, func(p part) bool { return p.source.from == after.at(first).parent })
		if open >= 0 && t.origins[open] >= 0 && isWrapped(t.origins[open]+1) {
			return "\n" + text.IndentAt(m.Text, m.at(m.parts[t.origins[open]+1].from).Start), -1
		}
	}
	return t.exampleGap(m, first), -1
}

// exampleGap returns the example's white space before a token, at the indentation of a site.
func (t *template) exampleGap(m match, i int) string {
	after := t.example.after
	gap := after.gapBefore(i)
	if !after.at(i).startsLine {
		return strings.Repeat(" ", min(len(gap), 1))
	}
	base := text.IndentAt(after.Text, after.at(t.example.now.from).Start)
	deeper := strings.TrimPrefix(text.IndentAt(after.Text, after.at(i).Start), base)
	indent := text.IndentAt(m.Text, m.span().Start) + deeper
	if strings.HasPrefix(gap, ",") {
		return ",\n" + indent
	}
	return "\n" + indent
}

// keepsBrackets reports whether the replacement has the brackets of the pattern, so that line breaks within them can
// stay.
func (t *template) keepsBrackets() bool {
	for index, p := range t.pattern {
		if (isOpener(p.text) || isCloser(p.text) || p.hole != noHole && t.holes[p.hole] != droppedHole) &&
			!slices.Contains(t.origins, index) {
			return false
		}
	}
	return true
}

// losesComment reports whether a comment stands between the parts of a match, where the new text has no room for it.
func (t *template) losesComment(m match) bool {
	hasComment := func(part tokenRange) bool { return strings.Trim(m.gapBefore(part.from), ", \t\r\n\\") != "" }
	if !slices.ContainsFunc(m.parts[1:], hasComment) {
		return false
	}
	kept := map[int]bool{0: true}
	for index := 1; index < len(t.replacement); index++ {
		_, taken := t.gapFor(m, index)
		kept[taken] = true
	}
	for index, part := range m.parts {
		if !kept[index] && hasComment(part) {
			return true
		}
	}
	return false
}
