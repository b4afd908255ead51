package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file resolves the names of a language whose packages are namespaces, to which any file may add: one with
// [sdk.UsingDirectives], as C# is, or with [sdk.GlobalFallback], as PHP is.

// maxNamesakes is how many files are parsed for the declarations of a name other than the one asked about.
const maxNamesakes = 12

func (r *resolver) hasNamespaces() bool {
	return r.language.Has(sdk.UsingDirectives) || r.language.Has(sdk.GlobalFallback)
}

func (r *resolver) resolveInNamespaces(p position) meaning {
	m := r.useInNamespaces(p, p.name())
	if spelling := r.language.SpellingOf(p.use()); len(m.sites) == 0 && spelling != nil && spelling.Optional {
		return r.useInNamespaces(p, p.use().In(p.file.Text))
	}
	return m
}

func (r *resolver) useInNamespaces(p position, name string) meaning {
	var m meaning
	call := p.file.Facts.CallAt(p.at)
	switch p.form() {
	case sdk.Member:
		m = r.qualified(p, name)
	case sdk.Key:
		m = r.member(p, name)
	case sdk.Label:
		m = r.keyword(p, name)
		m.sites = prefer(m.sites, func(s site) bool { return takesCallAround(functionOf(s), p) })
		return m
	case sdk.Foreign:
		m = r.fromTop(p, name)
	default:
		m = r.unqualified(p, name)
	}
	m.sites = ofSort(m.sites, p.use().Sorts)
	if r.language.Has(sdk.Overloads) {
		m.sites = r.byArgumentTypes(overloads(m.sites, call), p, call)
	}
	return m
}

func ofSort(sites []site, sorts uint) []site {
	return filter(sites, func(s site) bool { return sdk.ShareSort(s.Sorts, sorts) })
}

// takesCallAround reports whether a function takes as many arguments as the call has in which a keyword stands.
func takesCallAround(function site, keyword position) bool {
	call := keyword.file.Facts.CallAt(keyword.use().Receiver.Start)
	return call != nil && function.Accepts(len(call.Args))
}

// declarationsOf returns the declarations of a name in all files. For any but the name asked about, they are those
// of the files that look as if they declare it at their top, or as a type.
func (r *resolver) declarationsOf(from *file, name string) []site {
	if name == r.name && r.complete {
		return r.sites
	}
	declarers := filter(r.likelyDeclarers("", name), func(d declarer) bool {
		return d.likelihood >= startsLine && d.path != from.Path
	})
	slices.SortStableFunc(declarers, func(a, b declarer) int {
		return cmp.Or(b.likelihood-a.likelihood, closeness(from.Path, b.path)-closeness(from.Path, a.path))
	})
	sites := from.declarations(name)
	for _, d := range declarers[:min(len(declarers), maxNamesakes)] {
		if f := r.load(d.path); f != nil {
			sites = append(sites, f.declarations(name)...)
		}
	}
	return sites
}

// inNamespace returns those of some declarations that a namespace offers to a file.
func (r *resolver) inNamespace(from *file, namespace string, sites []site) []site {
	return r.nearest(from, filter(sites, func(s site) bool {
		return s.isTopLevel() && (!s.Private || s.file == from) && r.packageAt(s.position()) == namespace
	}))
}

// namespacesAround returns those whose names the code at p sees without an import, the innermost first.
func (r *resolver) namespacesAround(p position) []string {
	all := []string{r.packageAt(p)}
	for own := all[0]; own != "" && r.language.Has(sdk.UsingDirectives); all = append(all, own) {
		own = own[:max(strings.LastIndexByte(own, '/'), 0)]
	}
	return all
}

// fromTop resolves a name whose namespace the adapter has given in full.
func (r *resolver) fromTop(p position, name string) meaning {
	links := p.links(sdk.PackageRole)
	if len(links) == 0 || len(links[0].Origin.Steps) == 0 {
		return r.foreign(p, name)
	}
	namespace := links[0].Origin.Steps[0].Name
	if sites := r.below(p, namespace, name, p.use().Sorts); len(sites) > 0 {
		return meaning{sites: sites, sure: true, member: sites[0].isMember() && sites[0].Kind != sdk.Type}
	}
	unresolved := value{kind: derivedValue, undeclared: true, name: path.Join(namespace, name)}
	return meaning{outside: unresolved.name, values: []value{unresolved}}
}

// below returns the declarations of a name in the namespace, or else the type, that a qualifier leads to from p.
func (r *resolver) below(p position, qualifier, name string, sorts uint) []site {
	candidates := ofSort(r.declarationsOf(p.file, name), sorts)
	if !r.language.Has(sdk.UsingDirectives) {
		return r.inNamespace(p.file, qualifier, candidates)
	}
	for _, around := range r.namespacesAround(p) {
		if sites := r.inNamespace(p.file, path.Join(around, qualifier), candidates); len(sites) > 0 {
			return sites
		}
	}
	if !slices.ContainsFunc(candidates, site.isMember) {
		return nil
	}
	return ofSort(r.inTypeAt(p, qualifier, name), sorts)
}

