package rename

import (
	"context"
	"slices"
	"strings"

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

// mayRename reports whether a rename could be believed to begin at w. f is its file, or nil.
func (w swap) mayRename(f *sdk.File) bool {
	if f == nil || w.Alone {
		return f != nil
	}
	d := f.Facts.DeclAt(w.Span.Start)
	return w.slight && d != nil && d.IsCallable()
}

// mayHaveDeclared reports whether the old name may have been declared at w. Unless a keyword comes or goes, a swap
// leaves the syntax as it is, and only a name that is assigned or matched can turn from a declaration into a use.
func (w swap) mayHaveDeclared(f *sdk.File) bool {
	at := w.Span.Start
	hasKeyword := f.Language.IsKeyword(w.Old) || f.Language.IsKeyword(w.New)
	if hasKeyword || f.Facts.DeclAt(at) != nil || f.Facts.UseAt(at) == nil {
		return true
	}
	rest := f.Text[w.Span.End:]
	isReceiver := strings.HasPrefix(rest, ".") && text.IsWord(rest[1:])
	return !isReceiver && f.Facts.CallAt(at) == nil
}

// identify finds what the old name referred to, and how far the swap is a rename of it.
func (r *renaming) identify(ctx context.Context, pass *sdk.Pass, s *symbol) (err error) {
	question := sdk.SymbolQuestion{Path: s.begun.Path, Offset: s.begun.Span.Start}
	var belief float64
	if s.atDeclaration() {
		belief = r.beliefAtDeclaration(s)
	} else {
		belief, err = r.beliefAtUse(ctx, pass, s, question)
	}
	if err != nil || belief == 0 {
		return err
	}
	question.Undo = r.undo
	if s.Symbol, err = pass.References(ctx, question); err != nil {
		return err
	}
	ours := slices.ContainsFunc(s.References, func(ref sdk.Reference) bool {
		return ref.Declares && ref.Certainty >= sdk.Scoped
	})
	switch {
	case s.decl != nil && s.decl.Kind == sdk.Imported && (s.rebound || !ours):
		s.rebound = true
		s.unsure = !r.keepsImport(s)
		if s.file.Facts.ImportOf(r.old) == nil {
			s.belief = atImport
		}
	case ours:
		s.belief = belief
	}
	return nil
}

// keepsImport reports whether an import brings the same thing as before, under another name.
func (r *renaming) keepsImport(s *symbol) bool {
	was, is := s.before.Facts.ImportOf(r.old), s.file.Facts.ImportOf(r.now)
	return was != nil && is != nil && was.Module == is.Module && was.Symbol == is.Symbol
}

func (r *renaming) beliefAtDeclaration(s *symbol) float64 {
	w, d := s.begun, s.decl
	switch {
	case s.was == nil && w.Alone && r.repeatedVariable(s):
		return atDeclaration // it is followed up only to shield the other copy
	case s.was == nil:
		return 0
	case d == nil:
		// The line has become an assignment, or does not parse. It is a rename that clashes, unless the old name lives on.
		if !w.Alone || len(r.oldNameBeside(s.file, s.was)) > 0 {
			return 0
		}
		return atDeclaration
	case r.redeclared(s.file, d) || r.retypes(s):
		return 0
	case w.Alone:
		return atDeclaration
	case w.slight && d.IsCallable():
		return amidChanges
	}
	return 0
}

func (r *renaming) beliefAtUse(ctx context.Context, pass *sdk.Pass, s *symbol, at sdk.SymbolQuestion) (float64, error) {
	w, isImport := s.begun, s.decl != nil
	if !w.Alone || !isImport && (!w.slight || resolvesLocally(s.file, w.Span)) {
		return 0, nil
	}
	if w.alias != "" {
		s.rebound = true
		return atImport, nil
	}
	exists, err := r.exists(ctx, pass, s, at)
	switch {
	case err != nil || exists && !isImport:
		return 0, err
	case exists:
		s.rebound = true
		return atImport, nil
	}
	return atUse, nil
}

// oldNameBeside returns the declarations of f that have the old name in the scope and the type of d.
func (r *renaming) oldNameBeside(f *sdk.File, d *sdk.Decl) []*sdk.Decl {
	var found []*sdk.Decl
	for i := range f.Facts.Decls {
		if other := &f.Facts.Decls[i]; other.Name == r.old && other.Scope == d.Scope && other.Owner == d.Owner {
			found = append(found, other)
		}
	}
	return found
}

// redeclared reports whether the user has declared the old name anew beside d, so that its uses still mean something.
func (r *renaming) redeclared(f *sdk.File, d *sdk.Decl) bool {
	return slices.ContainsFunc(r.oldNameBeside(f, d), func(other *sdk.Decl) bool {
		return slices.ContainsFunc(r.edits, func(e edit) bool {
			return e.Path == f.Path && e.Span.Contains(other.NameSpan) &&
				len(text.Find(e.Before, r.old)) <= len(text.Find(e.After, r.old))
		})
	})
}

// retypes reports whether the swap's line also has another name in the type or the value of its declaration, unless
// that is one which the user has renamed too. It is then another thing, whose uses need more than its name.
func (r *renaming) retypes(s *symbol) bool {
	w, f := s.begun, s.file
	renamedToo := func(other sdk.Swap) bool {
		return slices.ContainsFunc(r.edits, func(e edit) bool {
			return slices.ContainsFunc(e.swaps, func(p sdk.Swap) bool {
				return p.Old == other.Old && p.New == other.New && (p.Path != w.Path || f.Facts.DeclAt(p.Span.Start) != nil)
			})
		})
	}
	line := text.LineAt(f.Text, w.Span.Start)
	return slices.ContainsFunc(r.edits[w.age].swaps, func(other sdk.Swap) bool {
		return line.Contains(other.Span) && s.decl.Span.Contains(other.Span) && other.Old != w.Old && !renamedToo(other)
	})
}

func resolvesLocally(f *sdk.File, name text.Span) bool {
	use := f.Facts.UseAt(name.Start)
	if use.Decl >= 0 && f.Facts.Decls[use.Decl].Kind != sdk.Imported {
		return true
	}
	return use.Form == sdk.Plain && f.Facts.ImportOf(name.In(f.Text)) != nil
}

// maxNewNameFiles is how many files are read to learn what the new name means already.
const maxNewNameFiles = 8

// exists reports whether the new name already means something at a use, or could with an import or a parameter.
// Where it may come from a library and no server can tell, it marks s as unsure.
func (r *renaming) exists(ctx context.Context, pass *sdk.Pass, s *symbol, at sdk.SymbolQuestion) (bool, error) {
	now, err := pass.Definition(ctx, at)
	if err != nil {
		return false, err
	}
	if now.External || slices.ContainsFunc(now.References, func(ref sdk.Reference) bool {
		return ref.Path != at.Path || ref.Span.Start != at.Offset
	}) {
		return true, nil
	}
	holders, err := filesHolding(ctx, pass, sdk.Query{Words: []string{r.now}, Near: at.Path, Limit: maxNewNameFiles})
	if err != nil {
		return false, err
	}
	use := s.file.Facts.UseAt(at.Offset)
	member := use != nil && use.Form == sdk.Member
	written := r.writing(r.edits, r.now)
	for _, f := range holders {
		for _, span := range text.Find(f.Text, r.now) {
			d, other := f.Facts.DeclAt(span.Start), f.Facts.UseAt(span.Start)
			switch {
			case r.isSwapped(f.Path, span):
			case d != nil && !member && (d.Scope == 0 && !isMember(d) || written.contain(f.Path, span)):
				return true, nil
			case other == nil || now.Answered:
			case member && other.Form == sdk.Member: // perhaps a library's
				return true, nil
			case !member && other.Form == sdk.Plain && other.Decl < 0:
				s.unsure = true
			}
		}
	}
	if !now.Answered && !member && slices.ContainsFunc(s.file.Facts.Imports, isWildcard) {
		s.unsure = true
	}
	return false, nil
}

func isWildcard(i sdk.Import) bool { return i.Name == "" && i.Symbol == "" }
