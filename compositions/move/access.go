package move

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file sees to what a move has put out of reach.

// keepExposed exposes the names of a module that a changed file has. The user may have accepted an import, and not
// yet the `export` that it needs.
func (t *transfer) keepExposed(d *draft, m module, names []string) {
	f := d.file()
	if d.text == d.before().Text || t.isInside(f, m) {
		return
	}
	for _, name := range names {
		isImported := slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
			return i.Symbol == name && t.isFrom(f, &i, m)
		})
		isQualified := slices.ContainsFunc(inCode(f, name), func(word text.Span) bool {
			qualifier, span := qualifierBefore(f, word.Start)
			_, leads := leadsTo(t.language, d, span.Start, qualifier, m)
			return leads
		})
		if !isImported && !isQualified {
			continue
		}
		if home, decl := t.declaration(m, name); decl != nil {
			t.language.expose(home, decl, f, t.why)
		}
	}
}

// pointAtHiddenMembers shows where a file of the old module uses a member of a moved type that only the type's own
// module can name. Whether to open the member up or to move its user too is the user's choice.
func (t *transfer) pointAtHiddenMembers(d *draft) {
	f := d.file()
	if !t.isInside(f, t.from) || t.isInside(f, t.to) {
		return
	}
	hidden := map[string]string{}
	for _, name := range t.names {
		home, decl := t.declaration(t.to, name)
		if decl == nil || decl.Kind != sdk.Type || len(inCode(f, name)) == 0 {
			continue
		}
		for _, member := range home.file().Facts.Decls {
			if member.Owner == name && member.IsMember() && !decl.Abstract && t.isHiddenMember(home.file(), &member) {
				hidden[member.Name] = name
			}
		}
	}
	for _, own := range f.Facts.Decls {
		if own.IsMember() {
			delete(hidden, own.Name) // a use may well mean this one
		}
	}
	for _, use := range f.Facts.Uses {
		if owner := hidden[use.In(f.Text)]; owner != "" && (use.Form == sdk.Member || use.Form == sdk.Key) {
			d.point(t.why, use.Span, owner+"."+use.In(f.Text)+" cannot be named from here any longer")
		}
	}
}

func (t *transfer) isHiddenMember(home *sdk.File, member *sdk.Decl) bool {
	switch t.language.(type) {
	case golang, rust:
		return member.Private
	case packages:
		lead := text.Words(leadOf(home, member)) // the constant of an enum has none
		return home.Language.Has(sdk.PackageFollowsFolder) && len(lead) > 0 && !lead["public"] && !member.Private
	}
	return false
}
