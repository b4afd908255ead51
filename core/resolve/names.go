package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives a meaning to declarations, plain names and the keywords of arguments.

// meaningAt resolves one occurrence of any name.
func (r *resolver) meaningAt(p position) meaning {
	if m, known := r.meanings[p]; known {
		return m
	}
	r.meanings[p] = meaning{} // ends a cycle, as of two modules that import a name from each other
	m := r.resolve(p)
	r.meanings[p] = m
	return m
}

func (r *resolver) resolve(p position) meaning {
	if r.language.Has(sdk.ModuleTree) {
		return r.resolveInTree(p)
	}
	if d := p.decl(); d != nil {
		return r.declared(site{p.file, d})
	}
	use := p.use()
	if use == nil {
		return meaning{}
	}
	if r.hasNamespaces() {
		return r.resolveInNamespaces(p)
	}
	var m meaning
	switch name := p.name(); use.Form {
	case sdk.Member:
		m = r.member(p, name)
	case sdk.Key:
		m = r.key(p, name)
	case sdk.Label:
		m = r.keyword(p, name)
	case sdk.Foreign:
		m = r.foreign(p, name)
	default:
		m = r.plain(p, name)
	}
	if r.language.Has(sdk.Overloads) {
		// A tag may share its name with a typedef or a function.
		m.sites = prefer(m.sites, func(s site) bool { return r.isTagged(s.position()) == r.isTagged(p) })
		m.sites = overloads(m.sites, p.file.Facts.CallAt(p.at))
	}
	return m
}

// overloads keeps the methods that take as many arguments as a call gives, or the fields if there is no call.
func overloads(sites []site, call *sdk.Call) []site {
	return prefer(sites, func(s site) bool {
		if call == nil {
			return s.Kind != sdk.Method
		}
		return s.Kind != sdk.Field && (s.Kind != sdk.Method || s.Accepts(len(call.Args)))
	})
}

func (r *resolver) declared(s site) meaning {
	switch {
	case s.Kind == sdk.Imported:
		return r.importedAs(s)
	case s.Kind == sdk.Constructor && s.Name == s.Owner: // it must change with its type
		if owner, known := r.ownerOf(s); known && owner.decl() != nil {
			return meaning{sites: []site{{owner.file, owner.decl()}}, sure: true}
		}
	}
	return meaning{sites: []site{s}, sure: true, member: s.isMember() && s.Kind != sdk.Type}
}

// plain resolves a name that stands alone.
func (r *resolver) plain(p position, name string) meaning {
	// The label of a case may be a constant of the enum that is switched on, though no scope has that.
	// A shorthand has a receiver too, but means its variable first: the member is compared apart.
	var member meaning
	if len(p.links(sdk.ReceiverRole)) > 0 && p.form() != sdk.Shorthand {
		if member = r.memberOfAny(p.file, r.receivers(p), name); member.sure && len(member.sites) > 0 {
			return member
		}
	}
	if use := p.use(); use.Decl >= 0 {
		// An adapter's scopes know nothing of namespaces, nor of the members that a method defined elsewhere sees.
		if s := (site{p.file, &p.file.Facts.Decls[use.Decl]}); !s.isTopLevel() || !r.language.Has(sdk.NestedPackages) {
			return r.inScope(s)
		}
	}
	m := r.beyondFile(p, name)
	switch {
	case len(m.sites) > 0:
	case len(member.sites) > 0:
		return member
	case name == r.name && r.language.Has(sdk.NestedPackages) && isArgument(p):
		// A macro can take a field's bare name, as offsetof does.
		m.sites = filter(r.anyMember(p.file).sites, func(s site) bool { return s.Kind == sdk.Field })
		m.doubtful = true
	}
	return m
}

func isArgument(p position) bool {
	return slices.ContainsFunc(p.file.Facts.Calls, func(c sdk.Call) bool {
		return c.ArgList.Has(p.at) && slices.ContainsFunc(c.Args, func(a sdk.Arg) bool { return a.Span == p.use().Span })
	})
}

// isTagged reports whether a keyword of types stands before a name, as in `struct node`.
func (r *resolver) isTagged(p position) bool {
	lead := strings.TrimRight(p.file.Text[:p.at], " \t")
	return slices.ContainsFunc(r.language.TypeKeywords, func(keyword string) bool {
		rest, found := strings.CutSuffix(lead, keyword)
		return found && (rest == "" || !text.IsWordByte(rest[len(rest)-1]))
	})
}

// inScope gives the meaning of a plain name for which the scopes lead to s.
func (r *resolver) inScope(s site) meaning {
	beside := filter(s.file.declarations(s.Name), func(o site) bool { return o.Scope == s.Scope })
	switch {
	case s.Kind == sdk.Method && r.language.Has(sdk.Overloads):
		sites := filter(beside, func(o site) bool { return o.Kind == sdk.Method && o.Owner == s.Owner })
		if owner, known := r.ownerOf(s); known {
			sites = r.membersOf(owner, s.Name)
		}
		return meaning{sites: sites, sure: true, member: s.isMember()}
	case s.Kind == sdk.Imported && len(beside) > 1:
		return r.eitherOf(beside)
	}
	return r.meaningAt(s.position())
}

