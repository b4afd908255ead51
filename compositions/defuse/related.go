package defuse

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives an interface's method, an implementation, an override or a prototype the same change.

// isRelated reports whether the declaration at a reference must keep step with the signature.
func (s *signature) isRelated(d *sdk.Decl, ref sdk.Reference) bool {
	if !d.IsCallable() || ref.Path == s.Now.Path && d.NameSpan == s.now.NameSpan {
		return false
	}
	if d.Kind == sdk.Constructor {
		return s.isPrototypePair(d) && s.now.Kind == sdk.Constructor
	}
	return d.Kind != sdk.Type && (ref.Related && ref.Certainty >= sdk.Likely || ref.Certainty == sdk.Confirmed)
}

// isPrototypePair reports whether one of d and the changed function declares what the other defines.
func (s *signature) isPrototypePair(d *sdk.Decl) bool {
	return s.Now.Language.Name == cFamily && d.Owner == s.now.Owner && d.Abstract != s.now.Abstract
}

func (q *inquiry) mendRelated(s *signature, f *sdk.File, d *sdk.Decl, certainty sdk.Certainty) {
	// Its result is still to follow when its parameters have, and the reverse.
	old, before := d, f
	if r, revised := q.revisionOf(f.Path); revised && q.edited(f.Path, d.ParamList) {
		if old, before = counterpart(r, d), r.Before; old == nil {
			return
		}
	}
	if f.Language.Has(sdk.Overloads) && !sameTypes(old, before, s.old, s.Before) {
		return
	}
	untouched := sameText(old.ParamList, before, d.ParamList, f)
	if len(passed(old)) != len(s.was) {
		// An override in a script may take fewer parameters, or any.
		if untouched && s.shifts() && len(passed(d)) > 0 && f.Language.Has(sdk.DynamicMembers) {
			q.point(s.motive, f, d.ParamList, mayNeedEdit.at(certainty))
		}
		return
	}
	if untouched {
		q.mendParams(s, f, d, certainty)
	}
	q.mendResult(s, f, d, certainty)
}

// beliefForRelated says how sure it is that a related declaration must have the new parameters.
func (s *signature) beliefForRelated() belief {
	typed := !s.Now.Language.Has(sdk.DynamicMembers)
	b := optional
	for i, p := range s.is {
		gained := s.from[i] < 0
		switch {
		case gained && (required(p) || typed), s.retyped(i) && typed:
			return deduced
		case s.retyped(i) && acceptsAnything(s.was[s.from[i]].Type.In(s.Before.Text)):
			// The others stay right as they are, and people type a project one function at a time.
			if b == optional {
				b = weakGuess
			}
		case gained || s.retyped(i):
			b = fromCall
		}
	}
	if s.lostAny() || s.reordered() {
		return deduced
	}
	return b
}

// acceptsAnything reports whether a written type of a script says nothing of its values.
func acceptsAnything(written string) bool {
	return slices.Contains([]string{"Any", "typing.Any", "t.Any", "any"}, written)
}

func (q *inquiry) mendParams(s *signature, f *sdk.File, d *sdk.Decl, certainty sdk.Certainty) {
	b := s.beliefForRelated()
	needed := needsEdit.guessIf(b.guess).at(certainty)
	change, ok := s.paramsFor(f, d, b.guess)
	if !ok {
		q.point(s.motive, f, d.ParamList, needed)
		return
	}
	if change.Text == change.In(f.Text) {
		return
	}
	if why := s.disturbsBody(f, d); why != "" {
		q.point(s.but(why), f, d.ParamList, needsUser.guessIf(b.guess).at(certainty))
		return
	}
	doubt := s.ambiguous() && !sameText(d.ParamList, f, s.old.ParamList, s.Before)
	q.suggest(s.motive, f, change, b.guessIf(doubt).at(certainty))
	if doubt && !needed.guess {
		q.point(s.motive, f, d.ParamList, needed)
	}
}

