package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file looks a name up among those that a module or a package offers.

func (r *resolver) moduleValues(m *module) []value {
	if m.isLibrary() {
		return []value{{kind: libraryValue, name: m.target}}
	}
	if whole := r.wholeExport(m); len(whole) > 0 {
		return whole
	}
	return []value{{kind: moduleValue, module: m}}
}

// wholeExport returns the value that takes a module's place, if one does.
func (r *resolver) wholeExport(m *module) []value {
	source := r.exportSource(m, "")
	if source.file == nil {
		return nil
	}
	return filter(r.valuesAt(source), func(v value) bool { return v.kind != moduleValue })
}

// exportSource returns the place of what a module offers under a name by one of its [sdk.Facts.Exports].
func (r *resolver) exportSource(m *module, name string) position {
	for _, path := range m.files {
		if f := r.load(path); f != nil {
			for _, export := range f.Facts.Exports {
				if export.Name == name && export.Target == "" {
					return position{f, export.At}
				}
			}
		}
	}
	return position{}
}

// inModule resolves a name as a module offers it to the file from.
func (r *resolver) inModule(from *file, m *module, name string) meaning {
	library := meaning{outside: m.target, values: []value{{kind: libraryValue, name: m.target + "." + name}}}
	switch {
	case m.isPackage:
		if sites := r.inPackage(from, m.target, name); len(sites) > 0 {
			return meaning{sites: sites, sure: true}
		}
		if sites := r.inTypeCalled(from, m.target, name); len(sites) > 0 {
			return meaning{sites: sites, sure: true, member: sites[0].Kind != sdk.Type}
		}
		return library
	case m.isLibrary():
		return library
	case m.folder != "" && r.language.Has(sdk.PackageIsFolder):
		return r.inFolder(from, m, name)
	}
	found := r.inFiles(m, name)
	if len(found.sites)+len(found.values) > 0 || found.outside != "" {
		return found
	}
	if whole := r.wholeExport(m); len(whole) > 0 {
		if member := r.memberOfAny(from, whole, name); member.sure && len(member.sites) > 0 {
			return member
		}
	}
	if inner := r.modules.within(m, name); inner != nil {
		return meaning{outside: inner.target, values: r.moduleValues(inner)}
	}
	if len(m.files) == 0 && m.folder != "" { // the folder only happens to be called as a library is
		return library
	}
	if name != r.name {
		return meaning{}
	}
	// The module is not found, or gets the name in a way that syntax does not show.
	sites := filter(r.sites, func(s site) bool {
		inside := slices.Contains(m.files, s.file.Path)
		return s.file != from && (s.isTopLevel() || inside && s.isMember())
	})
	sites = prefer(sites, func(s site) bool { return slices.Contains(m.files, s.file.Path) })
	return meaning{sites: r.withoutTwins(from, sites)}
}

func (r *resolver) inFolder(from *file, m *module, name string) meaning {
	sites := r.find(from, m.folder, name, func(s site) bool {
		return s.isTopLevel() && !s.Private && !s.file.Facts.Standalone
	})
	// Beside a package there may be its external tests.
	sites = prefer(sites, func(s site) bool { return s.file.Facts.Package == path.Base(m.target) })
	return meaning{sites: sites, sure: m.sure}
}

func (r *resolver) inFiles(m *module, name string) meaning {
	key := offer{m, name}
	if r.offering[key] { // modules may pass each other's names on
		return meaning{}
	}
	r.offering[key] = true
	defer delete(r.offering, key)
	search := memberSearch{meaning: meaning{sure: m.sure}}
	for _, path := range m.files {
		if f := r.load(path); f != nil {
			search.add(r.offeredBy(f, name))
		}
	}
	if len(search.sites) > 0 {
		search.outside = ""
	}
	if !m.sure && len(search.values) > 0 {
		search.values = unknown
	}
	return search.meaning
}

// An offer is a name that is being looked up in a module.
type offer struct {
	module *module
	name   string
}

func (r *resolver) offeredBy(f *file, name string) meaning {
	for _, export := range f.Facts.Exports {
		switch source := (position{f, export.At}); {
		case export.Name != name:
		case export.Target != "":
			return meaning{outside: export.Target, values: r.moduleValues(r.modules.locate(f.Path, export.Target, ""))}
		case source.name() == name:
			return r.meaningAt(source)
		default: // it is another name for something
			return meaning{outside: f.Path, values: orUnknown(r.valuesAt(source))}
		}
	}
	declared := filter(f.declarations(name), func(s site) bool {
		return s.isTopLevel() || s.Scope == 0 && s.Kind == sdk.Imported
	})
	if own := filter(declared, site.isTopLevel); len(own) > 0 {
		return meaning{sites: own, sure: true}
	}
	if len(declared) > 0 {
		return r.meaningAt(declared[0].position())
	}
	return r.passedOn(f, name)
}

// passedOn resolves a name among those that a file offers by exporting all of another module.
func (r *resolver) passedOn(f *file, name string) meaning {
	var passed []*module
	for _, export := range f.Facts.Exports {
		if export.Name != "*" {
			continue
		}
		passed = append(passed, r.modules.locate(f.Path, export.Target, ""))
	}
	// An index passes many modules on. Those that hold the name come first, which mostly spares parsing the others.
	holdsName := func(m *module) bool {
		return slices.ContainsFunc(m.files, func(path string) bool {
			content, _ := r.project.Text(path)
			return strings.Contains(content, name)
		})
	}
	for _, module := range append(filter(passed, holdsName), passed...) {
		if m := r.inFiles(module, name); len(m.sites)+len(m.values) > 0 {
			return m
		}
	}
	return meaning{}
}

