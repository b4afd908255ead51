package diagnostics

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxNames = 6
	// So many files are read to learn how the project imports a name.
	maxModels = 8
)

func usedOutside(f *sdk.File, i *sdk.Import) bool {
	return slices.ContainsFunc(text.Find(f.Text, i.Name), func(s text.Span) bool {
		if use := f.Facts.UseAt(s.Start); use != nil {
			return use.Form == sdk.Shorthand || use.Form == sdk.Plain && (use.Decl < 0 || f.Facts.Decls[use.Decl].Kind == sdk.Imported)
		}
		// Documentation and quoted types can need an import too, but not where the build refuses one.
		marked := s.Start > 0 && strings.ContainsAny(f.Text[s.Start-1:s.Start], `"'{[<`) || strings.Contains(f.Text[text.LineStart(f.Text, s.Start):s.Start], "@")
		return !f.Facts.InImport(s.Start) && f.Facts.InProse(s.Start) && marked && !f.Language.Has(sdk.UnusedImportsFail)
	})
}

// unusedIn returns each import whose last use an edit has taken away, and that edit.
func unusedIn(r sdk.Revision) map[*sdk.Import]sdk.Edit {
	unused := map[*sdk.Import]sdk.Edit{}
	for k := range r.Now.Facts.Imports {
		i := &r.Now.Facts.Imports[k]
		at := slices.IndexFunc(r.Edits, func(e sdk.Edit) bool { return len(text.Find(e.Before, i.Name)) > len(text.Find(e.After, i.Name)) })
		if old := r.Before.Facts.ImportOf(i.Name); at >= 0 && old != nil && usedOutside(r.Before, old) && !usedOutside(r.Now, i) {
			unused[i] = r.Edits[at]
		}
	}
	return unused
}

func (q *inquiry) removeUnused(f *sdk.File, unused map[*sdk.Import]sdk.Edit) {
	all := importsWhere(f, func(i *sdk.Import) bool { return unused[i].ID != 0 && !q.handled[[2]string{f.Path, i.Name}] })
	for _, i := range all {
		q.handled[[2]string{f.Path, i.Name}] = true
		if change, ok := withoutImport(f, i, all); ok {
			q.found = append(q.found, sdk.Suggestion{
				Change: sdk.Change{Path: f.Path, Change: change}, Confidence: importUnused, Cause: unused[i].ID, Group: "imports of " + f.Path,
				Reason: fmt.Sprintf("the last use of %s went in %s", i.Name, f.Where(unused[i].Span.Start)),
			})
		}
	}
}

// addMissing offers an import for each name that the edits have brought in and
// that nothing declares. It reports whether the newest edit has one for which it knows none.
func (q *inquiry) addMissing(ctx context.Context, r sdk.Revision, unused map[*sdk.Import]sdk.Edit) (unknown bool, err error) {
	f := r.Now
	free := func(f *sdk.File, u sdk.Use) bool {
		name := u.In(f.Text)
		return (u.Form == sdk.Plain || u.Form == sdk.Shorthand) && u.Decl < 0 && !f.Language.IsKeyword(name) && f.Facts.ImportOf(name) == nil
	}
	seen := map[string]bool{}
	for _, u := range r.Before.Facts.Uses {
		if free(r.Before, u) { // it was there, by whatever means
			seen[u.In(r.Before.Text)] = true
		}
	}
	asked := 0
	for _, u := range f.Facts.Uses {
		name := u.In(f.Text)
		e, written := r.EditAt(u.Span)
		if !written || seen[name] || !free(f, u) || r.Before.Facts.ImportOf(name) != nil || asked == maxNames {
			continue
		}
		seen[name] = true
		asked++
		declared, err := q.declared(ctx, f, u)
		if err != nil {
			return false, err
		}
		if declared {
			continue
		}
		model, from, confidence, err := q.modelFor(ctx, f, name)
		if err != nil {
			return false, err
		}
		swaps := slices.DeleteFunc(e.Swaps(), func(s sdk.Swap) bool { return s.New != name })
		if model == nil {
			unknown = unknown || e.ID == q.Edits[0].ID && len(swaps) == 0
			if len(swaps) > 0 { // it may be a rename, which the import will follow
				q.handled[[2]string{f.Path, swaps[0].Old}] = true
			}
			continue
		}
		if !usedAlike(f, u, from) {
			continue
		}
		change, ok := withImport(f, model, from)
		// It takes the place of a name from the same module that is no longer needed.
		if spare := importsWhere(f, func(i *sdk.Import) bool {
			return unused[i].ID != 0 && i.Target == model.Target && !i.List.Empty() && i.Symbol != "" && !model.List.Empty() && !q.handled[[2]string{f.Path, i.Name}]
		}); len(spare) > 0 {
			change, ok = text.Change{Span: spare[0].Item, Text: model.Item.In(from.Text)}, true
			q.handled[[2]string{f.Path, spare[0].Name}] = true
		}
		if ok {
			q.handled[[2]string{f.Path, name}] = true
			q.found = append(q.found, sdk.Suggestion{
				Change: sdk.Change{Path: f.Path, Change: change}, Confidence: confidence, Cause: e.ID, Group: "imports of " + f.Path,
				Reason: fmt.Sprintf("%s is used in %s, and imported so in %s", name, f.Where(u.Start), from.Where(model.Item.Start)),
			})
		}
	}
	return unknown, nil
}

