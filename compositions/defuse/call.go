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
		c.pairArguments()
		if c.changesShape() {
			all = append(all, c)
		}
	}
	return all
}

func (c *changedCall) pairArguments() {
	for _, arg := range c.now.Args {
		k := -1
		for n, o := range c.old.Args {
			same := sameText(o.Span, c.Before, arg.Span, c.Now) || o.Keyword != "" && o.Keyword == arg.Keyword
			if k < 0 && same && !slices.Contains(c.from, n) {
				k = n
			}
		}
		c.from = append(c.from, k)
	}
}

// changesShape reports whether arguments have come, gone or changed places.
// Where one has only become another, the signature stays.
func (c *changedCall) changesShape() bool {
	kept := slices.DeleteFunc(slices.Clone(c.from), func(k int) bool { return k < 0 })
	was, is := len(c.old.Args), len(c.now.Args)
	return len(kept) == min(was, is) && (was != is || !slices.IsSorted(kept))
}

func (q *inquiry) followCalls(ctx context.Context) error {
	var all []changedCall
	for _, r := range q.revisions {
		all = append(all, changedCallsOf(r)...)
	}
	// The many calls that follow one signature must not crowd out the others.
	follows := func(c changedCall) bool { return q.followed[c.now.Name.In(c.Now.Text)] }
	following := slices.DeleteFunc(slices.Clone(all), func(c changedCall) bool { return !follows(c) })
	causeOf := func(c changedCall) int { return c.cause }
	others := newestFirst(q, slices.DeleteFunc(all, follows), maxFollowed, causeOf)
	all = slices.Concat(others, newestFirst(q, following, maxFollowed, causeOf))
	for _, c := range all {
		f, d, certainty, err := q.callee(ctx, c)
		if err != nil {
			return err
		}
		if d != nil {
			q.mendCallee(c, f, d, certainty)
		}
		if err := q.passAlong(ctx, c, f, d); err != nil {
			return err
		}
	}
	return nil
}

// callee returns the one declaration of the project that a call stands for, or stood for.
// The certainty is the lowest if that declaration takes the call as it is now.
func (q *inquiry) callee(ctx context.Context, c changedCall) (f *sdk.File, d *sdk.Decl, best sdk.Certainty, err error) {
	symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: c.Now.Path, Offset: c.now.Name.Start})
	if err != nil || symbol.External {
		return nil, nil, sdk.Namesake, err
	}
	files, err := q.FilesOf(ctx, symbol.References)
	name := c.now.Name.In(c.Now.Text)
	for _, ref := range symbol.References {
		in := files[ref.Path]
		if in == nil || ref.Related || in.Facts.DeclAt(ref.Span.Start) == nil {
			continue
		}
		for _, o := range callablesOf(in, in.Facts.DeclAt(ref.Span.Start), name) {
			_, fits := bind(c.now.Args, passed(o))
			_, fitted := bind(c.old.Args, passed(o))
			if fits && len(c.old.Args) != len(c.now.Args) {
				return in, o, sdk.Namesake, err
			}
			if fitted && ref.Certainty > best {
				f, d, best = in, o, ref.Certainty
			}
		}
	}
	return f, d, best, err
}

// callablesOf returns what a call by some name can reach through a declaration: itself, an overload or a constructor.
func callablesOf(f *sdk.File, declared *sdk.Decl, name string) []*sdk.Decl {
	var found []*sdk.Decl
	for i := range f.Facts.Decls {
		o := &f.Facts.Decls[i]
		overload := o.Scope == declared.Scope && o.Owner == declared.Owner && f.Language.Has(sdk.Overloads)
		constructor := o.Kind == sdk.Constructor && declared.Span.Contains(o.Span)
		if o.IsCallable() && calledName(o) == name && (o == declared || overload || constructor) {
			found = append(found, o)
		}
	}
	return found
}

