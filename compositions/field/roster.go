package field

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds what is new, and what it stands among.

// A roster is the fields of a type or the parameters of a function, of which the user has just added some.
type roster struct {
	*inquiry
	file *sdk.File
	// function has the parameters, and is nil for fields.
	function *sdk.Decl
	// owner is the type that has the fields, or that the function constructs. It is "" for any other function.
	owner   string
	members []*member // in their order
	byKey   map[string]*member
}

// A member is a field, a parameter, or a field and the constructor's parameter that sets it.
type member struct {
	key string // see keyOf
	// field and param are its names in the two roles, or "".
	field, param string
	typ          string // as written, or ""
	// initial is the default of a parameter, or the initialiser of a field, or "".
	initial    string
	isOptional bool
	// isState says that it is a field which a method sets up without being given a value, such as a cache.
	isState bool
	// isRequired says that it is a final field without a value, which each constructor has to set.
	isRequired bool
	comment    string // the first line of the comment above a field

	isNew bool
	at    int // the offset of its name
	cause int
}

func (m *member) name() string { return cmp.Or(m.param, m.field) }

func (r *roster) add(m *member) {
	if m.key != "" && r.byKey[m.key] == nil {
		r.members = append(r.members, m)
		r.byKey[m.key] = m
	}
}

func (r *roster) newMembers() []*member {
	return slices.DeleteFunc(slices.Clone(r.members), func(m *member) bool { return !m.isNew })
}

// rosters returns those that the edits have added to.
func (q *inquiry) rosters(ctx context.Context) ([]*roster, error) {
	var rosters []*roster
	var done []string
	for _, e := range q.Edits {
		if !bringsName(e) || slices.Contains(done, e.Path) || len(rosters) >= maxRosters {
			continue
		}
		done = append(done, e.Path)
		f, err := q.File(ctx, e.Path)
		if err != nil {
			return nil, err
		}
		found := q.rostersIn(f)
		if len(found) == 0 {
			continue
		}
		broken, err := q.BreaksSyntax(ctx, f)
		if err != nil {
			return nil, err
		}
		if !broken {
			rosters = append(rosters, found...)
		}
	}
	return rosters[:min(len(rosters), maxRosters)], nil
}

func bringsName(e sdk.Edit) bool {
	if len(e.After) > maxEditBytes {
		return false
	}
	before := text.Words(e.Before)
	return slices.ContainsFunc(text.LexAll(e.After), func(t text.Token) bool {
		return text.IsName(t.Text) && !before[t.Text]
	})
}

func (q *inquiry) rostersIn(f *sdk.File) []*roster {
	var rosters []*roster
	var owners []string
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		if isField(d) && !slices.Contains(owners, d.Owner) && q.causeOf(f, d.Name, d.NameSpan) != nil {
			owners = append(owners, d.Owner)
			rosters = append(rosters, q.fieldRoster(f, d.Owner))
		}
		if d.IsCallable() && d.Kind != sdk.Type && q.touches(f, d.ParamList) && !q.isWritten(f, d) {
			rosters = append(rosters, q.parameterRoster(f, d))
		}
	}
	return slices.DeleteFunc(rosters, func(r *roster) bool {
		added := len(r.newMembers())
		return added == 0 || added == len(r.members) || len(r.members) > maxMembers
	})
}

// isField also holds for a parameter that declares a property, as TypeScript's do.
func isField(d *sdk.Decl) bool {
	return d.Owner != "" && (d.Kind == sdk.Field || d.Kind == sdk.Parameter)
}

func (q *inquiry) touches(f *sdk.File, span text.Span) bool {
	return slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == f.Path && e.Span.Overlaps(span) })
}

// isWritten reports whether the user has just written a declaration.
func (q *inquiry) isWritten(f *sdk.File, d *sdk.Decl) bool {
	return slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool {
		return e.Path == f.Path && e.Span.Contains(d.NameSpan) && len(text.Find(e.Before, d.Name)) == 0
	})
}