func (r *resolver) samePackage(a, b *file) bool {
	if a == b {
		return true
	}
	return r.language.Has(sdk.PackageScope) && a.Facts.Package == b.Facts.Package &&
		!a.Facts.Standalone && !b.Facts.Standalone &&
		(!r.language.Has(sdk.PackageIsFolder) || a.folder() == b.folder())
}

// packageAt returns the package that a place belongs to, written as an import's target is.
func (r *resolver) packageAt(p position) string {
	name := p.file.Facts.Package
	for _, namespace := range p.file.Facts.Namespaces {
		if namespace.Has(p.at) {
			name = path.Join(name, namespace.Name)
		}
	}
	if separator := r.language.Modules.PackageSeparator; separator != "" {
		return strings.ReplaceAll(name, separator, "/")
	}
	return name
}

// packageOf also counts the qualifier of a definition such as `void shop::total() {}`.
func (r *resolver) packageOf(s site) string {
	if s.isMember() && r.isFree(s) {
		return path.Join(r.packageAt(s.position()), r.home(s).name)
	}
	return r.packageAt(s.position())
}

// isFree reports whether a declaration belongs to a package, and not to a type or a function.
func (r *resolver) isFree(s site) bool {
	if s.isTopLevel() {
		return true
	}
	return r.language.Has(sdk.NestedPackages) && s.Kind == sdk.Method && s.Scope == 0 && r.home(s).kind == derivedValue
}

// inOwnPackage returns the top-level declarations of a name that the code at p sees.
func (r *resolver) inOwnPackage(p position, name string) []site {
	f := p.file
	switch {
	case !r.language.Has(sdk.PackageScope):
		return nil
	case r.language.Has(sdk.PackageIsFolder):
		return r.find(f, f.folder(), name, func(s site) bool { return s.isTopLevel() && r.samePackage(f, s.file) })
	}
	own := r.packageAt(p)
	if function := f.Facts.FunctionAt(p.at); function != nil && r.language.Has(sdk.NestedPackages) {
		own = r.packageAround(site{f, function})
	}
	for {
		inOwn := func(s site) bool { return r.isFree(s) && r.packageOf(s) == own && (!s.Private || s.file == f) }
		sites := filter(f.declarations(name), inOwn)
		if len(sites) == 0 {
			sites = r.nearest(f, r.find(f, "", name, inOwn))
		}
		if len(sites) > 0 || own == "" || !r.language.Has(sdk.NestedPackages) {
			return sites
		}
		own = strings.TrimSuffix(path.Dir(own), ".")
	}
}

// packageAround returns the package whose names the body of a function sees.
func (r *resolver) packageAround(function site) string {
	if r.following[function.position()] { // its own qualifier is being resolved
		return r.packageAt(function.position())
	}
	r.following[function.position()] = true
	defer delete(r.following, function.position())
	if owner, known := r.ownerOf(function); known {
		return r.packageAt(owner)
	}
	return r.packageOf(function)
}

// inPackage returns the declarations of a name in a package. Among nested packages, a name may be relative.
func (r *resolver) inPackage(from *file, target, name string) []site {
	return r.nearest(from, r.find(from, "", name, func(s site) bool {
		if !r.isFree(s) || s.Private && s.file != from {
			return false
		}
		own := r.packageOf(s)
		return own == target || r.language.Has(sdk.NestedPackages) && strings.HasSuffix(own, "/"+target)
	}))
}

// inTypeCalled returns the members of a type whose qualified name is target, as a static import needs them.
func (r *resolver) inTypeCalled(from *file, target, name string) []site {
	outer, last := path.Split(target)
	if outer == "" || last == "" {
		return nil
	}
	outer = path.Clean(outer)
	types := r.inPackage(from, outer, last)
	if len(types) == 0 && len(r.likelyDeclarers("", last)) > 0 {
		types = r.inTypeCalled(from, outer, last)
	}
	if len(types) == 0 || types[0].Kind != sdk.Type {
		return nil
	}
	return r.membersOf(types[0].position(), name)
}

// nearest chooses among declarations that cannot be part of one program, such as two classes with one qualified name.
// It keeps those in a file that from includes, and of those the closest.
func (r *resolver) nearest(from *file, sites []site) []site {
	rank := func(s site) int {
		rank := closeness(from.Path, s.file.Path)
		if s.file == from || r.language.Has(sdk.NestedPackages) && includes(from, s.file) {
			rank += len(from.Path)
		}
		return rank
	}
	return filter(sites, func(s site) bool {
		return !slices.ContainsFunc(sites, func(o site) bool { return rank(o) > rank(s) && sameParameters(o, s) })
	})
}

func includes(from, header *file) bool {
	return slices.ContainsFunc(from.Facts.Imports, func(i sdk.Import) bool {
		return strings.HasSuffix(filepath.ToSlash(header.Path), "/"+strings.TrimLeft(i.Module, "./"))
	})
}
