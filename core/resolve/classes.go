package resolve

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the rules for classes that come with [sdk.UsingDirectives]: partial types, extension methods, and
// members that override or implement another only if they say so.

// head returns the text of a declaration before its name.
func (s site) head() string { return s.file.Text[min(s.Span.Start, s.NameSpan.Start):s.NameSpan.Start] }

func (s site) hasModifier(word string) bool {
	return slices.ContainsFunc(text.Find(s.head(), word), func(found text.Span) bool {
		return !s.file.Facts.InProse(s.Span.Start + found.Start)
	})
}

// isExplicit reports whether a member is named after the interface that it implements, and has no name of its own.
func (r *resolver) isExplicit(s site) bool {
	return r.language.Has(sdk.UsingDirectives) && strings.HasSuffix(s.head(), ".")
}

func (r *resolver) isPartial(t position) bool {
	return r.language.Has(sdk.UsingDirectives) && t.decl() != nil && site{t.file, t.decl()}.hasModifier("partial")
}

// arePartsOfOne reports whether two declarations of a name are parts of one type.
func (r *resolver) arePartsOfOne(a, b site) bool {
	if a.Kind != sdk.Type || b.Kind != sdk.Type || !r.isPartial(a.position()) || !r.isPartial(b.position()) {
		return false
	}
	shared := r.sharedDirectives()
	return a.Sorts == b.Sorts && a.Owner == b.Owner && r.packageAt(a.position()) == r.packageAt(b.position()) &&
		shared.projectOf(a.file.Path) == shared.projectOf(b.file.Path)
}

// otherParts returns the further declarations of a partial type.
func (r *resolver) otherParts(t position) []position {
	if !r.isPartial(t) {
		return nil
	}
	parts, known := r.parts[t]
	if !known {
		own := site{t.file, t.decl()}
		for _, s := range r.declarationsOf(t.file, own.Name) {
			if s != own && r.arePartsOfOne(own, s) {
				parts = append(parts, s.position())
			}
		}
		r.parts[t] = parts
	}
	return parts
}

// inAllParts returns the declarations of a name in each file that may have a part of a type.
func (r *resolver) inAllParts(t position, name string) []site {
	if name == r.name && r.complete && r.isPartial(t) {
		return r.sites
	}
	sites := t.file.declarations(name)
	for _, part := range r.otherParts(t) {
		if part.file != t.file {
			sites = append(sites, part.file.declarations(name)...)
		}
	}
	return sites
}

// takesPlaceOf reports whether one member overrides or implements another of the same name and shape.
func (r *resolver) takesPlaceOf(s, above site, owner, ownerAbove position) bool {
	switch {
	case r.sameType(owner, ownerAbove):
		return !r.isExplicit(s) && !r.isExplicit(above)
	case !r.inherits(owner, ownerAbove):
		return false
	case r.isExplicit(s):
		return r.implementsExplicitly(s, above)
	case !isInterface(ownerAbove):
		return s.hasModifier("override")
	}
	// A class that only inherits the interface leaves it to its base.
	namesInterface := slices.ContainsFunc(r.supersOf(owner), func(super value) bool {
		return super.kind == typeValue && isInterface(super.of) && r.inherits(super.of, ownerAbove)
	})
	isTaken := slices.ContainsFunc(r.sites, func(o site) bool {
		return r.isExplicit(o) && r.implementsExplicitly(o, above) && r.owns(owner, o)
	})
	return namesInterface && !isInterface(owner) && !s.Private && !isTaken
}

func (r *resolver) implementsExplicitly(s, wanted site) bool {
	qualifier := s.file.Text[max(s.Type.End, s.Span.Start):s.NameSpan.Start]
	bare, _, _ := strings.Cut(qualifier, "<")
	return lastWord(bare) == wanted.Owner && r.sameShape(s, wanted)
}

// typeOrValue settles a name that is both a variable's and its type's, as with a property `Color Color`.
// Before a dot, it is the type if the member is static.
func (r *resolver) typeOrValue(p position, name string, variable meaning) meaning {
	end := p.use().End
	member := position{p.file, end + 1}
	if !strings.HasPrefix(p.file.Text[end:], ".") || member.use() == nil || !r.language.Has(sdk.UsingDirectives) {
		return variable
	}
	asType := r.beyondScopes(p, name, p.use().Sorts, func(s site) bool { return s.Kind == sdk.Type })
	if len(asType.sites) == 0 { // nothing says which members of a library's type are static
		variable.doubtful = name == r.name
		return variable
	}
	if slices.ContainsFunc(r.membersOf(asType.sites[0].position(), member.name()), isStatic) {
		return asType
	}
	return variable
}