// causeOf returns the edit that added a name at its place. It is nil for one that was there, was moved there, or
// took the place of another.
func (q *inquiry) causeOf(f *sdk.File, name string, span text.Span) *sdk.Edit {
	i := slices.IndexFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == f.Path && e.Span.Contains(span) })
	if i < 0 || len(q.Edits[i].After) > maxEditBytes || len(text.Find(q.Edits[i].Before, name)) > 0 {
		return nil
	}
	renamed := slices.ContainsFunc(q.Edits[i].Swaps(), func(s sdk.Swap) bool { return s.New == name }) ||
		losesName(q.Edits[i], f)
	line := text.Squeeze(text.LineAt(f.Text, span.Start).In(f.Text))
	moved := slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool {
		return e.Path == f.Path && strings.Contains(text.Squeeze(e.Before), line)
	})
	if renamed || moved {
		return nil
	}
	return &q.Edits[i]
}

// losesName reports whether an edit takes away a name that its file still uses as a variable or a member.
func losesName(e sdk.Edit, f *sdk.File) bool {
	kept := text.Words(e.After)
	for word := range text.Words(e.Before) {
		if kept[word] || !text.IsName(word) || f.Language.IsKeyword(word) || strings.ToLower(word[:1]) != word[:1] {
			continue
		}
		isLeftOver := func(span text.Span) bool {
			use := f.Facts.UseAt(span.Start)
			return use != nil &&
				(use.Form == sdk.Plain && use.Decl < 0 || slices.Contains(f.Language.Self, use.Receiver.In(f.Text)))
		}
		if slices.ContainsFunc(text.Find(f.Text, word), isLeftOver) {
			return true
		}
	}
	return false
}

// wasInUse reports whether a type used a field before the edits. A declaration of it then only says what was so.
func (q *inquiry) wasInUse(f *sdk.File, d *sdk.Decl) bool {
	class := f.Facts.Enclosing(d.NameSpan.Start, sdk.Type)
	if class == nil {
		return false
	}
	forms := f.Language.Forms(d.Name)
	return slices.ContainsFunc(text.Find(class.Span.In(f.Text), forms[len(forms)-1]), func(span text.Span) bool {
		span = span.Shift(class.Span.Start)
		onSelf := slices.ContainsFunc(f.Language.Self, func(self string) bool {
			return strings.HasSuffix(f.Text[:span.Start], self+".") || strings.HasSuffix(f.Text[:span.Start], self+"->")
		})
		return onSelf && !q.touches(f, span)
	})
}

func (q *inquiry) mark(m *member, f *sdk.File, name string, span text.Span) {
	m.at = span.Start
	if e := q.causeOf(f, name, span); e != nil {
		m.isNew = true
		m.cause = e.ID
	}
}

func (q *inquiry) fieldRoster(f *sdk.File, owner string) *roster {
	r := &roster{inquiry: q, file: f, owner: owner, byKey: map[string]*member{}}
	for _, d := range fieldsOf(f, owner) {
		m := fieldMember(f, d)
		q.mark(m, f, d.Name, d.NameSpan)
		m.isNew = m.isNew && !q.wasInUse(f, d)
		r.add(m)
	}
	for i := range f.Facts.Decls {
		if d := &f.Facts.Decls[i]; constructed(f, d) == owner {
			r.learnParameters(f, d)
		}
	}
	return r
}

// learnParameters notes which fields a constructor takes. In Python only the parameter may have a type.
func (r *roster) learnParameters(f *sdk.File, constructor *sdk.Decl) {
	for _, p := range constructor.Params {
		if m := r.byKey[keyOf(p.Name)]; m != nil && m.param == "" {
			m.param = p.Name
			m.typ = cmp.Or(m.typ, typeOfParameter(f, p))
			m.isState = false
		}
	}
}

// fieldsOf returns the fields that each value of a type has.
func fieldsOf(f *sdk.File, owner string) []*sdk.Decl {
	var fields []*sdk.Decl
	for i := range f.Facts.Decls {
		if d := &f.Facts.Decls[i]; isField(d) && d.Owner == owner && !isShared(f, d) {
			fields = append(fields, d)
		}
	}
	return fields
}

