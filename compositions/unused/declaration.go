package unused

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says which declarations can go once nothing names them, and what goes with them.

// A declaration is one of a file's. It is empty if its Decl is nil.
type declaration struct {
	*sdk.Decl
	file   *sdk.File
	inTest bool
}

func (d declaration) isLocal() bool { return d.file.Facts.Scopes[d.Scope].Kind > sdk.TypeScope }

// isPrivateToFile reports whether the language keeps other files from naming d.
func (d declaration) isPrivateToFile() bool {
	f := d.file
	if f.Language.Name == "typescript" && d.Scope == 0 && !d.IsMember() {
		isExported := strings.HasPrefix(f.Text[text.LineStart(f.Text, d.Span.Start):], "export")
		return !isExported && !f.Facts.Global
	}
	// What Go and Rust call private is open to the other files of a package or a module.
	reachesPackage := f.Language.Has(sdk.PackageScope) && !f.Language.Has(sdk.ImplicitSelf)
	return d.Private && !reachesPackage && !f.Language.Has(sdk.ModuleTree)
}

// isInternal reports whether d is no part of what the project offers to others.
func (d declaration) isInternal() bool {
	isMarked := strings.HasPrefix(d.Name, "_")
	return d.Private || isMarked || d.isLocal() || d.isPrivateToFile() || d.inTest
}

// deletion returns the change that deletes d with its documentation, unless d may serve without being named.
func (d declaration) deletion() (sdk.Change, bool) {
	if d.Decl == nil || !d.servesOnlyByName() {
		return sdk.Change{}, false
	}
	f := d.file
	span := d.Span
	if before, isExported := strings.CutSuffix(f.Text[:span.Start], "export "); isExported {
		span.Start = len(before)
	}
	span = imports.WithComment(f, span)
	if span == d.NameSpan || !imports.OwnsLines(f, span) || d.sharesStatement() {
		return sdk.Change{}, false
	}
	if !d.Doc.Empty() && d.Doc.End <= span.Start {
		span.Start = d.Doc.Start
	}
	if hasAttribute(f, span.Join(d.Span), d.NameSpan) {
		return sdk.Change{}, false
	}
	change := imports.DeleteLines(f, span)
	return sdk.Change{Path: f.Path, Change: change}, !imports.EmptiesBlock(f, change)
}

func (d declaration) servesOnlyByName() bool {
	isSpecial := strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__") || d.Name == "main"
	switch d.Kind {
	case sdk.Function, sdk.Type:
		return !isSpecial
	case sdk.Method:
		// A public method may be called through an interface of a library.
		return !isSpecial && !d.Abstract && (d.isInternal() || !d.Common && !d.ownerHasSupers())
	case sdk.Field:
		// Other fields are part of a layout, an order of constants or a serialised form.
		return d.isPrivateToFile() && !d.isParameter() && !d.mayAct()
	case sdk.Variable:
		isDeduced := d.isLocal() && d.file.Language.Has(sdk.UnusedImportsFail)
		return !isSpecial && !isDeduced && !d.mayAct() && !d.isInList()
	}
	return false
}

// isParameter reports whether a field is declared by a parameter of a constructor, which its callers must pass.
func (d declaration) isParameter() bool {
	return slices.ContainsFunc(d.file.Facts.Decls, func(other sdk.Decl) bool {
		return other.ParamList.Contains(d.NameSpan)
	})
}

func (d declaration) ownerHasSupers() bool {
	return slices.ContainsFunc(d.file.Facts.Decls, func(owner sdk.Decl) bool {
		return owner.Kind == sdk.Type && owner.Name == d.Owner && len(owner.Supers) > 0
	})
}

// mayAct reports whether the value of a variable may do something when it is computed. The body of a function that
// it holds does not run.
func (d declaration) mayAct() bool {
	facts := d.file.Facts
	runs := func(offset int) bool {
		return d.Span.Has(offset) && !slices.ContainsFunc(facts.Scopes, func(s sdk.Scope) bool {
			return s.Kind == sdk.FunctionScope && s.Start > d.NameSpan.Start && s.Has(offset)
		})
	}
	for _, t := range text.Lex(d.file.Text, d.Span) {
		rest := d.file.Text[t.Start:]
		acts := t.Text == "await" || t.Text == "yield" || t.Text == "new" ||
			strings.HasPrefix(rest, "++") || strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "<-")
		if acts && runs(t.Start) && !facts.InProse(t.Start) {
			return true
		}
	}
	return slices.ContainsFunc(facts.Calls, func(c sdk.Call) bool { return runs(c.Name.Start) })
}

// isInList reports whether d is a bare name or counts with iota, so that its neighbours depend on its place.
func (d declaration) isInList() bool {
	written := d.Span.In(d.file.Text)
	return strings.TrimSpace(written) == d.Name || text.Words(written)["iota"]
}

// sharesStatement reports whether the statement of d declares something else too.
func (d declaration) sharesStatement() bool {
	return slices.ContainsFunc(d.file.Facts.Decls, func(other sdk.Decl) bool {
		return other.NameSpan != d.NameSpan && other.Span.Contains(d.NameSpan) && other.Scope == d.Scope &&
			other.Kind == d.Kind && d.Kind != sdk.Type
	})
}

// hasAttribute reports whether a decorator, an annotation or a directive stands before a name, or above the span
// that holds it. Those hand a declaration to a framework or a linker.
func hasAttribute(f *sdk.File, span, name text.Span) bool {
	start := text.LineStart(f.Text, max(0, text.LineStart(f.Text, span.Start)-1))
	for line := range strings.Lines(f.Text[start:name.End]) {
		line = strings.TrimSpace(line)
		for _, mark := range []string{"@", "#[", "//go:", "//export", "__attribute__"} {
			if strings.HasPrefix(line, mark) && line != "@staticmethod" && line != "@classmethod" {
				return true
			}
		}
	}
	return false
}
