package defuse

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows the uses of a function whose arguments do not stand one for each parameter. They are pointed at.

// obstacle says why the arguments of a call cannot be matched with the old parameters, or returns "".
func (s *signature) obstacle(c caller) string {
	if hasExplicitReceiver(c.file, c.Call, s.now, s.owners) {
		return "this call passes the receiver as its first argument"
	}
	bound, _ := bind(c.Args, s.was)
	for i, arg := range c.Args {
		// What is spread into a variadic parameter that stays is one argument like any other.
		if arg.Spread && (bound[i] < 0 || spreadsKeywords(c.file, arg) || !slices.Contains(s.from, bound[i])) {
			return "this call spreads " + excerpt(c.file, arg.Span)
		}
	}
	if len(s.was) > 1 && mayPassResults(c) {
		return "this call may pass several results of " + excerpt(c.file, c.Args[0].Span)
	}
	return ""
}

// spares reports whether a call needs no change whatever its keywords are, as f(**options) when only the order is new.
func (s *signature) spares(c caller) bool {
	byPosition := func(arg sdk.Arg) bool { return arg.Keyword == "" && !spreadsKeywords(c.file, arg) }
	return !s.lostAny() && !s.demandsMore() && !slices.ContainsFunc(c.Args, byPosition)
}

func spreadsKeywords(f *sdk.File, arg sdk.Arg) bool {
	return strings.HasPrefix(arg.Span.In(f.Text), "**")
}

// mayPassResults reports whether a call has the form f(g()), in which Go gives f all the results of g.
func mayPassResults(c caller) bool {
	return c.file.Language.Name == golang && len(c.Args) == 1 && !c.Args[0].Spread &&
		strings.HasSuffix(c.Args[0].Span.In(c.file.Text), ")") && mayAct(c.file, c.Args[0].Span)
}

// hasExplicitReceiver reports whether a method is called through its type, as in Go's (*Cart).Add(cart, item)
// and Python's Cart.add(cart, item). Owners are further types that have the method.
func hasExplicitReceiver(f *sdk.File, call *sdk.Call, method *sdk.Decl, owners []string) bool {
	use := f.Facts.UseAt(call.Name.Start)
	if use != nil && f.Language.Has(sdk.UsingDirectives) { // an extension method may be called as a static one
		isExtension := len(passed(method)) < len(method.Params)
		return isExtension && (use.Form != sdk.Member || use.Receiver.In(f.Text) == method.Owner)
	}
	if use == nil || use.Form != sdk.Member || method.Owner == "" {
		return false
	}
	if f.Language.Has(sdk.ModuleTree) { // a path leads to a method only through a type or a trait
		return len(passed(method)) < len(method.Params) && strings.HasSuffix(f.Text[:use.Start], "::")
	}
	receiver := use.Receiver.In(f.Text)
	switch f.Language.Name {
	case golang:
		receiver, _, _ = strings.Cut(strings.Trim(receiver, "(*)"), "[")
		// In c.Cart.Add(item) it is the name of a field, and in shop.Cart.Add(cart, item) that of the type.
		qualified := strings.HasSuffix(f.Text[:use.Receiver.Start], ".")
		if qualified && f.Facts.ImportOf(f.Text[call.Span.Start:use.Receiver.Start-1]) == nil {
			return false
		}
		receiver = receiver[strings.LastIndexByte(receiver, '.')+1:]
	case python:
		// A static method has no receiver, and that of a class method is the class.
		if len(method.Params) == 0 || method.Params[0].Kind != sdk.Receiver || method.Params[0].Name == "cls" {
			return false
		}
		if call.Name.In(f.Text) != method.Name { // module.Cart(item) calls the constructor
			return false
		}
		isType := strings.HasPrefix(receiver, "type(") || receiver == "__class__" || receiver == "cls"
		if isType || isClassName(receiver) {
			return true
		}
	default:
		return false
	}
	base := f.Facts.UseAt(use.Receiver.Start)
	if base != nil && base.Decl >= 0 && f.Facts.Decls[base.Decl].Kind != sdk.Imported {
		return f.Facts.Decls[base.Decl].Kind == sdk.Type
	}
	return receiver == method.Owner || slices.Contains(owners, receiver)
}

// isClassName reports whether a name is written as Python's classes are.
func isClassName(name string) bool {
	name = strings.TrimLeft(name, "_")
	return text.IsName(name) && unicode.IsUpper([]rune(name)[0]) && strings.ToUpper(name) != name
}

