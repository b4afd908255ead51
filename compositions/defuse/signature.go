package defuse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A signature is a function whose parameters or result the user has changed.
type signature struct {
	motive
	sdk.Revision
	old, now *sdk.Decl
	was, is  []sdk.Param // as passed
	from     []int       // for each of is, its index in was, or -1 if it is new
}

// counterpart returns the declaration that d was before the edits, or nil.
func counterpart(r sdk.Revision, d *sdk.Decl) *sdk.Decl {
	region := r.Was(d.NameSpan)
	var candidates []*sdk.Decl
	for i := range r.Before.Facts.Decls {
		if o := &r.Before.Facts.Decls[i]; o.IsCallable() && o.Name == d.Name && o.Owner == d.Owner && region.Contains(o.NameSpan) {
			candidates = append(candidates, o)
		}
	}
	// One that still stands beside d is not what d was: an overload has been added.
	if len(candidates) != 1 || slices.ContainsFunc(r.Now.Facts.Decls, func(o sdk.Decl) bool {
		return o.NameSpan != d.NameSpan && o.Name == d.Name && o.Scope == d.Scope && o.Owner == d.Owner && sameTypes(&o, r.Now, candidates[0], r.Before)
	}) {
		return nil
	}
	return candidates[0]
}

func sameTypes(a *sdk.Decl, inA *sdk.File, b *sdk.Decl, inB *sdk.File) bool {
	return slices.EqualFunc(passed(a), passed(b), func(p, q sdk.Param) bool { return sameText(p.Type, inA, q.Type, inB) })
}

func signaturesOf(r sdk.Revision) []*signature {
	var all []*signature
	for i := range r.Now.Facts.Decls {
		d := &r.Now.Facts.Decls[i]
		if !d.IsCallable() {
			continue
		}
		head := d.ParamList
		if !d.Type.Empty() {
			head = head.Join(d.Type)
		}
		e, changed := r.EditAt(head)
		if !changed {
			continue
		}
		if old := counterpart(r, d); old != nil && (!sameText(old.ParamList, r.Before, d.ParamList, r.Now) || !sameText(old.Type, r.Before, d.Type, r.Now)) {
			s := &signature{Revision: r, old: old, now: d, was: passed(old), is: passed(d)}
			s.pair()
			s.motive = motive{s.describe() + " in " + r.Now.Where(d.NameSpan.Start), r.Now.Where(d.NameSpan.Start), e.ID}
			all = append(all, s)
		}
	}
	return all
}

// pair finds what each parameter was: the one of its name, else of its type if it has no name, else the one in its place.
func (s *signature) pair() {
	s.from = slices.Repeat([]int{-1}, len(s.is))
	link := func(same func(i, k int) bool) {
		for i := range s.is {
			for k := range s.was {
				if s.from[i] < 0 && !slices.Contains(s.from, k) && same(i, k) {
					s.from[i] = k
				}
			}
		}
	}
	typed := func(i, k int) bool { return sameText(s.is[i].Type, s.Now, s.was[k].Type, s.Before) }
	link(func(i, k int) bool {
		return s.is[i].Name == s.was[k].Name && (s.is[i].Name != "" && s.is[i].Name != "_" || typed(i, k))
	})
	link(func(i, k int) bool {
		return i == k && (s.is[i].Kind == s.was[k].Kind || required(s.is[i]) == required(s.was[k])) && (len(s.is) == len(s.was) || typed(i, k))
	})
}

func (s *signature) retyped(i int) bool {
	k := s.from[i]
	return k >= 0 && !sameText(s.is[i].Type, s.Now, s.was[k].Type, s.Before)
}

func (s *signature) renamed(i int) bool {
	return s.from[i] >= 0 && s.is[i].Name != s.was[s.from[i]].Name
}

// reshaped reports whether parameters have come, gone or changed places.
func (s *signature) reshaped() bool {
	return len(s.is) != len(s.was) || slices.Contains(s.from, -1) || !slices.IsSorted(s.from)
}

func (s *signature) resultChanged() bool {
	types := func(f *sdk.File, result text.Span) []string { // without the names that results can have
		return text.Texts(slices.DeleteFunc(text.Lex(f.Text, result), func(t text.Token) bool { return f.Facts.DeclAt(t.Start) != nil }))
	}
	return !slices.Equal(types(s.Before, s.old.Type), types(s.Now, s.now.Type))
}

