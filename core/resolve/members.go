package resolve

import (
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives a meaning to `receiver.name`, and to the keys of literals.

// receivers returns what a member, a key or a keyword may belong to.
func (r *resolver) receivers(p position) []value {
	if links := p.links(sdk.ReceiverRole); len(links) > 0 {
		return orUnknown(r.follow(p.file, links))
	}
	use := p.use()
	if use == nil || use.Receiver.Empty() {
		return unknown
	}
	if slices.Contains(r.language.Self, use.Receiver.In(p.file.Text)) {
		if owners := r.enclosingTypes(p); len(owners) > 0 && len(p.file.Facts.Links) == 0 {
			return []value{{kind: typeValue, of: owners[0], instance: true}}
		}
	}
	origin := sdk.Origin{Root: sdk.NameRoot, At: use.Receiver.Start}
	if name := p.file.Facts.UseAt(origin.At); name == nil || name.Span != use.Receiver {
		i := slices.IndexFunc(p.file.Facts.Calls, func(c sdk.Call) bool { return c.Span == use.Receiver })
		if i < 0 {
			return unknown
		}
		origin.At = p.file.Facts.Calls[i].Name.Start
		origin = origin.Then(sdk.Called)
	}
	return orUnknown(r.evaluate(p.file, origin))
}

func (r *resolver) member(p position, name string) meaning {
	if r.language.Has(sdk.ModuleTree) {
		return r.fieldInTree(p.file, r.receivers(p), name)
	}
	m := r.memberOfAny(p.file, r.receivers(p), name)
	if p.form() != sdk.Member && !m.sure { // any literal may have such a key
		m.doubtful = true
	}
	return m
}

// key resolves the key of a literal. In a map that is an expression, though the type's name does not show it.
func (r *resolver) key(p position, name string) meaning {
	receivers := r.receivers(p)
	if !r.language.Has(sdk.StructuralTypes) {
		return r.member(p, name)
	}
	visible := filter(p.file.Facts.Visible(p.at), func(d *sdk.Decl) bool { return d.Name == name && !d.IsMember() })
	if r.containerOf(receivers[0]).wraps == "" {
		m := r.member(p, name)
		if receivers[0].kind == unknownValue && len(visible) > 0 {
			m.sites, m.doubtful = append(slices.Clip(m.sites), site{p.file, visible[0]}), true
		}
		return m
	}
	if len(visible) > 0 {
		return r.inScope(site{p.file, visible[0]})
	}
	return r.beyondFile(p, name)
}

// A memberSearch gathers what a name is for each of the values that a receiver may have.
type memberSearch struct {
	meaning
	unknown bool // one of them may be anything
	derived bool // one of them has come out of a library
}

// memberOfAny resolves a member of a receiver that has one of some values.
func (r *resolver) memberOfAny(f *file, receivers []value, name string) meaning {
	search := memberSearch{meaning: meaning{sure: true, member: true}}
	for _, receiver := range receivers {
		r.searchMember(&search, f, receiver, name)
	}
	m := search.meaning
	if len(m.sites) > 0 {
		// With `x = Door() if ok else open(path)`, x.close is both ours and a library's.
		foreign := search.unknown || search.derived || m.outside != ""
		m.doubtful = m.doubtful || foreign && slices.ContainsFunc(m.sites, func(s site) bool { return s.Common })
		m.outside, m.values = "", nil
		return m
	}
	if name != r.name || !search.unknown && !search.derived {
		if search.unknown {
			m.values = append(m.values, value{})
		}
		return m
	}
	guess := r.anyMember(f)
	if guess.doubtful && !search.unknown {
		return meaning{member: true, outside: "member of a library's value", values: m.values}
	}
	return guess
}

func (r *resolver) searchMember(search *memberSearch, f *file, receiver value, name string) {
	switch {
	case receiver.wraps != "":
		search.outside = "member of a container"
		search.values = append(search.values, value{})
	case receiver.kind == moduleValue:
		search.add(r.inModule(f, receiver.module, name))
		search.member = false
	case receiver.kind == typeValue:
		r.searchType(search, receiver.of, name)
	case receiver.kind == libraryValue && receiver.generic:
		// Where types are computed, as in DeepPartial<Order>, a library's type can have our members.
		search.derived = search.derived || r.language.Has(sdk.DynamicMembers)
		search.outside = "member of " + receiver.name
		search.values = append(search.values, value{})
	case receiver.kind == libraryValue:
		search.outside = "member of " + receiver.name
		if receiver.instance {
			search.values = append(search.values, value{kind: derivedValue})
		} else {
			search.values = append(search.values, value{kind: libraryValue, name: receiver.name + "." + name})
		}
	case receiver.kind == derivedValue:
		r.searchDerived(search, f, receiver, name)
	default:
		search.unknown = true
	}
}

func (s *memberSearch) add(m meaning) {
	for _, found := range m.sites {
		if !slices.Contains(s.sites, found) {
			s.sites = append(s.sites, found)
		}
	}
	s.sure = s.sure && (m.sure || len(m.sites) == 0)
	s.doubtful = s.doubtful || m.doubtful
	s.values = append(s.values, m.values...)
	if m.outside != "" {
		s.outside = m.outside
	}
}

func (r *resolver) searchType(search *memberSearch, t position, name string) {
	if sites := r.membersOf(t, name); len(sites) > 0 {
		search.add(meaning{sites: sites, sure: true})
		return
	}
	lineage := r.lineageOf(t)
	if embedded, found := r.embeddedIn(lineage, name); found {
		search.add(r.meaningAt(embedded))
		return
	}
	// The type may inherit the member from a library. If not, the value is of a subtype, or the member is made as
	// the program runs.
	if lineage.library && !lineage.open {
		search.derived = true
		search.values = append(search.values, value{kind: derivedValue})
	} else {
		search.unknown = true
	}
}

// searchDerived also follows a qualified name, whose first parts resolve to nothing.
func (r *resolver) searchDerived(search *memberSearch, f *file, receiver value, name string) {
	next := value{kind: derivedValue}
	if receiver.name != "" {
		if sites := r.inPackage(f, receiver.name, name); len(sites) > 0 {
			search.add(meaning{sites: sites, sure: true})
			search.member = false
			return
		}
		next.name = receiver.name + "/" + name
	}
	search.derived = true
	search.values = append(search.values, next)
}

// anyMember returns all that the name asked about can be as a member of a value of unknown type.
func (r *resolver) anyMember(f *file) meaning {
	sites := r.withoutTwins(f, filter(r.sites, func(s site) bool {
		if s.Private && s.file != f && (!r.language.Has(sdk.PackageIsFolder) || !r.samePackage(f, s.file)) {
			return false
		}
		return s.isMember() && !r.isFree(s) || s.Kind == sdk.Type && r.isEmbedded(s)
	}))
	m := meaning{sites: sites, member: true}
	// Where privacy goes by the name, no other package and so no library can have such a member.
	m.sure = r.language.Has(sdk.PackageIsFolder) && len(sites) > 0 && sites[0].Private
	m.doubtful = !m.sure && slices.ContainsFunc(sites, func(s site) bool { return s.Common })
	return m
}

// withoutTwins drops the declarations of which a copy lies nearer to f, in a file of the same name.
func (r *resolver) withoutTwins(f *file, sites []site) []site {
	type copyOf struct{ file, owner string }
	nearest := map[copyOf]int{}
	for _, s := range sites {
		key := copyOf{filepath.Base(s.file.Path), s.Owner}
		nearest[key] = max(nearest[key], closeness(f.Path, s.file.Path))
	}
	return filter(sites, func(s site) bool {
		return closeness(f.Path, s.file.Path) == nearest[copyOf{filepath.Base(s.file.Path), s.Owner}]
	})
}

// isEmbedded reports whether a type with the name asked about is also the name of a field.
func (r *resolver) isEmbedded(s site) bool {
	if r.embedded == nil {
		r.embedded = map[site]bool{}
		for _, holder := range r.holders {
			for _, link := range holder.Facts.Links {
				if name := (position{holder, link.Origin.At}); link.Role == sdk.EmbeddedRole && name.name() == r.name {
					for _, embedded := range r.meaningAt(name).sites {
						r.embedded[embedded] = true
					}
				}
			}
		}
	}
	return r.embedded[s]
}

// embeddedIn returns the place at which one of some types embeds a type of a name.
func (r *resolver) embeddedIn(l lineage, name string) (position, bool) {
	for _, t := range l.types {
		for _, link := range t.links(sdk.EmbeddedRole) {
			if embedded := (position{t.file, link.Origin.At}); embedded.name() == name {
				return embedded, true
			}
		}
	}
	return position{}, false
}

// membersOf returns the members that a type has under a name, or else inherits.
func (r *resolver) membersOf(t position, name string) []site {
	sites := r.ownMembers(t, name)
	overloaded := r.language.Has(sdk.Overloads)
	if len(sites) > 0 && !overloaded { // spares the search for supertypes
		return sites
	}
	for _, super := range r.lineageOf(t).types[1:] {
		for _, inherited := range r.ownMembers(super, name) {
			hidden := slices.ContainsFunc(sites, func(s site) bool {
				return overloaded && s.Owner != inherited.Owner && s.Kind == inherited.Kind && sameParameters(s, inherited)
			})
			if !hidden {
				sites = append(sites, inherited)
			}
		}
		if len(sites) > 0 && !overloaded {
			break
		}
	}
	return sites
}

func (r *resolver) ownMembers(t position, name string) []site {
	owned := func(s site) bool { return s.isMember() && r.owns(t, s) && !r.isExplicit(s) }
	sites := filter(r.inAllParts(t, name), owned)
	if len(sites) == 0 && t.decl() != nil && r.language.Has(sdk.PackageIsFolder) { // a method may be in any file
		return r.find(t.file, t.file.folder(), name, owned)
	}
	return sites
}

func (r *resolver) constructorsOf(t position) []site {
	var constructors []site
	for _, part := range append([]position{t}, r.otherParts(t)...) {
		for i := range part.file.Facts.Decls {
			s := site{part.file, &part.file.Facts.Decls[i]}
			isPrimary := s.position() == part && s.IsCallable() && r.language.Has(sdk.UsingDirectives)
			if (isPrimary || s.Kind == sdk.Constructor && r.owns(t, s)) && !slices.Contains(constructors, s) {
				constructors = append(constructors, s)
			}
		}
	}
	return constructors
}

func sameParameters(a, b site) bool {
	return slices.EqualFunc(a.Params, b.Params, func(p, q sdk.Param) bool {
		return lastWord(p.Type.In(a.file.Text)) == lastWord(q.Type.In(b.file.Text))
	})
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