// isShared reports whether a field is a constant, a case of an enum, is computed, or belongs to the type itself.
func isShared(f *sdk.File, d *sdk.Decl) bool {
	modifiers := text.Words(f.Text[min(d.Span.Start, text.LineStart(f.Text, d.NameSpan.Start)):d.NameSpan.Start])
	isConstant := modifiers["const"] && f.Language.Name != "c" // in C each value has its own const member
	isComputed := strings.HasPrefix(f.Text[d.NameSpan.End:], " =>")
	if modifiers["static"] || isConstant || isComputed ||
		strings.Contains(d.Type.In(f.Text), "ClassVar") || strings.HasSuffix(d.Name, "__") {
		return true
	}
	if class := f.Facts.Enclosing(d.NameSpan.Start, sdk.Type); class != nil && d.Type.Empty() {
		isEnum := text.Words(f.Text[class.Span.Start:class.NameSpan.Start])["enum"] ||
			slices.ContainsFunc(class.Supers, func(name string) bool { return strings.HasSuffix(name, "Enum") })
		return isEnum || len(d.Name) > 1 && strings.ToUpper(d.Name) == d.Name
	}
	return false
}

// accessorList matches what follows the name of a property of C# that only holds a value.
var accessorList = regexp.MustCompile(`^ *\{(?: *(?:\w+ )*(?:get|set|init);)+ *\}`)

func fieldMember(f *sdk.File, d *sdk.Decl) *member {
	m := &member{key: keyOf(d.Name), field: d.Name, typ: typeOf(f, d.Type, d.NameSpan)}
	rest := f.Text[max(d.NameSpan.End, d.Type.End):text.LineEnd(f.Text, max(d.NameSpan.End, d.Type.End))]
	accessors := accessorList.FindString(rest)
	rest = rest[len(accessors):]
	if value, assigned := strings.CutPrefix(strings.TrimSpace(rest), "="); assigned {
		m.initial = strings.TrimSpace(strings.TrimSuffix(value, ";"))
	}
	m.isOptional = strings.HasPrefix(f.Text[d.NameSpan.End:], "?")
	modifiers := text.Words(f.Text[text.LineStart(f.Text, d.NameSpan.Start):d.NameSpan.Start])
	isFinal := modifiers["final"] || modifiers["readonly"] || text.Squeeze(accessors) == "{ get; }"
	m.isRequired = isFinal && d.Kind == sdk.Field && m.initial == "" && !m.isOptional
	givenValue := slices.ContainsFunc(text.LexAll(m.initial), func(t text.Token) bool { return keyOf(t.Text) == m.key })
	m.isState = d.Kind == sdk.Field && f.Facts.FunctionAt(d.NameSpan.Start) != nil && !givenValue ||
		slices.Contains(text.LowerParts(d.Name), "cached")
	if lines := text.SplitLines(d.Doc.In(f.Text)); len(lines) == 1 {
		m.comment = strings.Trim(f.Language.Conventions.TrimComment(lines[0]), "* ")
	}
	return m
}

// typeOf returns a written type. In C a part of it stands with the name, as in `char *name` and `int sizes[4]`.
func typeOf(f *sdk.File, written, name text.Span) string {
	typ := text.Squeeze(written.In(f.Text))
	if written.Empty() || written.End > name.Start {
		return typ
	}
	if between := f.Text[written.End:name.Start]; strings.Trim(between, " *&") == "" && !text.IsBlank(between) {
		typ += strings.TrimRight(between, " ")
	}
	if strings.HasSuffix(f.Text[:written.Start], "const ") {
		typ = "const " + typ
	}
	if strings.HasPrefix(f.Text[name.End:], "[") {
		typ += "[]"
	}
	return typ
}

func nameOfParameter(f *sdk.File, p sdk.Param) text.Span {
	for _, span := range text.Find(p.Span.In(f.Text), p.Name) {
		if span = span.Shift(p.Span.Start); !p.Type.Contains(span) {
			return span
		}
	}
	return p.Span
}

