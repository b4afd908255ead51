package defuse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file begins at a call that the user has changed.

// A changedCall has arguments that it did not have, or the reverse.
type changedCall struct {
	sdk.Revision
	old, now *sdk.Call
	from     []int // for each argument, its index in old, or -1
	cause    int
}

func changedCallsOf(r sdk.Revision) []changedCall {
	var all []changedCall
	for i := range r.Now.Facts.Calls {
		c := changedCall{Revision: r, now: &r.Now.Facts.Calls[i]}
		e, changed := r.EditAt(c.now.ArgList)
		if !changed {
			continue
		}
		if c.old, c.cause = earlier(r, c.now), e.ID; c.old == nil {
			continue
		}
		for _, arg := range c.now.Args {
			k := -1
			for n, o := range c.old.Args {
				if k < 0 && !slices.Contains(c.from, n) && (sameText(o.Span, r.Before, arg.Span, r.Now) || o.Keyword != "" && o.Keyword == arg.Keyword) {
					k = n
				}
			}
			c.from = append(c.from, k)
		}
		// Where one argument has only become another, the signature stays.
		if kept := slices.DeleteFunc(slices.Clone(c.from), func(k int) bool { return k < 0 }); len(kept) == min(len(c.old.Args), len(c.now.Args)) && (len(c.old.Args) != len(c.now.Args) || !slices.IsSorted(kept)) {
			all = append(all, c)
		}
	}
	return all
}

func (q *inquiry) followCalls(ctx context.Context) error {
	var all []changedCall
	for _, r := range q.revisions {
		all = append(all, changedCallsOf(r)...)
	}
	for _, c := range newestFirst(q, all, func(c changedCall) int { return c.cause }) {
		f, d, belief, err := q.callee(ctx, c)
		if err != nil {
			return err
		}
		if d != nil {
			q.mendCallee(c, f, d, belief)
		}
		if err := q.passAlong(ctx, c, f, d); err != nil {
			return err
		}
	}
	return nil
}

// callee returns the one declaration of the project that a call stands for, or stood for.
func (q *inquiry) callee(ctx context.Context, c changedCall) (f *sdk.File, d *sdk.Decl, belief float64, err error) {
	symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: c.Now.Path, Offset: c.now.Name.Start})
	if err != nil || symbol.External {
		return nil, nil, 0, err
	}
	files, err := q.FilesOf(ctx, symbol.References)
	name := c.now.Name.In(c.Now.Text)
	for _, ref := range symbol.References {
		in := files[ref.Path]
		if in == nil || ref.Related || in.Facts.DeclAt(ref.Span.Start) == nil {
			continue
		}
		declared := in.Facts.DeclAt(ref.Span.Start)
		for i := range in.Facts.Decls {
			o := &in.Facts.Decls[i]
			sibling := o.Scope == declared.Scope && o.Owner == declared.Owner && in.Language.Has(sdk.Overloads)
			if !o.IsCallable() || calledName(o) != name || o != declared && !sibling && (o.Kind != sdk.Constructor || !declared.Span.Contains(o.Span)) {
				continue
			}
			_, fits := bind(c.now.Args, passed(o))
			_, fitted := bind(c.old.Args, passed(o))
			if fits && len(c.old.Args) != len(c.now.Args) {
				return in, o, 0, err // nothing to mend
			}
			if fitted && trust[ref.Certainty] > belief {
				f, d, belief = in, o, trust[ref.Certainty]
			}
		}
	}
	return f, d, belief, err
}

// mendCallee gives a declaration the parameters that a changed call asks for.
func (q *inquiry) mendCallee(c changedCall, f *sdk.File, d *sdk.Decl, trust float64) {
	if trust == 0 || q.edited(f.Path, d.ParamList) {
		return
	}
	m := motive{fmt.Sprintf("the call of %s has other arguments in %s", calledName(d), c.Now.Where(c.now.Name.Start)), f.Where(d.NameSpan.Start), c.cause}
	params, skipped := passed(d), len(d.Params)-len(passed(d))
	bound, _ := bind(c.old.Args, params)
	items := text.ItemsOf(f.Text, spansOf(d.Params))
	confidence := fromCall
	if len(c.old.Args) == len(c.now.Args) { // a new order, which may as well mend the call
		items, confidence = items[:skipped], weakGuess
		for _, k := range c.from {
			items = append(items, text.Item{Text: spell(params[bound[k]], f), Was: skipped + bound[k]})
		}
		if len(items) != len(d.Params) {
			return
		}
		if !sameText(params[bound[c.from[0]]].Type, f, params[0].Type, f) {
			confidence = fromCall
		}
	}
	for k := range c.old.Args {
		if !slices.Contains(c.from, k) {
			items = slices.DeleteFunc(items, func(item text.Item) bool { return item.Was == skipped+bound[k] })
		}
	}
	for i, arg := range c.now.Args {
		if c.from[i] >= 0 {
			continue
		}
		param := paramFor(c.Now, arg, f, d)
		if param == "" {
			q.point(m, f, d.ParamList, needsEdit*trust)
			return
		}
		at := min(skipped+i, len(items))
		if arg.Keyword != "" {
			at = len(items)
			if last := len(params) - 1; last >= 0 && params[last].Kind == sdk.KeywordRest {
				at--
			}
		}
		items = slices.Insert(items, at, text.Item{Text: param, Was: -1})
	}
	for i, item := range items { // one that shared its type with the next may have lost it
		if item.Was >= 0 && (i+1 == len(items) || items[i+1].Was != item.Was+1) {
			items[i].Text = spell(d.Params[item.Was], f)
		}
	}
	if change, ok := text.Relist(f.Text, d.ParamList.Inside(), spansOf(d.Params), items); ok {
		q.suggest(m, f, change, confidence*trust)
	} else {
		q.point(m, f, d.ParamList, needsEdit*trust)
	}
}

