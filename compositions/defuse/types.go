package defuse

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file points at the places that get or give a value of a new type.

// Past this many, a place that only may need an edit is a weak guess.
const manyPlaces = 12

// pointAtNewTypes points at a call whose result is of a new type, or else at each such argument. It is one of n calls.
func (q *inquiry) pointAtNewTypes(s *signature, c caller, n int) {
	if s.resultChanged() && !s.onlyAnnotated(s.old.Type, s.now.Type) && (c.ResultUsed || s.old.Type.Empty()) {
		if q.edited(c.file.Path, c.Name) {
			return
		}
		// A function that passes the results on may have changed its own.
		lead := text.Words(c.file.Text[text.LineStart(c.file.Text, c.Span.Start):c.Span.Start])
		q.point(s.motive, c.file, c.Name, s.urgency(n).guessIf(!c.ResultUsed || lead["return"]).at(c.certainty))
		return
	}
	bound, _ := bind(c.Args, s.was)
	for i, k := range bound {
		at := slices.Index(s.from, k)
		if k >= 0 && at >= 0 && s.retyped(at) && !s.onlyAnnotated(s.was[k].Type, s.is[at].Type) {
			q.point(s.motive, c.file, c.Args[i].Span, s.urgency(n).guessIf(true).at(c.certainty))
		}
	}
}

// pointAtReturns points at the places where a function with a new result gives one.
func (q *inquiry) pointAtReturns(s *signature) {
	if !s.resultChanged() || s.onlyAnnotated(s.old.Type, s.now.Type) {
		return
	}
	f := s.Now
	for _, t := range f.CodeIn(s.now.Span) {
		if t.Kind != sdk.Keyword || t.In(f.Text) != "return" || q.edited(f.Path, t.Span) {
			continue
		}
		nested := slices.ContainsFunc(f.Facts.Scopes, func(scope sdk.Scope) bool {
			return scope.Kind == sdk.FunctionScope && scope.Contains(t.Span) && scope.Start > s.now.ParamList.End
		})
		if !nested {
			q.point(s.motive, f, t.Span, s.urgency(1).guessIf(s.mayReturnAnyNumber(t)))
		}
	}
}

// mayReturnAnyNumber reports whether a return gives the results of a call, or the function's named ones.
func (s *signature) mayReturnAnyNumber(keyword sdk.Token) bool {
	f := s.Now
	values := f.CodeIn(text.Span{Start: keyword.End, End: text.LineEnd(f.Text, keyword.End)})
	if len(values) == 0 {
		return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool { return s.now.Type.Contains(d.NameSpan) })
	}
	last := values[len(values)-1]
	return slices.ContainsFunc(f.Facts.Calls, func(c sdk.Call) bool {
		return c.Span.Start == values[0].Start && c.Span.End >= last.End
	})
}

// onlyAnnotated reports whether a type was merely written down or left out, where that is a matter of choice.
func (s *signature) onlyAnnotated(old, now text.Span) bool {
	return s.Now.Language.Has(sdk.DynamicMembers) && (old.Empty() || now.Empty())
}

// urgency is the belief that one of n places which get or give a value of a new type must change.
func (s *signature) urgency(n int) belief {
	if s.Now.Language.Has(sdk.DynamicMembers) {
		return weakGuess
	}
	oldResult, newResult := s.old.Type.In(s.Before.Text), s.now.Type.In(s.Now.Text)
	if countResults(oldResult) != countResults(newResult) {
		return needsEdit.guessIf(s.Now.Language.Name == cFamily) // void there may be the void of a pointer
	}
	// A new type that has the old one's name is mostly wider, or the same with more said of it.
	now := text.Words(s.now.ParamList.In(s.Now.Text) + " " + newResult)
	for word := range text.Words(s.old.ParamList.In(s.Before.Text) + " " + oldResult) {
		if !now[word] && n <= manyPlaces {
			return mayNeedEdit
		}
	}
	return weakGuess
}

// countResults returns how many values a result that is written so gives. Only Go's lists, in brackets, have several.
func countResults(written string) int {
	if written == "" || written == "void" {
		return 0
	}
	if !strings.HasPrefix(written, "(") {
		return 1
	}
	count, depth := 1, 0
	for _, r := range strings.TrimRight(written, ",) \t\r\n") {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 1 {
				count++
			}
		}
	}
	return count
}
