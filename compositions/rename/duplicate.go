package rename

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells a rename from the naming of a copy. People make a new function by copying one and changing its
// name; the old name is then declared as it always was, and its uses must stay.

// partOfOne matches what stands before the name where several declarations make one thing.
var partOfOne = regexp.MustCompile(`@[\w.]*\b(overload|property|setter|deleter|register)\b|\b(get|set|namespace)\s+$`)

// hasDuplicate reports whether another declaration had the old name where only one may have it.
func (r *renaming) hasDuplicate(s *symbol) bool {
	if s.decl == nil || !s.atDeclaration() {
		return false
	}
	own := declaration{s.decl, s.file}
	return slices.ContainsFunc(s.References, func(ref sdk.Reference) bool {
		f := s.files[ref.Path]
		if ref.Span.In(f.Text) != r.old || f.Path != s.file.Path && !compiledTogether(f, s.file) {
			return false
		}
		// A repeated variable was a use of the first, and declares the name only now that the first has another.
		d := f.Facts.DeclAt(ref.Span.Start)
		if d == nil || d.Kind != own.Kind || d.Owner != own.Owner || d.Scope != own.Scope {
			return false
		}
		if r.mayRepeatName(own, declaration{d, f}) {
			return false
		}
		if d.Kind == sdk.Field && (f.Path != s.file.Path || ownerAt(f, d) != ownerAt(f, own.Decl)) {
			return false
		}
		if f.Path != s.file.Path {
			return (isTopLevel(d) || d.Owner != "") && isCopy(own, declaration{d, f}, ref.Declares)
		}
		other := declaration{d, f}
		return own.brackets() == other.brackets() && inOneBlock(f.Text, own.Span, d.Span) && isCopy(own, other, ref.Declares)
	})
}

// mayRepeatName reports whether the language lets two declarations of one scope have one name, and neither is a copy.
func (r *renaming) mayRepeatName(own, other declaration) bool {
	if !sdk.ShareSort(own.Sorts, other.Sorts) || own.isConfigured() && other.isConfigured() {
		return true
	}
	if !own.rebinds() || !other.rebinds() {
		return false
	}
	written := r.writing(r.edits, r.old)
	isFresh := written.contain(own.file.Path, own.NameSpan) || written.contain(other.file.Path, other.NameSpan)
	gap := text.Span{Start: min(own.Span.End, other.Span.End), End: max(own.Span.Start, other.Span.Start)}
	isRepeated := own.rest() == other.rest() && gap.Start <= gap.End && text.IsBlank(gap.In(own.file.Text))
	return !isFresh && !isRepeated
}

// rebinds reports whether d is a variable whose name a later one of its scope may take over.
func (d declaration) rebinds() bool {
	return d.file.Language.Has(sdk.Rebinding) && d.Kind == sdk.Variable && isLocal(d.Decl)
}

// isConfigured reports whether d is compiled only under a condition, as with Rust's #[cfg(unix)].
func (d declaration) isConfigured() bool {
	source := d.file.Text
	open := 0 // the attributes whose ends have been passed on the way up, as one may take several lines
	for line := text.LineAt(source, d.Span.Start); line.Start > 0; {
		line = text.LineAt(source, line.Start-1)
		above := strings.TrimSpace(strings.TrimPrefix(line.In(source), "\ufeff"))
		if strings.HasPrefix(above, "//") {
			continue
		}
		open += strings.Count(above, "]") - strings.Count(above, "[")
		if strings.HasPrefix(above, "#[cfg(") {
			return true
		}
		if open <= 0 && !strings.HasPrefix(above, "#[") {
			return false
		}
	}
	return false
}

// ownerAt returns where the type of a field begins. The owner's name does not tell apart the types that have none,
// nor the local types of two functions.
func ownerAt(f *sdk.File, field *sdk.Decl) int {
	for _, link := range f.Facts.LinksAt(field.NameSpan.Start) {
		if link.Role == sdk.OwnerRole && link.Origin.Root == sdk.BodyRoot {
			return link.Origin.At
		}
	}
	if owner := f.Facts.Enclosing(field.NameSpan.Start, sdk.Type); owner != nil {
		return owner.Span.Start
	}
	return -1
}

// repeatedVariable reports whether the swap is in the second of two copies of a variable, which declared nothing.
func (r *renaming) repeatedVariable(s *symbol) bool {
	own := declaration{s.decl, s.file}
	return slices.ContainsFunc(r.oldNameBeside(s.file, s.decl), func(d *sdk.Decl) bool {
		return d.Kind == own.Kind && inOneBlock(s.file.Text, d.Span, own.Span) && isCopy(declaration{d, s.file}, own, false)
	})
}

