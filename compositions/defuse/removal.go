package defuse

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A removal is a declaration that an edit took away.
type removal struct {
	sdk.Revision
	decl *sdk.Decl // in Before
	edit sdk.Edit
}

func (q *inquiry) removalsOf(r sdk.Revision) []removal {
	var all []removal
	for _, e := range r.Edits {
		gone := r.Replaced(e)
		swaps := sync.OnceValue(e.Swaps)
		for i := range r.Before.Facts.Decls {
			d := &r.Before.Facts.Decls[i]
			if !gone.Contains(d.NameSpan) || r.Now.Language.IsKeyword(d.Name) {
				continue
			}
			// What is local to the removed lines has gone with its uses.
			local := gone.Contains(r.Before.Facts.Scopes[d.Scope].Span) && !d.IsMember()
			renamed := slices.ContainsFunc(swaps(), func(s sdk.Swap) bool {
				return s.Old == d.Name && r.Now.Facts.DeclAt(s.Span.Start) != nil
			})
			if !local && !renamed && !q.redeclared(d, r) && !isSetAnew(d, r) {
				all = append(all, removal{r, d, e})
			}
		}
	}
	return all
}

// redeclared reports whether an edit declares the name anew, as when the declaration is moved.
func (q *inquiry) redeclared(d *sdk.Decl, from sdk.Revision) bool {
	scope := from.Before.Facts.Scopes[d.Scope].Span
	return slices.ContainsFunc(q.revisions, func(r sdk.Revision) bool {
		return slices.ContainsFunc(r.Now.Facts.Decls, func(o sdk.Decl) bool {
			if o.Name != d.Name {
				return false
			}
			if r.Now.Path != from.Now.Path {
				return d.Scope == 0 && d.Kind != sdk.Imported && o.Kind != sdk.Imported &&
					q.edited(r.Now.Path, o.NameSpan)
			}
			return r.Was(r.Now.Facts.Scopes[o.Scope].Span).Overlaps(scope) && q.sameOwner(d, &o) &&
				(!d.IsCallable() || len(o.Params) == len(d.Params) || q.edited(r.Now.Path, o.NameSpan))
		})
	})
}

// isSetAnew reports whether an edit has begun to assign a field that has lost its declaration, as when
// constructor(public size) becomes `this.size = options.size`. The field then stays, and so do its uses.
func isSetAnew(d *sdk.Decl, r sdk.Revision) bool {
	assigns := func(code string) bool {
		return slices.ContainsFunc(r.Now.Language.Self, func(self string) bool {
			return strings.Contains(text.Squeeze(code), self+"."+d.Name+" = ")
		})
	}
	isField := d.Owner != "" && (d.Kind == sdk.Field || d.Kind == sdk.Parameter)
	return isField && slices.ContainsFunc(r.Edits, func(e sdk.Edit) bool { return assigns(e.After) && !assigns(e.Before) })
}

// sameOwner also holds for the members of a type that the user has renamed, as on the line `type A struct{ x int }`.
func (q *inquiry) sameOwner(was, is *sdk.Decl) bool {
	return was.Owner == is.Owner || slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool {
		renames := func(s sdk.Swap) bool { return s.Old == was.Owner && s.New == is.Owner }
		hasBoth := strings.Contains(e.Before, was.Owner) && strings.Contains(e.After, is.Owner) // which spares a diff
		return hasBoth && slices.ContainsFunc(e.Swaps(), renames)
	})
}

// imported reports whether a bare use of a member now stands for what its file imports, as with Java's static imports.
func (q *inquiry) imported(d *sdk.Decl, use sdk.Reference) bool {
	r, edited := q.revisionOf(use.Path)
	return edited && d.IsMember() && !strings.HasSuffix(r.Now.Text[:use.Span.Start], ".") &&
		slices.ContainsFunc(r.Now.Facts.Decls, func(o sdk.Decl) bool {
			return o.Kind == sdk.Imported && o.Name == d.Name
		})
}

