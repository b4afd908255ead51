package defuse

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides what each call of a changed function still needs.

// A caller is a call of a changed function.
type caller struct {
	usage
	*sdk.Call
}

// bind returns for each argument the index of its parameter. It fails if the call does not fit.
func bind(args []sdk.Arg, params []sdk.Param) ([]int, bool) {
	bound := make([]int, len(args))
	rest := func(kind sdk.ParamKind) int {
		return slices.IndexFunc(params, func(p sdk.Param) bool { return p.Kind == kind })
	}
	for i, arg := range args {
		switch variadic := rest(sdk.Variadic); {
		case arg.Keyword != "":
			bound[i] = slices.IndexFunc(params, func(p sdk.Param) bool { return p.Name == arg.Keyword })
			if bound[i] < 0 {
				bound[i] = rest(sdk.KeywordRest)
			}
		case variadic >= 0 && i >= variadic:
			bound[i] = variadic
		case arg.Spread || i >= len(params) || params[i].Kind > sdk.Optional:
			bound[i] = -1
		default:
			bound[i] = i
		}
	}
	for k, p := range params {
		if required(p) && !slices.Contains(bound, k) {
			return bound, false
		}
	}
	return bound, !slices.Contains(bound, -1)
}

// earlier returns a call as it was before the edits, or nil if it is new.
func earlier(r sdk.Revision, call *sdk.Call) *sdk.Call {
	rank := func(f *sdk.File, region text.Span) (same []*sdk.Call) {
		for i := range f.Facts.Calls {
			if c := &f.Facts.Calls[i]; region.Contains(c.Name) && c.Name.In(f.Text) == call.Name.In(r.Now.Text) {
				same = append(same, c)
			}
		}
		return same
	}
	region := call.Name
	if e, changed := r.EditAt(call.Name); changed {
		region = e.Span
	}
	was, is := rank(r.Before, r.Was(region)), rank(r.Now, region)
	if i := slices.Index(is, call); len(was) == len(is) && i >= 0 {
		return was[i]
	}
	return nil
}

// mendCallers returns the calls that have followed the signature already.
func (q *inquiry) mendCallers(s *signature, callers []caller) []doneCall {
	callers = slices.DeleteFunc(callers, s.overloaded)
	states := make([]callState, len(callers))
	var done []doneCall
	for i, c := range callers {
		if states[i] = q.stateOf(s, c); states[i].done {
			done = append(done, doneCall{c, states[i].edit})
		}
	}
	precedents := precedentsIn(s, done)
	for i, c := range callers {
		state := states[i]
		switch {
		case state.done && state.doubted:
			q.point(s.but("this call may have been written for the old order"), c.file, c.ArgList, c.place(needsEdit))
		case state.done:
		case !s.reshaped() && !s.breaksCalls():
			q.pointAtNewTypes(s, c, len(callers))
		case s.obstacle(c) != "":
			if s.breaksCalls() && !s.spares(c) {
				q.point(s.but(s.obstacle(c)), c.file, c.ArgList, c.place(needsUser))
			}
		case state.targets == nil:
			q.pointAtMisfit(s, c, state)
		default:
			q.mendCall(s, c, state, precedents)
		}
	}
	return done
}

// overloaded reports whether another declaration of the name takes a call, as far as its number of arguments tells.
func (s *signature) overloaded(c caller) bool {
	n := len(c.Args)
	return s.Now.Language.Has(sdk.Overloads) && s.hasOverload(n) && (!s.old.Accepts(n) || c.certainty < sdk.Confirmed)
}

// hasOverload reports whether another function of the name, beside the changed one, takes n arguments.
func (s *signature) hasOverload(n int) bool {
	return slices.ContainsFunc(s.Now.Facts.Decls, func(o sdk.Decl) bool {
		// A prototype is no overload of its own definition.
		prototype := s.Now.Language.Name == cFamily && o.Abstract != s.now.Abstract
		return o.NameSpan != s.now.NameSpan && o.Name == s.now.Name && o.Scope == s.now.Scope && !prototype &&
			o.IsCallable() && o.Accepts(n)
	})
}

