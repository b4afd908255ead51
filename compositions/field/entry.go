package field

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides whether a new member belongs in a list, and where.

// machinery matches the types of fields that are no part of what a value is.
var machinery = regexp.MustCompile(`Mutex|Lock\b|\bOnce\b|WaitGroup|Logger\b|\bchan\b|^func\(`)

// stepFor returns the entry of a new member. It reports false if the list has one, or is not meant for it.
func (l *list) stepFor(m *member) (step, bool) {
	entries := l.regularEntries()
	listed := membersOf(entries)
	s := step{file: l.f, member: m, place: l.decl.Name, purpose: l.purpose, listed: len(listed)}
	s.share = l.shareOf(listed, m)
	if l.purpose == construction {
		s.share = l.shareInConstructor(listed, m)
	}
	s.awaitsParameter = l.gains
	isOfOne := l.hasOneOldMember() || l.purpose == construction && m.isRequired
	if l.has(m) || !l.suitsPurpose() || !s.isList(isOfOne) || !l.admits(m, listed) {
		return step{}, false
	}
	anchor, isBefore := l.anchorFor(m, entries)
	var written bool
	switch format, isFormatted := l.format(); {
	case l.kind == ofHoles:
		s.changes, written = l.fillString(m, entries, anchor)
	case isFormatted:
		s.changes, written = l.fillFormat(m, format, entries, anchor)
	case l.call() != nil:
		s.changes, written = l.fillCall(m, entries, anchor)
		return s, written
	default:
		var newEntry string
		if newEntry, written = l.entryFor(m, entries); written {
			s.changes = []text.Change{l.insert(newEntry, anchor, isBefore)}
		}
	}
	if !written {
		s.changes = []text.Change{{Span: anchor.span()}}
		s.pointsOnly = true
	}
	return s, written || l.purpose.describesValue() && l.function == nil
}

func membersOf(entries []entry) []*member {
	var members []*member
	for _, e := range entries {
		if !slices.Contains(members, e.member) {
			members = append(members, e.member)
		}
	}
	return members
}

// isList reports whether enough members have an entry for the next to be expected too.
func (s step) isList(ofOne bool) bool {
	switch {
	case s.purpose == unknown:
		return s.listed >= 2 && s.share >= 0.75
	case s.listed == 1:
		return ofOne
	}
	return s.listed >= 2 && s.share >= 0.5
}

// shareOf returns what part of the old members that are like a new one is listed.
func (r *roster) shareOf(listed []*member, like *member) float64 {
	peers := 0
	for _, m := range r.members {
		isPeer := m.isState == like.isState && m.isHidden() == like.isHidden() && !machinery.MatchString(m.typ)
		if !m.isNew && (isPeer || slices.Contains(listed, m)) {
			peers++
		}
	}
	return float64(len(listed)) / float64(max(peers, 1))
}

// shareInConstructor is shareOf for what a constructor takes or stores. A real class has many fields that it sets
// up by itself, and those say nothing of a new one without a value.
func (r *roster) shareInConstructor(listed []*member, like *member) float64 {
	if r.function != nil || like.initial != "" {
		return r.shareOf(listed, like)
	}
	peers := 0
	for _, m := range r.members {
		isPeer := m.initial == "" && m.isRequired == like.isRequired && !m.isState && !machinery.MatchString(m.typ)
		if !m.isNew && (isPeer || slices.Contains(listed, m)) {
			peers++
		}
	}
	return float64(len(listed)) / float64(max(peers, 1))
}

// isHidden reports whether the name of a field keeps it from the type's users.
func (m *member) isHidden() bool { return m.param == "" && strings.HasPrefix(m.field, "_") }

// admits reports whether a new member is of a sort that the list has.
func (l *list) admits(m *member, listed []*member) bool {
	has := func(test func(*member) bool) bool { return slices.ContainsFunc(listed, test) }
	isMachinery := func(o *member) bool { return machinery.MatchString(o.typ) || o.key == "lock" || o.key == "mutex" }
	isState := func(o *member) bool { return o.isState }
	isExported := func(o *member) bool { return o.field != "" && strings.ToLower(o.field[:1]) != o.field[:1] }
	switch {
	case l.purpose == slots:
		return true
	case (l.purpose == printing || l.purpose == exporting) && isSecret(m):
		return false
	case isMachinery(m) && l.purpose != construction && !has(isMachinery), m.isState && !has(isState):
		return false
	case l.purpose == construction:
		// A field with an initialiser needs no assignment, unless the constructor takes it.
		return m.initial == "" || m.param != "" || has(func(o *member) bool { return o.initial != "" })
	case l.purpose.describesValue():
		return has(func(o *member) bool { return o.isHidden() == m.isHidden() && isExported(o) == isExported(m) })
	}
	return true
}

// isSecret reports whether a member's value should not end up in a log.
func isSecret(m *member) bool {
	return secretName.MatchString(strings.Join(text.LowerParts(m.name()), " "))
}

var secretName = regexp.MustCompile(
	`\b(?:password|passwd|passphrase|secret|credentials?|auth|(?:api|private|access) (?:key|token))\b|^token$`)

// suitsPurpose rules out sums and conditions that only happen to use all the members, such as w + h.
func (l *list) suitsPurpose() bool {
	switch l.kind {
	case ofPieces:
		return l.purpose == printing || l.purpose == hashing
	case ofHoles:
		return l.purpose == printing
	case ofConditions:
		return l.purpose == equality || l.purpose == hashing
	case ofItems: // a tuple that is returned or unpacked has the length that others expect
		isTuple := !l.brackets.is("{") && l.call() == nil && !l.isLiteralOfKeys()
		return !isTuple || l.purpose.takesAny() || !l.decl.IsCallable()
	}
	return true
}

