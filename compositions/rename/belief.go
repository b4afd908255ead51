package rename

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// How far a swap of names is believed to be a rename.
const (
	atDeclaration = 1.0
	// A function's line changed in other ways too, so it may be another function now.
	amidChanges = 0.85
	// An import was changed to something that exists; the file's uses must follow or go.
	atImport = 0.8
	// A use was changed to a name that exists nowhere. It may also be about to be written.
	atUse = 0.7
)

// weigh finds what the old name referred to, and how far the swap is a rename of it.
func (r *renaming) weigh(ctx context.Context, pass *sdk.Pass, s *symbol, undo []sdk.Change) (err error) {
	w := s.begun
	d := s.file.Facts.DeclAt(w.Span.Start)
	before, err := pass.File(ctx, w.Path, undo...)
	if err != nil {
		return err
	}
	was, _ := text.Move(w.Span, sdk.ChangesIn(undo, w.Path)...)
	question := sdk.SymbolQuestion{Path: w.Path, Offset: w.Span.Start}
	belief := atDeclaration
	switch {
	case d != nil && d.Kind != sdk.Imported:
		// With another type or value it is another thing, whose uses need more than its name.
		if before.Facts.DeclAt(was.Start) == nil || r.stillDeclared(pass.Edits, s.file, d) || !w.Alone && (!w.slight || !d.IsCallable()) || w.retypes(pass.Edits, s.file, d) {
			return nil
		}
		if !w.Alone {
			belief = amidChanges
		}
	case !w.Alone || d == nil && (!w.slight || resolvesLocally(s.file, w.Span)):
		return nil
	default:
		exists, err := r.exists(ctx, pass, s.file, question)
		if err != nil || exists && d == nil {
			return err
		}
		if belief, s.rebound = atUse, exists; s.rebound {
			belief = atImport
		}
	}
	question.Undo = undo
	if s.Symbol, err = pass.References(ctx, question); err != nil {
		return err
	}
	ours := slices.ContainsFunc(s.References, func(ref sdk.Reference) bool { return ref.Declares && ref.Certainty >= sdk.Scoped })
	switch {
	case d != nil && d.Kind == sdk.Imported && (s.rebound || !ours):
		if s.rebound = true; s.file.Facts.ImportOf(r.old) == nil {
			s.belief = atImport
		}
	case ours:
		s.belief = belief
	}
	return nil
}

// stillDeclared reports whether the old name lives on beside d, so that its uses still mean something.
func (r *renaming) stillDeclared(edits []sdk.Edit, f *sdk.File, d *sdk.Decl) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(o sdk.Decl) bool {
		written := slices.ContainsFunc(edits, func(e sdk.Edit) bool {
			return e.Path == f.Path && e.Span.Contains(o.NameSpan) && len(text.Find(e.Before, r.old)) <= len(text.Find(e.After, r.old))
		})
		return o.Name == r.old && o.Scope == d.Scope && o.Owner == d.Owner && written
	})
}

// retypes reports whether the swap's line also has another name in the type or
// the value of d, unless that is one which the user has renamed too.
func (w swap) retypes(edits []sdk.Edit, f *sdk.File, d *sdk.Decl) bool {
	var all []sdk.Swap
	for _, e := range edits {
		all = append(all, e.Swaps()...)
	}
	line := text.LineAt(f.Text, w.Span.Start)
	return slices.ContainsFunc(all, func(o sdk.Swap) bool {
		return o.Path == w.Path && line.Contains(o.Span) && d.Span.Contains(o.Span) && o.Old != w.Old &&
			!slices.ContainsFunc(all, func(p sdk.Swap) bool {
				return p.Old == o.Old && p.New == o.New && (p.Path != w.Path || f.Facts.DeclAt(p.Span.Start) != nil)
			})
	})
}

// writtenSince reports whether the user has brought the old name in at a place after the swap, and so means something else by it.
func (r *renaming) writtenSince(edits []sdk.Edit, w swap, ref sdk.Reference) bool {
	newer := edits[:slices.IndexFunc(edits, func(e sdk.Edit) bool { return e.ID == w.cause })]
	return slices.ContainsFunc(newer, func(e sdk.Edit) bool {
		swapped := len(slices.DeleteFunc(e.Swaps(), func(s sdk.Swap) bool { return s.Old != r.old }))
		return e.Path == ref.Path && e.Span.Contains(ref.Span) && len(text.Find(e.After, r.old))+swapped > len(text.Find(e.Before, r.old))
	})
}

func resolvesLocally(f *sdk.File, name text.Span) bool {
	use := f.Facts.UseAt(name.Start)
	return use.Decl >= 0 && f.Facts.Decls[use.Decl].Kind != sdk.Imported || use.Form == sdk.Plain && f.Facts.ImportOf(name.In(f.Text)) != nil
}

// exists reports whether the new name already means something at a place, or could with an import.
func (r *renaming) exists(ctx context.Context, pass *sdk.Pass, f *sdk.File, at sdk.SymbolQuestion) (bool, error) {
	now, err := pass.Definition(ctx, at)
	if err != nil || now.External || slices.ContainsFunc(now.References, func(ref sdk.Reference) bool { return ref.Path != at.Path || ref.Span.Start != at.Offset }) {
		return true, err
	}
	hits, err := pass.Search(ctx, sdk.Query{Words: []string{r.now}, Near: f.Path, Limit: 8})
	if err != nil {
		return false, err
	}
	holders, err := pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths, Facts: true})
	member := f.Facts.UseAt(at.Offset) != nil && f.Facts.UseAt(at.Offset).Form == sdk.Member
	return slices.ContainsFunc(holders, func(o *sdk.File) bool {
		return slices.ContainsFunc(text.Find(o.Text, r.now), func(span text.Span) bool {
			if slices.ContainsFunc(r.swaps, func(w swap) bool { return w.Path == o.Path && w.Span == span }) {
				return false
			}
			if d := o.Facts.DeclAt(span.Start); d != nil {
				return !member && d.Scope == 0 && !d.IsMember()
			}
			use := o.Facts.UseAt(span.Start)
			return member && !now.Answered && use != nil && use.Form == sdk.Member // perhaps a library's
		})
	}), err
}

// maxDoubts is how many places that syntax cannot tell apart the server is asked about, one by one.
const maxDoubts = 6

// tellApart finds the namesakes among such places. That a server does not list a place proves little
// where values have no declared type; that it leads from there to another declaration does.
func (s *symbol) tellApart(ctx context.Context, pass *sdk.Pass) error {
	ours := func(d sdk.Reference) bool {
		return slices.ContainsFunc(s.References, func(ref sdk.Reference) bool {
			return ref.Path == d.Path && ref.Span == d.Span && ref.Certainty >= sdk.Likely
		})
	}
	asked := 0
	for i, ref := range s.References {
		if !s.Answered || ref.Certainty != sdk.Possible || ref.Declares || asked == maxDoubts {
			continue
		}
		asked++
		meant, err := pass.Definition(ctx, sdk.SymbolQuestion{Path: ref.Path, Offset: ref.Span.Start})
		if err != nil {
			return err
		}
		confirmed := slices.DeleteFunc(meant.References, func(d sdk.Reference) bool {
			return d.Certainty != sdk.Confirmed || d.Path == ref.Path && d.Span == ref.Span
		})
		if len(confirmed) > 0 && !slices.ContainsFunc(confirmed, ours) {
			s.References[i].Certainty = sdk.Namesake
		}
	}
	return nil
}