func isStatic(s site) bool {
	isEnumCase := s.Kind == sdk.Field && s.Type.Empty()
	return isEnumCase || s.Kind == sdk.Type || s.hasModifier("static") || s.hasModifier("const")
}

func isExtension(s site) bool {
	return s.Kind == sdk.Method && len(s.Params) > 0 && s.Params[0].Kind == sdk.Receiver
}

// orExtension returns the extension methods that a use of a member means, unless its receiver has such a member.
func (r *resolver) orExtension(p position, receivers []value, member meaning) meaning {
	call := p.file.Facts.CallAt(p.at)
	takesCall := func(s site) bool { return call == nil || !s.IsCallable() || s.Accepts(len(call.Args)) }
	isOwn := func(s site) bool { return takesCall(s) || isExtension(s) } // the latter is called through its class
	isUnknown := func(v value) bool { return v.kind == unknownValue && v.wraps == "" }
	if p.name() != r.name || member.sure && slices.ContainsFunc(member.sites, isOwn) ||
		slices.ContainsFunc(receivers, isUnknown) {
		return member
	}
	opened := r.namespacesAround(p)
	for _, d := range r.directivesAt(p) {
		opened = append(opened, d.target)
	}
	extensions := filter(r.sites, func(s site) bool {
		namespace := r.packageAt(s.position())
		inSight := slices.Contains(opened, namespace) || slices.Contains(opened, namespace+"/"+s.Owner)
		return isExtension(s) && inSight && takesCall(s) && r.takesAny(s, s.Params[0], receivers)
	})
	extensions = prefer(extensions, func(s site) bool { return r.takesExactly(s, s.Params[0], receivers) })
	if len(extensions) == 0 {
		return member
	}
	// A library's type may have a member of that name itself.
	ofLibrary := slices.ContainsFunc(receivers, func(v value) bool { return v.kind != typeValue || v.wraps != "" })
	isDerived := slices.ContainsFunc(receivers, func(v value) bool { return v.kind == derivedValue })
	return meaning{
		sites: extensions, member: true, doubtful: ofLibrary && extensions[0].Common,
		sure: !isDerived || !slices.ContainsFunc(r.sites, func(s site) bool { return s.isMember() && !isExtension(s) }),
	}
}

// takesAny reports whether a parameter may take one of some values. Only a project's types can rule that out.
func (r *resolver) takesAny(function site, p sdk.Param, given []value) bool {
	fits := func(wanted, v value) bool {
		isProjects := func(v value) bool { return v.kind == typeValue && v.wraps == "" }
		switch {
		case wanted.wraps == "" && wanted.kind == unknownValue,
			v.wraps == "" && (v.kind == unknownValue || v.kind == derivedValue):
			return true
		case isProjects(wanted):
			return isProjects(v) && r.inherits(v.of, wanted.of)
		}
		return !isProjects(v) || r.lineageOf(v.of).library || r.lineageOf(v.of).open
	}
	return slices.ContainsFunc(r.valuesOfParameter(function.file, p), func(wanted value) bool {
		return slices.ContainsFunc(given, func(v value) bool { return fits(wanted, v) })
	})
}

func (r *resolver) takesExactly(function site, p sdk.Param, given []value) bool {
	return slices.ContainsFunc(r.valuesOfParameter(function.file, p), func(wanted value) bool {
		return wanted.kind != unknownValue && slices.Contains(given, wanted)
	})
}

// byArgumentTypes keeps the overloads whose parameters can take those arguments that are names of a known type.
func (r *resolver) byArgumentTypes(sites []site, at position, call *sdk.Call) []site {
	if len(sites) < 2 || call == nil || at.name() != r.name {
		return sites
	}
	return prefer(sites, func(s site) bool {
		params := filter(s.Params, func(p sdk.Param) bool { return p.Kind != sdk.Receiver })
		for i, arg := range call.Args[:min(len(call.Args), len(params))] {
			name := position{at.file, arg.Value.Start}
			if arg.Keyword != "" || params[i].Kind == sdk.Variadic || name.use() == nil || name.use().Span != arg.Value {
				continue
			}
			if !r.takesAny(s, params[i], orUnknown(r.valuesAt(name))) {
				return false
			}
		}
		return true
	})
}
