package twin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file checks that the twin has all that the new code names, and loses nothing that it needs.

func (s *site) namesFit() bool {
	content := s.file.Text
	had := text.Words(s.change.In(s.twin.file.Text))
	for _, t := range text.Lex(content, s.Span) {
		name := s.nameFor(t)
		if had[name] || !s.isName(name) || s.file.Facts.InProse(t.Start) {
			continue
		}
		if use := s.file.Facts.UseAt(t.Start); use != nil && !s.twinHas(use, name) {
			return false
		}
		// The new variable would take the place of one of the twin's own.
		if d := s.file.Facts.DeclAt(t.Start); d != nil && d.Kind == sdk.Variable && s.isLocalOfTwin(name) {
			return false
		}
	}
	return !s.losesDeclaration() && !s.addsUnusedVariable()
}

// addsUnusedVariable reports whether the new lines declare a variable for code that the twin does not have.
func (s *site) addsUnusedVariable() bool {
	if !s.replaced.Empty() || s.likeness() >= nearlySame {
		return false
	}
	return slices.ContainsFunc(s.file.Facts.Decls, func(d sdk.Decl) bool {
		return d.Kind == sdk.Variable && s.Span.Contains(d.NameSpan) && len(text.Find(s.After, d.Name)) == 1 &&
			!s.twin.words()[s.respelt(d.Name)] && !strings.HasPrefix(d.Name, "_")
	})
}

// twinHas reports whether what a use stands for can be reached in the twin, by some name.
func (s *site) twinHas(use *sdk.Use, name string) bool {
	content := s.file.Text
	if use.Form == sdk.Member {
		receiver := use.Receiver.In(content)
		onSelf := receiver == s.receiver() || slices.Contains(s.file.Language.Self, receiver)
		return !onSelf || s.twinHasMember(s.file.NameOf(use), name)
	}
	if use.Decl < 0 { // in C++ it may be a field
		return use.Form != sdk.Plain || !s.file.Language.Has(sdk.TypeFirst) || s.twinHasMember(use.In(content), name)
	}
	d := &s.file.Facts.Decls[use.Decl]
	switch {
	case s.Span.Contains(d.NameSpan) || d.Kind == sdk.Imported: // a missing import is offered next
		return true
	case d.IsMember():
		return s.twinHasMember(d.Name, name)
	case d.Scope == 0 && s.file.Language.Has(sdk.PackageScope) && !isFileLocal(d, s.file):
		return filepath.Dir(s.Path) == filepath.Dir(s.twin.file.Path) || s.isVisibleInTwin(name)
	}
	return s.isVisibleInTwin(name)
}

// isFileLocal reports whether a declaration is hidden from the other files of its folder, as a static one is in C.
func isFileLocal(d *sdk.Decl, f *sdk.File) bool {
	return d.Private && !f.Language.Has(sdk.PackageIsFolder)
}

func (s *site) isVisibleInTwin(name string) bool {
	return slices.ContainsFunc(s.twin.file.Facts.Visible(s.placeInTwin()), func(d *sdk.Decl) bool {
		return d.Name == name && !d.IsMember()
	})
}

// placeInTwin returns an offset in the twin's scope at the change. In Python that scope ends with its last token.
func (s *site) placeInTwin() int {
	return min(s.change.Start+len(text.IndentAt(s.twin.file.Text, s.change.Start)), s.twin.decl.Span.End-1)
}

// isLocalOfTwin reports whether the twin declares a name in a scope that holds the change.
func (s *site) isLocalOfTwin(name string) bool {
	facts := s.twin.file.Facts
	own := slices.ContainsFunc(s.lines, func(l line) bool { return slices.Contains(l.tokens, name) })
	return !own && slices.ContainsFunc(facts.Decls, func(d sdk.Decl) bool {
		return d.Name == name && s.twin.decl.Span.Contains(d.NameSpan) && facts.Scopes[d.Scope].Has(s.placeInTwin())
	})
}

// twinHasMember reports whether the twin's type has the member that stands for one of the example's. A member that
// the example's type does not declare comes from a base or a mixin, which twins mostly share.
func (s *site) twinHasMember(member, name string) bool {
	owner, twinOwner := s.decl.Owner, s.twin.decl.Owner
	if owner == twinOwner && s.Path == s.twin.file.Path || extends(s.twin, s.function) {
		return true
	}
	declared := slices.ContainsFunc(s.file.Facts.Decls, func(d sdk.Decl) bool {
		return d.Owner == owner && d.Name == member && !s.Span.Contains(d.NameSpan)
	})
	isNamed := func(d sdk.Decl) bool { return slices.Contains(s.file.Language.Forms(d.Name), name) }
	return !declared || slices.ContainsFunc(s.twin.file.Facts.Decls, func(d sdk.Decl) bool {
		return d.Owner == twinOwner && (isNamed(d) || len(text.Find(d.Span.In(s.twin.file.Text), name)) > 0)
	})
}

// losesDeclaration reports whether the change takes away a variable that the twin goes on using.
func (s *site) losesDeclaration() bool {
	f := s.twin.file
	kept := text.Words(s.change.Text)
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool {
		if d.Kind != sdk.Variable || !s.change.Contains(d.NameSpan) || kept[d.Name] {
			return false
		}
		return len(text.Find(f.Text[s.change.End:max(s.change.End, s.twin.decl.Span.End)], d.Name)) > 0
	})
}