// followRemovals points at the uses of what is no longer declared.
func (q *inquiry) followRemovals(ctx context.Context) error {
	var all []removal
	for _, r := range q.revisions {
		all = append(all, q.removalsOf(r)...)
	}
	// The variables that go as its uses are deleted must not crowd out the cause.
	isLocal := func(r removal) bool { return r.decl.Scope > 0 && !r.decl.IsMember() }
	locals := slices.DeleteFunc(slices.Clone(all), func(r removal) bool { return !isLocal(r) })
	causeOf := func(r removal) int { return r.edit.ID }
	for _, some := range [][]removal{slices.DeleteFunc(all, isLocal), locals} {
		for _, gone := range newestFirst(q, some, maxFollowed, causeOf) {
			if err := q.pointAtOrphans(ctx, gone); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *inquiry) pointAtOrphans(ctx context.Context, gone removal) error {
	path := gone.Now.Path
	refs, err := q.references(ctx, sdk.SymbolQuestion{
		Path: path, Offset: gone.decl.NameSpan.Start, Undo: sdk.UndoAll(q.Edits, path), Undone: true,
	})
	if err != nil {
		return err
	}
	imported := gone.decl.Kind == sdk.Imported
	// An override leaves its uses to the method that it overrode.
	declares := func(ref sdk.Reference) bool { return ref.Declares && ref.Certainty >= sdk.Likely }
	if !imported && slices.ContainsFunc(refs, declares) {
		return nil
	}
	refs = slices.DeleteFunc(refs, func(ref sdk.Reference) bool {
		// The keyword of a lost parameter goes when its call is rewritten.
		keyword := ref.Form == sdk.Label && gone.decl.Kind == sdk.Parameter
		return ref.Declares || keyword || imported && ref.Path != path || q.imported(gone.decl, ref)
	})
	refs = append(refs, gone.orphansInEdits()...)
	files, err := q.FilesOf(ctx, refs)
	reason := fmt.Sprintf("%s was removed in %s", gone.decl.Name, gone.Now.Where(gone.edit.Span.Start))
	m := motive{reason: reason, cause: gone.edit.ID}
	for _, ref := range refs {
		f := files[ref.Path]
		if f == nil {
			continue
		}
		b := needsEdit
		if ref.Certainty == sdk.Confirmed {
			b = orphaned
		}
		q.point(m, f, ref.Span, b.guessIf(gone.mayBeReplaced(f, ref)).at(ref.Certainty))
		q.protectArguments(m, f, ref.Span)
	}
	return err
}

// orphansInEdits returns the uses of a removed local that other edits have left in their lines.
// The host answers about the text before the edits, and leaves those lines out.
func (gone removal) orphansInEdits() []sdk.Reference {
	d, f := gone.decl, gone.Now
	if d.Scope == 0 || d.IsMember() {
		return nil
	}
	scope := gone.Before.Facts.Scopes[d.Scope].Span
	var refs []sdk.Reference
	for _, u := range f.Facts.Uses {
		if u.Form != sdk.Plain || u.Decl >= 0 || u.In(f.Text) != d.Name {
			continue
		}
		e, edited := gone.EditAt(u.Span)
		if edited && e.ID != gone.edit.ID && scope.Overlaps(gone.Replaced(e)) && text.Words(e.Before)[d.Name] {
			refs = append(refs, sdk.Reference{Path: f.Path, Span: u.Span, Certainty: sdk.Scoped})
		}
	}
	return refs
}

// mayBeReplaced reports whether a use may still work, since something else can now stand behind its name.
func (gone removal) mayBeReplaced(f *sdk.File, ref sdk.Reference) bool {
	d, language := gone.decl, f.Language
	use := f.Facts.UseAt(ref.Span.Start)
	switch {
	case f.Facts.InProse(ref.Span.Start):
		return true
	case use != nil && use.Decl >= 0 && (d.Scope > 0 || d.Kind == sdk.Imported): // it was hiding another
		return true
	case d.Kind == sdk.Imported: // a wildcard or the package may give it
		return language.Has(sdk.PackageScope) && !language.Has(sdk.PackageIsFolder) ||
			slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool { return i.Name == "" && i.Symbol == "" })
	case d.Kind == sdk.Field && language.Has(sdk.DynamicMembers): // any assignment makes one
		return true
	}
	// A library's class may have the member too.
	owner := gone.Before.Facts.Enclosing(d.NameSpan.Start-1, sdk.Type)
	return d.Kind == sdk.Constructor || d.IsMember() && owner != nil && len(owner.Supers) > 0 && !d.Private
}

// protectArguments keeps other sources from deleting the call of a removed function if an argument may do something.
func (q *inquiry) protectArguments(m motive, f *sdk.File, name text.Span) {
	call := f.Facts.CallAt(name.Start)
	if call != nil && slices.ContainsFunc(call.Args, func(arg sdk.Arg) bool { return mayAct(f, arg.Value) }) {
		q.veto(m, f, text.Change{Span: text.WholeLines(f.Text, call.Span)})
	}
}
