package defuse

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells how far a call has followed its function. The number of its arguments does not say:
// f(2, 1) fits the old order as well as the new, and the signature may have changed again since.
// So each argument is traced back to the call as it was before the edits.

// dropped is the target of an argument whose parameter is gone.
const dropped = -1

// A callState is what is known of a call.
type callState struct {
	edit int  // the ID of the edit that changed its arguments, or 0
	done bool // it has followed the signature
	// targets has for each argument the index of the present parameter that it belongs to,
	// or is nil if that is unknown.
	targets []int
	doubted bool // done or targets may be wrong
	stale   bool // it has followed an earlier state of the signature, in a way that cannot be traced
}

// targetsOf returns the targets of arguments that were written for the old parameters, or nil if they do not fit those.
func (s *signature) targetsOf(args []sdk.Arg) []int {
	targets, fitted := bind(args, s.was)
	if !fitted {
		return nil
	}
	for i, arg := range args {
		targets[i] = slices.Index(s.from, targets[i])
		if named := s.paramNamed(arg.Keyword); named >= 0 { // **options may have taken it before
			targets[i] = named
		}
	}
	return targets
}

func (s *signature) paramNamed(name string) int {
	return slices.IndexFunc(s.is, func(p sdk.Param) bool {
		return name != "" && p.Name == name && p.Kind != sdk.Variadic && p.Kind != sdk.KeywordRest
	})
}

func (q *inquiry) stateOf(s *signature, c caller) callState {
	r, revised := q.revisionOf(c.file.Path)
	e, edited := r.EditAt(c.Span)
	if !revised && q.edited(c.file.Path, c.Span) { // its file does not parse just now, so it cannot be traced
		return callState{done: true}
	}
	if !edited {
		return callState{targets: s.targetsOf(c.Args)}
	}
	old := earlier(r, r.Now.Facts.CallAt(c.Name.Start))
	same := func(a, b sdk.Arg) bool { return sameText(a.Span, r.Before, b.Span, c.file) }
	if old != nil && slices.EqualFunc(old.Args, c.Args, same) {
		return callState{targets: s.targetsOf(c.Args)}
	}
	// It is older if the signature has been edited since.
	older := q.age(e.ID) > q.age(s.cause)
	var state callState
	switch {
	case s.obstacle(c) != "": // the user has seen to it, or is still to
		state.done = !older || e.ID > s.cause
	case old == nil || s.targetsOf(old.Args) == nil:
		state = s.stateOfNewCall(c, older && e.ID < s.cause)
	default:
		state = s.stateOfChangedCall(c, r.Before, old, older)
	}
	state.edit = e.ID
	return state
}

// stateOfNewCall is for a call that the user has written, before the signature was changed or after.
func (s *signature) stateOfNewCall(c caller, before bool) callState {
	targets := s.targetsOf(c.Args)
	if bound, fits := bind(c.Args, s.is); fits {
		return callState{done: true, doubted: before && targets != nil && !slices.Equal(targets, bound)}
	}
	return callState{targets: targets, doubted: s.reordered()}
}

func (s *signature) stateOfChangedCall(c caller, before *sdk.File, old *sdk.Call, older bool) callState {
	oldTargets := s.targetsOf(old.Args)
	bound, fits := bind(c.Args, s.is)
	if fits && carriesOver(c, bound, before, old, oldTargets) {
		return callState{done: true}
	}
	origins := originsOf(c, before, old)
	inPlace, misplaced := len(old.Args) == len(c.Args), false
	for i, k := range origins {
		inPlace = inPlace && (k == i || k < 0)
		misplaced = misplaced || k >= 0 && oldTargets[k] != bound[i]
	}
	switch {
	case fits && (!misplaced || !inPlace && !older):
		return callState{done: true}
	case inPlace: // only values have changed, as by a rename
		return callState{targets: s.targetsOf(c.Args), doubted: fits && slices.Contains(origins, -1)}
	}
	targets := s.traced(c, origins, oldTargets)
	// A call that was changed after the signature, and does not fit it, is still being written.
	return callState{targets: targets, stale: targets == nil, doubted: !older}
}

// carriesOver reports whether each old argument that still has a parameter is passed to that one.
func carriesOver(c caller, bound []int, before *sdk.File, old *sdk.Call, oldTargets []int) bool {
	taken := make([]bool, len(c.Args))
	for k, target := range oldTargets {
		if target == dropped {
			continue
		}
		found := false
		for i, arg := range c.Args {
			if !found && !taken[i] && bound[i] == target && sameText(arg.Value, c.file, old.Args[k].Value, before) {
				taken[i], found = true, true
			}
		}
		if !found {
			return false
		}
	}
	return true
}

// originsOf returns for each argument of a call its index in the old call, or -1 for a new one.
func originsOf(c caller, before *sdk.File, old *sdk.Call) []int {
	origins := slices.Repeat([]int{-1}, len(c.Args))
	link := func(same func(i, k int) bool) {
		for i := range c.Args {
			for k := range old.Args {
				if origins[i] < 0 && !slices.Contains(origins, k) && same(i, k) {
					origins[i] = k
				}
			}
		}
	}
	sameValue := func(i, k int) bool { return sameText(c.Args[i].Value, c.file, old.Args[k].Value, before) }
	link(func(i, k int) bool { return c.Args[i].Keyword != "" && c.Args[i].Keyword == old.Args[k].Keyword })
	link(func(i, k int) bool { return i == k && sameValue(i, k) })
	link(sameValue)
	// An inner call that has been edited is still the same argument.
	link(func(i, k int) bool {
		now, was := text.Lex(c.file.Text, c.Args[i].Value), text.Lex(before.Text, old.Args[k].Value)
		return i == k && len(now) > 2 && len(was) > 2 && text.IsName(now[0].Text) && now[0].Text == was[0].Text &&
			now[1].Text == "(" && was[1].Text == "("
	})
	return origins
}

// traced returns the targets of a call that has changed, or nil if a new argument may be for several parameters.
func (s *signature) traced(c caller, origins, oldTargets []int) []int {
	targets := make([]int, len(c.Args))
	var free []int
	for i, k := range s.from {
		if k < 0 {
			free = append(free, i)
		}
	}
	var unnamed []int
	for i, arg := range c.Args {
		named := s.paramNamed(arg.Value.In(c.file.Text))
		if arg.Keyword != "" {
			named = s.paramNamed(arg.Keyword)
		}
		switch at := slices.Index(free, named); {
		case origins[i] >= 0:
			targets[i] = oldTargets[origins[i]]
		case at >= 0:
			targets[i], free = named, slices.Delete(free, at, at+1)
		default:
			unnamed = append(unnamed, i)
		}
	}
	switch {
	case len(unnamed) == 1 && len(free) == 1:
		targets[unnamed[0]] = free[0]
	case len(unnamed) > 0:
		return nil
	}
	return targets
}

// reordered reports whether two of the parameters that stay have changed places.
func (s *signature) reordered() bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(s.from), func(k int) bool { return k < 0 }))
}