// pointAtOtherUse points at a use that is no plain call, if the new signature may break it.
func (q *inquiry) pointAtOtherUse(s *signature, u usage) {
	if !s.breaksCalls() || u.certainty < sdk.Likely || q.changedSince(s, u) {
		return
	}
	f := u.file
	next := text.Texts(text.Lex(f.Text, text.Span{Start: u.name.End, End: text.LineEnd(f.Text, u.name.End)}))
	next = append(next, "", "")
	if s.now.Kind == sdk.Constructor || s.now.Kind == sdk.Type {
		if constructs(u, next) {
			q.point(s.but("this construction cannot be rewritten"), f, u.name, u.place(needsUser))
		}
		return
	}
	switch {
	case next[0] == "(" || next[0] == "[":
		q.point(s.but("this call cannot be rewritten"), f, u.name, u.place(needsUser))
	case next[0] == "." && slices.Contains([]string{"call", "apply", "bind"}, next[1]):
		q.point(s.but("here it gets its arguments through "+next[1]), f, u.name, u.place(needsUser))
	case next[0] == "." || next[0] == "=" || isExported(f, u.name):
	default:
		// A callback in JavaScript may ignore the last arguments, and a decorator may give a function any signature.
		harmless := f.Language.Name == typescript && !s.shifts() && (!s.demandsMore() || ignoresArity(f))
		decorated := s.now.Kind == sdk.Function && strings.HasPrefix(s.now.Span.In(s.Now.Text), "@")
		b := needsUser
		if harmless || decorated {
			b = mayNeedEdit
		}
		q.point(s.but("here it is passed as a value, and called elsewhere"), f, u.name, u.place(b))
	}
}

// constructs reports whether a use of a class, before some tokens, makes an object with no plain call:
// Cart::new, and in C++ `Cart cart(a)` and `: Cart(a)`.
func constructs(u usage, next []string) bool {
	if u.file.Language.Name != cFamily {
		return next[0] == "::" && next[1] == "new"
	}
	variable := u.file.Facts.DeclAt(u.name.End + 1)
	return next[0] == "(" || variable != nil && !variable.IsCallable() && (next[1] == "(" || next[1] == "{")
}

// changedSince reports whether the user has edited the line of a usage after the signature.
func (q *inquiry) changedSince(s *signature, u usage) bool {
	r, revised := q.revisionOf(u.file.Path)
	if !revised {
		return false
	}
	e, changed := r.EditAt(u.name)
	return changed && q.age(e.ID) < q.age(s.cause)
}

// isExported reports whether a name of JavaScript is only being exported as it is.
func isExported(f *sdk.File, name text.Span) bool {
	nested := slices.ContainsFunc(f.Facts.Scopes[1:], func(s sdk.Scope) bool { return s.Contains(name) })
	if f.Language.Name != typescript || nested {
		return false
	}
	// Its statement begins on the nearest line that is not indented.
	start := text.LineStart(f.Text, name.Start)
	for start > 0 && (text.IndentAt(f.Text, start) != "" || text.IsBlank(text.LineAt(f.Text, start).In(f.Text))) {
		start = text.LineStart(f.Text, start-1)
	}
	lead := text.Squeeze(strings.TrimPrefix(f.Text[start:name.Start], "\ufeff"))
	exports := slices.ContainsFunc([]string{"export {", "export default", "export =", "module.exports", "exports."},
		func(prefix string) bool { return strings.HasPrefix(lead, prefix) })
	return exports && !strings.Contains(lead, "(") && !strings.HasPrefix(f.Text[name.End:], " as ")
}

// pointAtMacros points at the calls in the bodies of C's macros, which are not parsed.
func (q *inquiry) pointAtMacros(ctx context.Context, s *signature) error {
	if s.Now.Language.Name != cFamily || !s.breaksCalls() {
		return nil
	}
	const maxFiles = 100
	hits, err := q.Search(ctx, sdk.Query{Words: []string{s.now.Name, "define"}, Near: s.Now.Path, Limit: maxFiles})
	if err != nil {
		return err
	}
	files, err := q.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths, Facts: true})
	for _, f := range files {
		if s.now.Private && f.Path != s.Now.Path {
			continue
		}
		for _, span := range text.Find(f.Text, s.now.Name) {
			u := usage{f, span, sdk.Scoped}
			t, _ := f.Facts.TokenAt(span.Start)
			inMacro := t.Kind == sdk.String && !strings.HasSuffix(t.In(f.Text), `"`)
			if inMacro && strings.HasPrefix(f.Text[span.End:], "(") && !q.changedSince(s, u) {
				q.point(s.but("this call is in a macro"), f, span, u.place(needsUser))
			}
		}
	}
	return err
}
