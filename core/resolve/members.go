package resolve

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxSupers bounds the walk up a hierarchy of types.
const maxSupers = 16

// isMember also holds for a nested type, and for a parameter that is a property too.
func isMember(s site) bool { return s.IsMember() || s.Owner != "" && s.Kind != sdk.Constructor }

func enclosingType(f *sdk.File, offset int) string {
	if d := f.Facts.Enclosing(offset, sdk.Method, sdk.Constructor, sdk.Type); d != nil {
		if d.Kind == sdk.Type {
			return d.Name
		}
		return d.Owner
	}
	return ""
}

// member resolves receiver.name, or the key of a literal.
func (r *resolver) member(f *sdk.File, use *sdk.Use) meaning {
	receiver := use.Receiver.In(f.Text)
	owner := receiver
	if use.Form == sdk.Member {
		var module *sdk.Import
		if owner, module = r.valueOf(f, use.Receiver); module != nil {
			if m := r.moduleMember(f, module); len(m.sites) > 0 || module.Symbol == "" {
				return m
			}
		}
	}
	if sites := r.lookUp(owner); len(sites) > 0 {
		near := slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return s.file != f && !r.samePackage(f, s.file) })
		if len(near) > 0 { // of several types with one name
			sites = near
		}
		return meaning{sites: sites, sure: true, member: true}
	}
	if owner != "" && !slices.Contains(r.language.Self, receiver) && len(r.typesNamed(owner)) == 0 {
		return meaning{outside: "member of " + owner, member: true}
	}
	return meaning{member: true, sites: r.where(func(s site) bool {
		return isMember(s) && (!s.Private || s.file == f || r.language.Has(sdk.PackageIsFolder) && r.samePackage(f, s.file))
	})}
}

func (r *resolver) moduleMember(f *sdk.File, module *sdk.Import) meaning {
	if module.Symbol == "" {
		return r.imported(f, module)
	}
	// What is imported from a package may be a module itself.
	sites := slices.DeleteFunc(r.exportedBy(module.Target+"/"+module.Symbol), func(s site) bool { return !isTopLevel(s) })
	return meaning{sites: sites, sure: true}
}

// valueOf returns the name of the type of a receiver, if its declaration shows it, and the import that binds it.
func (r *resolver) valueOf(f *sdk.File, receiver text.Span) (owner string, module *sdk.Import) {
	name := receiver.In(f.Text)
	if slices.Contains(r.language.Self, name) {
		return enclosingType(f, receiver.Start), nil
	}
	if i := slices.IndexFunc(f.Facts.Calls, func(c sdk.Call) bool { return c.Span == receiver }); i >= 0 {
		if called := f.Facts.Calls[i].Name.In(f.Text); len(r.typesNamed(called)) > 0 { // a constructor
			return called, nil
		}
	}
	use := f.Facts.UseAt(receiver.Start)
	if use == nil || use.Span != receiver {
		return "", nil
	}
	var d *sdk.Decl
	if use.Decl >= 0 {
		d = &f.Facts.Decls[use.Decl]
	} else if fields := slices.DeleteFunc(declarations(f, name), func(s site) bool { return s.Kind != sdk.Field }); use.Form == sdk.Member && len(fields) == 1 {
		d = fields[0].Decl
	}
	switch {
	case d != nil && d.Kind == sdk.Type:
		return name, nil
	case d != nil && d.Kind != sdk.Imported:
		if d.IsCallable() {
			return "", nil
		}
		return d.Holds, nil
	case use.Form != sdk.Plain:
		return "", nil
	}
	if module = f.Facts.ImportOf(name); r.language.IsKeyword(name) || slices.ContainsFunc(r.sites, func(s site) bool { return s.Owner == name }) {
		return name, module
	}
	return "", module
}

