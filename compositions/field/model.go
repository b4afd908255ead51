package field

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses the entry that a new member's is copied from. Its type decides: an int is compared with ==,
// and a String with equals.

// A longer entry is logic of its own.
const maxEntryLines = 6

// entryFor returns the text of a new member's entry. It reports false if no other entry suits it.
func (l *list) entryFor(m *member, entries []entry) (string, bool) {
	usable := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !l.canCopy(e, m) })
	var best *entry
	bestScore := 0
	for i, e := range usable {
		if score := l.suitability(e, withShape(entries, e.shape), m); score > 0 && score >= bestScore {
			best, bestScore = &usable[i], score
		}
	}
	if best != nil {
		return l.respelt(l.f, best.span(), best.member, m), true
	}
	if l.purpose == equality && len(usable) > 0 && l.f.Language.Name == "java" {
		last := usable[len(usable)-1]
		return javaComparison(l.f, l.respelt(l.f, last.span(), last.member, m), m)
	}
	return "", false
}

// canCopy reports whether an entry can stand in the list a second time, and finds all its names there.
func (l *list) canCopy(e entry, m *member) bool {
	span := e.span()
	source := span.In(l.f.Text)
	opensText := l.kind == ofPieces &&
		(e.item == 0 || strings.Count(source, "'")%2 == 1 && !strings.Contains(source, `'\''`))
	opensChain := l.kind == ofLinks && e.item == 0
	if opensText || opensChain || e.code[0].is("return") || strings.Count(source, "\n") >= maxEntryLines {
		return false
	}
	mentions := l.mentionsOf(span)
	declaresOther := slices.ContainsFunc(l.f.Facts.Decls, func(d sdk.Decl) bool {
		return span.Contains(d.NameSpan) && l.f.Facts.Scopes[d.Scope].Contains(span) &&
			!slices.ContainsFunc(mentions, func(o mention) bool { return o.Start == d.NameSpan.Start })
	})
	return !declaresOther && !l.hasOwnConstant(e) && !l.hasOwnLabel(e) &&
		!slices.ContainsFunc(mentions, func(o mention) bool { return !l.exists(o, m, span) })
}

// hasOwnConstant reports whether an entry has a longer name that is made of its member's, such as DEFAULT_WIDTH.
func (l *list) hasOwnConstant(e entry) bool {
	parts := text.LowerParts(e.member.name())
	return slices.ContainsFunc(strings.Fields(e.shape), func(word string) bool {
		return len(e.member.key) > 2 && word != l.owner && text.Respell(word, parts, []string{"_"}) != word
	})
}

// hasOwnLabel reports whether a string of an entry names its member in other words, as "Last open: " does for
// lastOpenTime. A copy would give the new member's value under the old one's label.
func (l *list) hasOwnLabel(e entry) bool {
	own := text.LowerParts(e.member.name())
	mentions := l.mentionsOf(e.span())
	return slices.ContainsFunc(text.Lex(l.f.Text, e.span()), func(t text.Token) bool {
		isMention := slices.ContainsFunc(mentions, func(o mention) bool { return o.Start == t.Start })
		isOwnWord := func(part string) bool { return len(part) > 2 && slices.Contains(own, part) }
		token, _ := l.f.Facts.TokenAt(t.Start)
		return token.Kind == sdk.String && !isMention && slices.ContainsFunc(text.LowerParts(t.Text), isOwnWord)
	})
}

// exists reports whether the name of a new member can be written where an entry has a mention.
func (l *list) exists(o mention, m *member, within text.Span) bool {
	facts := l.f.Facts
	name := o.spelt(l.f, m)
	use := facts.UseAt(o.Start)
	switch {
	case use == nil || use.Form == sdk.Label:
		return true
	case o.verb != "" || facts.CallAt(o.Start) != nil && l.call() != nil:
		return len(text.Find(l.f.Text, name))+len(text.Find(l.file.Text, name)) > 0
	case use.Form == sdk.Member || use.Form == sdk.Key:
		return l.hasField(l.holderOf(use), o, m)
	case use.Decl < 0: // an inherited field, or a constant of another file
		return m.field == name
	}
	d := &facts.Decls[use.Decl]
	if d.Kind == sdk.Field {
		return l.hasField(d.Owner, o, m)
	}
	isVisible := slices.ContainsFunc(facts.Visible(o.Start), func(v *sdk.Decl) bool {
		return v.Name == name && !v.IsMember()
	})
	return isVisible || within.Contains(d.NameSpan) || d.Kind == sdk.Parameter && l.gains
}

// hasField reports whether a type has the field for a new member, or is about to. The type is "" if it is unknown.
func (l *list) hasField(holder string, o mention, m *member) bool {
	switch {
	case holder == l.owner && l.function != nil:
		return holder != "" || l.f.Facts.UseAt(o.Start).Form == sdk.Key
	case holder == l.owner || holder == "":
		// It may be a property that reads a private field, and the new field has none.
		isField := slices.Contains(l.f.Language.Forms(o.member.field), o.Text)
		return isField || holder == "" && l.f.Facts.UseAt(o.Start).Form == sdk.Key ||
			len(text.Find(l.file.Text, "."+o.spelt(l.f, m))) > 0 || l.declares(l.file, l.owner, o.spelt(l.f, m))
	}
	return l.declares(l.f, holder, o.spelt(l.f, m)) || l.declares(l.fileOfType(holder), holder, o.spelt(l.f, m))
}

func (*list) declares(f *sdk.File, owner, name string) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool {
		return d.Owner == owner && slices.Contains(f.Language.Forms(d.Name), name)
	})
}