// isCopy reports whether two declarations of one scope could not both keep one name.
// wasDeclared says that other was a declaration when they had it.
func isCopy(own, other declaration, wasDeclared bool) bool {
	switch {
	case partOfOne.MatchString(own.lead()) || partOfOne.MatchString(other.lead()):
		return false
	case strings.Contains(other.lead(), "@"+other.Name+".") || own.qualifiers() != other.qualifiers():
		return false
	case own.Kind == sdk.Type: // a struct and its typedef are no copies, nor are a class and its interface
		return wasDeclared && cursorAt(own.file, own.NameSpan.Start).follows(other.wordBefore())
	case own.IsCallable():
		if own.file.Language.Has(sdk.Overloads) && !slices.Equal(own.parameterTypes(), other.parameterTypes()) {
			return false
		}
		return own.hasBody() && other.hasBody()
	case wasDeclared:
		return true
	}
	// A variable may be assigned again. It is declared again by a keyword or a type, or by the same line just below.
	lead := strings.TrimSpace(other.lead())
	if lead != "" && lead != "var" && !strings.ContainsAny(lead, ",.([{*") {
		return true
	}
	return own.rest() == other.rest() && own.Span.End <= other.Span.Start &&
		text.IsBlank(own.file.Text[own.Span.End:other.Span.Start])
}

// lead returns the text of d before its name, and rest that after it.
func (d declaration) lead() string {
	return d.file.Text[min(d.Span.Start, d.NameSpan.Start):d.NameSpan.Start]
}

func (d declaration) rest() string {
	return d.file.Text[d.NameSpan.End:max(d.Span.End, d.NameSpan.End)]
}

func (d declaration) wordBefore() string { return cursorAt(d.file, d.NameSpan.Start).previous().text() }

// brackets identifies the innermost pair of brackets around d. It tells the members of unnamed types apart.
func (d declaration) brackets() int { return cursorAt(d.file, d.NameSpan.Start).opener().index }

// qualifiers returns whether d is static and whether it is const. Members that differ in either may share a name.
func (d declaration) qualifiers() [2]bool {
	isConst := d.IsCallable() && strings.HasPrefix(strings.TrimSpace(d.file.Text[d.ParamList.End:]), "const ")
	return [2]bool{text.Words(d.lead())["static"], isConst}
}

// hasBody tells a function from a prototype, and from one signature of several.
func (d declaration) hasBody() bool {
	end := min(max(d.ParamList.End, d.Type.End), d.Span.End)
	return !d.Abstract && strings.Trim(d.file.Text[end:d.Span.End], "; \t\r\n") != ""
}

func (d declaration) parameterTypes() []string {
	var types []string
	for _, p := range d.Params {
		types = append(types, text.Squeeze(strings.TrimSuffix(p.Span.In(d.file.Text), p.Name)))
	}
	return types
}

// inOneBlock reports whether two spans are not in different branches, as those of if and else or of #ifdef are.
func inOneBlock(source string, a, b text.Span) bool {
	if a.Start > b.Start {
		a, b = b, a
	}
	indent := text.IndentAt(source, a.Start)
	for line := range strings.Lines(source[text.LineEnd(source, a.End):max(b.Start, text.LineEnd(source, a.End))]) {
		if !text.IsBlank(line) && len(text.Indent(line)) < len(indent) || strings.HasPrefix(line, "#el") {
			return false
		}
	}
	return indent == text.IndentAt(source, b.Start)
}

// compiledTogether reports whether two files are of one named package, and not variants for different platforms.
func compiledTogether(a, b *sdk.File) bool {
	if a.Facts.Package == "" || !samePackage(a, b) || filepath.Dir(a.Path) != filepath.Dir(b.Path) {
		return false
	}
	return !isConditional(a) || !isConditional(b)
}

var platformSuffix = regexp.MustCompile(
	`_(aix|android|darwin|dragonfly|ios|js|linux|plan9|solaris|wasip1|windows|\w+bsd|386|arm|wasm|s390x|\w+64(le)?)\.go$`)

func isConditional(f *sdk.File) bool {
	return platformSuffix.MatchString(f.Path) || strings.Contains(f.Text, "//go:build ")
}

// samePackage reports whether two files share their top-level names.
func samePackage(a, b *sdk.File) bool {
	if a.Path == b.Path || a.Facts.Global && b.Facts.Global {
		return true
	}
	if !a.Language.Has(sdk.PackageScope) || a.Facts.Standalone || b.Facts.Standalone {
		return false
	}
	if a.Facts.Package != b.Facts.Package {
		return false
	}
	return !a.Language.Has(sdk.PackageIsFolder) || filepath.Dir(a.Path) == filepath.Dir(b.Path)
}
