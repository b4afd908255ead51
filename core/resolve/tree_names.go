package resolve

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file gives a meaning to the plain names and the imports of a language with the trait [sdk.ModuleTree].

// A lookup is the search for one name through scopes and the wildcards that they import.
type lookup struct {
	name       string
	sorts      uint
	onlyFields bool
	// visited ends the search where modules import all of each other.
	visited map[scope]bool
	// open says that it has passed a wildcard of a library, or of something unknown.
	open bool
}

func newLookup(name string, sorts uint) *lookup {
	return &lookup{name: name, sorts: sorts, visited: map[scope]bool{}}
}

func (l *lookup) fits(s site) bool {
	return sdk.ShareSort(s.Sorts, l.sorts) && (!l.onlyFields || s.Kind == sdk.Field)
}

func (m meaning) isFound() bool { return len(m.sites)+len(m.values) > 0 || m.outside != "" }

// inModuleScope reports whether a declaration is an item of a module, and so can be named from outside it.
func (s site) inModuleScope() bool {
	return scope{s.file, s.Scope}.isModule() && !s.isMember() && s.Kind != sdk.Imported
}

// resolveInTree resolves a use, or the name that an import binds.
func (r *resolver) resolveInTree(p position) meaning {
	if d := p.decl(); d != nil {
		return r.declaredInTree(site{p.file, d})
	}
	use := p.use()
	switch {
	case use == nil:
		return meaning{}
	case use.Form == sdk.Plain, use.Form == sdk.Shorthand, use.Form == sdk.Foreign && len(p.links(sdk.ReceiverRole)) == 0:
		if use.Decl >= 0 && isBinding(site{p.file, &p.file.Facts.Decls[use.Decl]}) {
			return r.meaningAt(position{p.file, p.file.Facts.Decls[use.Decl].NameSpan.Start})
		}
		return r.plainInTree(p, newLookup(p.name(), use.Sorts))
	}
	return r.memberInTree(p.file, r.receivers(p), newLookup(p.name(), use.Sorts))
}

// isBinding reports whether a declaration is a local variable or the like, which the adapter's scopes settle.
func isBinding(s site) bool {
	return s.Kind == sdk.Parameter || s.Kind == sdk.JumpLabel || s.Kind == sdk.Variable && !s.inModuleScope()
}

func (r *resolver) declaredInTree(s site) meaning {
	p := s.position()
	own := meaning{sites: []site{s}, sure: true, member: s.isMember()}
	switch {
	case s.Kind != sdk.Imported:
		// A method that a library's trait asks for has the library's name.
		if trait, implements := r.traitOf(s); implements && trait.kind != typeValue && trait.kind != unknownValue {
			return meaning{outside: "member of " + trait.name, member: true}
		}
		return own
	case len(p.links(sdk.ValueRole)) > 0: // an alias is a thing of its own
		return own
	case len(p.links(sdk.ReceiverRole)) > 0:
		return r.memberInTree(s.file, r.receivers(p), newLookup(s.Name, s.Sorts))
	}
	return r.plainInTree(p, newLookup(s.Name, s.Sorts))
}

// plainInTree looks from a place outwards, as far as its module.
func (r *resolver) plainInTree(p position, l *lookup) meaning {
	for s := scopeAt(p); len(p.file.Facts.Scopes) > 0; s = s.outer() {
		if m := r.inTreeScope(s, l); m.isFound() {
			return m
		}
		if s.index == 0 || s.isModule() {
			break
		}
	}
	if m := r.macroCalled(p, l); m.isFound() {
		return m
	}
	if !r.language.IsKeyword(l.name) {
		if root := r.projectCalled(p.file, l.name); root != nil {
			return meaning{outside: root.Path, values: scope{root, 0}.values()}
		}
	}
	if r.isLibraryRoot(p.file, l.name) {
		return meaning{outside: l.name}
	}
	return r.unresolved(l)
}

// unresolved gives the meaning of a name that no module shows. A macro may have brought it, or it is yet to be
// imported.
func (r *resolver) unresolved(l *lookup) meaning {
	m := meaning{values: []value{{kind: derivedValue}}}
	if l.name == r.name && !l.open {
		m.sites = filter(r.sites, func(s site) bool { return s.inModuleScope() && l.fits(s) })
		m.doubtful = true
	}
	return m
}

