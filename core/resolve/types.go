package resolve

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file finds the type that a member belongs to, and the types that a type inherits from.

// maxSupers bounds the walk up a hierarchy of types.
const maxSupers = 32

// A lineage is a type and its supertypes, the nearest first.
type lineage struct {
	types     []position
	library   bool  // one of them extends a library's type
	open      bool  // one of them extends something unknown
	container value // the list or map that one of them is, if any
}

func (r *resolver) lineageOf(t position) lineage {
	if l, known := r.lineages[t]; known {
		return l
	}
	l := lineage{types: []position{t}}
	r.lineages[t] = l // ends a cycle
	for i := 0; i < len(l.types) && i < maxSupers; i++ {
		for _, super := range r.supersOf(l.types[i]) {
			switch {
			case super.wraps != "":
				l.container, l.library = super, true
			case super.kind == typeValue:
				if !slices.Contains(l.types, super.of) {
					l.types = append(l.types, super.of)
				}
			case super.kind == unknownValue:
				l.open = true
			default:
				l.library = true
			}
		}
	}
	r.lineages[t] = l
	return l
}

func (r *resolver) supersOf(t position) []value {
	if len(t.file.Facts.Links) > 0 || t.decl() == nil {
		supers := r.follow(t.file, t.links(sdk.SuperRole, sdk.EmbeddedRole))
		for _, part := range r.otherParts(t) {
			supers = append(supers, r.follow(part.file, part.links(sdk.SuperRole))...)
		}
		return supers
	}
	var supers []value
	for _, name := range t.decl().Supers {
		if name != "" && name != t.decl().Name {
			supers = append(supers, r.typeNamed(t, name))
		}
	}
	return supers
}

// typeNamed finds a type of which an adapter gives only the bare name.
func (r *resolver) typeNamed(near position, name string) value {
	isType := func(s site) bool { return s.Kind == sdk.Type }
	sites := filter(near.file.declarations(name), isType)
	sites = prefer(sites, func(s site) bool { return s.Span.Has(near.at) })
	sites = prefer(sites, func(s site) bool { return s.file.Facts.Scopes[s.Scope].Has(near.at) })
	sites = prefer(sites, func(s site) bool { return len(s.position().links(sdk.ValueRole)) == 0 }) // and no alias
	if len(sites) == 0 {
		folder := ""
		if r.language.Has(sdk.PackageIsFolder) {
			folder = near.file.folder()
		}
		sites = r.nearest(near.file, r.find(near.file, folder, name, func(s site) bool {
			return isType(s) && (folder == "" || s.isTopLevel() && r.samePackage(near.file, s.file))
		}))
	}
	if len(sites) == 0 && r.language.Has(sdk.PackageIsFolder) && len(r.likelyDeclarers("", name)) > 0 {
		return value{} // it may be another package's
	}
	if len(sites) == 0 {
		return value{kind: libraryValue, name: name}
	}
	return value{kind: typeValue, of: sites[0].position()}
}

// home returns what a member is declared in: a type, or for `void shop::total() {}` the namespace.
func (r *resolver) home(s site) value {
	if home, known := r.homes[s]; known {
		return home
	}
	r.homes[s] = value{} // ends a cycle
	var home value
	if links := s.position().links(sdk.OwnerRole); len(links) > 0 {
		home = orUnknown(r.follow(s.file, links))[0]
	} else if s.Owner != "" && s.Owner != sdk.GlobalOwner {
		home = r.typeNamed(s.position(), s.Owner)
	}
	if home.kind == functionValue { // a constructor function, to whose prototype the member is added
		home = value{kind: typeValue, of: home.function.position()}
	}
	r.homes[s] = home
	return home
}

func (r *resolver) ownerOf(s site) (position, bool) {
	home := r.home(s)
	return home.of, home.kind == typeValue
}

// owns reports whether a type declares a member. A type may be declared in parts, as TypeScript's interfaces are,
// or once for each platform.
func (r *resolver) owns(t position, s site) bool {
	if t.decl() != nil && s.Owner != t.decl().Name && len(s.position().links(sdk.OwnerRole)) == 0 {
		return false // spares the search for the owner
	}
	owner, known := r.ownerOf(s)
	return known && r.sameType(owner, t)
}

func (r *resolver) sameType(a, b position) bool {
	if a == b || a.decl() == nil || b.decl() == nil {
		return a == b
	}
	return a.decl().Name == b.decl().Name && r.sameBinding(site{a.file, a.decl()}, site{b.file, b.decl()})
}

// enclosingTypes returns the types whose code a position is in, the innermost first.
func (r *resolver) enclosingTypes(p position) []position {
	var around []site
	for i := range p.file.Facts.Decls {
		d := &p.file.Facts.Decls[i]
		if (d.Kind == sdk.Type || d.Kind == sdk.Method || d.Kind == sdk.Constructor) && d.Span.Has(p.at) {
			around = append(around, site{p.file, d})
		}
	}
	slices.SortStableFunc(around, func(a, b site) int { return a.Span.Len() - b.Span.Len() })
	var types []position
	for _, s := range around {
		t, known := s.position(), true
		if s.Kind != sdk.Type {
			t, known = r.ownerOf(s)
		}
		if known && !slices.Contains(types, t) && !r.namesSuper(t, p) {
			types = append(types, t)
		}
	}
	return types
}

// namesSuper reports whether p is the name of a supertype of t, which cannot be looked up among t's members.
func (r *resolver) namesSuper(t, p position) bool {
	return t.file == p.file && slices.ContainsFunc(t.links(sdk.SuperRole), func(l sdk.Link) bool {
		return t.at < p.at && p.at <= l.Origin.At
	})
}
