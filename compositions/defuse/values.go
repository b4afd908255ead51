package defuse

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the argument for a new parameter.

// A value is a new argument. Its text is "" if none was found.
type value struct {
	text    string
	keyword bool
	belief  belief
}

// A doneCall has followed the signature, by the edit with an ID.
type doneCall struct {
	caller
	edit int
}

// A precedent is an argument that the user has given for a new parameter.
type precedent struct {
	caller
	arg     sdk.Arg
	keyword bool // they chose to name the parameter
	count   int  // how many calls have this value
}

// precedentsIn returns for each parameter the values that the user has chosen. An accepted suggestion is no
// choice, and must not change the others. So what the scope gives anyway is left out, and each value counts where
// it was first written.
func precedentsIn(s *signature, done []doneCall) [][]precedent {
	precedents := make([][]precedent, len(s.is))
	slices.SortStableFunc(done, func(a, b doneCall) int { return a.edit - b.edit })
	for _, c := range done {
		bound, fits := bind(c.Args, s.is)
		if !fits || s.obstacle(c.caller) != "" {
			continue
		}
		for i, k := range bound {
			p, arg := s.is[k], c.Args[i]
			// After another keyword, or where the parameter takes nothing else, a keyword is no choice.
			forced := required(p) && (p.Kind == sdk.KeywordOnly || i > 0 && c.Args[i-1].Keyword != "")
			keyword := arg.Keyword != "" && !forced
			if required(p) && !keyword && s.valueInScope(p, c.caller, i).text == arg.Value.In(c.file.Text) {
				continue
			}
			at := slices.IndexFunc(precedents[k], func(o precedent) bool {
				return sameText(o.arg.Value, o.file, arg.Value, c.file)
			})
			if at >= 0 {
				precedents[k][at].count++
			} else {
				precedents[k] = append(precedents[k], precedent{c.caller, arg, keyword, 1})
			}
		}
	}
	return precedents
}

// valueFor returns what to pass for the kth parameter.
func (q *inquiry) valueFor(s *signature, k int, c caller, precedents []precedent) value {
	p := s.is[k]
	keyword := slices.ContainsFunc(precedents, func(o precedent) bool { return o.keyword }) ||
		len(precedents) == 0 && !required(p) && c.file.Language.Has(sdk.KeywordArguments)
	namesake := variableNamed(c, p.Name)
	if !required(p) && namesake != nil && q.edited(c.file.Path, namesake.NameSpan) { // it is being passed along a chain
		return value{p.Name, keyword, fromScope.guessIf(!q.isNewParameter(c.file, namesake))}
	}
	var v value
	if required(p) {
		v = s.valueInScope(p, c, -1)
	}
	// Of the precedents that can be written here, the nearest counts.
	var best *precedent
	for n := range precedents {
		if o := &precedents[n]; portable(*o, c) && (best == nil || distance(o.caller, c) < distance(best.caller, c)) {
			best = o
		}
	}
	if best != nil && (namesake == nil || best.file.Path == c.file.Path || !isConstant(*best)) {
		if copied := best.valueAt(c, p, len(precedents) == 1); copied.text != v.text || v.belief.guess {
			v = copied
		}
	}
	v.keyword = keyword
	return v
}

// isNewParameter reports whether the user has just given a function the parameter d.
func (q *inquiry) isNewParameter(f *sdk.File, d *sdk.Decl) bool {
	r, revised := q.revisionOf(f.Path)
	function := f.Facts.FunctionAt(d.NameSpan.Start)
	if !revised || d.Kind != sdk.Parameter || function == nil {
		return false
	}
	old := counterpart(r, function)
	return old != nil && !slices.ContainsFunc(old.Params, func(p sdk.Param) bool { return p.Name == d.Name })
}

// valueAt returns a precedent as the value at another call. Unanimous says that no call has another value.
func (o precedent) valueAt(c caller, p sdk.Param, unanimous bool) value {
	b := fromExample
	if !required(p) {
		b.chance = optional.chance - 0.14 // so that it takes two calls that agree
	}
	if unanimous && o.count > 1 {
		b.chance += 0.15
	} else if !unanimous && o.file.Path != c.file.Path {
		b.chance -= 0.15
	}
	from, to := text.IndentAt(o.file.Text, o.Name.Start), text.IndentAt(c.file.Text, c.Name.Start)
	return value{text: strings.ReplaceAll(o.arg.Value.In(o.file.Text), "\n"+from, "\n"+to), belief: b}
}

