package mention

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows a rename that the language server has made. Servers change the code, and leave the rest.

func serverRenames(ctx context.Context, pass *sdk.Pass) ([]change, error) {
	var all []change
	for _, rename := range pass.Renames {
		f, decl, err := renamedDeclaration(ctx, pass, rename)
		if err != nil {
			return nil, err
		}
		if decl == nil || !isKnownOutside(f, decl) || isTest(pass, f) {
			continue
		}
		s := newSymbol(f, decl, sdk.Swap{Old: rename.Old, New: rename.New})
		s.byServer = true
		all = append(all, change{
			old: rename.Old, now: rename.New, path: f.Path, span: decl.NameSpan, cause: rename.ID, subject: s,
			reason: fmt.Sprintf("%s was renamed to %s in %s", rename.Old, rename.New, f.Where(decl.NameSpan.Start)),
		})
	}
	return all, nil
}

// renamedDeclaration returns the declaration that has the new name. It is nil if the rename has been undone.
func renamedDeclaration(ctx context.Context, pass *sdk.Pass, rename sdk.ServerRename) (*sdk.File, *sdk.Decl, error) {
	f, err := pass.File(ctx, rename.Path)
	if err != nil {
		return nil, nil, err
	}
	names := slices.DeleteFunc(text.Find(f.Text, rename.New), func(name text.Span) bool {
		return f.Facts.InProse(name.Start)
	})
	if len(names) == 0 {
		return nil, nil, nil
	}
	distance := func(name text.Span) int { return max(name.Start-rename.Offset, rename.Offset-name.Start) }
	nearest := slices.MinFunc(names, func(a, b text.Span) int { return distance(a) - distance(b) })
	if decl := f.Facts.DeclAt(nearest.Start); decl != nil && decl.Kind != sdk.Imported {
		return f, decl, nil
	}
	symbol, err := pass.Definition(ctx, sdk.SymbolQuestion{Path: f.Path, Offset: nearest.Start})
	if err != nil {
		return nil, nil, err
	}
	files, err := pass.FilesOf(ctx, symbol.References)
	for _, ref := range symbol.References {
		if in := files[ref.Path]; in != nil && ref.Certainty >= sdk.Likely {
			if decl := in.Facts.DeclAt(ref.Span.Start); decl != nil && decl.Name == rename.New {
				return in, decl, err
			}
		}
	}
	return nil, nil, err
}