// disturbsBody says how the new parameters would break the body of d, or returns "".
func (s *signature) disturbsBody(f *sdk.File, d *sdk.Decl) string {
	for k, own := range passed(d) {
		if !slices.Contains(s.from, k) && mentions(f, d, own.Name) {
			return "this one still uses " + own.Name
		}
	}
	for i, p := range s.is {
		// A name that nothing declares is waiting for the parameter.
		declared := slices.ContainsFunc(f.Facts.Decls, func(o sdk.Decl) bool {
			return o.Name == p.Name && (d.Span.Contains(o.NameSpan) || f.Facts.Scopes[o.Scope].Contains(d.Span))
		})
		if s.from[i] < 0 && mentions(f, d, p.Name) && (declared || f.Facts.ImportOf(p.Name) != nil) {
			return "here " + p.Name + " means something else"
		}
	}
	return ""
}

// mentions reports whether the body of a function declares or uses a variable of some name.
func mentions(f *sdk.File, function *sdk.Decl, name string) bool {
	body := text.Span{Start: function.ParamList.End, End: max(function.Span.End, function.ParamList.End)}
	return name != "_" && slices.ContainsFunc(text.Find(body.In(f.Text), name), func(span text.Span) bool {
		at := body.Start + span.Start
		if use := f.Facts.UseAt(at); use != nil {
			return use.Form == sdk.Plain || use.Form == sdk.Shorthand
		}
		d := f.Facts.DeclAt(at)
		return d != nil && !d.IsMember()
	})
}

func (q *inquiry) mendResult(s *signature, f *sdk.File, d *sdk.Decl, certainty sdk.Certainty) {
	if !s.resultChanged() || !sameText(d.Type, f, s.old.Type, s.Before) {
		return
	}
	// Elsewhere an override may have a narrower result than the method that it overrides.
	mayDiffer := f.Language.Name != golang && !s.isPrototypePair(d) && !s.now.Abstract ||
		f.Language.Has(sdk.DynamicMembers)
	b := deduced.guessIf(mayDiffer).at(certainty)
	end := d.ParamList.End
	switch result := s.now.Type.In(s.Now.Text); {
	case !d.Type.Empty() && result != "":
		q.suggest(s.motive, f, text.Change{Span: d.Type, Text: result}, b)
	case !d.Type.Empty():
		q.suggest(s.motive, f, text.Change{Span: text.Span{Start: end, End: d.Type.End}}, b)
	case !f.Language.Has(sdk.DynamicMembers): // elsewhere a result need not be written
		written := s.Now.Text[s.now.ParamList.End:s.now.Type.End]
		q.suggest(s.motive, f, text.Change{Span: text.Span{Start: end, End: end}, Text: written}, b)
	}
}

// paramsFor returns the change to the parameters of a related declaration. It keeps its own names and defaults,
// on which its body relies, unless alike asks for a mere guess that what was the same stays the same.
func (s *signature) paramsFor(f *sdk.File, d *sdk.Decl, alike bool) (text.Change, bool) {
	onOneLine := !strings.Contains(d.ParamList.In(f.Text)+s.now.ParamList.In(s.Now.Text), "\n")
	if sameText(d.ParamList, f, s.old.ParamList, s.Before) && onOneLine && s.canCopyTo(f, d, alike) {
		return text.Change{Span: d.ParamList, Text: s.now.ParamList.In(s.Now.Text)}, true
	}
	spans := spansOf(d.Params)
	skipped := len(d.Params) - len(passed(d))
	items := text.ItemsOf(f.Text, spans[:skipped])
	for i, k := range s.from {
		if k >= 0 {
			items = append(items, text.Item{Text: s.keptParam(f, d.Params[skipped+k], i, alike), Was: skipped + k})
			continue
		}
		item := s.newParam(d, s.is[i])
		if item == "" || s.lacksName(f, d, s.is[i]) {
			return text.Change{}, false
		}
		if rest, isNamed := strings.CutPrefix(item, s.is[i].Name+" "); isNamed && ignores(f, d, s.is[i]) {
			item = "_ " + rest
		}
		items = append(items, text.Item{Text: item, Was: -1})
	}
	return text.Relist(f.Text, d.ParamList.Inside(), spans, items)
}

