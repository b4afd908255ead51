package imports

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says whether a file needs an import, and which kinds it can have.

// IsUsed reports whether f uses the name that an import binds.
func IsUsed(f *sdk.File, i *sdk.Import) bool {
	// A use need not be the name as a word, as the tag <my-card> is none.
	refersToIt := func(u sdk.Use) bool { return u.Decl >= 0 && i.Item.Contains(f.Facts.Decls[u.Decl].NameSpan) }
	if f.Facts.Head != 0 && i.Name != "" && slices.ContainsFunc(f.Facts.Uses, refersToIt) {
		return true
	}
	return slices.ContainsFunc(text.Find(f.Text, i.Name), func(s text.Span) bool {
		if use := f.Facts.UseAt(s.Start); use != nil {
			return use.Form == sdk.Shorthand ||
				use.Form == sdk.Plain && (use.Decl < 0 || f.Facts.Decls[use.Decl].Kind == sdk.Imported)
		}
		if f.Facts.InMarkup(s.Start) {
			return true
		}
		// Documentation and quoted types can need an import too, but not where the build refuses one.
		marked := s.Start > 0 && strings.ContainsAny(f.Text[s.Start-1:s.Start], `"'{[<`) ||
			strings.Contains(f.Text[text.LineStart(f.Text, s.Start):s.Start], "@")
		return !f.Facts.InImport(s.Start) && f.Facts.InProse(s.Start) && marked &&
			!f.Language.Has(sdk.UnusedImportsFail)
	})
}

// HasOtherPurpose reports whether an import is needed though no code names it: a package passes it on,
// a comment says so, or JSX is compiled to calls of it.
func HasOtherPurpose(f *sdk.File, i *sdk.Import) bool {
	line := text.WholeLines(f.Text, i.Item).In(f.Text)
	hasMarkup := strings.Contains(f.Text, "</") || strings.Contains(f.Text, "/>")
	return filepath.Base(f.Path) == "__init__.py" && i.Symbol != "" && isProjectImport(f, i) ||
		strings.Contains(line, "# noqa") && (!strings.Contains(line, "# noqa:") || strings.Contains(line, "F401")) ||
		i.Name == "React" && hasMarkup || isPassedOn(f, i)
}

// isProjectImport reports whether an import of Python is from the package that f lies in.
func isProjectImport(f *sdk.File, i *sdk.Import) bool {
	top, _, _ := strings.Cut(i.Module, ".")
	return top == "" || strings.Contains(filepath.ToSlash(f.Path), "/"+top+"/")
}

// EmptiesBlock reports whether a deletion would leave a block of Python without a statement.
func EmptiesBlock(f *sdk.File, deletion text.Change) bool {
	if f.Language.Name != python || deletion.Text != "" {
		return false
	}
	above := strings.TrimRight(f.Text[:deletion.Start], " \t\r\n")
	below := strings.TrimLeft(f.Text[deletion.End:], "\r\n")
	return strings.HasSuffix(above, ":") && len(text.Indent(below)) <= len(text.IndentAt(f.Text, len(above)-1))
}

// AllowsStyle reports whether a file of JavaScript can have an import statement, or else a call of require.
func AllowsStyle(f *sdk.File, statement bool) bool {
	switch path.Ext(f.Path) {
	case ".mjs", ".mts":
		return statement
	case ".cjs":
		return !statement
	}
	isModule := slices.ContainsFunc(f.Facts.Tokens, func(t sdk.Token) bool {
		word := t.In(f.Text)
		return t.Kind == sdk.Keyword && (word == "export" || word == "import" && f.Facts.InImport(t.Start))
	})
	requires := slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		return strings.Contains(i.Alone, "require(")
	})
	if statement {
		return isModule || !requires && !strings.Contains(f.Text, "module.exports") ||
			strings.Contains(path.Ext(f.Path), "ts")
	}
	return requires || !isModule
}