func typeOfParameter(f *sdk.File, p sdk.Param) string {
	return typeOf(f, p.Type, nameOfParameter(f, p))
}

// namedParameters returns those that take one argument each.
func namedParameters(d *sdk.Decl) []sdk.Param {
	return slices.DeleteFunc(slices.Clone(d.Params), func(p sdk.Param) bool {
		return p.Name == "" || p.Kind == sdk.Receiver || p.Kind == sdk.Variadic || p.Kind == sdk.KeywordRest
	})
}

func (q *inquiry) parameterRoster(f *sdk.File, function *sdk.Decl) *roster {
	r := &roster{inquiry: q, file: f, function: function, owner: constructed(f, function), byKey: map[string]*member{}}
	for _, p := range namedParameters(function) {
		m := &member{key: keyOf(p.Name), param: p.Name, typ: typeOfParameter(f, p), initial: p.Default.In(f.Text)}
		m.isOptional = p.Kind == sdk.Optional || m.initial != ""
		q.mark(m, f, p.Name, nameOfParameter(f, p))
		// A bag of options is taken apart, and not kept.
		m.isNew = m.isNew && !strings.HasPrefix(m.typ, "{")
		r.add(m)
	}
	if r.owner != "" && len(r.newMembers()) > 0 {
		for _, d := range fieldsOf(r.fileOfType(r.owner), r.owner) {
			if m := r.byKey[keyOf(d.Name)]; m != nil {
				m.field = d.Name
			}
		}
	}
	return r
}

// constructed returns the type that a function makes or sets up, or "".
func constructed(f *sdk.File, d *sdk.Decl) string {
	if d.Kind == sdk.Constructor {
		return d.Owner
	}
	makes := func(part string) bool { return part == "new" || part == "create" || part == "make" || part == "init" }
	if !d.IsCallable() || d.Kind == sdk.Type || !slices.ContainsFunc(text.LowerParts(d.Name), makes) {
		return ""
	}
	switch literal := literalIn(f, d); {
	case d.Holds == "Self":
		return d.Owner
	case literal != "" && len(fieldsOf(f, d.Holds)) == 0: // it returns an interface
		return literal
	case d.Holds != "" && !f.Language.IsKeyword(d.Holds):
		return d.Holds
	case d.Owner == sdk.GlobalOwner && len(d.Params) > 0: // C sets up a struct that it is given
		if first := f.Facts.DeclAt(nameOfParameter(f, d.Params[0]).Start); first != nil {
			return first.Holds
		}
	}
	return ""
}

// literalIn returns the type of the file for which a function has the most keys of literals, or "".
func literalIn(f *sdk.File, d *sdk.Decl) string {
	keys := map[string]int{}
	best := ""
	for _, typ := range keyedTypesIn(f, d) {
		if keys[typ]++; keys[typ] > keys[best] && len(fieldsOf(f, typ)) > 0 {
			best = typ
		}
	}
	return best
}

// keyedTypesIn returns for each key of a literal in a declaration the type that it is written for.
func keyedTypesIn(f *sdk.File, d *sdk.Decl) []string {
	uses := f.Facts.Uses
	first, _ := slices.BinarySearchFunc(uses, d.Span.Start, func(use sdk.Use, at int) int { return use.Start - at })
	var types []string
	for _, use := range uses[first:] {
		if use.Start >= d.Span.End {
			break
		}
		if use.Form == sdk.Key && !use.Receiver.Empty() {
			types = append(types, use.Receiver.In(f.Text))
		}
	}
	return types
}

// fileOfType returns the file that declares the fields of a type, or else the roster's own.
func (r *roster) fileOfType(name string) *sdk.File {
	if len(fieldsOf(r.file, name)) > 0 {
		return r.file
	}
	for _, keyword := range r.file.Language.TypeKeywords[:min(len(r.file.Language.TypeKeywords), 2)] {
		for _, f := range r.filesWith(r.file.Path, name, keyword) {
			if len(fieldsOf(f, name)) > 0 {
				return f
			}
		}
	}
	return r.file
}
