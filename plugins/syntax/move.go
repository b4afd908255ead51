package syntax

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file moves the facts of an unchanged section from an earlier text to the present one. A new offset or index in
// [sdk.Facts] needs a line here; TestKeptFactsAreThoseOfAFirstParse fails without it.

// counts are the lengths of a builder's lists.
type counts struct {
	tokens, scopes, decls, uses, topUses, calls, links, assigned int
	bodies, switches, enums, requirements, imports               int
	// unmovable is the length of all the lists that are never moved. A section that adds to one is always visited.
	unmovable int
}

func (b *sectionBuilder) counts() counts {
	f := b.Facts
	return counts{
		tokens: len(f.Tokens), scopes: len(f.Scopes), decls: len(f.Decls), uses: len(f.Uses), topUses: len(b.topUses),
		calls: len(f.Calls), links: len(f.Links), assigned: len(b.assigned), bodies: len(f.Bodies),
		switches: len(f.Switches), enums: len(f.Enums), requirements: len(f.Requirements), imports: len(f.Imports),
		unmovable: len(f.Imports) + len(f.Exports) + len(f.Namespaces) + len(f.Markup) + len(f.Longhands),
	}
}

// reserve makes room for a little more than an earlier text needed, so that no long list is copied as it grows.
func (b *sectionBuilder) reserve(earlier *sectionBuilder) {
	b.sections = make(map[sectionKey]section, len(earlier.sections))
	b.names = make(map[binding][]int, len(earlier.sections))
	f, old := b.Facts, earlier.Facts
	reserveLike(&f.Tokens, old.Tokens)
	reserveLike(&f.Scopes, old.Scopes)
	reserveLike(&f.Decls, old.Decls)
	reserveLike(&f.Uses, old.Uses)
	reserveLike(&f.Calls, old.Calls)
	reserveLike(&f.Links, old.Links)
	reserveLike(&f.Bodies, old.Bodies)
	reserveLike(&b.from, earlier.from)
	reserveLike(&b.spaces, earlier.spaces)
	reserveLike(&b.topUses, earlier.topUses)
}

func reserveLike[T any](list *[]T, earlier []T) {
	*list = slices.Grow(*list, len(earlier)+len(earlier)/32)
}

// A displacement is how far a section has moved, in the text and in the lists that its facts have indices into.
type displacement struct{ bytes, scopes, decls int }

// move appends the facts that a section had in an earlier text.
func (b *sectionBuilder) move(earlier *sectionBuilder, old, now section) {
	from, to := old.from, old.to
	d := displacement{now.Start - old.Start, now.from.scopes - from.scopes, now.from.decls - from.decls}
	f, was := b.Facts, earlier.Facts
	f.Tokens = append(f.Tokens, was.Tokens[from.tokens:to.tokens]...)
	for i := now.from.tokens; i < len(f.Tokens); i++ { // most facts are tokens, so they are spared a call each
		f.Tokens[i].Span = f.Tokens[i].Shift(d.bytes)
	}
	f.Scopes = appendMoved(f.Scopes, was.Scopes[from.scopes:to.scopes], d.scope)
	f.Decls = appendMoved(f.Decls, was.Decls[from.decls:to.decls], d.decl)
	f.Uses = appendMoved(f.Uses, was.Uses[from.uses:to.uses], d.use)
	f.Calls = appendMoved(f.Calls, was.Calls[from.calls:to.calls], d.call)
	f.Links = appendMoved(f.Links, earlier.links[from.links:to.links], d.link)
	f.Bodies = appendMoved(f.Bodies, was.Bodies[from.bodies:to.bodies], d.body)
	f.Switches = appendMoved(f.Switches, was.Switches[from.switches:to.switches], d.choice)
	f.Enums = appendMoved(f.Enums, was.Enums[from.enums:to.enums], d.enum)
	f.Requirements = appendMoved(f.Requirements, was.Requirements[from.requirements:to.requirements], d.requirement)
	b.assigned = appendMoved(b.assigned, earlier.assigned[from.assigned:to.assigned], d.link)
	b.topUses = appendMoved(b.topUses, earlier.topUses[from.topUses:to.topUses], d.topUse)
	b.from = appendMoved(b.from, earlier.from[from.decls:to.decls], d.offset)
	b.spaces = append(b.spaces, earlier.spaces[from.decls:to.decls]...)
	// Other sections see only the names at the top of the file.
	for i := now.from.decls; i < len(f.Decls); i++ {
		if decl := &f.Decls[i]; decl.Scope == 0 && b.bindsPlainly(*decl) {
			key := binding{0, decl.Name}
			b.names[key] = append(b.names[key], i)
		}
	}
}

