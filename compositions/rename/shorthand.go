package rename

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file handles a name that is both a key and a variable, as in {port}. Only one of the two is renamed.

// shorthand returns the text for such a name.
func (r *renaming) shorthand(s *symbol, at sdk.Reference) string {
	f := s.files[at.Path]
	switch {
	case s.is((*sdk.Decl).IsMember):
		return r.now + ": " + r.old
	case f.Facts.InImport(at.Span.Start), s.is(isTopLevel) && inExports(f, at.Span.Start):
		return r.now
	}
	return r.old + ": " + r.now
}

// inExports reports whether offset is directly in a module's list of exports, whose keys are its names to importers.
func inExports(f *sdk.File, offset int) bool {
	opener := cursorAt(f, offset).opener()
	if opener.text() != "{" {
		return false
	}
	return opener.follows("exports", "=") || opener.follows("export") || opener.follows("export", "=")
}

// keepToModule sets aside the references in other files if these reach a variable only through the key of an object,
// as after `export default {port}`. The key keeps its name, and so must they.
func (s *symbol) keepToModule() {
	if len(s.declarations) != 1 {
		return
	}
	d := s.declarations[0]
	// One of several variables of a statement begins with its name, and does not show whether it is exported.
	if !isTopLevel(d.Decl) || d.lead() == "" || strings.Contains(d.lead(), "export") {
		return
	}
	keyed := false
	for _, ref := range s.References {
		if ref.Path != d.file.Path || ref.Certainty < sdk.Likely {
			continue
		}
		if inExports(d.file, ref.Span.Start) {
			return
		}
		keyed = keyed || ref.Form == sdk.Shorthand
	}
	// A script shares its names with all others. Only a module keeps them.
	isModule := strings.Contains(d.file.Text, "export")
	for i := range s.References {
		if ref := &s.References[i]; keyed && isModule && ref.Path != d.file.Path {
			ref.Certainty = sdk.Namesake
		}
	}
}
