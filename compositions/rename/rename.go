// Package rename finishes a rename that the user has begun by hand. It takes
// the new name back, asks what the old one referred to, and offers the new
// name at each of those places, unless that would change what the program does.
package rename

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Composition is the rename composition. It runs after every edit, because its vetoes and notices are needed most
// when no use is left to rename, which is when the invoker sees no reason to run it.
var Composition = sdk.Composition{
	Name: "rename", Version: sdk.Version, Run: run,
	Triggers: []sdk.Trigger{sdk.VariableRename, sdk.FunctionRename, sdk.EveryEdit},
}

// Each costs questions to the server, so only so many pairs of names are followed, and symbols for each.
const (
	maxRenamings = 5
	maxSymbols   = 4
)

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	var found []sdk.Suggestion
	followed := 0
	for _, r := range renamings(slices.Concat(pass.Edits, pass.Accepted)) {
		suggestions, err := r.suggest(ctx, pass)
		if err != nil {
			return nil, err
		}
		found = append(found, suggestions...)
		if slices.ContainsFunc(suggestions, func(s sdk.Suggestion) bool { return s.Kind != sdk.Veto }) {
			followed++
		}
		if followed == maxRenamings {
			break
		}
	}
	return found, nil
}

// suggest returns all that follows from one pair of names.
func (r *renaming) suggest(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	files, err := r.swappedFiles(ctx, pass)
	if err != nil {
		return nil, err
	}
	symbols, err := r.symbols(ctx, pass, files)
	if err != nil {
		return nil, err
	}
	found, err := r.followInBlock(ctx, pass, files)
	if err != nil {
		return nil, err
	}
	found = append(found, r.followPlaceholders(files)...)
	for _, s := range symbols {
		places, err := r.finish(ctx, pass, s, len(symbols) == 1)
		if err != nil {
			return nil, err
		}
		notices, err := r.moduleFileNotice(ctx, pass, s)
		if err != nil {
			return nil, err
		}
		found = slices.Concat(found, notices, places)
	}
	return found, nil
}

// swappedFiles returns the files in which the user has put the new name, by path.
func (r *renaming) swappedFiles(ctx context.Context, pass *sdk.Pass) (map[string]*sdk.File, error) {
	var places []sdk.Reference
	for _, w := range r.swaps {
		places = append(places, sdk.Reference{Path: w.Path})
	}
	return pass.FilesOf(ctx, places)
}

// symbols returns the things that the swaps rename.
func (r *renaming) symbols(ctx context.Context, pass *sdk.Pass, files map[string]*sdk.File) ([]*symbol, error) {
	candidates, err := r.candidates(ctx, pass, files)
	if err != nil {
		return nil, err
	}
	var asked, renamed []*symbol
	for _, s := range candidates {
		if len(asked) == maxSymbols {
			break
		}
		if slices.ContainsFunc(asked, func(other *symbol) bool { return other.covers(s.begun) }) {
			continue
		}
		if err := r.identify(ctx, pass, s); err != nil {
			return nil, err
		}
		asked = append(asked, s)
		meant := slices.ContainsFunc(r.swaps, func(w swap) bool { return !w.fromGuess && (w == s.begun || s.covers(w)) })
		if meant && s.belief > 0 {
			renamed = append(renamed, s)
		}
	}
	return renamed, nil
}

// candidates returns a symbol, not yet identified, for each swap in code. Those at declarations come first.
func (r *renaming) candidates(ctx context.Context, pass *sdk.Pass, files map[string]*sdk.File) ([]*symbol, error) {
	// Each pair of names costs a parse of its files as they were, and most swaps are part of a larger change.
	if !slices.ContainsFunc(r.swaps, func(w swap) bool { return w.mayRename(files[w.Path]) }) {
		return nil, nil
	}
	var declarations, guessed, uses []*symbol
	earlier := map[string]*sdk.File{}
	moved := map[string]offsets{}
	for _, w := range r.swaps {
		f := files[w.Path]
		if f == nil || f.Language.Name == "" || f.Facts.InProse(w.Span.Start) {
			continue
		}
		decl := f.Facts.DeclAt(w.Span.Start)
		// Apply all may have changed thousands of uses and imports. No rename begins at one of them.
		bulk := w.age >= len(pass.Edits) && (decl == nil || decl.Kind == sdk.Imported)
		if bulk || w.alias != "" && !w.isAlias(f, decl) {
			continue
		}
		s := &symbol{begun: w, file: f, decl: decl}
		if w.mayHaveDeclared(f) {
			if earlier[w.Path] == nil {
				before, err := r.before(ctx, pass, w.Path)
				if err != nil {
					return nil, err
				}
				earlier[w.Path] = before
				moved[w.Path] = r.offsetsIn(w.Path)
			}
			s.before = earlier[w.Path]
			s.was = s.before.Facts.DeclAt(moved[w.Path].before(w.Span.Start))
		}
		switch {
		case s.atDeclaration() && w.fromGuess:
			guessed = append(guessed, s)
		case s.atDeclaration():
			declarations = append(declarations, s)
		case w.fromGuess || f.Language.IsKeyword(r.now):
		case s.decl != nil || f.Facts.UseAt(w.Span.Start) != nil:
			uses = append(uses, s)
		}
	}
	slices.Reverse(uses) // the oldest stays the same while the user goes on, and so does the question
	return slices.Concat(declarations, guessed, uses), nil
}
