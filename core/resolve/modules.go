package resolve

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func isTopLevel(s site) bool {
	return s.Scope == 0 && !s.IsMember() && s.Kind != sdk.Imported && s.Kind != sdk.Constructor
}

func (r *resolver) samePackage(a, b *sdk.File) bool {
	return r.language.Has(sdk.PackageScope) && a.Facts.Package == b.Facts.Package &&
		(!r.language.Has(sdk.PackageIsFolder) || filepath.Dir(a.Path) == filepath.Dir(b.Path))
}

// endsWith reports whether the last elements of a slash-separated path are target.
func endsWith(whole, target string) bool {
	return target != "" && (whole == target || strings.HasSuffix(whole, "/"+target))
}

// exportedBy returns the declarations that a module offers: those of its file,
// else those of the files in its folder, which is a package or passes them on.
func (r *resolver) exportedBy(target string) []site {
	inFile := r.where(func(s site) bool {
		file := filepath.ToSlash(s.file.Path)
		offered := isTopLevel(s) || r.language.Has(sdk.ImplicitSelf) && s.Owner != "" && s.Kind != sdk.Constructor
		return offered && !r.language.Has(sdk.PackageIsFolder) && endsWith(strings.TrimSuffix(file, path.Ext(file)), target)
	})
	if len(inFile) > 0 {
		return inFile
	}
	return r.where(func(s site) bool {
		folder := filepath.ToSlash(filepath.Dir(s.file.Path))
		if r.language.Has(sdk.PackageIsFolder) { // the path begins with the module's name, which no folder has
			return isTopLevel(s) && !s.Private && (path.Base(target) == path.Base(folder) || path.Base(target) == s.file.Facts.Package)
		}
		return isTopLevel(s) && endsWith(folder, strings.TrimSuffix(target, "/index"))
	})
}

// imported resolves the name as the module of an import offers it.
func (r *resolver) imported(f *sdk.File, i *sdk.Import) meaning {
	if sites := r.exportedBy(i.Target); len(sites) > 0 {
		return meaning{sites: sites, sure: len(sites) == 1 || sites[0].file == sites[len(sites)-1].file}
	}
	// A module of the project may pass on what another declares.
	if top, _, _ := strings.Cut(i.Target, "/"); !r.language.Has(sdk.PackageScope) {
		if sites := r.where(func(s site) bool {
			ours := filepath.IsAbs(filepath.FromSlash(i.Target)) || strings.Contains(filepath.ToSlash(s.file.Path), "/"+top+"/")
			return ours && s.file != f && (isTopLevel(s) || i.Symbol == "" && s.IsMember())
		}); len(sites) > 0 {
			return meaning{sites: sites}
		}
	}
	return meaning{outside: i.Target}
}

// foreign resolves a name in an import statement that the statement does not bind.
func (r *resolver) foreign(f *sdk.File, offset int) meaning {
	for i := range f.Facts.Imports {
		switch item := &f.Facts.Imports[i]; {
		case !item.Item.Has(offset):
		case item.Symbol != r.name: // the last element of the module's own name
			return r.imported(f, &sdk.Import{Target: path.Dir(item.Target), Symbol: r.name})
		default:
			return r.imported(f, item)
		}
	}
	return meaning{}
}