// paramFor returns the parameter of d that takes an argument, or "" if its name or its type is unknown.
func paramFor(caller *sdk.File, arg sdk.Arg, f *sdk.File, d *sdk.Decl) string {
	name, written := arg.Keyword, ""
	tokens := text.Lex(caller.Text, arg.Value)
	last := tokens[len(tokens)-1]
	if use := caller.Facts.UseAt(last.Start); use != nil && !caller.Language.IsKeyword(last.Text) && (len(tokens) == 1 || use.Form == sdk.Member) {
		if name == "" {
			name = strings.TrimLeft(last.Text, "_")
			if parts := slices.Collect(text.Parts(name)); len(parts) > 0 && use.Form == sdk.Member { // Version gives version
				name = strings.ToLower(name[:parts[0].End]) + name[parts[0].End:]
			}
		}
		i := use.Decl
		if i < 0 {
			i = slices.IndexFunc(caller.Facts.Decls, func(o sdk.Decl) bool { return o.Name == last.Text && o.Kind == sdk.Field })
		}
		if i >= 0 {
			written = caller.Facts.Decls[i].Type.In(caller.Text)
		}
	}
	if arg.Keyword != "" && slices.ContainsFunc(d.Params, func(p sdk.Param) bool { return !p.Default.Empty() }) {
		return "" // it would need a default, which only the user knows
	}
	return declare(name, written, f, d)
}

// declare writes a parameter as those of d are written.
func declare(name, written string, f *sdk.File, d *sdk.Decl) string {
	typed := slices.ContainsFunc(d.Params, func(p sdk.Param) bool { return !p.Type.Empty() }) || !d.Type.Empty()
	switch {
	case name == "" || slices.ContainsFunc(d.Params, func(p sdk.Param) bool { return p.Name == name }):
		return ""
	case f.Language.Has(sdk.TypeAfterColon) && !typed:
		return name
	case written == "":
		return ""
	case f.Language.Has(sdk.TypeAfterColon):
		return name + ": " + written
	case f.Language.Has(sdk.TypeFirst):
		return written + " " + name
	}
	return name + " " + written
}

// passAlong makes a new argument that names nothing a parameter of the function that the call is in.
func (q *inquiry) passAlong(ctx context.Context, c changedCall, f *sdk.File, callee *sdk.Decl) error {
	function := c.Now.Facts.FunctionAt(c.now.Span.Start)
	for i, arg := range c.now.Args {
		name, use := arg.Value.In(c.Now.Text), c.Now.Facts.UseAt(arg.Value.Start)
		if function == nil || !function.IsCallable() || c.from[i] >= 0 || use == nil || use.Span != arg.Value || use.Decl >= 0 ||
			c.Now.Language.IsKeyword(name) || c.Now.Facts.ImportOf(name) != nil || strings.ToLower(name[:1]) != name[:1] {
			continue
		}
		symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: c.Now.Path, Offset: use.Start})
		if err != nil {
			return err
		}
		if len(symbol.References) > 0 || symbol.External {
			continue
		}
		param := declare(name, "", c.Now, function)
		if callee != nil {
			if bound, fits := bind(c.now.Args, passed(callee)); fits {
				p := passed(callee)[bound[i]]
				if param = declare(name, p.Type.In(f.Text), c.Now, function); p.Name == name && !p.Default.Empty() && param != "" {
					param += f.Text[max(p.Type.End, p.Span.Start+len(p.Name)):p.Default.End]
				}
			}
		}
		m := motive{fmt.Sprintf("%s is passed on in %s", name, c.Now.Where(use.Start)), c.Now.Where(function.NameSpan.Start), c.cause}
		at := len(function.Params)
		for at > 0 && function.Params[at-1].Kind != sdk.Receiver && !required(function.Params[at-1]) && (!strings.Contains(param, "=") || function.Params[at-1].Default.Empty()) {
			at--
		}
		spans := spansOf(function.Params)
		items := slices.Insert(text.ItemsOf(c.Now.Text, spans), at, text.Item{Text: param, Was: -1})
		if change, ok := text.Relist(c.Now.Text, function.ParamList.Inside(), spans, items); ok && param != "" {
			q.suggest(m, c.Now, change, fromCall)
		} else {
			q.point(m, c.Now, function.ParamList, mayNeedEdit)
		}
	}
	return nil
}
