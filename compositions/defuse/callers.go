package defuse

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A caller is a call of a changed function.
type caller struct {
	file *sdk.File
	*sdk.Call
	trust float64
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
			if bound[i] = slices.IndexFunc(params, func(p sdk.Param) bool { return p.Name == arg.Keyword }); bound[i] < 0 {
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

// mended reports whether the user has written a call, or changed its arguments.
func (q *inquiry) mended(c caller) bool {
	r, revised := q.revisionOf(c.file.Path)
	if !revised || !q.edited(c.file.Path, c.Span) {
		return false
	}
	old := earlier(r, r.Now.Facts.CallAt(c.Name.Start))
	return old == nil || !slices.EqualFunc(old.Args, c.Args, func(a, b sdk.Arg) bool { return sameText(a.Span, r.Before, b.Span, c.file) })
}

// A precedent is the argument that the user has given for a new parameter.
type precedent struct {
	caller
	arg sdk.Arg
}

func (q *inquiry) mendCallers(s *signature, callers []caller) {
	precedents := make([][]precedent, len(s.is))
	var open []caller
	for _, c := range callers {
		bound, fits := bind(c.Args, s.is)
		_, fitted := bind(c.Args, s.was)
		if !q.mended(c) || !fits && fitted {
			open = append(open, c)
		} else if fits {
			for i, k := range bound {
				precedents[k] = append(precedents[k], precedent{c, c.Args[i]})
			}
		}
	}
	for _, c := range open {
		switch {
		case s.overloaded(c):
		case s.reshaped():
			q.mendCall(s, c, precedents)
		case s.resultChanged() && !s.onlyAnnotated(s.old.Type, s.now.Type) && (c.ResultUsed || s.old.Type.Empty()):
			q.point(s.motive, c.file, c.Name, s.urgency(len(open))*c.trust)
		default:
			bound, _ := bind(c.Args, s.was)
			for i, k := range bound {
				if n := slices.Index(s.from, k); k >= 0 && n >= 0 && s.retyped(n) && !s.onlyAnnotated(s.was[k].Type, s.is[n].Type) {
					q.point(s.motive, c.file, c.Args[i].Span, s.urgency(len(open))*c.trust)
				}
			}
		}
	}
}

// overloaded reports whether another declaration of the name takes a call, as far as its number of arguments tells.
func (s *signature) overloaded(c caller) bool {
	return s.Now.Language.Has(sdk.Overloads) && (!s.old.Accepts(len(c.Args)) || c.trust < 1 && slices.ContainsFunc(s.Now.Facts.Decls, func(o sdk.Decl) bool {
		return o.NameSpan != s.now.NameSpan && o.Name == s.now.Name && o.Scope == s.now.Scope && o.IsCallable() && o.Accepts(len(c.Args))
	}))
}

// mendCall gives a call the arguments of the new signature.
func (q *inquiry) mendCall(s *signature, c caller, precedents [][]precedent) {
	_, fits := bind(c.Args, s.is)
	bound, fitted := bind(c.Args, s.was)
	if !fitted {
		if spreads := slices.ContainsFunc(c.Args, func(a sdk.Arg) bool { return a.Spread }); !fits && (spreads || len(c.Args) > len(s.is)) {
			q.point(s.motive, c.file, c.ArgList, mayNeedEdit*c.trust)
		}
		return
	}
	var positional, named []text.Item
	confidence, gap := deduced, false // past a gap, an argument needs its keyword
	for k, p := range s.is {
		given := false
		for i, arg := range c.Args {
			if bound[i] != s.from[k] {
				continue
			}
			item := text.Item{Text: arg.Span.In(c.file.Text), Was: i}
			if given = true; arg.Keyword != "" {
				named, gap = append(named, item), true
				continue
			}
			if gap || p.Kind == sdk.KeywordOnly {
				if !c.file.Language.Has(sdk.KeywordArguments) || p.Kind == sdk.Variadic {
					q.point(s.motive, c.file, c.ArgList, needsEdit*c.trust)
					return
				}
				item.Text = p.Name + "=" + item.Text
				named = append(named, item)
				continue
			}
			positional = append(positional, item)
		}
		if given || p.Kind == sdk.Variadic || p.Kind == sdk.KeywordRest {
			continue
		}
		value, keyword, belief := q.argumentFor(s, k, c, precedents[k])
		keyword = keyword || gap || p.Kind == sdk.KeywordOnly
		switch {
		case !required(p) && (s.from[k] >= 0 || belief < optional || keyword && !c.file.Language.Has(sdk.KeywordArguments)):
			gap = true
		case value == "":
			q.point(s.motive, c.file, c.ArgList, needsEdit*c.trust)
			return
		case keyword:
			named, confidence, gap = append(named, text.Item{Text: p.Name + "=" + value, Was: len(c.Args) + k}), min(confidence, belief), true
		default:
			positional, confidence = append(positional, text.Item{Text: value, Was: -1}), min(confidence, belief)
		}
	}
	// Arguments with keywords keep their order, and new ones follow them.
	slices.SortStableFunc(named, func(a, b text.Item) int { return a.Was - b.Was })
	for i := range named {
		if named[i].Was >= len(c.Args) {
			named[i].Was = -1
		}
	}
	spans := make([]text.Span, len(c.Args))
	for i, arg := range c.Args {
		spans[i] = arg.Span
	}
	if change, ok := text.Relist(c.file.Text, c.ArgList.Inside(), spans, append(positional, named...)); !ok {
		q.point(s.motive, c.file, c.ArgList, needsEdit*c.trust)
	} else if change.Text != change.In(c.file.Text) {
		q.suggest(s.motive, c.file, change, confidence*c.trust)
	}
}

// argumentFor returns the text to pass for the kth parameter, or "" if there is none to be found.
func (q *inquiry) argumentFor(s *signature, k int, c caller, precedents []precedent) (value string, keyword bool, belief float64) {
	p := s.is[k]
	visible := slices.DeleteFunc(c.file.Facts.Visible(c.Span.Start), func(d *sdk.Decl) bool {
		return d.Kind != sdk.Variable && d.Kind != sdk.Parameter && (d.Kind != sdk.Field || !c.file.Language.Has(sdk.ImplicitSelf))
	})
	keyword = slices.ContainsFunc(precedents, func(o precedent) bool { return o.arg.Keyword != "" }) ||
		len(precedents) == 0 && !required(p) && c.file.Language.Has(sdk.KeywordArguments)
	i := slices.IndexFunc(visible, func(d *sdk.Decl) bool { return d.Name == p.Name })
	if !required(p) && i >= 0 && q.edited(c.file.Path, visible[i].NameSpan) { // it is being passed along a chain
		return p.Name, keyword, fromScope
	}
	// Of the precedents that can be written here, the nearest counts.
	var best *precedent
	agree := true
	for n := range precedents {
		o := &precedents[n]
		agree = agree && sameText(o.arg.Value, o.file, precedents[0].arg.Value, precedents[0].file)
		if portable(*o, c) && (best == nil || distance(o.caller, c) < distance(best.caller, c)) {
			best = o
		}
	}
	switch {
	case best != nil && (i < 0 || best.file == c.file || !isConstant(*best)):
		belief = fromExample
		if !required(p) {
			belief = optional - 0.14 // so that it takes two precedents that agree
		}
		if len(precedents) > 1 && agree {
			belief += 0.15
		} else if !agree && best.file != c.file {
			belief -= 0.15
		}
		return strings.ReplaceAll(best.arg.Value.In(best.file.Text), "\n"+text.IndentAt(best.file.Text, best.Name.Start), "\n"+text.IndentAt(c.file.Text, c.Name.Start)), keyword, belief
	case !required(p):
		return "", keyword, 0
	case i >= 0:
		return p.Name, keyword, fromScope
	}
	visible = slices.DeleteFunc(visible, func(d *sdk.Decl) bool {
		taken := slices.ContainsFunc(c.Args, func(a sdk.Arg) bool { return a.Value.In(c.file.Text) == d.Name })
		written := strings.TrimLeft(p.Type.In(s.Now.Text), "*&")
		return taken || p.Type.Empty() || s.Now.Language.IsKeyword(written) ||
			!sameText(d.Type, c.file, p.Type, s.Now) && (!d.Type.Empty() || d.Holds == "" || !strings.HasSuffix(written, d.Holds))
	})
	if len(visible) == 1 {
		return visible[0].Name, keyword, fromType
	}
	return "", keyword, 0
}

func distance(a, b caller) int {
	if a.file != b.file {
		return 1 << 30
	}
	return max(a.Name.Start-b.Name.Start, b.Name.Start-a.Name.Start)
}

// namesIn returns the plain names within a span.
func namesIn(f *sdk.File, span text.Span) []sdk.Use {
	return slices.DeleteFunc(slices.Clone(f.Facts.Uses), func(u sdk.Use) bool { return u.Form != sdk.Plain || !span.Contains(u.Span) })
}

func isConstant(p precedent) bool { return len(namesIn(p.file, p.arg.Value)) == 0 }

// portable reports whether each local name in a precedent is visible at another call too.
func portable(p precedent, at caller) bool {
	self := func(c caller) string {
		if d := c.file.Facts.FunctionAt(c.Name.Start); d != nil {
			return d.Owner
		}
		return ""
	}
	words := text.Words(p.arg.Value.In(p.file.Text))
	if slices.ContainsFunc(p.file.Language.Self, func(name string) bool { return words[name] }) && self(p.caller) != self(at) {
		return false
	}
	return !slices.ContainsFunc(namesIn(p.file, p.arg.Value), func(u sdk.Use) bool {
		if u.Decl < 0 {
			return false
		}
		d := p.file.Facts.Decls[u.Decl]
		return d.Scope > 0 && !p.arg.Value.Contains(d.NameSpan) &&
			!slices.ContainsFunc(at.file.Facts.Visible(at.Span.Start), func(o *sdk.Decl) bool { return o.Name == d.Name })
	})
}
