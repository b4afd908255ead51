package diagnostics

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file offers an import for each name that the edits have brought in and that nothing declares.

// So many such names are looked for in one file.
const maxNames = 6

// A borrowedImport is an import that another file has, as it is offered here.
type borrowedImport struct {
	nameIn
	from choice
	// suggestions holds the one that makes it.
	suggestions []sdk.Suggestion
	// fallback is what is left to do if it is withdrawn: to remove the import whose place it would have taken.
	fallback []sdk.Suggestion
}

// confirm records that the server would import the same, and whether it knows nothing else of the name.
func (b *borrowedImport) confirm(only bool) {
	for i := range b.suggestions {
		if s := &b.suggestions[i]; only || !b.from.rivalled {
			s.Guess, s.Clues, s.Confidence = false, nil, max(s.Confidence, importByServer)
		}
	}
}

func (b *borrowedImport) withdraw() { b.suggestions = b.fallback }

func (q *inquiry) borrowedFor(key nameIn) *borrowedImport {
	if i := slices.IndexFunc(q.borrowed, func(b *borrowedImport) bool { return b.nameIn == key }); i >= 0 {
		return q.borrowed[i]
	}
	return nil
}

// joined returns the suggestions of some imports.
// Lines for one gap become one text, or the host would take them for rivals.
func joined(borrowed []*borrowedImport) []sdk.Suggestion {
	var all []sdk.Suggestion
	var texts [][]string // for each of all
	for _, b := range borrowed {
		for _, s := range b.suggestions {
			at := slices.IndexFunc(all, func(o sdk.Suggestion) bool {
				return s.Empty() && o.Path == s.Path && o.Span == s.Span && !o.Guess && !s.Guess
			})
			if at < 0 {
				all = append(all, s)
				texts = append(texts, []string{s.Text})
				continue
			}
			texts[at] = append(texts[at], s.Text)
			all[at].Text = joinLines(texts[at])
			all[at].Reason += "; " + s.Reason
		}
	}
	return all
}

// joinLines puts the imports for one gap in order. Those that begin a group of their own have a blank line on one
// side, and stay apart from those that join the group beside the gap.
func joinLines(texts []string) string {
	group := func(lines string) int {
		switch {
		case strings.HasPrefix(lines, "\n"):
			return 1
		case strings.HasSuffix(lines, "\n\n"):
			return -1
		}
		return 0
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(group(a)-group(b), strings.Compare(a, b)) })
	whole := texts[0]
	for i, next := range texts[1:] {
		if group(next) == group(texts[i]) {
			whole, next = strings.TrimRight(whole, "\n")+"\n", strings.TrimLeft(next, "\n")
		}
		whole += next
	}
	return whole
}

func isFree(f *sdk.File, u sdk.Use) bool {
	name := u.In(f.Text)
	return (u.Form == sdk.Plain || u.Form == sdk.Shorthand) && u.Decl < 0 &&
		!f.Language.IsKeyword(name) && !isImportedAt(f, name, u.Start)
}

// isImportedAt reports whether an import gives a name at an offset. Where a file can hold several modules, each has
// its own imports.
func isImportedAt(f *sdk.File, name string, offset int) bool {
	if f.Language.Has(sdk.ModuleTree) {
		return f.Facts.InImport(offset) // any other use that an import serves has that as its declaration
	}
	return f.Facts.ImportOf(name) != nil
}

// newNames returns the first use of each free name that the edits have brought into a file.
func newNames(r sdk.Revision) []sdk.Use {
	seen := map[string]bool{}
	for _, u := range r.Before.Facts.Uses {
		if isFree(r.Before, u) { // it was there, by whatever means
			seen[u.In(r.Before.Text)] = true
		}
	}
	var uses []sdk.Use
	for _, u := range r.Now.Facts.Uses {
		if _, written := r.EditAt(u.Span); !written {
			continue
		}
		name := u.In(r.Now.Text)
		importRemoved := r.Before.Facts.ImportOf(name) != nil && r.Now.Facts.ImportOf(name) == nil
		if !seen[name] && isFree(r.Now, u) && !importRemoved {
			seen[name] = true
			uses = append(uses, u)
		}
	}
	return uses[:min(len(uses), maxNames)]
}

// addMissing reports whether the newest edit has a name for which the server's word is worth waiting for.
func (q *inquiry) addMissing(ctx context.Context, r sdk.Revision, unused map[*sdk.Import]sdk.Edit) (bool, error) {
	f, unsure := r.Now, false
	for _, u := range newNames(r) {
		declared, err := q.declared(ctx, f, u)
		if err != nil {
			return false, err
		}
		if declared {
			continue
		}
		need := needOf(f, u.In(f.Text))
		if f.Language.Has(sdk.ModuleTree) {
			need.first = u.Span // an earlier use may lie in a module that has the name
		}
		from, err := q.chooseSource(ctx, f, need)
		if err != nil {
			return false, err
		}
		e, _ := r.EditAt(u.Span)
		newest := e.ID == q.Edits[0].ID
		if from.Import != nil {
			q.borrow(f, need, from, e, unused)
			unsure = unsure || newest && !from.proven
			continue
		}
		swaps := slices.DeleteFunc(e.Swaps(), func(s sdk.Swap) bool { return s.New != need.name })
		if len(swaps) > 0 { // it may be a rename, which the import will follow
			q.handled[nameIn{f.Path, swaps[0].Old}] = true
		}
		unsure = unsure || newest && (len(swaps) == 0 || from.rivalled)
	}
	return unsure, nil
}

// borrow offers the import of another file for a name that an edit has brought in.
func (q *inquiry) borrow(f *sdk.File, need need, from choice, e sdk.Edit, unused map[*sdk.Import]sdk.Edit) {
	b := &borrowedImport{nameIn: nameIn{f.Path, need.name}, from: from}
	s := sdk.Suggestion{
		Confidence: from.confidence, Guess: from.guess, Cause: e.ID, Group: "imports of " + f.Path,
		Reason: fmt.Sprintf("%s is used in %s, and imported so in %s",
			need.name, f.Where(need.first.Start), from.File.Where(from.Item.Start)),
	}
	if from.guess && !from.rivalled {
		s.Clues = evident()
	}
	change, ok := imports.Add(f, from.Source, need.first.Start)
	// It takes the place of a name from the same module that is no longer needed.
	spare := imports.Where(f, func(i *sdk.Import) bool {
		return unused[i].ID != 0 && imports.CanReplace(f, i, from.Import, need.first.Start) &&
			!imports.HasOtherPurpose(f, i) && !q.mayServeUnnamed(f, i) && !q.handled[nameIn{f.Path, i.Name}]
	})
	if len(spare) > 0 && !from.guess {
		change, ok = imports.Replace(f, spare[0], from.Source), true
		before := len(q.found)
		q.removeUnused(f, map[*sdk.Import]sdk.Edit{spare[0]: unused[spare[0]]})
		b.fallback, q.found = slices.Clone(q.found[before:]), q.found[:before]
	}
	if ok {
		s.Change = sdk.Change{Path: f.Path, Change: change}
		b.suggestions = []sdk.Suggestion{s}
		q.borrowed = append(q.borrowed, b)
	}
}

// declared reports whether another file of the package, or a wildcard, gives a name.
func (q *inquiry) declared(ctx context.Context, f *sdk.File, u sdk.Use) (bool, error) {
	if !f.Language.Has(sdk.PackageScope) && !f.Language.Has(sdk.ModuleTree) {
		return false, nil
	}
	symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: f.Path, Offset: u.Start})
	return slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool {
		return ref.Certainty >= sdk.Likely
	}), err
}