// mendCallee gives a declaration the parameters that a changed call asks for.
func (q *inquiry) mendCallee(c changedCall, f *sdk.File, d *sdk.Decl, certainty sdk.Certainty) {
	if certainty == sdk.Namesake || q.edited(f.Path, d.ParamList) || hasExplicitReceiver(c.Now, c.now, d, nil) {
		return
	}
	reason := fmt.Sprintf("the call of %s has other arguments in %s", calledName(d), c.Now.Where(c.now.Name.Start))
	m := motive{reason, f.Where(d.NameSpan.Start), c.cause}
	var items []text.Item
	var b belief
	if len(c.old.Args) == len(c.now.Args) {
		if items, b = c.reorderedParams(f, d); len(items) != len(d.Params) {
			return
		}
	} else {
		items, b = c.resizedParams(f, d)
	}
	for i, item := range items { // one that shared its type with the next may have lost it
		if item.Was >= 0 && (i+1 == len(items) || items[i+1].Was != item.Was+1) {
			items[i].Text = spell(d.Params[item.Was], f)
		}
	}
	change, ok := text.Relist(f.Text, d.ParamList.Inside(), spansOf(d.Params), items)
	if ok && !slices.ContainsFunc(items, func(item text.Item) bool { return item.Text == "" }) {
		q.suggest(m, f, change, b.at(certainty))
	} else {
		q.point(m, f, d.ParamList, needsEdit.guessIf(b.guess || ignoresArity(f)).at(certainty))
	}
}

// reorderedParams returns the parameters of d in the call's new order, which may as well have mended the call.
func (c changedCall) reorderedParams(f *sdk.File, d *sdk.Decl) ([]text.Item, belief) {
	params, skipped := passed(d), len(d.Params)-len(passed(d))
	bound, _ := bind(c.old.Args, params)
	items := text.ItemsOf(f.Text, spansOf(d.Params[:skipped]))
	for _, k := range c.from {
		items = append(items, text.Item{Text: spell(params[bound[k]], f), Was: skipped + bound[k]})
	}
	if sameText(params[bound[c.from[0]]].Type, f, params[0].Type, f) {
		return items, weakGuess
	}
	return items, fromCall
}

// resizedParams returns the parameters of d for a call with more or fewer arguments.
// One that cannot be written has no text.
func (c changedCall) resizedParams(f *sdk.File, d *sdk.Decl) ([]text.Item, belief) {
	params, skipped := passed(d), len(d.Params)-len(passed(d))
	bound, _ := bind(c.old.Args, params)
	items, b := text.ItemsOf(f.Text, spansOf(d.Params)), passedByCall
	for k := range c.old.Args {
		if !slices.Contains(c.from, k) {
			items = slices.DeleteFunc(items, func(item text.Item) bool { return item.Was == skipped+bound[k] })
			b = fromCall
		}
	}
	for i, arg := range c.now.Args {
		if c.from[i] >= 0 {
			continue
		}
		if mentions(f, d, nameFor(c.Now, arg)) { // the parameter would hide what the body means by that name
			b = fromCall
		}
		at := min(skipped+i, len(items))
		if arg.Keyword != "" {
			at = len(items)
			if last := len(params) - 1; last >= 0 && params[last].Kind == sdk.KeywordRest {
				at--
			}
		}
		items = slices.Insert(items, at, text.Item{Text: paramFor(c.Now, arg, f, d), Was: -1})
	}
	return items, b
}

// variableIn returns the variable or the field that an argument consists of, or nil.
func variableIn(f *sdk.File, arg sdk.Arg) *sdk.Use {
	tokens := text.Lex(f.Text, arg.Value)
	if len(tokens) == 0 {
		return nil
	}
	last := tokens[len(tokens)-1]
	use := f.Facts.UseAt(last.Start)
	if use == nil || f.Language.IsKeyword(last.Text) || len(tokens) > 1 && use.Form != sdk.Member {
		return nil
	}
	return use
}

// nameFor returns the name of a parameter that takes an argument, or "" if the argument suggests none.
func nameFor(caller *sdk.File, arg sdk.Arg) string {
	use := variableIn(caller, arg)
	if arg.Keyword != "" || use == nil {
		return arg.Keyword
	}
	name := strings.TrimLeft(caller.NameOf(use), "_")
	if parts := slices.Collect(text.Parts(name)); len(parts) > 0 && use.Form == sdk.Member { // Version gives version
		return strings.ToLower(name[:parts[0].End]) + name[parts[0].End:]
	}
	return name
}

