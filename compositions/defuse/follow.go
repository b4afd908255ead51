package defuse

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the places that a new signature concerns.

// A usage is a place that names a changed function.
type usage struct {
	file      *sdk.File
	name      text.Span
	certainty sdk.Certainty
}

// place returns the belief for pointing at u. That needs less than a text does: it is enough that nothing else
// is known to have the name, and Apply all must not pass over such a call in silence.
func (u usage) place(b belief) belief {
	return belief{b.chance * trust[u.certainty], b.guess || u.certainty < sdk.Likely}
}

// followSignatures mends the callers and the related declarations of each changed function.
func (q *inquiry) followSignatures(ctx context.Context) error {
	var all []*signature
	for _, r := range q.revisions {
		all = append(all, signaturesOf(r)...)
	}
	// Methods that have changed alike count as one, and the first of them leads: the others have mostly followed it.
	slices.SortStableFunc(all, func(a, b *signature) int { return a.cause - b.cause })
	var families [][]*signature
	for _, s := range all {
		if i := slices.IndexFunc(families, func(family []*signature) bool { return family[0].changedLike(s) }); i >= 0 {
			families[i] = append(families[i], s)
		} else {
			families = append(families, []*signature{s})
		}
	}
	for _, family := range newestFirst(q, families, maxSignatures, func(f []*signature) int { return f[0].cause }) {
		for asked := 0; len(family) > 0 && asked < maxFollowed; asked++ {
			symbol, err := q.referencesTo(ctx, family[0], all)
			if err != nil {
				return err
			}
			refs := withoutNamesakes(symbol.References)
			q.nameWhatIsLeftOut(family[0], symbol)
			if err := q.follow(ctx, family[0], symbol.References); err != nil {
				return err
			}
			family = slices.DeleteFunc(family[1:], func(s *signature) bool { return s.isAmong(refs) })
		}
	}
	return nil
}

func (s *signature) changedLike(o *signature) bool {
	return s.now.IsMember() && o.now.IsMember() && s.now.Name == o.now.Name &&
		len(s.was) == len(o.was) && slices.Equal(s.from, o.from) && !s.resultChanged() && !o.resultChanged()
}

func (s *signature) isAmong(refs []sdk.Reference) bool {
	return slices.ContainsFunc(refs, func(ref sdk.Reference) bool {
		return ref.Path == s.Now.Path && ref.Span == s.now.NameSpan && ref.Certainty >= sdk.Scoped
	})
}

// referencesTo asks about the function as it was, and with it the others of its name that have changed.
func (q *inquiry) referencesTo(ctx context.Context, s *signature, all []*signature) (sdk.Symbol, error) {
	var undo []sdk.Change
	restore := func(o *signature, now, old text.Span) {
		undo = append(undo, sdk.Change{Path: o.Now.Path, Change: text.Change{Span: now, Text: old.In(o.Before.Text)}})
	}
	for _, o := range all {
		if o.now.Name != s.now.Name {
			continue
		}
		restore(o, o.now.ParamList, o.old.ParamList)
		if !o.now.Type.Empty() && !o.old.Type.Empty() {
			restore(o, o.now.Type, o.old.Type)
		}
	}
	name := s.now.NameSpan
	class := s.Now.Facts.Enclosing(name.Start, sdk.Type)
	if s.now.Kind == sdk.Constructor && s.now.Name != s.now.Owner && class != nil {
		name, undo = class.NameSpan, nil
	}
	return q.References(ctx, sdk.SymbolQuestion{Path: s.Now.Path, Offset: name.Start, Undo: undo})
}

func (q *inquiry) references(ctx context.Context, question sdk.SymbolQuestion) ([]sdk.Reference, error) {
	symbol, err := q.References(ctx, question)
	return withoutNamesakes(symbol.References), err
}

func withoutNamesakes(refs []sdk.Reference) []sdk.Reference {
	return slices.DeleteFunc(slices.Clone(refs), func(ref sdk.Reference) bool { return ref.Certainty == sdk.Namesake })
}

// nameWhatIsLeftOut tells the user of the files that may have calls which get no suggestion.
func (q *inquiry) nameWhatIsLeftOut(s *signature, symbol sdk.Symbol) {
	const maxNamed = 3
	var parts []string
	for _, f := range symbol.LeftOut[:min(len(symbol.LeftOut), maxNamed)] {
		parts = append(parts, fmt.Sprintf("%s, which %s", filepath.Base(f.Path), f.Reason))
	}
	if symbol.Incomplete || len(symbol.LeftOut) > maxNamed {
		parts = append(parts, "more files: search for the rest")
	}
	if len(parts) > 0 && s.breaksCalls() {
		q.notify(s, fmt.Sprintf("%s may also be called in %s", calledName(s.now), strings.Join(parts, "; in ")))
	}
}

// notify shows a message at a signature.
func (q *inquiry) notify(s *signature, message string) {
	q.add(sdk.Notice, motive{reason: message, cause: s.cause}, s.Now.Path, text.Change{Span: s.now.NameSpan}, deduced)
}

// follow makes the suggestions for one signature.
func (q *inquiry) follow(ctx context.Context, s *signature, all []sdk.Reference) error {
	refs := withoutNamesakes(all)
	q.followed[calledName(s.now)] = true
	files, err := q.FilesOf(ctx, refs)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		f := files[ref.Path]
		if f == nil {
			continue
		}
		if d := f.Facts.DeclAt(ref.Span.Start); d != nil && s.isRelated(d, ref) {
			s.owners = append(s.owners, d.Owner)
			q.mendRelated(s, f, d, ref.Certainty)
		}
	}
	usages := usagesOf(refs, files)
	if s.now.Kind == sdk.Constructor {
		if usages, err = q.withIndirectConstructions(ctx, s, usages); err != nil {
			return err
		}
	}
	var callers []caller
	for _, u := range usages {
		if call := u.file.Facts.CallAt(u.name.Start); call != nil {
			callers = append(callers, caller{u, call})
		} else {
			q.pointAtOtherUse(s, u)
		}
	}
	if done := q.mendCallers(s, callers); len(done) > 0 && s.breaksCalls() {
		if err := q.shieldNamesakes(ctx, s, all, precedentsIn(s, done)); err != nil {
			return err
		}
	}
	q.pointAtReturns(s)
	return q.pointAtMacros(ctx, s)
}

// shieldNamesakes keeps other sources from repeating a mended call at the calls of another function of that name.
func (q *inquiry) shieldNamesakes(
	ctx context.Context, s *signature, refs []sdk.Reference, precedents [][]precedent,
) error {
	const maxShielded = 100
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref sdk.Reference) bool { return ref.Certainty != sdk.Namesake })
	refs = refs[:min(len(refs), maxShielded)]
	files, err := q.FilesOf(ctx, refs)
	for _, u := range usagesOf(refs, files) {
		c := caller{u, u.file.Facts.CallAt(u.name.Start)}
		if c.Call == nil {
			continue
		}
		targets := s.targetsOf(c.Args)
		if targets == nil {
			continue
		}
		list := q.argumentsFor(s, c, targets, precedents)
		if change, ok := c.relist(list); ok && !list.incomplete {
			q.veto(s.motive, c.file, change)
		}
	}
	return err
}

func usagesOf(refs []sdk.Reference, files map[string]*sdk.File) []usage {
	var all []usage
	for _, u := range sdk.Usages(refs, files) {
		all = append(all, usage{u.File, u.Name, u.Certainty})
	}
	return all
}
