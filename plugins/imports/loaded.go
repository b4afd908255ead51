package imports

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows the modules that JavaScript loads in an expression. No fact says what is taken from such a module,
// so a composition can only point at the likely places.

var loading = regexp.MustCompile(`\b(?:import|require)\(\s*['"]([^'"]+)['"]\s*\)`)

// LoadsAtRunTime reports whether the text of f has an import() or a require() of the file at a path.
func LoadsAtRunTime(f *sdk.File, modulePath string) bool { return len(loadsOf(f, modulePath)) > 0 }

// TakenAtRunTime returns the places at which f may take a name from the file at a path, which it loads by an
// expression that is no import of its facts: await import("./cart"), or require("./cart").total().
func TakenAtRunTime(f *sdk.File, modulePath, name string) []text.Span {
	isExpression := func(load text.Span) bool { return !f.Facts.InImport(load.Start) && !f.Facts.InProse(load.Start) }
	if !slices.ContainsFunc(loadsOf(f, modulePath), isExpression) {
		return nil
	}
	return slices.DeleteFunc(text.Find(f.Text, name), func(word text.Span) bool {
		if decl := f.Facts.DeclAt(word.Start); decl != nil {
			return !decl.Shorthand
		}
		use := f.Facts.UseAt(word.Start)
		return use == nil || use.Form != sdk.Member && use.Form != sdk.Key
	})
}

func loadsOf(f *sdk.File, modulePath string) []text.Span {
	if f.Language.Name != "typescript" {
		return nil
	}
	var loads []text.Span
	for _, match := range loading.FindAllStringSubmatchIndex(f.Text, -1) {
		if NamesScript(f.Path, f.Text[match[2]:match[3]], modulePath) {
			loads = append(loads, text.Span{Start: match[0], End: match[1]})
		}
	}
	return loads
}

// NamesScript reports whether a module, as a JavaScript file writes it, may be the file at a path. Of a path alias
// only the end is compared.
func NamesScript(importer, written, modulePath string) bool {
	module := filepath.ToSlash(strings.TrimSuffix(modulePath, filepath.Ext(modulePath)))
	forms := []string{module, strings.TrimSuffix(module, "/index")}
	return slices.ContainsFunc([]string{written, strings.TrimSuffix(written, path.Ext(written))}, func(named string) bool {
		if strings.HasPrefix(named, ".") {
			return slices.Contains(forms, path.Join(filepath.ToSlash(filepath.Dir(importer)), named))
		}
		_, end, hasPrefix := strings.Cut(named, "/")
		return hasPrefix && slices.ContainsFunc(forms, func(form string) bool { return strings.HasSuffix(form, "/"+end) })
	})
}
