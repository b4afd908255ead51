package field

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file declares the field for a new parameter, and the parameter for a new field.

// typed writes a name with its type, as a language declares it.
func typed(language *sdk.Language, name, typ string) string {
	switch {
	case typ == "":
		return name
	case language.Has(sdk.TypeAfterColon):
		return name + ": " + typ
	case !language.Has(sdk.TypeFirst):
		return name + " " + typ
	case strings.HasSuffix(typ, " *") || strings.HasSuffix(typ, " &"):
		return typ + name
	}
	return typ + " " + name
}

// isLikePython reports whether the values in the body of a class are defaults, and hash takes a tuple.
func isLikePython(language *sdk.Language) bool {
	return language.Has(sdk.KeywordArguments) && !language.Has(sdk.TypeFirst)
}

// declare returns the declaration of a member's field, if the others are declared in the type's body and it is not.
func (r *roster) declare(m *member) []step {
	f := r.fileOfType(r.owner)
	var anchor *sdk.Decl
	var listed []*member
	position := slices.Index(r.members, m)
	for _, d := range fieldsOf(f, r.owner) {
		o := r.byKey[keyOf(d.Name)]
		if o == nil || f.Facts.FunctionAt(d.NameSpan.Start) != nil && d.Kind == sdk.Field {
			continue
		}
		if o == m {
			return nil
		}
		// An attribute of a Python class that has a value and no type is a default, and declares nothing.
		if !standsAlone(f, d) || d.Type.Empty() && isLikePython(f.Language) {
			continue
		}
		listed = append(listed, o)
		if anchor == nil || slices.Index(r.members, o) < position {
			anchor = d
		}
	}
	s := step{file: f, member: m, place: r.owner, purpose: declaration, listed: len(listed)}
	s.share = r.shareOf(listed, m)
	if !s.isList(r.hasOneOldMember()) || m.typ == "" && !anchor.Type.Empty() {
		return nil
	}
	s.changes = []text.Change{insertion(text.WholeLines(f.Text, anchor.Span).End, fieldLike(f, anchor, m))}
	return []step{s}
}

// standsAlone reports whether a field is declared on a line of its own.
func standsAlone(f *sdk.File, d *sdk.Decl) bool {
	before := f.Text[text.LineStart(f.Text, d.Span.Start):d.Span.Start]
	return d.Kind == sdk.Field && text.IsBlank(before) &&
		strings.HasSuffix(text.WholeLines(f.Text, d.Span).In(f.Text), "\n")
}

// fieldLike returns the lines that declare a member's field with the modifiers of another.
func fieldLike(f *sdk.File, model *sdk.Decl, m *member) string {
	start := model.NameSpan.Start
	if !model.Type.Empty() {
		start = min(start, model.Type.Start)
	}
	lineStart := text.LineStart(f.Text, start)
	modifiers := strings.TrimSuffix(f.Text[lineStart:start], "const ")
	if !text.IsBlank(modifiers) && !strings.HasSuffix(modifiers, " ") && !strings.HasSuffix(modifiers, "#") ||
		strings.ContainsAny(modifiers, "@,") { // an annotation is the model's own, and so is a name before it
		modifiers = text.Indent(modifiers)
	}
	name := cmp.Or(m.field, speltLike(model.Name, m.name()))
	if m.isOptional && m.initial == "" && f.Language.Has(sdk.TypeAfterColon) {
		name += "?"
	}
	end := ""
	if last := strings.TrimRight(f.Text[model.Span.End-1:][:2], " \r\n"); strings.ContainsAny(last, ";,") {
		end = last[len(last)-1:]
	}
	if accessors := accessorList.FindString(f.Text[model.NameSpan.End:]); accessors != "" {
		end = accessors
	}
	line := modifiers + typed(f.Language, name, m.typ) + end + "\n"
	above := text.LineStart(f.Text, min(model.Span.Start, cmp.Or(model.Doc.Start, model.Span.Start)))
	if above > 0 && !model.Doc.Empty() && text.IsBlank(text.LineAt(f.Text, above-1).In(f.Text)) {
		return "\n" + line // the fields stand apart
	}
	return line
}