// isLiteralOfKeys reports whether the items are pairs, as in PHP's arrays, or the initialisers of a C++ constructor.
func (l *list) isLiteralOfKeys() bool {
	first := l.entries[0].code
	return first.has("=>") || l.purpose == construction && !l.brackets.isGroup && first.anywhere(isCall)
}

// has reports whether the user has seen to a member in the list. A check of its value is no assignment.
func (l *list) has(m *member) bool {
	if l.kind == ofHoles {
		return l.mentionsMember(l.before, m)
	}
	return slices.ContainsFunc(l.items, func(item code) bool {
		assigns := item.anywhere(func(_, e element) bool { return e.is("=") })
		isCheck := l.purpose == construction && item[0].is("if", "assert") && !assigns
		return !isCheck && l.mentionsMember(item, m)
	})
}

func (g *region) mentionsMember(c code, m *member) bool {
	return slices.ContainsFunc(g.mentionsOf(c.span()), func(o mention) bool { return o.member == m })
}

// regularEntries returns the entries of old members that do what the list is for. Where that is unknown, they are
// those of the commonest shape.
func (l *list) regularEntries() []entry {
	entries := slices.DeleteFunc(slices.Clone(l.entries), func(e entry) bool { return e.member.isNew })
	switch {
	case l.purpose == construction:
		return slices.DeleteFunc(entries, func(e entry) bool { return !l.passesValue(e) })
	case l.purpose != unknown:
		return entries
	}
	var best []entry
	for _, e := range entries {
		if same := withShape(entries, e.shape); len(membersOf(same)) > len(membersOf(best)) {
			best = same
		}
	}
	return best
}

// passesValue reports whether an entry of a constructor hands a value on. One that sets a constant or makes a check
// says nothing of what a new member needs.
func (l *list) passesValue(e entry) bool {
	if l.kind == ofStatements && (e.code[0].is("if", "assert", "return") || e.has(":=")) {
		return false
	}
	return len(l.mentionsOf(e.span())) > 1 || l.kind == ofItems && (len(e.code) == 1 || l.call() != nil)
}

func withShape(entries []entry, shape string) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.shape != shape })
}

// anchorFor returns the entry beside which that of a new member goes: that of the nearest member before it.
func (l *list) anchorFor(m *member, entries []entry) (anchor entry, isBefore bool) {
	position := slices.Index(l.members, m)
	anchor, isBefore = entries[0], true
	nearest := -1
	for _, e := range l.entries {
		at := slices.Index(l.members, e.member)
		counts := e.member.isNew || slices.ContainsFunc(entries, func(o entry) bool { return o.item == e.item })
		if counts && nearest <= at && at < position {
			anchor, isBefore, nearest = e, false, at
		}
	}
	isLast := !slices.ContainsFunc(entries, func(e entry) bool { return slices.Index(l.members, e.member) > position })
	// The first entry of a text has its opening words.
	if last := entries[len(entries)-1]; isLast && last.item > anchor.item || isBefore && l.purpose == printing {
		anchor, isBefore = last, false
	}
	return anchor, isBefore || anchor.code[0].is("return")
}

// insert returns the change that puts a new entry beside another, in the layout of the list.
func (l *list) insert(newEntry string, anchor entry, isBefore bool) text.Change {
	content, span := l.f.Text, anchor.span()
	separator := l.separator(anchor)
	if isBefore {
		return insertion(span.Start, newEntry+separator)
	}
	// A comment at the end of the line stays there.
	end := span.End + len(strings.TrimRight(content[span.End:text.LineEnd(content, span.End)], "\r\n"))
	last, _ := l.f.Facts.TokenAt(end - 1)
	head, tail, breaksLine := strings.Cut(separator, "\n")
	if !breaksLine || last.Kind != sdk.Comment || last.Start < span.End {
		return insertion(span.End, separator+newEntry)
	}
	closing := strings.TrimRight(content[span.End:last.Start], " \t")
	comment := content[span.End+len(closing) : end]
	rest := text.Span{Start: span.End, End: end}
	return text.Change{Span: rest, Text: head + comment + "\n" + tail + newEntry + closing}
}

// separator returns what to write between an entry and a new one.
func (l *list) separator(anchor entry) string {
	content := l.f.Text
	indent := "\n" + text.IndentAt(content, anchor.span().Start)
	beginsLine := text.IsBlank(content[text.LineStart(content, anchor.span().Start):anchor.span().Start])
	gap := l.gapNear(anchor)
	switch {
	case l.kind == ofStatements && !beginsLine:
		return " "
	case l.kind == ofStatements && strings.Count(gap, "\n") > 1 && strings.Contains(anchor.span().In(content), "\n"):
		return "\n" + indent
	case l.kind == ofStatements:
		return indent
	case l.kind == ofItems && beginsLine && (strings.Contains(gap, "\n") || len(l.items) == 1):
		return "," + indent
	case l.kind == ofItems:
		return ", "
	case len(l.items) > 1:
		return gap
	case l.f.Language.IsKeyword("elif"):
		return " and "
	}
	return " && "
}

// gapNear returns the text between two items beside an entry, without its comments.
func (l *list) gapNear(e entry) string {
	if len(l.items) < 2 {
		return ""
	}
	i := max(e.item, 1)
	gap := text.Span{Start: l.items[i-1].span().End, End: l.items[i].span().Start}
	var kept strings.Builder
	for at := gap.Start; at < gap.End; at++ {
		if token, found := l.f.Facts.TokenAt(at); !found || token.Kind != sdk.Comment {
			kept.WriteByte(l.f.Text[at])
		}
	}
	return trailingSpace.ReplaceAllString(kept.String(), "\n")
}

var trailingSpace = regexp.MustCompile(`[ \t\r]+\n`)