// pointAtMisfit sees to a call whose arguments cannot be matched with the old parameters.
func (q *inquiry) pointAtMisfit(s *signature, c caller, state callState) {
	_, fits := bind(c.Args, s.is)
	switch {
	case state.stale:
		q.point(s.motive, c.file, c.ArgList, c.place(needsEdit))
	case state.edit != 0 || s.Now.Language.Has(sdk.Overloads):
	case ignoresArity(c.file) && s.shiftsAny(len(c.Args)):
		q.point(s.but("this call has other arguments than it had parameters"), c.file, c.ArgList, c.place(needsUser))
	case !fits && len(c.Args) > len(s.is):
		q.point(s.motive, c.file, c.ArgList, c.place(mayNeedEdit))
	}
}

// shiftsAny reports whether one of the first n parameters has left its place to another.
func (s *signature) shiftsAny(n int) bool {
	for k := range min(n, len(s.was), len(s.is)) {
		if s.from[k] != k {
			return true
		}
	}
	return false
}

// mendCall gives a call the arguments of the new signature.
func (q *inquiry) mendCall(s *signature, c caller, state callState, precedents [][]precedent) {
	_, fits := bind(c.Args, s.is)
	if fits && s.absorbs(c, state.targets) {
		return
	}
	// JavaScript lets a call leave out the arguments for new parameters at the end.
	needed := needsEdit
	if ignoresArity(c.file) && !s.shiftsAny(len(c.Args)) {
		needed = needsEdit.guessIf(true)
	}
	list := q.argumentsFor(s, c, state.targets, precedents)
	change, relisted := c.relist(list)
	if why := cmp.Or(hazard(c, list.items()), s.strandedOption(c, state.targets)); why != "" {
		q.point(s.but(why), c.file, c.ArgList, c.place(needsUser))
		if relisted && !list.incomplete {
			q.veto(s.motive, c.file, change)
		}
		return
	}
	if list.incomplete || !relisted {
		q.point(s.motive, c.file, c.ArgList, c.place(needed))
		return
	}
	if change.Text == change.In(c.file.Text) {
		return
	}
	b := list.belief.guessIf(state.doubted || s.ambiguous() || s.mayMisread(c, state.targets)).at(c.certainty)
	q.suggest(s.motive, c.file, change, b)
	// The ranker may hide a guess, and the call must change all the same.
	if b.guess && (!fits || s.shifts()) {
		if place := c.place(needed); !place.guess {
			q.point(s.motive, c.file, c.ArgList, place)
		}
	}
}

// mayMisread reports whether a call may be meant otherwise than its targets say.
func (s *signature) mayMisread(c caller, targets []int) bool {
	lacksOne := false
	for i, k := range s.from {
		lacksOne = lacksOne || k < 0 && !slices.Contains(targets, i)
	}
	// What is dropped may belong in what was gained, as when two parameters become one with options.
	if lacksOne && slices.Contains(targets, dropped) {
		return true
	}
	// A new parameter may be meant to take the first of the variadic arguments, and f(g()) may pass several of those.
	_, fits := bind(c.Args, s.is)
	return lacksOne && s.demandsMore() && s.takesRest() && (fits || mayPassResults(c))
}

// absorbs reports whether a variadic parameter now takes an argument of a lost one, as when (a, b) became (a, ...rest).
func (s *signature) absorbs(c caller, targets []int) bool {
	bound, _ := bind(c.Args, s.is)
	for i, k := range bound {
		if targets[i] != dropped || k < 0 {
			continue
		}
		if kind := s.is[k].Kind; kind == sdk.KeywordRest && !s.shifts() || kind == sdk.Variadic && s.from[k] < 0 {
			return true
		}
	}
	return false
}

func (s *signature) takesRest() bool {
	return slices.ContainsFunc(s.was, func(p sdk.Param) bool { return p.Kind == sdk.Variadic })
}

// relist returns the change that gives a call other arguments, in the layout that it has.
func (c caller) relist(list *argumentList) (text.Change, bool) {
	spans := make([]text.Span, len(c.Args))
	for i, arg := range c.Args {
		spans[i] = arg.Span
	}
	return text.Relist(c.file.Text, c.ArgList.Inside(), spans, list.items())
}