// holderOf returns the type whose member a use names, or "" if that is not written anywhere near.
func (g *region) holderOf(use *sdk.Use) string {
	receiver := use.Receiver.In(g.f.Text)
	holder := ""
	switch base := g.f.Facts.UseAt(use.Receiver.Start); {
	case receiver == "":
	case slices.Contains(g.f.Language.Self, receiver) || receiver == "Self":
		holder = g.decl.Owner
	case use.Form == sdk.Key:
		holder = receiver
	case base != nil && base.Form == sdk.Plain && base.Decl >= 0:
		holder = g.f.Facts.Decls[base.Decl].Holds
	}
	if holder == "Object" || holder == "Self" || g.f.Language.IsKeyword(holder) {
		return ""
	}
	return holder
}

// suitability says how well an entry would do for a new member, given all of its shape. It is 0 if it would not.
func (l *list) suitability(e entry, same []entry, m *member) int {
	var types []string
	ofType := 0
	for _, o := range membersOf(same) {
		if o.typ == m.typ && m.typ != "" {
			ofType++
		}
		if !slices.Contains(types, o.typ) {
			types = append(types, o.typ)
		}
	}
	repeats := len(membersOf(same)) > 1
	// Elsewhere an entry that is like no other does something that only its own member needs.
	isTypical := repeats || l.purpose.takesAny() || l.purpose == copying && ofType > 0
	if l.purpose == printing && l.kind == ofStatements {
		isTypical = repeats || slices.ContainsFunc(l.mentionsOf(e.span()), func(o mention) bool {
			return l.f.Facts.InProse(o.Start)
		})
	}
	isUntyped := m.typ == "" && 2*len(same) > len(l.entries) ||
		l.f.Language.Has(sdk.DynamicMembers) && l.purpose.takesAny()
	hasNumber := e.anywhere(func(_, e element) bool { return e.kind == sdk.Number })
	switch {
	case hasNumber && !repeats && len(l.entries) > 1 && l.purpose == printing: // each member has its own
		return 0
	case ofType > 0 && (isTypical || isPlain(e.code)):
		return 100*ofType + len(same)
	case isPlain(e.code) && (l.purpose != hashing || l.kind == ofItems) && (repeats || !hasConstant(e.code)):
		return 50 + len(same)
	case isTypical && (isUntyped || l.worksForType(e, m, len(types) > 1)):
		return len(same)
	}
	return 0
}

// isPlain reports whether an entry only names its member or moves its value, which works for any type.
func isPlain(c code) bool {
	return !c.anywhere(func(previous, e element) bool {
		isOperator := e.kind == sdk.Punctuation && !e.is(".", "->", "=", ":", "=>", ";", ",", "[", "(", "{", "${", "$")
		return isOperator || isCall(previous, e) || e.is("if", "or", "and", "None", "null", "nil", "true", "false") ||
			e.kind == sdk.Number || previous.is("=", ":") && (e.kind == sdk.String || e.is("[", "{"))
	})
}

func hasConstant(c code) bool {
	return c.anywhere(func(previous, e element) bool {
		return previous.is("=") && e.kind == sdk.Keyword && !e.is("this")
	})
}

// worksForType reports whether an entry for another type also works for that of m.
func (l *list) worksForType(e entry, m *member, servesSeveral bool) bool {
	own, other := l.categoryOf(m.typ), l.categoryOf(e.member.typ)
	typeFirst := l.f.Language.Has(sdk.TypeFirst)
	switch {
	case l.purpose == equality && !e.anywhere(isCall):
		return own == primitive || own == object && !typeFirst
	case l.purpose == equality || l.purpose == hashing:
		return own == other && (own == object && typeFirst || servesSeveral) || l.kind == ofLinks
	case l.purpose == printing:
		return other != collection && !strings.Contains(e.shape, "%") && !strings.Contains(e.shape, "( _") ||
			servesSeveral || strings.Contains(e.shape, "append")
	}
	return servesSeveral
}

// A category is a sort of type whose values are compared alike.
type category int

const (
	object category = iota
	primitive
	pointer
	collection
)

var primitiveType = regexp.MustCompile(
	`^(?:const )?(?:unsigned |signed )?(?:u?int\d*(?:_t)?|[iuf]\d+|[iu]size|float\d*|double|long|long long|` +
		`short|char|byte|rune|bool|boolean|string|size_t|unsigned)$`)

func (l *list) categoryOf(typ string) category {
	switch {
	case strings.Contains(typ, "[]") || strings.HasPrefix(typ, "map["):
		return collection
	case strings.Contains(typ, "*"):
		return pointer
	case primitiveType.MatchString(typ):
		return primitive
	}
	return object
}

// javaComparison turns a comparison of primitives into one of objects or arrays, and the reverse. A class whose
// fields are all of one sort has no entry to copy for the other.
func javaComparison(f *sdk.File, entry string, m *member) (string, bool) {
	operand := `((?:\w+\.)?` + regexp.QuoteMeta(m.field) + `)`
	forms := regexp.MustCompile(operand + ` ([=!])= ` + operand + `|(!?)(?:\w+\.equals\(` + operand + `, |` +
		operand + `\.equals\()` + operand + `\)`)
	match := forms.FindStringSubmatch(entry)
	if match == nil || len(text.Find(entry, m.field)) != 2 {
		return "", false
	}
	left, right := match[1]+match[5]+match[6], match[3]+match[7]
	negation := strings.Trim(match[2]+match[4], "=")
	class := "Objects"
	if strings.HasSuffix(m.typ, "[]") {
		class = "Arrays"
	}
	if f.Facts.ImportOf(class) == nil {
		class = "java.util." + class
	}
	comparison := negation + class + ".equals(" + left + ", " + right + ")"
	if primitiveType.MatchString(m.typ) {
		comparison = left + " " + (negation + "==")[:2] + " " + right
	}
	return strings.Replace(entry, match[0], comparison, 1), true
}