// usedAlike reports whether a use can be of what another file imports under the
// name, and not of a variable that is yet to be declared. A module is used for
// its members, and one with a plain word for a name must be known to have this one.
func usedAlike(f *sdk.File, u sdk.Use, from *sdk.File) bool {
	name := u.In(f.Text)
	i := from.Facts.ImportOf(name)
	if i.Symbol != "" || strings.ToLower(name) != name {
		return true
	}
	next := text.Lex(f.Text, text.Span{Start: u.End, End: text.LineEnd(f.Text, u.End)})
	if len(next) < 2 || next[0].Text != "." {
		return len(next) > 0 && next[0].Text == "(" && strings.Contains(from.Text, name+"(")
	}
	return !strings.HasPrefix(i.Module, ".") || strings.Contains(from.Text, name+"."+next[1].Text)
}

// declared reports whether another file of the package, or a wildcard, gives a name.
func (q *inquiry) declared(ctx context.Context, f *sdk.File, u sdk.Use) (bool, error) {
	if !f.Language.Has(sdk.PackageScope) {
		return false, nil
	}
	symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: f.Path, Offset: u.Start})
	return slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool { return ref.Certainty >= sdk.Likely }), err
}

// modelFor returns the import of a name that the user has just written elsewhere, or else the one that most files near f have.
func (q *inquiry) modelFor(ctx context.Context, f *sdk.File, name string) (model *sdk.Import, from *sdk.File, confidence float64, err error) {
	usable := func(i *sdk.Import) bool {
		wild := slices.ContainsFunc(f.Facts.Imports, func(o sdk.Import) bool {
			return o.Name == "" && o.Symbol == "" && o.Module == i.Module && i.Symbol != ""
		})
		own := i.Symbol != "" && (i.Module == f.Facts.Package || strings.HasPrefix(f.Path, i.Target+"."))
		return !wild && !own
	}
	for _, r := range q.revisions {
		if i := r.Now.Facts.ImportOf(name); i != nil && r.Before.Facts.ImportOf(name) == nil && r.Now.Language.Name == f.Language.Name && usable(i) {
			return i, r.Now, importJustAdded, nil
		}
	}
	hits, err := q.Search(ctx, sdk.Query{Words: []string{name}, Near: f.Path, Limit: 5 * maxModels})
	if err != nil {
		return nil, nil, 0, err
	}
	files, err := q.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths})
	if err != nil {
		return nil, nil, 0, err
	}
	// Imports stand at the top, so the files that name it earliest are parsed.
	files = slices.DeleteFunc(files, func(o *sdk.File) bool {
		return o.Path == f.Path || len(text.Find(o.Text[:min(len(o.Text), 4000)], name)) == 0
	})
	var paths []string
	for _, o := range files[:min(len(files), maxModels)] {
		paths = append(paths, o.Path)
	}
	files, err = q.Files(ctx, sdk.FilesQuestion{Paths: paths, Facts: true})
	votes, all := map[string]int{}, 0
	for _, o := range files {
		if i := o.Facts.ImportOf(name); i != nil {
			all++
			if votes[i.Target]++; usable(i) && (model == nil || votes[i.Target] > votes[model.Target]) {
				model, from = i, o
			}
		}
	}
	if model != nil {
		confidence = importKnown * float64(votes[model.Target]) / float64(all)
	}
	return model, from, confidence, err
}