// macroCalled finds a macro, which needs no import: that of the file, or else the nearest.
func (r *resolver) macroCalled(p position, l *lookup) meaning {
	isMacro := func(s site) bool { return s.Kind == sdk.Macro && l.fits(s) }
	sites := filter(p.file.declarations(l.name), isMacro)
	if len(sites) == 0 && l.name == r.name {
		sites = r.nearest(p.file, filter(r.sites, func(s site) bool { return isMacro(s) && s.inModuleScope() }))
	}
	isOwn := len(sites) > 0 && r.modules.projectOf(sites[0].file.Path) == r.modules.projectOf(p.file.Path)
	return meaning{sites: sites, sure: isOwn, doubtful: !isOwn}
}

// inTreeScope looks among what one scope declares, then what it imports by name, and then by a wildcard.
func (r *resolver) inTreeScope(s scope, l *lookup) meaning {
	if l.visited[s] {
		return meaning{}
	}
	l.visited[s] = true
	here := filter(s.file.declarations(l.name), func(d site) bool {
		return d.Scope == s.index && !d.isMember() && !isBinding(d) && l.fits(d)
	})
	search := memberSearch{meaning: meaning{sure: true}}
	// A macro is imported only under a name that nothing else has.
	for _, d := range prefer(here, func(d site) bool { return d.Kind != sdk.Macro }) {
		m := r.meaningAt(d.position())
		// `use walk::walk` may bring only a function, though the adapter cannot know that.
		if fitting := filter(m.sites, l.fits); len(fitting) > 0 || len(m.sites) == 0 {
			m.sites = fitting
			search.add(m)
			search.member = search.member || m.member
		}
	}
	if len(search.sites) > 0 {
		search.outside = ""
		if search.sure {
			search.values = nil
		}
	}
	if search.isFound() {
		return search.meaning
	}
	return r.inTreeWildcards(s, l)
}

func (r *resolver) inTreeWildcards(s scope, l *lookup) meaning {
	for _, star := range r.wildcardsOf(s) {
		for _, source := range r.receivers(star) {
			var m meaning
			switch source.kind {
			case scopeValue:
				m = r.inTreeScope(source.scope, l)
			case typeValue: // the variants of an enum
				variants := filter(r.declaredIn(source.of, l), func(v site) bool { return v.Kind == sdk.Field })
				m = meaning{sites: variants, sure: true, member: true}
			default:
				l.open = true
			}
			if m.isFound() {
				return m
			}
		}
	}
	return meaning{}
}

// wildcardsOf returns where the wildcards stand that a scope imports.
func (r *resolver) wildcardsOf(s scope) []position {
	f := s.file
	if f.wildcards == nil {
		f.wildcards = map[int][]position{}
		for _, i := range f.Facts.Imports {
			if star := (position{f, i.Item.End - 1}); i.Name == "" && len(star.links(sdk.ReceiverRole)) > 0 {
				index := scopeAt(star).index
				f.wildcards[index] = append(f.wildcards[index], star)
			}
		}
	}
	return f.wildcards[s.index]
}

// inTreeModule resolves the name after that of a module.
func (r *resolver) inTreeModule(module scope, l *lookup) meaning {
	l = newLookup(l.name, l.sorts)
	if m := r.inTreeScope(module, l); m.isFound() {
		return m
	}
	if m := r.macroCalled(position{module.file, 0}, l); m.isFound() { // the root offers those of all its modules
		return m
	}
	return r.unresolved(l)
}

// sameInTree reports whether two declarations, which are no members, declare one thing: the variable of several
// alternatives in a pattern, or an item that is written once for each platform.
func (r *resolver) sameInTree(a, b site) bool {
	if a.Kind == sdk.Imported || b.Kind == sdk.Imported || !sdk.ShareSort(a.Sorts, b.Sorts) {
		return false
	}
	if a.file == b.file && a.Scope == b.Scope {
		return !isBinding(a) || a.Span == b.Span
	}
	// Where one name is imported from a module for each platform, those must agree.
	return a.inModuleScope() && b.inModuleScope() && a.Name == r.name && slices.ContainsFunc(r.sites, func(s site) bool {
		if s.Kind != sdk.Imported {
			return false
		}
		m := r.inTreeScope(scope{s.file, s.Scope}, newLookup(s.Name, a.Sorts&b.Sorts))
		return m.sure && slices.Contains(m.sites, a) && slices.Contains(m.sites, b)
	})
}
