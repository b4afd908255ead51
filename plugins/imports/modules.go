package imports

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file knows where the project's own modules lie, and how one file names another.

// ModuleFrom returns the module of another file's import as f must write it, or "" if f cannot import it.
func ModuleFrom(ctx context.Context, host sdk.Host, f *sdk.File, from Source) (string, error) {
	switch relative := strings.HasPrefix(from.Module, "."); {
	case f.Language.Name == golang:
		return goModuleFrom(ctx, host, f, from)
	case f.Language.Name == python:
		return pythonModuleFrom(ctx, host, f, from)
	case f.Language.Has(sdk.ModuleTree):
		return rustModuleFrom(ctx, host, f, from)
	case relative:
		return RelativePath(from.Import, f.Path), nil
	}
	return from.Module, nil
}

// RelativePath returns the path of a module of JavaScript from another file, with the extension that the import has.
func RelativePath(i *sdk.Import, from string) string {
	relative, err := filepath.Rel(filepath.Dir(from), filepath.FromSlash(i.Target))
	if err != nil {
		return ""
	}
	relative = filepath.ToSlash(relative)
	if relative != "." && relative != ".." && !strings.HasPrefix(relative, "../") {
		relative = "./" + relative
	}
	if extension := filepath.Ext(i.Module); len(extension) > 1 && !strings.HasSuffix(i.Target, extension) {
		relative += extension
	}
	return relative
}

// pythonModuleFrom keeps a relative import relative within its package, and spells it out for a file outside.
func pythonModuleFrom(ctx context.Context, host sdk.Host, f *sdk.File, from Source) (string, error) {
	if !strings.HasPrefix(from.Module, ".") {
		own := strings.HasSuffix(filepath.ToSlash(f.Path), "/"+from.Target+".py") && from.Symbol != ""
		if own {
			return "", nil
		}
		return from.Module, nil
	}
	target := filepath.FromSlash(from.Target)
	top, err := topPackage(ctx, host, filepath.Dir(from.File.Path))
	if err != nil {
		return "", err
	}
	if top != "" && isWithin(target, top) && !isWithin(f.Path, top) {
		absolute, _ := filepath.Rel(filepath.Dir(top), target)
		return strings.ReplaceAll(filepath.ToSlash(absolute), "/", "."), nil
	}
	relative, err := filepath.Rel(filepath.Dir(f.Path), target)
	if err != nil {
		return "", nil //nolint:nilerr // they lie on different drives
	}
	parts := strings.Split(filepath.ToSlash(relative), "/")
	names := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == ".." || part == "." })
	up := strings.Count(filepath.ToSlash(relative)+"/", "../")
	return strings.Repeat(".", up+1) + strings.Join(names, "."), nil
}

// topPackage returns the outermost of the folders from one up that each have an __init__.py, or "".
func topPackage(ctx context.Context, host sdk.Host, folder string) (string, error) {
	files, err := inAncestors(ctx, host, folder, "__init__.py")
	top := ""
	for _, f := range files {
		if filepath.Dir(f.Path) != folder {
			break
		}
		top, folder = folder, filepath.Dir(folder)
	}
	return top, err
}

// inAncestors returns the files of some names in a folder and in those above it, the nearest first.
func inAncestors(ctx context.Context, host sdk.Host, folder string, names ...string) ([]*sdk.File, error) {
	var paths []string
	for ; filepath.Dir(folder) != folder; folder = filepath.Dir(folder) {
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return host.Files(ctx, sdk.FilesQuestion{Paths: paths})
}

func isWithin(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, folder+string(filepath.Separator))
}

// goModuleFrom refuses the package that f is in itself, and an internal one of another tree.
func goModuleFrom(ctx context.Context, host sdk.Host, f *sdk.File, from Source) (string, error) {
	folder, err := goFolder(ctx, host, from)
	if folder == "" {
		return from.Module, err
	}
	own := folder == filepath.Dir(f.Path) && !strings.HasSuffix(f.Facts.Package, "_test")
	hidden := false
	if at := strings.LastIndex(from.Module+"/", "/internal/"); at >= 0 {
		hidden = !isWithin(f.Path, folder[:max(0, len(folder)-len(from.Module[at:]))])
	}
	if own || hidden {
		return "", nil
	}
	return from.Module, nil
}

// goFolder returns the folder of an imported package, or "" if it is not one of the importing file's module.
func goFolder(ctx context.Context, host sdk.Host, from Source) (string, error) {
	mods, err := inAncestors(ctx, host, filepath.Dir(from.File.Path), "go.mod")
	if len(mods) == 0 {
		return "", err
	}
	for line := range strings.Lines(strings.TrimPrefix(mods[0].Text, byteOrderMark)) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "module" {
			continue
		}
		if rest, ours := strings.CutPrefix(from.Module+"/", strings.Trim(words[1], `"`)+"/"); ours {
			return filepath.Join(filepath.Dir(mods[0].Path), rest), nil
		}
	}
	return "", nil
}

// FilesOfModule returns the texts of the module that an import binds, or none if it is not the project's.
func FilesOfModule(ctx context.Context, host sdk.Host, from Source) ([]*sdk.File, error) {
	target := filepath.Join(filepath.FromSlash(from.Target), from.Symbol)
	var paths []string
	switch language := from.File.Language; {
	case language.Name == golang:
		return filesOfPackage(ctx, host, from)
	case language.Name == python && !filepath.IsAbs(target):
		return inAncestors(ctx, host, filepath.Dir(from.File.Path), target+".py", filepath.Join(target, "__init__.py"))
	case filepath.IsAbs(target):
		for _, extension := range language.Extensions {
			paths = append(paths, target+extension,
				filepath.Join(target, "index"+extension), filepath.Join(target, "__init__"+extension))
		}
	}
	return host.Files(ctx, sdk.FilesQuestion{Paths: paths})
}

func filesOfPackage(ctx context.Context, host sdk.Host, from Source) ([]*sdk.File, error) {
	folder, err := goFolder(ctx, host, from)
	if folder == "" {
		return nil, err
	}
	const maxFiles = 200
	// The files of a folder come first for a place in that folder.
	near := filepath.Join(folder, "any.go")
	hits, err := host.Search(ctx, sdk.Query{Words: []string{"package"}, Near: near, Limit: maxFiles})
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(hits[0].Paths, func(path string) bool { return filepath.Dir(path) != folder })
	return host.Files(ctx, sdk.FilesQuestion{Paths: paths})
}
