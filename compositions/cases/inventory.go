package cases

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file finds the members that a type has, its own and those that it inherits or embeds.

// An inventory is the members that a type has, by their keys.
type inventory struct {
	has    map[string]bool
	supers map[string]bool // the names of its supertypes
	// open says that it has a supertype which is not in the project, and so may have any member.
	open bool
}

// take adds the members of the type of some name in a file, and of its supertypes.
func (q *inquiry) take(ctx context.Context, inv *inventory, impl implementation, depth int) error {
	files := []*sdk.File{impl.file}
	if impl.file.Language.Has(sdk.PackageIsFolder) { // its methods may be in any file of the package
		holders, err := q.holding(ctx, impl.file, impl.name)
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(holders, func(f *sdk.File) bool {
			return filepath.Dir(f.Path) != filepath.Dir(impl.file.Path)
		})
	}
	for _, f := range files {
		for i := range f.Facts.Decls {
			d := &f.Facts.Decls[i]
			if impl.owns(f, d) {
				inv.has[key(f, d)] = true
			}
			if d.Kind != sdk.Type || d.Name != impl.name || depth == 0 {
				continue
			}
			for _, super := range d.Supers {
				if err := q.takeSuper(ctx, inv, f, super, depth-1); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// owns reports whether a declaration gives the type a member. Only an embedded interface does so without code.
func (impl implementation) owns(f *sdk.File, d *sdk.Decl) bool {
	if d.Owner != impl.name {
		return false
	}
	if f.Language.Has(sdk.StructuralTypes) {
		return true
	}
	isRequired := slices.ContainsFunc(f.Facts.Requirements, func(r sdk.Requirement) bool { return r.Name == d.NameSpan })
	if impl.class == nil {
		return !isRequired && blockOf(f, d) == blockOf(impl.file, impl.method)
	}
	return !isRequired
}

func (q *inquiry) takeSuper(ctx context.Context, inv *inventory, from *sdk.File, name string, depth int) error {
	inv.supers[name] = true
	files := []*sdk.File{from}
	isType := func(d sdk.Decl) bool { return d.Kind == sdk.Type && d.Name == name }
	if !slices.ContainsFunc(from.Facts.Decls, isType) {
		var err error
		if files, err = q.holding(ctx, from, name); err != nil {
			return err
		}
	}
	for _, f := range files {
		if i := slices.IndexFunc(f.Facts.Decls, isType); i >= 0 {
			return q.take(ctx, inv, implementation{file: f, name: name, class: &f.Facts.Decls[i]}, depth)
		}
	}
	inv.open = inv.open || !slices.Contains([]string{"ABC", "Protocol", "Generic", "object"}, name)
	return nil
}

// holding returns the files near one that have a word.
func (q *inquiry) holding(ctx context.Context, near *sdk.File, word string) ([]*sdk.File, error) {
	hits, err := q.Search(ctx, sdk.Query{Words: []string{word}, Near: near.Path, Limit: maxFiles})
	if err != nil {
		return nil, err
	}
	return q.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths, Facts: true})
}

// blockOf returns the index of the scope in which a member is written. Each of a type's impl blocks is another.
func blockOf(f *sdk.File, d *sdk.Decl) int {
	for i, scope := range slices.Backward(f.Facts.Scopes) {
		if scope.Start < d.Span.Start && scope.Contains(d.Span) {
			return i
		}
	}
	return 0
}
