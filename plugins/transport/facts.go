package transport

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// Tokens and uses are most of a file's facts, so they travel as rows of packed integers.
const (
	tokenWidth = 3
	useWidth   = 6
)

func each[A, B any](from []A, convert func(A) B) []B {
	if len(from) == 0 {
		return nil
	}
	to := make([]B, len(from))
	for i, a := range from {
		to[i] = convert(a)
	}
	return to
}

func retype[B, A ~string](from []A) []B { return each(from, func(a A) B { return B(a) }) }

func putSpan(s text.Span) *wire.Span {
	if s == (text.Span{}) {
		return nil
	}
	return &wire.Span{Start: int32(s.Start), End: int32(s.End)}
}

func getSpan(s *wire.Span) text.Span {
	return text.Span{Start: int(s.GetStart()), End: int(s.GetEnd())}
}

func putFacts(f *sdk.Facts) *wire.Facts {
	if f == nil {
		return nil
	}
	w := &wire.Facts{
		Errors: int32(f.Errors), Package: f.Package, Global: f.Global, Standalone: f.Standalone,
		Exports: each(f.Exports, putExport), Namespaces: each(f.Namespaces, putNamespace),
		Tokens: make([]int32, 0, tokenWidth*len(f.Tokens)), Uses: make([]int32, 0, useWidth*len(f.Uses)),
		Scopes: each(f.Scopes, func(s sdk.Scope) *wire.Scope {
			return &wire.Scope{Span: putSpan(s.Span), Kind: int32(s.Kind), Parent: int32(s.Parent)}
		}),
		Decls: each(f.Decls, func(d sdk.Decl) *wire.Decl {
			return &wire.Decl{
				Name: d.Name, NameSpan: putSpan(d.NameSpan), Span: putSpan(d.Span), Kind: int32(d.Kind), Scope: int32(d.Scope),
				Owner: d.Owner, Type: putSpan(d.Type), Holds: d.Holds, Doc: putSpan(d.Doc), Private: d.Private,
				Abstract: d.Abstract, Supers: d.Supers, ParamList: putSpan(d.ParamList), Shorthand: d.Shorthand,
				Common: d.Common, Sorts: uint64(d.Sorts),
				Params: each(d.Params, func(p sdk.Param) *wire.Param {
					return &wire.Param{Name: p.Name, Span: putSpan(p.Span), Type: putSpan(p.Type), Default: putSpan(p.Default), Kind: int32(p.Kind)}
				}),
			}
		}),
		Calls: each(f.Calls, func(c sdk.Call) *wire.Call {
			return &wire.Call{
				Name: putSpan(c.Name), Span: putSpan(c.Span), ArgList: putSpan(c.ArgList), ResultUsed: c.ResultUsed,
				Context: int32(c.Context), Around: putSpan(c.Around),
				Args: each(c.Args, func(a sdk.Arg) *wire.Arg {
					return &wire.Arg{Span: putSpan(a.Span), Value: putSpan(a.Value), Keyword: a.Keyword, Spread: a.Spread}
				}),
			}
		}),
		Imports: each(f.Imports, func(i sdk.Import) *wire.Import {
			return &wire.Import{
				Name: i.Name, Symbol: i.Symbol, Module: i.Module, Target: i.Target, Bound: i.Bound,
				Item: putSpan(i.Item), Statement: putSpan(i.Statement), List: putSpan(i.List), Alone: i.Alone,
			}
		}),
	}
	for _, t := range f.Tokens {
		w.Tokens = append(w.Tokens, int32(t.Start), int32(t.End), int32(t.Kind))
	}
	for _, u := range f.Uses {
		w.Uses = append(w.Uses, int32(u.Start), int32(u.End), int32(u.Form), int32(u.Decl), int32(u.Receiver.Start), int32(u.Receiver.End))
	}
	w.UseSorts = each(f.Uses, func(u sdk.Use) uint64 { return uint64(u.Sorts) })
	putLinks(w, f.Links)
	putFlow(w, f)
	putMarkup(w, f)
	return w
}

// A factsReader decodes facts and notes whether each span and index is in
// bounds, so that nothing downstream has to check an adapter's work.
type factsReader struct {
	size int
	bad  bool
}

