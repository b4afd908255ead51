package resolve

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds members in a language with the trait [sdk.ModuleTree]. There any file may add methods to a type,
// or make it implement an interface, and that holds for the types of libraries too.

// memberInTree resolves the name after a module, a type or a value.
func (r *resolver) memberInTree(f *file, receivers []value, l *lookup) meaning {
	search := memberSearch{meaning: meaning{sure: true, member: true}}
	for _, receiver := range receivers {
		switch {
		case receiver.kind == scopeValue:
			m := r.inTreeModule(receiver.scope, l)
			search.add(m)
			search.member = m.member
		case receiver.kind == typeValue && receiver.wraps == "":
			r.searchImplementor(&search, receiver.of, l)
		default:
			r.searchMember(&search, f, receiver, l.name)
		}
	}
	m := search.meaning
	switch {
	case len(m.sites) > 0:
		m.outside = ""
		if m.sure {
			m.values = nil
		}
		return m
	case l.name == r.name:
		if guess := r.guessMember(f, search, l); len(guess.sites) > 0 {
			return guess
		}
	}
	if search.unknown {
		m.values = append(m.values, value{})
	}
	return m
}

// fieldInTree resolves a member that stands in a shorthand, and so has no sorts of its own.
func (r *resolver) fieldInTree(f *file, receivers []value, name string) meaning {
	l := newLookup(name, 0)
	l.onlyFields = true
	return r.memberInTree(f, receivers, l)
}

// guessMember returns what the name asked about may be, where the receiver's type does not show it.
func (r *resolver) guessMember(f *file, search memberSearch, l *lookup) meaning {
	guess := r.anyMember(f)
	guess.sites = filter(guess.sites, l.fits)
	guess.doubtful = slices.ContainsFunc(guess.sites, func(s site) bool { return s.Common })
	switch {
	case search.unknown, search.derived && !guess.doubtful:
		return guess
	case !search.member:
		return meaning{}
	}
	guess.sites = filter(guess.sites, r.extendsLibraries)
	return guess
}

// searchImplementor looks among the members of a type, and then among those of what it implements or stands for.
func (r *resolver) searchImplementor(search *memberSearch, t position, l *lookup) {
	queue := []position{t}
	for i := 0; i < len(queue) && i < maxSupers; i++ {
		if sites := r.declaredIn(queue[i], l); len(sites) > 0 {
			search.add(meaning{sites: sites, sure: true})
			return
		}
		for _, super := range r.implementedBy(queue[i]) {
			if super.kind == typeValue && super.wraps == "" && !slices.Contains(queue, super.of) {
				queue = append(queue, super.of)
			}
		}
	}
	// It is a library's, or the default method of an interface that is implemented in a file not read.
	search.values = append(search.values, value{})
	if l.name != r.name {
		return
	}
	defaults := filter(r.sites, func(s site) bool {
		owner, known := r.ownerOf(s)
		return s.isMember() && known && isInterface(owner) && l.fits(s)
	})
	search.add(meaning{sites: defaults, doubtful: slices.ContainsFunc(defaults, func(s site) bool { return s.Common })})
}

// declaredIn returns the members that are written for a type. Its own hide those that it has for an interface.
func (r *resolver) declaredIn(t position, l *lookup) []site {
	owned := func(s site) bool { return s.isMember() && l.fits(s) && r.owns(t, s) }
	sites := filter(t.file.declarations(l.name), owned)
	switch {
	case l.name == r.name && r.complete:
		sites = filter(r.sites, owned)
	case len(sites) == 0 && t.decl() != nil && !t.decl().Abstract:
		for _, f := range r.extenders(t, l.name) {
			sites = append(sites, filter(f.declarations(l.name), owned)...)
		}
	}
	return prefer(sites, func(s site) bool { return len(s.position().links(sdk.SuperRole)) == 0 })
}

// extenders returns the other files of a type's project that look as if they give it a member.
func (r *resolver) extenders(t position, name string) []*file {
	key := memberOfType{t, name}
	found, known := r.extending[key]
	if known {
		return found
	}
	paths := r.project.Holders(t.name())
	project := r.modules.projectOf(t.file.Path)
	for _, path := range paths[:min(len(paths), maxRead)] {
		content, _ := r.project.Text(path)
		declares := func(span text.Span) bool { return r.followsKeyword(content, span) }
		if path == t.file.Path || len(found) == maxTries || r.modules.projectOf(path) != project ||
			!slices.ContainsFunc(text.Find(content, name), declares) {
			continue
		}
		if f := r.load(path); f != nil {
			found = append(found, f)
		}
	}
	r.extending[key] = found
	return found
}

type memberOfType struct {
	owner position
	name  string
}

// implementedBy returns the supertypes of a type, and the interfaces that its file or a holder of the name gives it.
func (r *resolver) implementedBy(t position) []value {
	supers := r.follow(t.file, t.links(sdk.SuperRole))
	if t.decl() == nil {
		return supers
	}
	for _, f := range append([]*file{t.file}, r.holders...) {
		for _, link := range f.implementations() {
			if at := (position{f, link.At}); at.name() == t.name() && r.isType(at, t) {
				supers = append(supers, r.evaluate(f, link.Origin)...)
			}
		}
	}
	return supers
}

func (r *resolver) isType(name, t position) bool {
	return slices.ContainsFunc(r.valuesAt(name), func(v value) bool { return v.kind == typeValue && r.sameType(v.of, t) })
}

// implementations returns the links by which a file gives supertypes to types that it only names there.
func (f *file) implementations() []sdk.Link {
	if f.implementing == nil {
		f.implementing = append([]sdk.Link{}, filter(f.Facts.Links, func(l sdk.Link) bool {
			return l.Role == sdk.SuperRole && f.byOffset[l.At] == nil
		})...)
	}
	return f.implementing
}

// extendsLibraries reports whether a member is that of an interface which a library's type, or any type, implements.
func (r *resolver) extendsLibraries(s site) bool {
	owner, known := r.ownerOf(s)
	if !known || !isInterface(owner) {
		return false
	}
	for _, f := range r.holders {
		for _, link := range f.implementations() {
			if !r.isType(position{f, link.Origin.At}, owner) {
				continue
			}
			implementor := orUnknown(r.valuesAt(position{f, link.At}))[0]
			if implementor.kind != typeValue || isInterface(implementor.of) {
				return true
			}
		}
	}
	return false
}

// traitOf returns the interface for which a member is written, if it is not written in the interface itself.
func (r *resolver) traitOf(s site) (trait value, implements bool) {
	links := s.position().links(sdk.SuperRole)
	if !s.isMember() || len(links) == 0 {
		return value{}, false
	}
	return orUnknown(r.follow(s.file, links))[0], true
}

// followsInTree reports whether b must be renamed when a is.
func (r *resolver) followsInTree(a, b site) bool {
	if !a.isMember() || !b.isMember() {
		return a.isMember() == b.isMember() && r.sameInTree(a, b)
	}
	home := func(s site) value {
		if trait, implements := r.traitOf(s); implements {
			return trait
		}
		return r.home(s)
	}
	homeA, homeB := home(a), home(b)
	return sdk.ShareSort(a.Sorts, b.Sorts) && homeA.kind == typeValue && homeB.kind == typeValue &&
		r.sameType(homeA.of, homeB.of)
}