// canCopyTo reports whether a declaration that had the very same parameters can take the new ones as they are written.
func (s *signature) canCopyTo(f *sdk.File, d *sdk.Decl, alike bool) bool {
	for i, p := range s.is {
		k := s.from[i]
		switch {
		case s.isPrototypePair(d) && !p.Default.Empty(): // C++ allows a default only once
			return false
		case k < 0 && (s.lacksName(f, d, p) || ignores(f, d, p)):
			return false
		case k < 0 || alike:
		case s.renamed(i) && mentions(f, d, s.was[k].Name), !sameText(p.Default, s.Now, s.was[k].Default, s.Before):
			return false
		}
	}
	return true
}

// ignores reports whether a Go method is of the sort that leaves a new parameter unnamed: one that has only blank
// parameters already, or a stand-in of a test.
func ignores(f *sdk.File, d *sdk.Decl, p sdk.Param) bool {
	if f.Language.Name != golang || d.Abstract || mentions(f, d, p.Name) {
		return false
	}
	return hasOnlyBlanks(d) || strings.HasSuffix(f.Path, "_test.go")
}

func hasOnlyBlanks(d *sdk.Decl) bool {
	return len(passed(d)) > 0 && !slices.ContainsFunc(passed(d), func(p sdk.Param) bool { return p.Name != "_" })
}

// lacksName reports whether a new parameter is blank because the edited function has no use for it, while d is its
// version for another platform. That one will have a use for it, and only the user knows its name.
func (s *signature) lacksName(f *sdk.File, d *sdk.Decl, p sdk.Param) bool {
	return p.Name == "_" && d.Kind == sdk.Function && s.now.Kind == sdk.Function && !ignores(f, d, p)
}

// newParam returns a gained parameter as d must write it, or "" if d cannot take it.
func (s *signature) newParam(d *sdk.Decl, p sdk.Param) string {
	named := slices.ContainsFunc(d.Params, func(o sdk.Param) bool { return o.Name != "" })
	for k, own := range passed(d) {
		if p.Name != "" && p.Name != "_" && own.Name == p.Name && slices.Contains(s.from, k) {
			return ""
		}
	}
	switch {
	case named && p.Name == "":
		return ""
	case !named && len(d.Params) > 0 && s.Now.Language.Name == golang: // Go names all parameters or none
		if p.Kind == sdk.Variadic {
			return "..." + p.Type.In(s.Now.Text)
		}
		return p.Type.In(s.Now.Text)
	case s.isPrototypePair(d) && !p.Default.Empty():
		return strings.TrimRight(s.Now.Text[p.Span.Start:p.Default.Start], "= \t")
	}
	return spell(p, s.Now)
}

// keptParam returns the text for own, which is what a related declaration has for the ith parameter.
func (s *signature) keptParam(f *sdk.File, own sdk.Param, i int, alike bool) string {
	p, k := s.is[i], s.from[i]
	wasSame := sameText(own.Span, f, s.was[k].Span, s.Before)
	switch {
	case wasSame && (s.retyped(i) && !s.renamed(i) || s.renamed(i) && alike):
		return spell(p, s.Now)
	case s.retyped(i) && own.Span.Contains(own.Type) && !own.Type.Empty() && !p.Type.Empty():
		return f.Text[own.Span.Start:own.Type.Start] + p.Type.In(s.Now.Text) + f.Text[own.Type.End:own.Span.End]
	case s.retyped(i) && !own.Type.Empty() && !p.Type.Empty():
		return own.Span.In(f.Text) + " " + p.Type.In(s.Now.Text)
	case !own.Span.Contains(own.Type) && (i+1 == len(s.is) || s.from[i+1] != k+1 || s.retyped(i+1)):
		return spell(own, f)
	}
	return own.Span.In(f.Text)
}

// spell returns a parameter with its type, also where it shares that with the next.
func spell(p sdk.Param, f *sdk.File) string {
	if p.Type.Empty() || p.Span.Contains(p.Type) {
		return p.Span.In(f.Text)
	}
	return p.Span.In(f.Text) + " " + p.Type.In(f.Text)
}

func spansOf(params []sdk.Param) []text.Span {
	spans := make([]text.Span, len(params))
	for i, p := range params {
		spans[i] = p.Span
	}
	return spans
}