// eitherOf gives the meaning of a name that a scope binds several times, as where one import is the fallback of
// another. What comes from a library does not count, since no rename begins there.
func (r *resolver) eitherOf(bindings []site) meaning {
	search := memberSearch{meaning: meaning{sure: true}}
	for _, s := range bindings {
		search.add(r.meaningAt(s.position()))
	}
	if len(search.sites) > 0 {
		search.outside = ""
	}
	return search.meaning
}

// beyondFile resolves a plain name that no scope of its file declares.
func (r *resolver) beyondFile(p position, name string) meaning {
	f := p.file
	separator := r.language.Modules.PackageSeparator
	fromTop := separator != "" && strings.HasSuffix(f.Text[:p.at], separator) // as in ::close
	if r.language.Has(sdk.ImplicitSelf) && !fromTop {
		for _, owner := range r.enclosingTypes(p) {
			sites := filter(r.membersOf(owner, name), func(s site) bool { // in `node *node;` the first is no field
				return s.Kind == sdk.Type || !r.isTagged(p) && (s.file != f || !s.Type.Has(p.at))
			})
			if len(sites) > 0 {
				return meaning{sites: sites, sure: true, member: true}
			}
		}
	}
	if i := f.Facts.ImportOf(name); i != nil && i.Symbol == "" {
		return meaning{values: r.moduleValues(r.modules.locate(f.Path, i.Target, i.Module))}
	}
	// A project seldom declares a predeclared name, so it is searched for that only if it is the one asked about.
	if r.language.IsKeyword(name) && name != r.name {
		return meaning{values: []value{{kind: libraryValue, name: name}}}
	}
	if sites := r.inOwnPackage(p, name); len(sites) > 0 {
		return meaning{sites: sites, sure: true}
	}
	if m, found := r.inWildcards(f, name); found {
		return m
	}
	if m, found := r.outOfSight(f, name); found {
		return m
	}
	stray := value{kind: derivedValue, undeclared: !r.mayBeDeclared(name)}
	if separator != "" { // it may be the first part of a qualified name
		stray.name = name
	}
	return meaning{values: []value{stray}}
}

func (r *resolver) inWildcards(f *file, name string) (meaning, bool) {
	for _, i := range slices.Backward(f.Facts.Imports) { // a later one hides an earlier one
		if i.Name != "" || i.Symbol != "" || r.language.Has(sdk.NestedPackages) {
			continue
		}
		if m := r.inModule(f, r.modules.locate(f.Path, i.Target, i.Module), name); len(m.sites) > 0 {
			return m, true
		}
	}
	return meaning{}, false
}

// outOfSight resolves a name that reaches a file by a way that the file does not show.
func (r *resolver) outOfSight(f *file, name string) (meaning, bool) {
	var sites []site
	switch {
	case r.language.Has(sdk.PackageIsFolder):
		values := r.packageCalled(f, name)
		return meaning{values: values}, len(values) > 0
	case r.language.Has(sdk.NestedPackages): // by a using directive, by the type of an argument, or in an included source
		sites = r.find(f, "", name, r.isFree)
		sites = r.nearest(f, prefer(sites, func(s site) bool { return !s.Private }))
		private := slices.ContainsFunc(sites, func(s site) bool { return s.Private })
		// A directive that opens a namespace has to name it.
		opened := !slices.ContainsFunc(sites, func(s site) bool {
			return len(text.Find(f.Text, path.Base(r.packageOf(s)))) == 0
		})
		return meaning{sites: sites, sure: opened && !private, doubtful: private}, len(sites) > 0
	case !r.language.Has(sdk.PackageScope):
		sites = r.nearest(f, r.find(f, "", name, func(s site) bool { return s.isTopLevel() && s.file.Facts.Global }))
	}
	return meaning{sites: sites, sure: true}, len(sites) > 0
}

// packageCalled returns the imported package that calls itself name, though its path ends otherwise.
func (r *resolver) packageCalled(f *file, name string) []value {
	for _, i := range f.Facts.Imports {
		m := r.modules.locate(f.Path, i.Target, i.Module)
		if m.folder == "" {
			continue
		}
		for _, path := range r.modules.filesIn(m.folder) {
			if other := r.files[path]; other != nil && other.Facts.Package == name {
				return r.moduleValues(m)
			}
		}
	}
	return nil
}