func appendMoved[T any](list, items []T, move func(*T)) []T {
	first := len(list)
	list = append(list, items...)
	for i := first; i < len(list); i++ {
		move(&list[i])
	}
	return list
}

// moveList replaces a list within a fact. The earlier facts may still be read, so theirs must not change.
func moveList[T any](d displacement, list *[]T, move func(*T)) {
	if d.bytes != 0 && len(*list) > 0 {
		*list = appendMoved(nil, *list, move)
	}
}

// offset leaves zero as it is, which stands for none.
func (d displacement) offset(at *int) {
	if *at != 0 {
		*at += d.bytes
	}
}

func (d displacement) span(s *text.Span) {
	d.offset(&s.Start)
	d.offset(&s.End)
}

func (d displacement) spans(all ...*text.Span) {
	for _, s := range all {
		d.span(s)
	}
}

// scopeIndex leaves the scope of the file as it is.
func (d displacement) scopeIndex(index *int) {
	if *index > 0 {
		*index += d.scopes
	}
}

func (d displacement) scope(s *sdk.Scope) {
	d.span(&s.Span)
	d.scopeIndex(&s.Parent)
}

func (d displacement) decl(decl *sdk.Decl) {
	d.spans(&decl.NameSpan, &decl.Span, &decl.Type, &decl.Doc, &decl.ParamList)
	d.scopeIndex(&decl.Scope)
	moveList(d, &decl.Params, func(p *sdk.Param) { d.spans(&p.Span, &p.Type, &p.Default) })
}

// use gives a [topUse] a wrong declaration, which [sectionBuilder.finish] replaces.
func (d displacement) use(u *sdk.Use) {
	d.span(&u.Span)
	d.span(&u.Receiver)
	if u.Decl >= 0 {
		u.Decl += d.decls
	}
}

func (d displacement) topUse(u *topUse) { d.offset(&u.start) }

func (d displacement) call(c *sdk.Call) {
	d.spans(&c.Name, &c.Span, &c.ArgList, &c.Around)
	moveList(d, &c.Args, func(a *sdk.Arg) { d.spans(&a.Span, &a.Value) })
}

func (d displacement) link(l *sdk.Link) {
	d.offset(&l.At)
	d.offset(&l.Origin.At)
	hasOffset := func(s sdk.Step) bool { return s.Kind == sdk.HandedBack }
	if slices.ContainsFunc(l.Origin.Steps, hasOffset) {
		moveList(d, &l.Origin.Steps, func(s *sdk.Step) {
			if hasOffset(*s) {
				d.offset(&s.Index)
			}
		})
	}
}

func (d displacement) body(b *sdk.Body) {
	d.spans(&b.Span, &b.Name, &b.Code, &b.Result)
	d.offset(&b.AsyncAt)
	moveList(d, &b.Results, func(r *sdk.Result) { d.spans(&r.Name, &r.Type) })
	moveList(d, &b.Returns, func(r *sdk.Return) {
		d.span(&r.Span)
		moveList(d, &r.Values, d.span)
	})
}

func (d displacement) choice(s *sdk.Switch) {
	d.span(&s.Span)
	moveList(d, &s.Arms, func(a *sdk.Arm) {
		d.span(&a.Span)
		d.offset(&a.Code)
		moveList(d, &a.Labels, d.span)
	})
}

func (d displacement) enum(e *sdk.Enum) {
	d.spans(&e.Span, &e.Name)
	moveList(d, &e.Cases, d.span)
}

func (d displacement) requirement(r *sdk.Requirement) { d.spans(&r.Name, &r.Signature) }
