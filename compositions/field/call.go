package field

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file adds a member to the arguments of a call, which the callee must take.

// call returns the call whose arguments the list is, or nil.
func (l *list) call() *sdk.Call {
	if l.kind != ofItems || !l.brackets.is("(") || len(l.before) == 0 {
		return nil
	}
	for i := range l.f.Facts.Calls {
		if call := &l.f.Facts.Calls[i]; call.ArgList == l.brackets.Span {
			return call
		}
	}
	// type(self)(a, b) calls something that has no name.
	if last := l.before[len(l.before)-1]; last.is("(") && last.End == l.brackets.Start {
		call := &sdk.Call{Name: l.before.span(), ArgList: l.brackets.Span}
		for _, item := range l.items {
			arg := sdk.Arg{Span: item.span()}
			if len(item) > 1 && item[1].is("=") {
				arg.Keyword = item[0].token
			}
			call.Args = append(call.Args, arg)
		}
		return call
	}
	return nil
}

// ownConstructor are the ways in which a class calls its constructor, beside its name.
var ownConstructor = []string{"cls", "__class__", "type(self)", "this", "self", "static", "Self", "constructor"}

func (l *list) fillCall(m *member, entries []entry, anchor entry) ([]text.Change, bool) {
	call := l.call()
	name := call.Name.In(l.f.Text)
	if slices.Contains(ownConstructor, name) {
		name = l.decl.Owner
	}
	callee := l.callee(name, m, len(call.Args))
	// A record takes its fields, and dict and Objects.hash take whatever they are given.
	takesFields := name == l.owner && l.function == nil && !l.hasConstructor()
	takesAny := name == "dict" || name == "replace" ||
		l.purpose.takesAny() && l.purpose != equality && len(membersOf(entries)) > 1
	switch {
	case callee != nil:
		return l.passTo(callee, m, entries)
	case name == "hash" && len(l.items) == 1 && isLikePython(l.f.Language): // it takes one tuple
		newEntry, ok := l.entryFor(m, entries)
		return []text.Change{{Span: anchor.span(), Text: "(" + anchor.span().In(l.f.Text) + ", " + newEntry + ")"}}, ok
	case takesFields || takesAny || l.purpose == hashing && name == "hash":
		newEntry, ok := l.entryFor(m, entries)
		anchor, isBefore := l.anchorFor(m, entries)
		return []text.Change{l.insert(newEntry, anchor, isBefore)}, ok
	}
	return nil, false
}

func (r *roster) hasConstructor() bool {
	return slices.ContainsFunc(r.file.Facts.Decls, func(d sdk.Decl) bool {
		return d.Kind == sdk.Constructor && d.Owner == r.owner
	})
}

// callee returns the function or constructor of some name that has a parameter for m, and room for more than n
// arguments. It is looked for in the list's file and in the roster's.
func (l *list) callee(name string, m *member, n int) *sdk.Decl {
	for _, f := range []*sdk.File{l.f, l.file} {
		for i := range f.Facts.Decls {
			d := &f.Facts.Decls[i]
			isNamed := d.Name == name ||
				d.Kind == sdk.Constructor && (d.Owner == name || slices.Contains(baseConstructor, name))
			params := namedParameters(d)
			takesMember := slices.ContainsFunc(params, func(p sdk.Param) bool { return keyOf(p.Name) == m.key })
			isItself := f.Path == l.f.Path && d.NameSpan == l.decl.NameSpan && d.Kind == sdk.Constructor
			if isNamed && takesMember && len(params) > n && !isItself && l.reaches(d) {
				return d
			}
		}
	}
	return nil
}

// baseConstructor are the ways in which a constructor calls that of its base.
var baseConstructor = []string{"super", "base", "__init__", "__construct"}

// reaches reports whether the list's call can mean a declaration of the name that it calls.
func (l *list) reaches(d *sdk.Decl) bool {
	name := l.call().Name
	if slices.Contains(baseConstructor, name.In(l.f.Text)) {
		class := l.f.Facts.Enclosing(name.Start, sdk.Type)
		return class != nil && slices.Contains(class.Supers, d.Owner)
	}
	// JSON.stringify is not the file's own stringify.
	use := l.f.Facts.UseAt(name.Start)
	return use == nil || use.Form != sdk.Member || d.Kind != sdk.Function
}

// passTo puts the argument for m where the callee takes it: by its position, or else with its keyword.
func (l *list) passTo(callee *sdk.Decl, m *member, entries []entry) ([]text.Change, bool) {
	args := l.call().Args
	params := namedParameters(callee)
	index := slices.IndexFunc(params, func(p sdk.Param) bool { return keyOf(p.Name) == m.key })
	positional := slices.IndexFunc(args, func(arg sdk.Arg) bool { return arg.Keyword != "" || arg.Spread })
	if positional < 0 {
		positional = len(args)
	}
	if len(args) != len(l.items) {
		return nil, false
	}
	hasKeyword := func(e entry) bool { return args[e.item].Keyword != "" }
	named := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !hasKeyword(e) })
	unnamed := slices.DeleteFunc(slices.Clone(entries), hasKeyword)
	byPosition := params[index].Kind != sdk.KeywordOnly &&
		(index < positional || index == positional && len(named) == 0)
	switch {
	case byPosition:
		newEntry, ok := l.entryFor(m, unnamed)
		at := max(index-1, 0)
		return []text.Change{l.insert(newEntry, entry{code: l.items[at], item: at}, index == 0)}, ok
	case len(named) > 0:
		newEntry, ok := l.entryFor(m, named)
		keyword, value, cut := strings.Cut(newEntry, cmp.Or(l.f.Language.KeywordMark, "="))
		if cut && text.IsName(keyword) {
			newEntry = l.f.Language.NamedArgument(params[index].Name, value)
		}
		anchor, isBefore := l.anchorFor(m, named)
		return []text.Change{l.insert(newEntry, anchor, isBefore)}, ok && hasKeyword(anchor)
	case l.f.Language.Has(sdk.KeywordArguments) && positional == len(args):
		newEntry, ok := l.entryFor(m, unnamed)
		last := entry{code: l.items[len(args)-1], item: len(args) - 1}
		return []text.Change{l.insert(l.f.Language.NamedArgument(params[index].Name, newEntry), last, false)}, ok
	}
	return nil, false
}