// importedAs gives the meaning of the name that an import binds.
func (r *resolver) importedAs(s site) meaning {
	own := meaning{sites: []site{s}, sure: true}
	i := importAt(s.position())
	if i == nil {
		return own
	}
	from := r.modules.locate(s.file.Path, i.Target, i.Module)
	if i.Symbol == s.Name {
		return r.inModule(s.file, from, s.Name)
	}
	// An import of a module's default or only export is renamed with that, if it goes by its name.
	// An alias is a thing of its own.
	isAlias := slices.ContainsFunc(s.file.Facts.Uses, func(u sdk.Use) bool {
		return u.Form == sdk.Foreign && i.Item.Contains(u.Span)
	})
	if source := r.exportSource(from, i.Symbol); source.name() == s.Name && !isAlias {
		return r.meaningAt(source)
	}
	switch {
	case i.Symbol != "":
		own.values = r.valuesOf(r.inModule(s.file, from, i.Symbol))
	case i.Bound != "":
		own.values = r.moduleValues(r.modules.locate(s.file.Path, i.Bound, i.Bound))
	default:
		own.values = r.moduleValues(from)
	}
	return own
}

func importAt(p position) *sdk.Import {
	var found *sdk.Import
	for i := range p.file.Facts.Imports {
		if item := &p.file.Facts.Imports[i]; item.Item.Has(p.at) && (found == nil || item.Item.Len() < found.Item.Len()) {
			found = item
		}
	}
	return found
}

// foreign resolves a name in an import statement that the statement does not bind.
func (r *resolver) foreign(p position, name string) meaning {
	i := importAt(p)
	if i == nil {
		return meaning{}
	}
	target, written := i.Target, i.Module
	if i.Symbol != name { // it is a part of the module's own name
		for target != "." && target != "/" && path.Base(target) != name {
			target = path.Dir(target)
		}
		target, written = path.Dir(target), ""
	}
	return r.inModule(p.file, r.modules.locate(p.file.Path, target, written), name)
}

// keyword resolves the keyword of an argument to a parameter of what is called.
func (r *resolver) keyword(p position, name string) meaning {
	called := p.use().Receiver.In(p.file.Text)
	m := meaning{sure: true}
	for _, callee := range r.receivers(p) {
		switch callee.kind {
		case functionValue:
			m.sites = append(m.sites, parameters(callee.function, name)...)
		case typeValue:
			sites, sure := r.constructorParameters(callee, name)
			m.sites, m.sure = append(m.sites, sites...), m.sure && sure
		case unknownValue, derivedValue:
			m.sites, m.sure = append(m.sites, r.parametersOfAny(p.file, called, name)...), false
		}
	}
	if len(m.sites) == 0 {
		return meaning{outside: "keyword of " + called}
	}
	m.doubtful = !m.sure && slices.ContainsFunc(m.sites, func(s site) bool { return functionOf(s).Common })
	return m
}

func parameters(function site, name string) []site {
	return filter(function.file.declarations(name), func(s site) bool {
		// The parameter of a record is declared as its field.
		return (s.Kind == sdk.Parameter || s.Kind == sdk.Field) && function.ParamList.Contains(s.NameSpan) &&
			slices.ContainsFunc(function.Params, func(p sdk.Param) bool {
				return p.Name == name && p.Span.Contains(s.NameSpan) && p.Kind != sdk.Variadic && p.Kind != sdk.KeywordRest
			})
	})
}

// functionOf returns the function that has a parameter. Its Decl is empty for a function without a name.
func functionOf(parameter site) site {
	function := parameter.file.Facts.FunctionAt(parameter.NameSpan.Start)
	if function == nil || !function.ParamList.Contains(parameter.NameSpan) {
		function = &sdk.Decl{}
	}
	return site{parameter.file, function}
}

// constructorParameters is not sure of a parameter that is reached through another constructor's remaining keywords.
func (r *resolver) constructorParameters(called value, name string) (sites []site, sure bool) {
	sure = true
	for _, t := range r.lineageOf(called.of).types {
		constructors := r.constructorsOf(t)
		if len(constructors) == 0 || called.instance { // its constructor is made from its fields
			sites = filter(r.ownMembers(t, name), func(s site) bool {
				return s.Kind == sdk.Field && s.file.Facts.FunctionAt(s.NameSpan.Start) == nil
			})
		}
		passesOn := len(constructors) == 0 || called.instance
		for _, constructor := range constructors {
			sites = append(sites, parameters(constructor, name)...)
			passesOn = passesOn || slices.ContainsFunc(constructor.Params, func(p sdk.Param) bool {
				return p.Kind == sdk.KeywordRest
			})
		}
		if len(sites) > 0 || !passesOn {
			break
		}
		sure = sure && len(constructors) == 0
	}
	return sites, sure
}

// parametersOfAny returns the parameters of that name in all functions that are called as a callee of unknown type is.
func (r *resolver) parametersOfAny(f *file, called, name string) []site {
	if name != r.name || strings.TrimSpace(called) == "" {
		return nil
	}
	return r.withoutTwins(f, filter(r.sites, func(s site) bool {
		if s.Kind == sdk.Field {
			return s.Owner == called && s.file.Facts.FunctionAt(s.NameSpan.Start) == nil
		}
		function := functionOf(s)
		return s.Kind == sdk.Parameter &&
			(function.Name == called || function.Kind == sdk.Constructor && function.Owner == called)
	}))
}