func (s *signature) describe() string {
	label := func(p sdk.Param, f *sdk.File) string {
		if p.Name != "" {
			return p.Name
		}
		return p.Span.In(f.Text)
	}
	var news []string
	for i, p := range s.is {
		switch {
		case s.from[i] < 0:
			news = append(news, "gained "+label(p, s.Now))
		case s.retyped(i):
			news = append(news, "has a new type for "+label(p, s.Now))
		case s.renamed(i):
			news = append(news, fmt.Sprintf("has %s for %s", p.Name, s.was[s.from[i]].Name))
		}
	}
	for k, p := range s.was {
		if !slices.Contains(s.from, k) {
			news = append(news, "lost "+label(p, s.Before))
		}
	}
	if len(news) == 0 && s.reshaped() {
		news = append(news, "has its parameters in a new order")
	}
	if s.resultChanged() {
		news = append(news, "has a new result")
	}
	if len(news) == 0 {
		news = append(news, "has new defaults")
	}
	return calledName(s.now) + " " + strings.Join(news, " and ")
}

// followSignatures mends the callers and the related declarations of each changed function.
func (q *inquiry) followSignatures(ctx context.Context) error {
	var all []*signature
	for _, r := range q.revisions {
		all = append(all, signaturesOf(r)...)
	}
	// An override that has followed suit says nothing new, and the first keeps the question the same.
	slices.SortStableFunc(all, func(a, b *signature) int { return a.cause - b.cause })
	var distinct []*signature
	for _, s := range all {
		if !slices.ContainsFunc(distinct, func(o *signature) bool {
			return o.now.IsMember() && s.now.IsMember() && o.describe() == s.describe() && o.now.Abstract
		}) {
			distinct = append(distinct, s)
		}
	}
	for _, s := range newestFirst(q, distinct, func(s *signature) int { return s.cause }) {
		refs, err := q.referencesTo(ctx, s, all)
		if err != nil {
			return err
		}
		files, err := q.FilesOf(ctx, refs)
		if err != nil {
			return err
		}
		var callers []caller
		for _, ref := range refs {
			f := files[ref.Path]
			if f == nil {
				continue
			}
			if call := f.Facts.CallAt(ref.Span.Start); call != nil {
				callers = append(callers, caller{f, call, trust[ref.Certainty]})
			} else if d := f.Facts.DeclAt(ref.Span.Start); d != nil && d.IsCallable() && d.Kind != sdk.Constructor && (ref.Related || ref.Certainty == sdk.Confirmed) {
				q.mendRelated(s, f, d, trust[ref.Certainty])
			}
		}
		q.mendCallers(s, callers)
		q.pointAtReturns(s)
	}
	return nil
}

// referencesTo asks about the function as it was, and with it the others of its name that have changed.
func (q *inquiry) referencesTo(ctx context.Context, s *signature, all []*signature) ([]sdk.Reference, error) {
	var undo []sdk.Change
	for _, o := range all {
		if o.now.Name != s.now.Name {
			continue
		}
		undo = append(undo, sdk.Change{Path: o.Now.Path, Change: text.Change{Span: o.now.ParamList, Text: o.old.ParamList.In(o.Before.Text)}})
		if !o.now.Type.Empty() && !o.old.Type.Empty() {
			undo = append(undo, sdk.Change{Path: o.Now.Path, Change: text.Change{Span: o.now.Type, Text: o.old.Type.In(o.Before.Text)}})
		}
	}
	name := s.now.NameSpan
	if class := s.Now.Facts.Enclosing(name.Start, sdk.Type); s.now.Kind == sdk.Constructor && s.now.Name != s.now.Owner && class != nil {
		name, undo = class.NameSpan, nil
	}
	symbol, err := q.References(ctx, sdk.SymbolQuestion{Path: s.Now.Path, Offset: name.Start, Undo: undo})
	return slices.DeleteFunc(symbol.References, func(ref sdk.Reference) bool { return ref.Certainty == sdk.Namesake }), err
}

// mendRelated gives an interface's method, an implementation or an override the same change.
func (q *inquiry) mendRelated(s *signature, f *sdk.File, d *sdk.Decl, trust float64) {
	theirs := passed(d)
	if q.edited(f.Path, d.ParamList) || len(theirs) != len(s.was) || f.Language.Has(sdk.Overloads) && !sameTypes(d, f, s.old, s.Before) {
		return
	}
	confidence := optional
	for i, p := range s.is {
		if s.retyped(i) || s.from[i] < 0 && !required(p) {
			confidence = max(confidence, fromCall)
		}
		if s.retyped(i) && !f.Language.Has(sdk.DynamicMembers) || s.from[i] < 0 && required(p) {
			confidence = deduced
		}
	}
	if len(s.is) < len(s.was) || !slices.Contains(s.from, -1) && s.reshaped() {
		confidence = deduced
	}
	if change, ok := s.paramsFor(f, d); !ok {
		q.point(s.motive, f, d.ParamList, needsEdit*trust)
	} else if change.Text != change.In(f.Text) {
		q.suggest(s.motive, f, change, confidence*trust)
	}
	switch result := s.now.Type.In(s.Now.Text); {
	case !s.resultChanged() || !sameText(d.Type, f, s.old.Type, s.Before):
	case !d.Type.Empty() && result != "":
		q.suggest(s.motive, f, text.Change{Span: d.Type, Text: result}, deduced*trust)
	case !d.Type.Empty():
		q.suggest(s.motive, f, text.Change{Span: text.Span{Start: d.ParamList.End, End: d.Type.End}}, deduced*trust)
	case !f.Language.Has(sdk.DynamicMembers): // elsewhere a result need not be written
		q.suggest(s.motive, f, text.Change{Span: text.Span{Start: d.ParamList.End, End: d.ParamList.End}, Text: s.Now.Text[s.now.ParamList.End:s.now.Type.End]}, deduced*trust)
	}
}

