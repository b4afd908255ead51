package results

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file recognises the calls whose future is wanted, and not its value.

func (s site) wantsFuture() bool {
	switch s.call.Context {
	case sdk.CallDetached:
		return true
	case sdk.CallChained, sdk.CallUnknown:
		return s.hasFutureMember()
	case sdk.CallReturned:
		if s.body != nil && s.returnsFuture() {
			return true
		}
	}
	return s.hasFutureMember() || isTaken(s.File, s.call.Span, s.call.Context == sdk.CallReturned) || s.isAwaitedLater()
}

// returnsFuture reports whether the function around a call may return the call's future.
func (s site) returnsFuture() bool {
	language := s.File.Language
	if s.body.Async {
		return language.Has(sdk.ReturnAwaits)
	}
	return language.Async.IsFuture(s.body.Result.In(s.File.Text))
}

func (s site) hasFutureMember() bool {
	return slices.Contains(s.File.Language.Async.Members, memberAfter(s.File, s.call.Span.End))
}

// memberAfter returns the name of the member that is taken of the expression which ends at an offset, or "".
func memberAfter(f *sdk.File, end int) string {
	dot := f.CodeAfter(end)
	if mark := dot.In(f.Text); mark != "." && mark != "?." {
		return ""
	}
	return f.CodeAfter(dot.End).In(f.Text)
}

// isTaken reports whether a value is handed to a function that takes futures. One that a callback returns may get
// there through other calls, as in Promise.all(ids.map(id => load(id))).
func isTaken(f *sdk.File, value text.Span, returned bool) bool {
	around := callsAround(f, value)
	if returned {
		return slices.ContainsFunc(around[:min(len(around), 2)], func(call *sdk.Call) bool { return isTaker(f, call) })
	}
	return len(around) > 0 && isTaker(f, around[0]) && f.Facts.BodyAt(around[0].Name.Start) == f.Facts.BodyAt(value.Start)
}

func isTaker(f *sdk.File, call *sdk.Call) bool {
	callee := f.Text[min(call.Span.Start, call.Name.Start):call.Name.End]
	return slices.ContainsFunc(f.Language.Async.Takers, func(taker string) bool {
		qualifier, found := strings.CutSuffix(callee, taker)
		return found && (qualifier == "" || !text.IsWordByte(qualifier[len(qualifier)-1]))
	})
}

// isAwaitedLater reports whether the call's result goes into a variable or a list that is then used as a future.
func (s site) isAwaitedLater() bool {
	f := s.File
	holder := s.holder()
	if holder == "" {
		return false
	}
	rest := text.Span{Start: s.call.Span.End, End: len(f.Text)}
	for _, body := range f.Facts.Bodies {
		if body.Contains(s.call.Span) && !body.Fixed {
			rest.End = body.End
		}
	}
	for _, t := range f.CodeIn(rest) {
		if t.Kind != sdk.Identifier || t.In(f.Text) != holder {
			continue
		}
		if f.CodeAfter(t.End).In(f.Text) == "=" { // from here on it holds something else
			return false
		}
		if isUsedAsFuture(f, t.Span) {
			return true
		}
	}
	return false
}

func isUsedAsFuture(f *sdk.File, name text.Span) bool {
	if member := memberAfter(f, name.End); member != "" {
		return member == awaitWord(f.Language) || slices.Contains(f.Language.Async.Members, member)
	}
	if next := f.CodeAfter(name.End).In(f.Text); next == "(" || next == "[" {
		return false
	}
	return f.CodeBefore(name.Start).In(f.Text) == awaitWord(f.Language) || isTaken(f, name, false)
}

// holder returns the name of the variable that a call's result is assigned or added to, or "".
func (s site) holder() string {
	f := s.File
	around := callsAround(f, s.call.Span)
	if len(around) > 0 && s.call.Context == sdk.CallOperand && around[0].Context == sdk.CallDiscarded {
		if use := f.Facts.UseAt(around[0].Name.Start); use != nil && use.Form == sdk.Member { // jobs.append(f())
			return use.Receiver.In(f.Text)
		}
	}
	if s.call.Context == sdk.CallAssigned {
		target := f.CodeIn(text.Span{Start: s.call.Around.Start, End: s.call.Span.Start})
		if i := slices.IndexFunc(target, func(t sdk.Token) bool { return t.In(f.Text) == "=" }); i > 0 &&
			!slices.ContainsFunc(target, func(t sdk.Token) bool { return t.In(f.Text) == ":" }) {
			return target[i-1].In(f.Text)
		}
	}
	d := f.Facts.Enclosing(s.Name.Start, sdk.Variable)
	if d == nil || s.call.Context == sdk.CallOperand && len(around) > 0 && d.Span.Contains(around[0].Span) {
		return "" // as an argument of that call, it is not what the variable holds
	}
	return d.Name
}

// isListedArgument reports whether a call is an element of a list that is handed to a function. That function may run
// the futures side by side, and to await each first would make them take turns.
func (s site) isListedArgument() bool {
	f := s.File
	around := callsAround(f, s.call.Span)
	if len(around) == 0 || s.call.Context != sdk.CallOperand {
		return false
	}
	return slices.ContainsFunc(around[0].Args, func(a sdk.Arg) bool {
		return a.Span.Contains(s.call.Span) && strings.HasPrefix(strings.TrimLeft(a.Value.In(f.Text), "*."), "[")
	})
}
