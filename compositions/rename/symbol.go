package rename

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A symbol is one thing that is being renamed.
type symbol struct {
	sdk.Symbol
	begun swap // at its declaration, if the user has been there
	// file is that of begun, and before is the same with the swaps taken back.
	// before is nil where the name cannot have declared anything.
	file, before *sdk.File
	// decl and was are what the name at begun declares in those two, or nil.
	decl, was *sdk.Decl

	belief float64 // that this is a rename at all
	// unsure says that the user may well mean something else, so that nothing can be deduced.
	unsure bool
	// rebound says that an import now names something else, which concerns only its own file.
	rebound bool

	places       map[place]bool       // for covers
	files        map[string]*sdk.File // those of the references, by path
	declarations []declaration        // imports apart
}

// A declaration is one in a certain file.
type declaration struct {
	*sdk.Decl
	file *sdk.File
}

func (d declaration) where() string { return d.file.Where(d.NameSpan.Start) }

// atDeclaration reports whether the user has changed the name where it is declared. It may declare nothing any
// more, if the new name is reserved, or if the line now assigns to a variable that has that name already.
func (s *symbol) atDeclaration() bool {
	d := s.decl
	if d == nil {
		d = s.was
	}
	return d != nil && d.Kind != sdk.Imported
}

// covers reports whether a swap is at a place that may name the symbol.
func (s *symbol) covers(w swap) bool {
	if s.places == nil {
		s.places = make(map[place]bool, len(s.References))
		for _, ref := range s.References {
			s.places[place{ref.Path, ref.Span}] = ref.Certainty >= sdk.Possible
		}
	}
	return s.places[place{w.Path, w.Span}]
}

// load reads the files of the references, and finds the declarations in them.
func (s *symbol) load(ctx context.Context, pass *sdk.Pass) (err error) {
	if s.files, err = pass.FilesOf(ctx, s.References); err != nil {
		return err
	}
	s.References = slices.DeleteFunc(slices.Clone(s.References), func(ref sdk.Reference) bool {
		seesImport := ref.Path == s.begun.Path && (ref.Form == sdk.Plain || ref.Form == sdk.Shorthand)
		return s.files[ref.Path] == nil || s.rebound && !seesImport
	})
	for _, ref := range s.References {
		if !ref.Declares || ref.Certainty < sdk.Likely {
			continue
		}
		f := s.files[ref.Path]
		if d := f.Facts.DeclAt(ref.Span.Start); d != nil && d.Kind != sdk.Imported {
			s.declarations = append(s.declarations, declaration{d, f})
		}
	}
	return nil
}

// is reports whether any declaration of s passes a test.
func (s *symbol) is(test func(*sdk.Decl) bool) bool {
	return slices.ContainsFunc(s.declarations, func(d declaration) bool { return test(d.Decl) })
}

func (s *symbol) belongsTo(owner string) bool {
	return s.is(func(d *sdk.Decl) bool { return isMember(d) && d.Owner == owner })
}

// isMember reports whether d belongs to a type. C's functions are methods of an owner that has no name.
func isMember(d *sdk.Decl) bool {
	return d.Kind != sdk.Constructor && (text.IsName(d.Owner) || d.IsMember() && d.Owner == "")
}

func isTopLevel(d *sdk.Decl) bool {
	return d.Scope == 0 && !isMember(d) && d.Kind != sdk.Imported && d.Kind != sdk.Constructor
}

func isLocal(d *sdk.Decl) bool { return d.Scope > 0 && d.Owner == "" && !d.IsMember() }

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