// stepsInSignature returns the parameters for the new fields, if a constructor takes most of the others.
func (r *roster) stepsInSignature(f *sdk.File, constructor *sdk.Decl) []step {
	var steps []step
	for _, m := range r.newMembers() {
		isSet := m.isState || m.initial != "" && r.file.Facts.FunctionAt(m.at) == nil && !isLikePython(f.Language)
		listed, model, lacks := r.parametersOf(constructor, m)
		s := step{file: f, member: m, place: constructor.Name, purpose: signature, listed: len(listed)}
		s.share = r.shareInConstructor(listed, m)
		isTyped := !model.Type.Empty()
		takesMost := s.isList(r.hasOneOldMember() || m.isRequired) && (s.share >= 0.75 || m.isRequired && s.share > 0.5)
		lacksType := isTyped && m.typ == "" && !f.Language.Has(sdk.DynamicMembers)
		if isSet || !lacks || !takesMost || lacksType || machinery.MatchString(m.typ) {
			continue
		}
		name := speltLike(model.Name, m.field)
		if m.isOptional {
			name += "?"
		}
		param := name
		if isTyped {
			param = typed(f.Language, name, m.typ)
		}
		if strings.HasPrefix(model.Span.In(f.Text), "final ") {
			param = "final " + param
		}
		s.changes = []text.Change{withParameter(f, constructor, model, param, m.isOptional)}
		// After a parameter with a default it needs one too, which only the user knows.
		// Python's keyword-only parameters may lack one, but would then break every call.
		if (model.Kind == sdk.Optional || !model.Default.Empty()) && !m.isOptional {
			s.changes = []text.Change{{Span: model.Span}}
			s.pointsOnly = true
		}
		steps = append(steps, s)
	}
	return steps
}

// parametersOf returns the old members that a function takes, the parameter that one for m would follow, and whether
// the function lacks that one.
func (r *roster) parametersOf(function *sdk.Decl, m *member) (listed []*member, previous sdk.Param, lacks bool) {
	position := slices.Index(r.members, m)
	for _, p := range namedParameters(function) {
		o := r.byKey[keyOf(p.Name)]
		if o == m {
			return nil, sdk.Param{}, false
		}
		if o == nil {
			continue
		}
		if previous.Name == "" || slices.Index(r.members, o) < position {
			previous = p
		}
		if !o.isNew {
			listed = append(listed, o)
		}
	}
	return listed, previous, true
}

// withParameter returns the change that puts a parameter after another, or as near to it as the language allows.
func withParameter(f *sdk.File, function *sdk.Decl, after sdk.Param, param string, isOptional bool) text.Change {
	params := function.Params
	at := slices.Index(params, after) + 1
	for at < len(params) && (!params[at-1].Type.Empty() && !params[at-1].Span.Contains(params[at-1].Type) ||
		isOptional && params[at].Kind == sdk.Positional) {
		at++
	}
	for !isOptional && at > 1 && params[at-1].Kind == sdk.Optional {
		at--
	}
	previous := params[at-1]
	// In Go, w, h int gains d as w, h, d int.
	name, typ, _ := strings.Cut(param, " ")
	if at > 1 && params[at-2].Type == previous.Type && !previous.Type.Empty() && previous.Type.In(f.Text) == typ {
		return insertion(previous.Span.Start+len(previous.Name), ", "+name)
	}
	rest := f.Text[previous.Span.End:text.LineEnd(f.Text, previous.Span.End)]
	separator := separatorOf(f, previous.Span)
	if strings.HasPrefix(rest, ",") && separator != ", " { // a comment may follow the comma
		return insertion(previous.Span.End+len(rest), separator[2:]+param+",\n")
	}
	return insertion(previous.Span.End, separator+param)
}

// separatorOf returns what stands between a parameter and a new one beside it.
func separatorOf(f *sdk.File, param text.Span) string {
	before := f.Text[text.LineStart(f.Text, param.Start):param.Start]
	if text.IsBlank(before) {
		return ",\n" + before
	}
	return ", "
}

// stepsInFactories gives a constructor's new parameters to the methods that take the others and pass them on to it.
func (r *roster) stepsInFactories() []step {
	if r.function.Kind != sdk.Constructor || r.file.Language.Has(sdk.Overloads) {
		return nil
	}
	var steps []step
	for i := range r.file.Facts.Decls {
		d := &r.file.Facts.Decls[i]
		if d.Kind != sdk.Method || d.Owner != r.owner {
			continue
		}
		for _, m := range r.newMembers() {
			listed, previous, lacks := r.parametersOf(d, m)
			s := step{file: r.file, member: m, place: d.Name, purpose: signature, listed: len(listed)}
			if s.share = r.shareOf(listed, m); !lacks || s.listed < 4 || s.share < 0.75 {
				continue
			}
			at := slices.IndexFunc(r.function.Params, func(p sdk.Param) bool { return p.Name == m.param })
			own := r.function.Params[at]
			s.changes = []text.Change{withParameter(r.file, d, previous, own.Span.In(r.file.Text), m.isOptional)}
			steps = append(steps, s)
		}
	}
	return steps
}
