package results

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses the variable for the error of a call. It must not overwrite or hide an error that is still needed.

const errName = "err"

// An assignment is the left side of a statement whose value is a call. It is zero if the results are discarded.
type assignment struct {
	targets  []text.Span
	declares bool
	isVar    bool
	// unusual says that it has a type, or stands in a group of declarations.
	unusual bool
}

func assignmentOf(s site) assignment {
	f := s.File
	tokens := f.CodeIn(text.Span{Start: s.call.Around.Start, End: s.call.Span.Start})
	if len(tokens) < 2 {
		return assignment{unusual: true}
	}
	operator := tokens[len(tokens)-1].In(f.Text)
	a := assignment{isVar: tokens[0].In(f.Text) == "var", unusual: operator != "=" && operator != ":="}
	if a.declares = a.isVar || operator == ":="; a.isVar {
		tokens = tokens[1:]
	}
	depth, begins := 0, true
	for _, t := range tokens[:len(tokens)-1] {
		switch mark := t.In(f.Text); {
		case mark == "," && depth == 0:
			begins = true
			continue
		case mark == "(" || mark == "[":
			depth++
		case mark == ")" || mark == "]":
			depth--
		}
		if begins {
			a.targets = append(a.targets, t.Span)
		}
		a.targets[len(a.targets)-1].End = t.End
		a.unusual = a.unusual || a.isVar && !begins || !a.declares && f.Facts.DeclAt(t.Start) != nil
		begins = false
	}
	return a
}

func (a assignment) keepsNothing(f *sdk.File) bool {
	return !slices.ContainsFunc(a.targets, func(target text.Span) bool { return target.In(f.Text) != "_" })
}

func (a assignment) list(f *sdk.File) string {
	return a.targets[0].Join(a.targets[len(a.targets)-1]).In(f.Text)
}

// A variable is a name in one scope of a file.
type variable struct {
	path  string
	scope int
	name  string
}

// A choice is the variable for an error.
type choice struct {
	name   string
	exists bool // and so the statement only assigns to it
}

func (q *inquiry) variableFor(c *change, s site, a assignment) choice {
	f, statement := s.File, s.call.Around
	scope := scopeAt(f, statement.Start)
	declares := a.declares || a.keepsNothing(f)
	for n := 0; ; n++ {
		name := candidateName(c.now.Name, n)
		key := variable{f.Path, scope, name}
		if slices.ContainsFunc(a.targets, func(target text.Span) bool { return target.In(f.Text) == name }) {
			continue
		}
		if q.errors[key] {
			return choice{name, true}
		}
		prior := visible(f, name, statement.Start)
		switch {
		case prior != nil && isOwnScope(f, prior, scope), prior != nil && !declares && s.body.Contains(prior.NameSpan):
			if mayOverwrite(f, prior, statement, scope) {
				return choice{name, true}
			}
		case prior == nil || mayHide(f, prior, s, scope):
			q.errors[key] = true
			return choice{name, false}
		}
	}
}

// candidateName returns err, and then names such as priceErr and priceErr2.
func candidateName(function string, n int) string {
	if n == 0 {
		return errName
	}
	name := "callErr"
	if parts := text.LowerParts(function); len(parts) > 0 {
		name = parts[len(parts)-1] + "Err"
	}
	if n > 1 {
		name += strconv.Itoa(n)
	}
	return name
}

func scopeAt(f *sdk.File, offset int) int {
	for i, scope := range slices.Backward(f.Facts.Scopes) {
		if scope.Has(offset) {
			return i
		}
	}
	return 0
}

func visible(f *sdk.File, name string, offset int) *sdk.Decl {
	for _, d := range f.Facts.Visible(offset) {
		if d.Name == name && !d.IsMember() {
			return d
		}
	}
	return nil
}

// isOwnScope reports whether := in a scope would assign to d. A function's block is one scope with its parameters.
func isOwnScope(f *sdk.File, d *sdk.Decl, scope int) bool {
	return d.Scope == scope || d.Kind == sdk.Parameter && f.Facts.Scopes[scope].Parent == d.Scope
}

