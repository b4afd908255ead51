package defuse

import (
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
	owners   []string    // the types that have a related method
}

// counterpart returns the declaration that d was before the edits, or nil.
func counterpart(r sdk.Revision, d *sdk.Decl) *sdk.Decl {
	region := r.Was(d.NameSpan)
	var candidates []*sdk.Decl
	for i := range r.Before.Facts.Decls {
		o := &r.Before.Facts.Decls[i]
		if o.IsCallable() && o.Name == d.Name && o.Owner == d.Owner && region.Contains(o.NameSpan) {
			candidates = append(candidates, o)
		}
	}
	// One that still stands beside d is not what d was: an overload has been added.
	if len(candidates) != 1 || slices.ContainsFunc(r.Now.Facts.Decls, func(o sdk.Decl) bool {
		return o.NameSpan != d.NameSpan && o.Name == d.Name && o.Scope == d.Scope && o.Owner == d.Owner &&
			sameTypes(&o, r.Now, candidates[0], r.Before)
	}) {
		return nil
	}
	return candidates[0]
}

func sameTypes(a *sdk.Decl, inA *sdk.File, b *sdk.Decl, inB *sdk.File) bool {
	return slices.EqualFunc(passed(a), passed(b), func(p, q sdk.Param) bool {
		return sameText(p.Type, inA, q.Type, inB)
	})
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
		old := counterpart(r, d)
		if old != nil && (!sameText(old.ParamList, r.Before, d.ParamList, r.Now) ||
			!sameText(old.Type, r.Before, d.Type, r.Now) && !isLeftToResults(r, old, d)) {
			s := &signature{Revision: r, old: old, now: d, was: passed(old), is: passed(d)}
			s.pair()
			where := r.Now.Where(d.NameSpan.Start)
			s.motive = motive{s.describe() + " in " + where, where, e.ID}
			all = append(all, s)
		}
	}
	return all
}

// pair finds what each parameter was: the one of its name, else of its text or its type if it has no name,
// else the one in its place.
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
	link(s.sameName)
	link(func(i, k int) bool { return sameText(s.is[i].Span, s.Now, s.was[k].Span, s.Before) && s.sameType(i, k) })
	link(func(i, k int) bool { return s.is[i].Name == s.was[k].Name && s.sameType(i, k) })
	link(func(i, k int) bool {
		sameKind := s.is[i].Kind == s.was[k].Kind || required(s.is[i]) == required(s.was[k])
		return i == k && sameKind && (len(s.is) == len(s.was) || s.sameType(i, k))
	})
}

func (s *signature) sameName(i, k int) bool {
	return s.is[i].Name == s.was[k].Name && s.is[i].Name != "" && s.is[i].Name != "_"
}

func (s *signature) sameType(i, k int) bool {
	return sameText(s.is[i].Type, s.Now, s.was[k].Type, s.Before)
}

// ambiguous reports whether the edit can be read in another way than [signature.pair] has read it.
func (s *signature) ambiguous() bool {
	for i, k := range s.from {
		if k < 0 {
			continue
		}
		// From (a int, b string) to (b int, a string), only the names have changed places.
		if s.retyped(i) && s.reordered() && k != i && i < len(s.was) && s.sameType(i, i) {
			return true
		}
		if !s.sameName(i, k) && s.hasRival(i, k) {
			return true
		}
	}
	return false
}

// hasRival reports whether a gained or lost parameter would do as well for a pair that no name joins.
// From (int, int) to (int), either may have gone.
func (s *signature) hasRival(i, k int) bool {
	for n := range s.is {
		if s.from[n] < 0 && s.sameType(n, k) {
			return true
		}
	}
	for n := range s.was {
		if !slices.Contains(s.from, n) && s.sameType(i, n) {
			return true
		}
	}
	return false
}

func (s *signature) lostAny() bool {
	for k := range s.was {
		if !slices.Contains(s.from, k) {
			return true
		}
	}
	return false
}

// demandsMore reports whether a call must now give an argument that it need not have given.
func (s *signature) demandsMore() bool {
	for i, p := range s.is {
		if required(p) && (s.from[i] < 0 || !required(s.was[s.from[i]])) {
			return true
		}
	}
	return false
}

// shifts reports whether an argument that is given by position would now reach another parameter than its own.
func (s *signature) shifts() bool {
	for k, p := range s.was {
		i := slices.Index(s.from, k)
		switch {
		case p.Kind > sdk.Variadic:
		case i >= 0 && (i != k || s.is[i].Kind > sdk.Variadic):
			return true
		case i < 0 && k < len(s.is) && s.is[k].Kind <= sdk.Variadic:
			return true
		}
	}
	return false
}

// breaksCalls reports whether a call that was right can now be wrong, types aside.
func (s *signature) breaksCalls() bool { return s.shifts() || s.lostAny() || s.demandsMore() }

func (s *signature) retyped(i int) bool {
	return s.from[i] >= 0 && !s.sameType(i, s.from[i])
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
		return text.Texts(slices.DeleteFunc(text.Lex(f.Text, result), func(t text.Token) bool {
			return f.Facts.DeclAt(t.Start) != nil
		}))
	}
	same := slices.Equal(types(s.Before, s.old.Type), types(s.Now, s.now.Type))
	return !same && !isLeftToResults(s.Revision, s.old, s.now)
}

// isLeftToResults reports whether a result has gained an error or become a future. The results composition has
// texts for all that follows from those.
func isLeftToResults(r sdk.Revision, old, now *sdk.Decl) bool {
	was, is, language := old.Type.In(r.Before.Text), now.Type.In(r.Now.Text), r.Now.Language
	return language.Failure.Gained(was, is) || language.Async.IsFuture(is) && !language.Async.IsFuture(was)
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