// inTypeAt returns the members of the type with a qualified name.
func (r *resolver) inTypeAt(p position, qualified, name string) []site {
	if qualified == "" {
		return nil
	}
	outer, last := path.Split(qualified)
	for _, t := range r.below(p, strings.TrimSuffix(outer, "/"), last, 0) {
		if members := r.membersOf(t.position(), name); t.Kind == sdk.Type && len(members) > 0 {
			return members
		}
	}
	return nil
}

// qualified resolves what follows a dot: a name in a namespace, a member, or an extension method.
func (r *resolver) qualified(p position, name string) meaning {
	receivers := r.receivers(p)
	if !r.language.Has(sdk.UsingDirectives) {
		return r.memberOfAny(p.file, receivers, name)
	}
	if first := receivers[0]; first.kind == derivedValue && first.name != "" {
		if sites := r.below(p, first.name, name, p.use().Sorts); len(sites) > 0 {
			return meaning{sites: sites, sure: true}
		}
		if first.undeclared && !r.inheritsFromLibrary(p) { // it is a library's class or namespace, as in Path.Combine
			next := value{kind: derivedValue, name: first.name + "/" + name, undeclared: true}
			if p.file.Facts.CallAt(p.at) != nil {
				next = value{kind: derivedValue}
			}
			ofLibrary := meaning{member: true, outside: "member of " + first.name, values: []value{next}}
			return r.orExtension(p, receivers, ofLibrary)
		}
	}
	return r.orExtension(p, receivers, r.memberOfAny(p.file, receivers, name))
}

func (r *resolver) inheritsFromLibrary(p position) bool {
	return slices.ContainsFunc(r.enclosingTypes(p), func(t position) bool {
		return r.lineageOf(t).library || r.lineageOf(t).open
	})
}

// unqualified resolves a name that stands alone.
func (r *resolver) unqualified(p position, name string) meaning {
	use := p.use()
	var m meaning
	// An adapter's scopes know nothing of namespaces, nor of the members that hide what those have.
	if use.Decl >= 0 {
		if s := (site{p.file, &p.file.Facts.Decls[use.Decl]}); !s.isTopLevel() || s.Private {
			m = r.inScope(s)
		}
	}
	if len(m.sites)+len(m.values) == 0 && m.outside == "" {
		m = r.beyondScopes(p, name, use.Sorts, func(site) bool { return true })
	}
	if len(m.sites) == 1 && m.sites[0].Holds == name && m.sites[0].Kind != sdk.Method {
		return r.typeOrValue(p, name, m)
	}
	return m
}

// beyondScopes resolves a plain name among the inherited members that accept takes, and then in the namespaces.
func (r *resolver) beyondScopes(p position, name string, sorts uint, accept func(site) bool) meaning {
	if r.language.Has(sdk.ImplicitSelf) {
		for _, owner := range r.enclosingTypes(p) {
			if sites := filter(ofSort(r.membersOf(owner, name), sorts), accept); len(sites) > 0 {
				return meaning{sites: sites, sure: true, member: true}
			}
		}
	}
	if r.language.IsKeyword(name) && name != r.name {
		return meaning{values: []value{{kind: libraryValue, name: name}}}
	}
	candidates := ofSort(r.declarationsOf(p.file, name), sorts)
	if sites := r.inSight(p, name, candidates); len(sites) > 0 {
		return meaning{sites: sites, sure: true, member: sites[0].isMember()}
	}
	// A script may be included by another, and then shares its variables.
	shared := filter(candidates, func(s site) bool { return s.isTopLevel() && s.Kind == sdk.Variable && s.Private })
	if len(shared) > 0 {
		return meaning{sites: shared, doubtful: true}
	}
	undeclared := !slices.ContainsFunc(candidates, site.isTopLevel)
	return meaning{values: []value{{kind: derivedValue, name: name, undeclared: undeclared}}}
}

// inSight returns those declarations of a name that the namespaces around p have, or else those that it has opened.
func (r *resolver) inSight(p position, name string, candidates []site) []site {
	for _, namespace := range r.namespacesAround(p) {
		if sites := r.inNamespace(p.file, namespace, candidates); len(sites) > 0 {
			return sites
		}
	}
	if r.language.Has(sdk.GlobalFallback) {
		return r.inNamespace(p.file, "", filter(candidates, func(s site) bool {
			return s.Kind != sdk.Type && !s.Private
		}))
	}
	var sites []site
	for _, d := range r.directivesAt(p) {
		switch {
		case !d.static:
			sites = append(sites, r.inNamespace(p.file, d.target, candidates)...)
		case name == r.name: // no other is worth the search for each type
			sites = append(sites, ofSort(r.inTypeAt(p, d.target, name), p.use().Sorts)...)
		}
	}
	return slices.Compact(sites)
}