func (r *factsReader) ends(start, end int32) text.Span {
	r.bad = r.bad || start < 0 || end < start || int(end) > r.size
	return text.Span{Start: int(start), End: int(end)}
}

func (r *factsReader) span(s *wire.Span) text.Span { return r.ends(s.GetStart(), s.GetEnd()) }

func (r *factsReader) index(i int32, least, count int) int {
	r.bad = r.bad || int(i) < least || int(i) >= count
	return int(i)
}

func getFacts(w *wire.Facts, size int) (*sdk.Facts, error) {
	r := factsReader{size: size, bad: len(w.Tokens)%tokenWidth != 0 || len(w.Uses)%useWidth != 0}
	scopes := 0
	f := &sdk.Facts{
		Errors: int(w.Errors), Package: w.Package, Global: w.Global, Standalone: w.Standalone,
		Links: r.links(w), Exports: each(w.Exports, r.export), Namespaces: each(w.Namespaces, r.namespace),
		Tokens: make([]sdk.Token, len(w.Tokens)/tokenWidth), Uses: make([]sdk.Use, len(w.Uses)/useWidth),
		Scopes: each(w.Scopes, func(s *wire.Scope) sdk.Scope {
			scopes++
			return sdk.Scope{Span: r.span(s.Span), Kind: sdk.ScopeKind(s.Kind), Parent: r.index(s.Parent, -1, scopes-1)}
		}),
		Decls: each(w.Decls, func(d *wire.Decl) sdk.Decl {
			return sdk.Decl{
				Name: d.Name, NameSpan: r.span(d.NameSpan), Span: r.span(d.Span), Kind: sdk.DeclKind(d.Kind),
				Scope: r.index(d.Scope, 0, len(w.Scopes)), Owner: d.Owner, Type: r.span(d.Type), Holds: d.Holds, Doc: r.span(d.Doc),
				Private: d.Private, Abstract: d.Abstract, Supers: d.Supers, ParamList: r.span(d.ParamList), Shorthand: d.Shorthand,
				Common: d.Common, Sorts: uint(d.Sorts),
				Params: each(d.Params, func(p *wire.Param) sdk.Param {
					return sdk.Param{Name: p.Name, Span: r.span(p.Span), Type: r.span(p.Type), Default: r.span(p.Default), Kind: sdk.ParamKind(p.Kind)}
				}),
			}
		}),
		Calls: each(w.Calls, func(c *wire.Call) sdk.Call {
			return sdk.Call{
				Name: r.span(c.Name), Span: r.span(c.Span), ArgList: r.span(c.ArgList), ResultUsed: c.ResultUsed,
				Context: sdk.CallContext(c.Context), Around: r.span(c.Around),
				Args: each(c.Args, func(a *wire.Arg) sdk.Arg {
					return sdk.Arg{Span: r.span(a.Span), Value: r.span(a.Value), Keyword: a.Keyword, Spread: a.Spread}
				}),
			}
		}),
		Imports: each(w.Imports, func(i *wire.Import) sdk.Import {
			return sdk.Import{
				Name: i.Name, Symbol: i.Symbol, Module: i.Module, Target: i.Target, Bound: i.Bound,
				Item: r.span(i.Item), Statement: r.span(i.Statement), List: r.span(i.List), Alone: i.Alone,
			}
		}),
	}
	for i := range f.Tokens {
		row := w.Tokens[i*tokenWidth:]
		f.Tokens[i] = sdk.Token{Span: r.ends(row[0], row[1]), Kind: sdk.TokenKind(row[2])}
	}
	for i := range f.Uses {
		row := w.Uses[i*useWidth:]
		f.Uses[i] = sdk.Use{Span: r.ends(row[0], row[1]), Form: sdk.Form(row[2]), Decl: r.index(row[3], -1, len(w.Decls)), Receiver: r.ends(row[4], row[5])}
	}
	for i := range min(len(f.Uses), len(w.UseSorts)) {
		f.Uses[i].Sorts = uint(w.UseSorts[i])
	}
	r.flow(f, w)
	r.markup(f, w)
	if r.bad {
		return nil, errOutOfBounds
	}
	return f, nil
}
