package defuse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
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
		for i := range r.Before.Facts.Decls {
			d := &r.Before.Facts.Decls[i]
			// What is local to the removed lines has gone with its uses.
			if !gone.Contains(d.NameSpan) || r.Now.Language.IsKeyword(d.Name) || gone.Contains(r.Before.Facts.Scopes[d.Scope].Span) && !d.IsMember() || q.redeclared(d, r) ||
				slices.ContainsFunc(e.Swaps(), func(s sdk.Swap) bool { return s.Old == d.Name && r.Now.Facts.DeclAt(s.Span.Start) != nil }) {
				continue
			}
			all = append(all, removal{r, d, e})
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
				return d.Scope == 0 && d.Kind != sdk.Imported && o.Kind != sdk.Imported && q.edited(r.Now.Path, o.NameSpan)
			}
			return r.Was(r.Now.Facts.Scopes[o.Scope].Span).Overlaps(scope) && o.Owner == d.Owner && (!d.IsCallable() || len(o.Params) == len(d.Params) || q.edited(r.Now.Path, o.NameSpan))
		})
	})
}

// imported reports whether a bare use of a member now stands for what its file imports, as with Java's static imports.
func (q *inquiry) imported(d *sdk.Decl, use sdk.Reference) bool {
	r, edited := q.revisionOf(use.Path)
	return edited && d.IsMember() && !strings.HasSuffix(r.Now.Text[:use.Span.Start], ".") &&
		slices.ContainsFunc(r.Now.Facts.Decls, func(o sdk.Decl) bool { return o.Kind == sdk.Imported && o.Name == d.Name })
}

// followRemovals points at the uses of what is no longer declared.
func (q *inquiry) followRemovals(ctx context.Context) error {
	var all []removal
	for _, r := range q.revisions {
		all = append(all, q.removalsOf(r)...)
	}
	for _, gone := range newestFirst(q, all, func(r removal) int { return r.edit.ID }) {
		path := gone.Now.Path
		symbol, err := q.References(ctx, sdk.SymbolQuestion{Path: path, Offset: gone.decl.NameSpan.Start, Undo: sdk.UndoAll(q.Edits, path), Undone: true})
		if err != nil {
			return err
		}
		local := gone.decl.Kind == sdk.Imported
		// An override leaves its uses to the method that it overrode.
		if !local && slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool { return ref.Declares && ref.Certainty >= sdk.Likely }) {
			continue
		}
		m := motive{reason: fmt.Sprintf("%s was removed in %s", gone.decl.Name, gone.Now.Where(gone.edit.Span.Start)), cause: gone.edit.ID}
		for _, ref := range symbol.References {
			if ref.Certainty > sdk.Namesake && !ref.Declares && (!local || ref.Path == path) && !q.imported(gone.decl, ref) {
				confidence := needsEdit * trust[ref.Certainty]
				if ref.Certainty == sdk.Confirmed {
					confidence = orphaned
				}
				q.point(m, &sdk.File{Path: ref.Path}, ref.Span, confidence)
			}
		}
	}
	return nil
}