func (r *resolver) typesNamed(name string) []site {
	sites, known := r.types[name]
	if !known && name != "" {
		for _, f := range r.declaring(name) {
			sites = append(sites, slices.DeleteFunc(declarations(f, name), func(s site) bool { return s.Kind != sdk.Type })...)
		}
		r.types[name] = sites
	}
	return sites
}

// lineage returns a type and its supertypes, the nearest first.
func (r *resolver) lineage(owner string) []string {
	names := []string{owner}
	for i := 0; i < len(names) && i < maxSupers; i++ {
		for _, t := range r.typesNamed(names[i]) {
			for _, super := range t.Supers {
				if super != "" && !slices.Contains(names, super) {
					names = append(names, super)
				}
			}
		}
	}
	return names
}

// lookUp returns the members that a type has under the name, or else inherits.
func (r *resolver) lookUp(owner string) []site {
	of := func(owner string) []site {
		return r.where(func(s site) bool { return isMember(s) && s.Owner == owner })
	}
	if owner == "" || !slices.ContainsFunc(r.sites, isMember) {
		return nil
	}
	if sites := of(owner); len(sites) > 0 { // spares the search for supertypes
		return sites
	}
	for _, super := range r.lineage(owner) {
		if sites := of(super); len(sites) > 0 {
			return sites
		}
	}
	return nil
}

// family adds to some members those that override or implement them, or that they override.
func (r *resolver) family(sites []site) []site {
	family := slices.Clone(sites)
	for i := 0; i < len(family); i++ {
		for _, other := range r.sites {
			if !slices.Contains(family, other) && r.related(family[i], other) {
				family = append(family, other)
			}
		}
	}
	return family
}

func (r *resolver) related(a, b site) bool {
	if !a.IsMember() || !b.IsMember() {
		// The signatures of one function.
		return a.file == b.file && a.Scope == b.Scope && isTopLevel(a) && isTopLevel(b) && a.IsCallable() && b.IsCallable() && !r.language.Has(sdk.PackageScope)
	}
	sameShape := a.Kind == sdk.Method && b.Kind == sdk.Method && slices.EqualFunc(a.Params, b.Params, func(p, q sdk.Param) bool {
		return lastWord(p.Type.In(a.file.Text)) == lastWord(q.Type.In(b.file.Text))
	})
	switch {
	case a.Owner == "" || b.Owner == "":
		return false
	case r.language.Has(sdk.StructuralTypes):
		return sameShape && (a.Abstract != b.Abstract || a.Owner == b.Owner && r.samePackage(a.file, b.file))
	case r.language.Has(sdk.Overloads) && (!sameShape || a.Private || b.Private):
		return false
	case a.Owner == b.Owner:
		return a.file == b.file || r.language.Has(sdk.Overloads) && a.Abstract != b.Abstract
	}
	return slices.Contains(r.lineage(a.Owner), b.Owner) || slices.Contains(r.lineage(b.Owner), a.Owner)
}

func lastWord(s string) string {
	word := ""
	for t := range text.Tokens(s) {
		if text.IsWord(t.Text) {
			word = t.Text
		}
	}
	return word
}

// maxDeclarers is how many files are parsed to find a type.
const maxDeclarers = 4

// declaring returns the files in which a name follows a keyword of types, or heads a line before one.
func (r *resolver) declaring(name string) []*sdk.File {
	var files []*sdk.File
	for _, path := range r.project.Holders(name) {
		content, _ := r.project.Text(path)
		declares := slices.ContainsFunc(text.Find(content, name), func(s text.Span) bool {
			lead := strings.Fields(content[text.LineStart(content, s.Start):s.Start])
			next := strings.Fields(content[s.End:text.LineEnd(content, s.End)])
			return len(lead) > 0 && slices.Contains(r.language.TypeKeywords, lead[len(lead)-1]) ||
				len(lead) == 0 && len(next) > 0 && slices.Contains(r.language.TypeKeywords, next[0])
		})
		if declares && len(files) < maxDeclarers {
			files = append(files, r.project.Parse(path))
		}
	}
	return files
}