// paramFor returns the parameter of d that takes an argument, or "" if its name or its type is unknown.
func paramFor(caller *sdk.File, arg sdk.Arg, f *sdk.File, d *sdk.Decl) string {
	name, written := nameFor(caller, arg), ""
	if use := variableIn(caller, arg); use != nil {
		i := use.Decl
		if i < 0 {
			i = slices.IndexFunc(caller.Facts.Decls, func(o sdk.Decl) bool {
				return o.Name == caller.NameOf(use) && o.Kind == sdk.Field
			})
		}
		if i >= 0 {
			written = typeOf(caller, &caller.Facts.Decls[i])
		}
	}
	if arg.Keyword != "" && slices.ContainsFunc(d.Params, func(p sdk.Param) bool { return !p.Default.Empty() }) {
		return "" // it would need a default, which only the user knows
	}
	return declare(name, written, f, d)
}

// typeOf returns the written type of a variable. It is "" in C where a part of the type stands with the name,
// as in `char *name`, and where it is left to the compiler.
func typeOf(f *sdk.File, d *sdk.Decl) string {
	written := d.Type.In(f.Text)
	if !f.Language.Has(sdk.TypeFirst) || d.Type.Empty() || d.Type.End > d.NameSpan.Start {
		return written
	}
	partial := strings.ContainsAny(f.Text[d.Type.End:d.NameSpan.Start], "*&.") ||
		strings.HasPrefix(f.Text[d.NameSpan.End:], "[")
	if partial || written == "var" || written == "auto" {
		return ""
	}
	return written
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
	if function == nil || !function.IsCallable() {
		return nil
	}
	for i, arg := range c.now.Args {
		name, use := arg.Value.In(c.Now.Text), c.Now.Facts.UseAt(arg.Value.Start)
		if c.from[i] >= 0 || use == nil || use.Span != arg.Value || use.Decl >= 0 ||
			c.Now.Language.IsKeyword(name) || c.Now.Facts.ImportOf(name) != nil ||
			strings.ToLower(name[:1]) != name[:1] {
			continue
		}
		symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: c.Now.Path, Offset: use.Start})
		if err != nil {
			return err
		}
		if len(symbol.References) > 0 || symbol.External {
			continue
		}
		// The name may be that of a local which is yet to be written, unless the callee has only just gained it.
		param, b := declare(name, "", c.Now, function), fromCall
		if p, ok := parameterOf(c.now, i, callee); ok {
			param = declare(name, p.Type.In(f.Text), c.Now, function)
			if p.Name == name && !p.Default.Empty() && param != "" {
				param += f.Text[assignmentStart(f, p):p.Default.End]
			}
			if p.Name == name && q.edited(f.Path, p.Span) {
				b = passedByCall
			}
		}
		reason := fmt.Sprintf("%s is passed on in %s", name, c.Now.Where(use.Start))
		q.addParam(motive{reason, c.Now.Where(function.NameSpan.Start), c.cause}, c.Now, function, param, b)
	}
	return nil
}

// assignmentStart returns where the sign before the default of a parameter begins, with any space before it.
func assignmentStart(f *sdk.File, p sdk.Param) int {
	lead := strings.TrimRight(f.Text[:p.Default.Start], " \t\r\n")
	return len(strings.TrimRight(strings.TrimSuffix(lead, "="), " \t"))
}

// parameterOf returns the parameter that takes the ith argument of a call, if the callee is known and takes the call.
func parameterOf(call *sdk.Call, i int, callee *sdk.Decl) (sdk.Param, bool) {
	if callee == nil {
		return sdk.Param{}, false
	}
	bound, fits := bind(call.Args, passed(callee))
	if !fits {
		return sdk.Param{}, false
	}
	return passed(callee)[bound[i]], true
}

// addParam puts a parameter as far back as it can stand, or points at the list if it is "".
func (q *inquiry) addParam(m motive, f *sdk.File, function *sdk.Decl, param string, b belief) {
	mustFollow := func(p sdk.Param) bool {
		return p.Kind != sdk.Receiver && !required(p) && (!strings.Contains(param, "=") || p.Default.Empty())
	}
	at := len(function.Params)
	for at > 0 && mustFollow(function.Params[at-1]) {
		at--
	}
	spans := spansOf(function.Params)
	items := slices.Insert(text.ItemsOf(f.Text, spans), at, text.Item{Text: param, Was: -1})
	if change, ok := text.Relist(f.Text, function.ParamList.Inside(), spans, items); ok && param != "" {
		q.suggest(m, f, change, b)
	} else {
		q.point(m, f, function.ParamList, mayNeedEdit)
	}
}