// paramsFor returns the change to the parameters of a related declaration, which keeps its own names.
func (s *signature) paramsFor(f *sdk.File, d *sdk.Decl) (text.Change, bool) {
	if sameText(d.ParamList, f, s.old.ParamList, s.Before) && !strings.Contains(d.ParamList.In(f.Text)+s.now.ParamList.In(s.Now.Text), "\n") {
		return text.Change{Span: d.ParamList, Text: s.now.ParamList.In(s.Now.Text)}, true
	}
	spans := spansOf(d.Params)
	skipped := len(d.Params) - len(passed(d))
	items := text.ItemsOf(f.Text, spans[:skipped])
	named := slices.ContainsFunc(d.Params, func(p sdk.Param) bool { return p.Name != "" })
	for i, p := range s.is {
		k := s.from[i]
		if k < 0 {
			if named && p.Name == "" {
				return text.Change{}, false
			}
			item := spell(p, s.Now)
			if !named && len(d.Params) > 0 && !p.Type.Empty() {
				item = p.Type.In(s.Now.Text)
			}
			items = append(items, text.Item{Text: item, Was: -1})
			continue
		}
		own := d.Params[skipped+k]
		item := own.Span.In(f.Text)
		switch {
		case sameText(own.Span, f, s.was[k].Span, s.Before) && (s.retyped(i) || s.renamed(i)):
			item = spell(p, s.Now)
		case s.retyped(i) && !own.Type.Empty() && !p.Type.Empty():
			item = strings.Replace(spell(own, f), own.Type.In(f.Text), p.Type.In(s.Now.Text), 1)
		case !own.Span.Contains(own.Type) && (i+1 == len(s.is) || s.from[i+1] != k+1 || s.retyped(i+1)):
			item = spell(own, f)
		}
		items = append(items, text.Item{Text: item, Was: skipped + k})
	}
	return text.Relist(f.Text, d.ParamList.Inside(), spans, items)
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

// pointAtReturns points at the places where a function with a new result gives one.
func (q *inquiry) pointAtReturns(s *signature) {
	if !s.resultChanged() || s.onlyAnnotated(s.old.Type, s.now.Type) {
		return
	}
	for _, t := range s.Now.Facts.Tokens {
		if t.Kind != sdk.Keyword || !s.now.Span.Contains(t.Span) || t.In(s.Now.Text) != "return" || q.edited(s.Now.Path, t.Span) {
			continue
		}
		nested := slices.ContainsFunc(s.Now.Facts.Scopes, func(scope sdk.Scope) bool {
			return scope.Kind == sdk.FunctionScope && scope.Contains(t.Span) && scope.Start > s.now.ParamList.End
		})
		if !nested {
			q.point(s.motive, s.Now, t.Span, s.urgency(1))
		}
	}
}

// onlyAnnotated reports whether a type was merely written down or left out, where that is a matter of choice.
func (s *signature) onlyAnnotated(old, now text.Span) bool {
	return s.Now.Language.Has(sdk.DynamicMembers) && (old.Empty() || now.Empty())
}

// urgency is the chance that one of n places which get or give a value of a new type must change.
func (s *signature) urgency(n int) float64 {
	results := func(written string) int { return strings.Count(written, ",") + min(len(written), 1) }
	if old, now := s.old.Type.In(s.Before.Text), s.now.Type.In(s.Now.Text); !s.Now.Language.Has(sdk.DynamicMembers) && results(old) != results(now) {
		return needsEdit
	}
	// A new type that has the old one's name is mostly wider, or the same with more said of it.
	old, now := text.Words(s.old.ParamList.In(s.Before.Text)+" "+s.old.Type.In(s.Before.Text)), text.Words(s.now.ParamList.In(s.Now.Text)+" "+s.now.Type.In(s.Now.Text))
	for word := range old {
		if !now[word] && n <= manyPlaces && !s.Now.Language.Has(sdk.DynamicMembers) {
			return mayNeedEdit
		}
	}
	return weakGuess
}