// mentions returns the uses of a variable within a span.
func mentions(f *sdk.File, d *sdk.Decl, span text.Span) []text.Span {
	var found []text.Span
	for _, word := range text.Find(span.In(f.Text), d.Name) {
		word = word.Shift(span.Start)
		if use := f.Facts.UseAt(word.Start); use != nil && use.Decl >= 0 && &f.Facts.Decls[use.Decl] == d {
			found = append(found, word)
		}
	}
	return found
}

// mayHide reports whether a new variable may hide an outer one for the rest of a scope.
func mayHide(f *sdk.File, outer *sdk.Decl, s site, scope int) bool {
	rest := text.Span{Start: s.call.Around.Start, End: f.Facts.Scopes[scope].End}
	returnsIt := s.body.Result.Contains(outer.NameSpan) && slices.ContainsFunc(s.body.Returns, func(r sdk.Return) bool {
		return len(r.Values) == 0 && rest.Contains(r.Span)
	})
	return !returnsIt && len(mentions(f, outer, rest)) == 0
}

// leaves matches the usual check, past which the error is nil.
var leaves = regexp.MustCompile(`!= nil \{[^{}]*(\{\}[^{}]*)*\b(return|continue|Fatalf?|panic)\b|require\.NoError\(`)

// mayOverwrite reports whether nothing needs the error that a variable holds at a statement.
func mayOverwrite(f *sdk.File, d *sdk.Decl, statement text.Span, scope int) bool {
	if written := d.Type.In(f.Text); written != "" && written != f.Language.Failure.Type {
		return false
	}
	isWrite := func(name text.Span) bool { return strings.HasSuffix(assignmentAfter(f, name), "=") }
	home := f.Facts.Scopes[d.Scope].Span
	later := mentions(f, d, text.Span{Start: statement.End, End: home.End})
	if len(later) > 0 && isWrite(later[0]) && scopeAt(f, later[0].Start) == scope {
		return true
	}
	lastWrite := d.NameSpan
	for _, name := range mentions(f, d, text.Span{Start: home.Start, End: statement.Start}) {
		if isWrite(name) {
			lastWrite = name
		}
	}
	if isWrite(lastWrite) {
		return leaves.MatchString(f.Text[lastWrite.End:statement.Start]) || len(later) == 0 && d.Kind != sdk.Parameter
	}
	// It has never been set, unless it is a parameter, or a loop comes back to this statement.
	body := f.Facts.BodyAt(d.NameSpan.Start)
	isParameter := d.Kind == sdk.Parameter && body != nil && !body.Result.Contains(d.NameSpan)
	return len(later) == 0 || !isParameter && isOwnScope(f, d, scope) && !strings.Contains(d.Span.In(f.Text), "=")
}

// assignmentAfter returns = or := if a name is the last target of an assignment, or else "".
func assignmentAfter(f *sdk.File, name text.Span) string {
	if operator := f.CodeAfter(name.End).In(f.Text); operator == "=" || operator == ":=" {
		return operator
	}
	return ""
}

// mendRedeclarations changes the later statements of a scope that would declare nothing new, once a call there has
// declared the variable for its error.
func (q *inquiry) mendRedeclarations(c *change, s site, name string, b belief) {
	f := s.File
	scope := scopeAt(f, s.call.Around.Start)
	for _, t := range f.CodeIn(text.Span{Start: s.call.Around.End, End: f.Facts.Scopes[scope].End}) {
		if t.In(f.Text) != name || t.Kind != sdk.Identifier || scopeAt(f, t.Start) != scope {
			continue
		}
		line := text.LineAt(f.Text, t.Start)
		others := f.CodeIn(text.Span{Start: line.Start, End: t.Start})
		declaresOther := slices.ContainsFunc(others, func(o sdk.Token) bool { return f.Facts.DeclAt(o.Start) != nil })
		switch {
		case text.Squeeze(line.In(f.Text)) == "var "+name+" error" && q.first(f, t.Start):
			q.suggest(c.motive, f, text.Change{Span: line}, b)
		case assignmentAfter(f, t.Span) == ":=" && !declaresOther && q.first(f, t.Start):
			q.suggest(c.motive, f, text.Change{Span: f.CodeAfter(t.End).Span, Text: "="}, b)
		}
	}
}
