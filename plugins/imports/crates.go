package imports

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows what a path of Rust means in another file, and which imports may be needed without being named.

// rustModuleFrom spells a relative path out from the crate's root. It refuses another crate's own paths, and a crate
// that f's does not depend on.
func rustModuleFrom(ctx context.Context, host sdk.Host, f *sdk.File, from Source) (string, error) {
	first, rest, _ := strings.Cut(from.Module, "::")
	if groupOf(first) == 0 {
		return from.Module, nil
	}
	ours, err := crateOf(ctx, host, f)
	if err != nil {
		return "", err
	}
	theirs, err := crateOf(ctx, host, from.File)
	if err != nil {
		return "", err
	}
	isLocal := slices.ContainsFunc(from.File.Facts.Decls, func(d sdk.Decl) bool {
		return d.Name == first && (d.Kind == sdk.Module || d.Kind == sdk.Type)
	})
	target := filepath.FromSlash(from.Target)
	switch {
	case (groupOf(first) == 2 || isLocal) && ours.sources != theirs.sources:
		return "", nil
	case first == "crate" && target != moduleOfFile(f.Path):
		return from.Module, nil
	case isLocal:
		target = filepath.Join(moduleOfFile(from.File.Path), target)
	case groupOf(first) == 2:
	case first == ours.name && filepath.Base(ours.sources) == "src" && ours.sources != theirs.sources:
		return strings.TrimSuffix("crate::"+rest, "::"), nil
	case ours.manifest == theirs.manifest || len(text.Find(ours.manifest, first)) > 0:
		return from.Module, nil
	default:
		return "", nil
	}
	if !isWithin(target, ours.sources) || target == moduleOfFile(f.Path) {
		return "", nil
	}
	return "crate" + strings.ReplaceAll(filepath.ToSlash(strings.TrimPrefix(target, ours.sources)), "/", "::"), nil
}

// A crate is what the nearest Cargo.toml says of a file. Hyphens are written as underscores, as in code.
type crate struct {
	name, manifest string
	sources        string // the folder below the manifest that holds the file, such as src or tests
}

func crateOf(ctx context.Context, host sdk.Host, f *sdk.File) (crate, error) {
	manifests, err := inAncestors(ctx, host, filepath.Dir(f.Path), "Cargo.toml")
	if len(manifests) == 0 {
		return crate{sources: filepath.Dir(f.Path)}, err
	}
	c := crate{manifest: strings.ReplaceAll(manifests[0].Text, "-", "_"), sources: filepath.Dir(f.Path)}
	top := filepath.Dir(manifests[0].Path)
	for c.sources != top && filepath.Dir(c.sources) != top {
		c.sources = filepath.Dir(c.sources)
	}
	for line := range strings.Lines(c.manifest) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "name" && c.name == "" {
			c.name = strings.Trim(value, "\" \t\r\n")
		}
	}
	return c, nil
}

func moduleOfFile(path string) string {
	if slices.Contains([]string{"lib.rs", "main.rs", "mod.rs"}, filepath.Base(path)) {
		return filepath.Dir(path)
	}
	return strings.TrimSuffix(path, ".rs")
}

// MayServeUnnamed reports whether an import of Rust may be needed even where f does not name it: a trait gives its
// methods, and a module below f's, in another file, may take f's names.
func MayServeUnnamed(f *sdk.File, i *sdk.Import) bool {
	if !f.Language.Has(sdk.ModuleTree) {
		return false
	}
	if slices.ContainsFunc(f.Facts.Exports, func(e sdk.Export) bool { return e.Target != "" }) {
		return true
	}
	return caseRank(i.Name) == 1 && !slices.ContainsFunc(text.Find(f.Text, i.Name), func(name text.Span) bool {
		return f.Facts.UseAt(name.Start) != nil && !i.Statement.Contains(name) && !mayBeTrait(f, name)
	})
}

// TakesAllOfLibrary reports whether a file of Rust has a wildcard import from another crate, which may give any name.
func TakesAllOfLibrary(f *sdk.File) bool {
	return f.Language.Has(sdk.ModuleTree) && slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		return strings.HasSuffix(i.Alone, "*;") && !filepath.IsAbs(filepath.FromSlash(i.Target))
	})
}

// mayBeTrait reports whether a name stands where that of a trait can.
func mayBeTrait(f *sdk.File, name text.Span) bool {
	line := text.LineAt(f.Text, name.Start)
	before := append([]text.Token{{}, {}}, text.Lex(f.Text, text.Span{Start: line.Start, End: name.Start})...)
	after := append(text.Texts(text.Lex(f.Text, text.Span{Start: name.End, End: line.End})), "", "")
	bounded, previous := before[len(before)-2], before[len(before)-1].Text
	switch {
	case after[0] == "::":
		return caseRank(after[1]) == 0 && after[1] != "new" && !strings.HasPrefix(after[1], "with_")
	case previous == ":":
		return caseRank(bounded.Text) != 0 && !slices.ContainsFunc(before, func(t text.Token) bool {
			return t.Text == "const" || t.Text == "static"
		})
	}
	return slices.Contains([]string{"impl", "dyn", "+", "as"}, previous) || slices.Contains(after, "for") ||
		strings.Contains(line.In(f.Text), "derive(")
}
