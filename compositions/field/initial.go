package field

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// initialValueFor returns the entry of a new field in a literal that spells out every field, as those of Rust must.
// It gets the constant that the other fields of its type have there: `style: OnceCell::new()`, `dirty: false`.
func (l *list) initialValueFor(m *member) (step, bool) {
	if l.kind != ofItems || !l.brackets.is("{") || l.function != nil || l.gains || m.isOptional || l.has(m) {
		return step{}, false
	}
	keyed := l.keyedEntries()
	s := step{file: l.f, member: m, place: l.decl.Name, purpose: construction, listed: len(keyed), share: 1}
	if s.listed < 2 || s.listed < len(l.members)-len(l.newMembers()) {
		return step{}, false
	}
	var texts []string
	for _, e := range keyed {
		isConstant := len(e.code) > 2 && len(l.mentionsOf(e.span())) == 1 && !l.usesVariable(e.code[2:])
		if isConstant && outerType(e.member.typ) == outerType(m.typ) && m.typ != "" {
			texts = append(texts, l.respelt(l.f, e.span(), e.member, m))
		}
	}
	differs := func(other string) bool { return text.Squeeze(other) != text.Squeeze(texts[0]) }
	// A number or a text is chosen for its own field, and so is true.
	if len(texts) == 0 || slices.ContainsFunc(texts, differs) || !isEmptyValue(texts[0]) && len(texts) < 3 {
		return step{}, false
	}
	anchor, isBefore := l.anchorFor(m, keyed)
	s.changes = []text.Change{l.insert(texts[0], anchor, isBefore)}
	return s, true
}

// keyedEntries returns the items whose key is an old member, whatever their values mention.
func (l *list) keyedEntries() []entry {
	var entries []entry
	for i, item := range l.items {
		m := l.byKey[keyOf(item[0].token)]
		if m != nil && !m.isNew && (len(item) == 1 || item[1].is(":")) {
			entries = append(entries, entry{code: item, member: m, item: i})
		}
	}
	return entries
}

func (l *list) usesVariable(c code) bool {
	return c.anywhere(func(_, e element) bool {
		use := l.f.Facts.UseAt(e.Start)
		return use != nil && use.Decl >= 0 && l.decl.Span.Contains(l.f.Facts.Decls[use.Decl].NameSpan) ||
			e.kind != sdk.String && slices.Contains(l.f.Language.Self, e.token)
	})
}

// outerType returns a type without its arguments.
func outerType(typ string) string {
	outer, _, _ := strings.Cut(typ, "<")
	return outer
}

// isEmptyValue reports whether an entry gives its key a value that stands for nothing yet.
func isEmptyValue(entry string) bool {
	_, value, _ := strings.Cut(entry, ":")
	value = strings.TrimSpace(value)
	return slices.Contains([]string{"false", "0", "None", "null", "nil", "undefined", "[]", "vec![]"}, value) ||
		strings.HasSuffix(value, "::new()") || strings.HasSuffix(value, "::default()")
}