// valueInScope returns the variable of the parameter's name, or else the only one of its type that the call does not
// pass yet. The argument with the index except does not count as passed.
func (s *signature) valueInScope(p sdk.Param, c caller, except int) value {
	if d := variableNamed(c, p.Name); d != nil {
		if c.file.Language.Name == rust {
			return s.moveOrBorrow(p, c, d)
		}
		// A static method cannot reach a field, and a variable of another type is another thing.
		otherType := !d.Type.Empty() && !p.Type.Empty() && !sameText(d.Type, c.file, p.Type, s.Now)
		return value{text: p.Name, belief: fromScope.guessIf(otherType || d.Kind == sdk.Field)}
	}
	written := strings.TrimLeft(p.Type.In(s.Now.Text), "*&")
	if p.Type.Empty() || s.Now.Language.IsKeyword(written) {
		return value{}
	}
	var passes []string
	for i, arg := range c.Args {
		if i != except {
			passes = append(passes, arg.Value.In(c.file.Text))
		}
	}
	fitting := slices.DeleteFunc(variablesAt(c), func(d *sdk.Decl) bool {
		holds := d.Type.Empty() && d.Holds != "" && strings.HasSuffix(written, d.Holds)
		return slices.Contains(passes, d.Name) || !holds && !sameText(d.Type, c.file, p.Type, s.Now)
	})
	if len(fitting) != 1 {
		return value{}
	}
	if c.file.Language.Name == rust {
		return value{text: s.moveOrBorrow(p, c, fitting[0]).text, belief: fromType}
	}
	return value{text: fitting[0].Name, belief: fromType}
}

func variableNamed(c caller, name string) *sdk.Decl {
	variables := variablesAt(c)
	if i := slices.IndexFunc(variables, func(d *sdk.Decl) bool { return d.Name == name }); i >= 0 && name != "_" {
		return variables[i]
	}
	return nil
}

// variablesAt returns the variables that a call can pass, the innermost first.
func variablesAt(c caller) []*sdk.Decl {
	f, at := c.file, c.Span.Start
	atTopLevel := !slices.ContainsFunc(f.Facts.Scopes, func(s sdk.Scope) bool {
		return s.Kind == sdk.FunctionScope && s.Has(at)
	})
	return slices.DeleteFunc(f.Facts.Visible(at), func(d *sdk.Decl) bool {
		switch d.Kind {
		case sdk.Variable: // the top level of a script runs in order, and `port = f()` has no port yet
			return d.Span.End > at && (atTopLevel && f.Language.Name != golang || d.Span.Has(at))
		case sdk.Field:
			return !f.Language.Has(sdk.ImplicitSelf)
		}
		return d.Kind != sdk.Parameter
	})
}

func distance(a, b caller) int {
	if a.file.Path != b.file.Path {
		return 1 << 30
	}
	return max(a.Name.Start-b.Name.Start, b.Name.Start-a.Name.Start)
}

// namesIn returns the plain names within a span.
func namesIn(f *sdk.File, span text.Span) []sdk.Use {
	return slices.DeleteFunc(slices.Clone(f.Facts.Uses), func(u sdk.Use) bool {
		return u.Form != sdk.Plain || !span.Contains(u.Span)
	})
}

func isConstant(p precedent) bool { return len(namesIn(p.file, p.arg.Value)) == 0 }

// portable reports whether each variable in a precedent is visible at another call too.
func portable(p precedent, at caller) bool {
	self := func(c caller) string {
		if d := c.file.Facts.FunctionAt(c.Name.Start); d != nil {
			return d.Owner
		}
		return ""
	}
	words := text.Words(p.arg.Value.In(p.file.Text))
	if slices.ContainsFunc(p.file.Language.Self, func(name string) bool { return words[name] }) &&
		self(p.caller) != self(at) {
		return false
	}
	return !slices.ContainsFunc(namesIn(p.file, p.arg.Value), func(u sdk.Use) bool {
		if u.Decl < 0 {
			return false
		}
		d := p.file.Facts.Decls[u.Decl]
		// A top-level name reaches another file of its package, and an import can be added there.
		shared := d.Scope == 0 &&
			(p.file.Path == at.file.Path || d.Kind == sdk.Imported || p.file.Language.Has(sdk.PackageScope))
		return !shared && !p.arg.Value.Contains(d.NameSpan) &&
			at.file.Facts.ImportOf(d.Name) == nil &&
			!slices.ContainsFunc(at.file.Facts.Visible(at.Span.Start), func(o *sdk.Decl) bool {
				return o.Name == d.Name
			})
	})
}
