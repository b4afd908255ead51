package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides which declarations of the name asked about must keep one name.

// family adds to some declarations those that override or implement them, that they override, or that declare the
// same thing again.
func (r *resolver) family(sites []site) map[site]bool {
	family := map[site]bool{}
	for _, s := range sites {
		family[s] = true
	}
	for queue := slices.Clone(sites); len(queue) > 0; queue = queue[1:] {
		for _, other := range r.sites {
			if !family[other] && r.follows(queue[0], other) {
				family[other] = true
				queue = append(queue, other)
			}
		}
	}
	return family
}

// kin returns the declarations outside a family that a program may still treat as one with it.
func (r *resolver) kin(family map[site]bool) map[site]bool {
	kin := map[site]bool{}
	for _, s := range r.sites { // in a fixed order, so that the same files are parsed each time
		if !family[s] {
			continue
		}
		for _, other := range r.sites {
			if !family[other] && !kin[other] && r.mayFollow(s, other) {
				kin[other] = true
			}
		}
	}
	return kin
}

// follows reports whether b must be renamed when a is.
func (r *resolver) follows(a, b site) bool {
	switch {
	case r.language.Has(sdk.ModuleTree):
		return r.followsInTree(a, b)
	case a.Kind == sdk.Method && b.Kind == sdk.Method && (r.isFree(a) || r.isFree(b)):
		return r.isFree(a) && r.isFree(b) && r.samePrototype(a, b)
	case !a.isMember() || !b.isMember() || a.Kind == sdk.Type || b.Kind == sdk.Type:
		return a.isMember() == b.isMember() && r.sameBinding(a, b)
	case r.language.Has(sdk.Overloads) && (a.Kind != b.Kind || !r.sameShape(a, b)):
		return false
	}
	ownerA, knownA := r.ownerOf(a)
	ownerB, knownB := r.ownerOf(b)
	switch {
	case !knownA || !knownB:
		return a.Owner != "" && a.Owner == b.Owner && a.file == b.file && knownA == knownB
	case r.language.Has(sdk.UsingDirectives):
		return r.takesPlaceOf(a, b, ownerA, ownerB) || r.takesPlaceOf(b, a, ownerB, ownerA)
	case r.sameType(ownerA, ownerB):
		return true
	case r.language.Has(sdk.StructuralTypes):
		return r.satisfies(a, b, ownerA, ownerB)
	case r.language.Has(sdk.Overloads) && (a.Kind != sdk.Method || a.Private || b.Private),
		r.language.Has(sdk.GlobalFallback) && (a.Private || b.Private || !sdk.ShareSort(a.Sorts, b.Sorts)):
		return false // such a member hides the inherited one, and does not override it
	}
	return r.inherits(ownerA, ownerB) || r.inherits(ownerB, ownerA)
}

func (r *resolver) inherits(t, super position) bool {
	return slices.ContainsFunc(r.lineageOf(t).types, func(o position) bool { return r.sameType(o, super) })
}

// sameShape reports whether two methods have the same parameters. A type parameter stands for any type, as where
// `compareTo(Order)` implements `compareTo(T)`.
func (r *resolver) sameShape(a, b site) bool {
	sameOwner := a.Owner == b.Owner && a.file == b.file
	return slices.EqualFunc(a.Params, b.Params, func(p, q sdk.Param) bool {
		x, y := lastWord(p.Type.In(a.file.Text)), lastWord(q.Type.In(b.file.Text))
		return x == y || !sameOwner && (isTypeParameter(a, x) || isTypeParameter(b, y))
	})
}

func isTypeParameter(method site, name string) bool {
	return slices.ContainsFunc(method.file.declarations(name), func(s site) bool {
		inScope := s.file.Facts.Scopes[s.Scope].Has(method.NameSpan.Start)
		return s.Kind == sdk.Type && s.Scope > 0 && inScope && len(s.position().links(sdk.ValueRole)) > 0
	})
}

// sameBinding reports whether two declarations of one name, which are no members, declare one thing.
func (r *resolver) sameBinding(a, b site) bool {
	if a.Kind == sdk.Imported || b.Kind == sdk.Imported || (a.Kind == sdk.Type) != (b.Kind == sdk.Type) {
		return false
	}
	switch {
	case r.language.Has(sdk.ModuleTree):
		return a.file == b.file && a.Scope == b.Scope && a.Owner == b.Owner
	case r.arePartsOfOne(a, b):
		return true
	case a.file == b.file:
		// The signatures of an overloaded function, the parts of an interface, the branches of a conditional.
		redeclarable := !r.language.Has(sdk.PackageScope) || r.language.Has(sdk.NestedPackages) && a.Kind != sdk.Type
		return redeclarable && a.Scope == b.Scope && a.Owner == b.Owner &&
			(a.Kind == sdk.JumpLabel) == (b.Kind == sdk.JumpLabel) && r.packageAt(a.position()) == r.packageAt(b.position())
	case !a.isTopLevel() || !b.isTopLevel():
		return false
	case r.language.Has(sdk.PackageIsFolder): // one for each platform
		return r.samePackage(a.file, b.file)
	case r.language.Has(sdk.PackageScope):
		return false
	}
	return r.modules.stem(a.file.Path) == r.modules.stem(b.file.Path) // a module and its stub
}

// samePrototype reports whether a function is declared by a prototype. Two programs in one tree may each have both,
// so each belongs with the nearest of the other kind.
func (r *resolver) samePrototype(a, b site) bool {
	alike := func(o site) bool {
		return o.Kind == sdk.Method && r.isFree(o) && sameParameters(a, o) && r.packageOf(o) == r.packageOf(a)
	}
	if !alike(b) {
		return false
	}
	if a.file == b.file {
		return true
	}
	isNearest := func(from, to site) bool {
		others := filter(r.sites, func(o site) bool { return o.Abstract == to.Abstract && !o.Private && alike(o) })
		return slices.Contains(r.nearest(from.file, others), to)
	}
	return a.Abstract != b.Abstract && !a.Private && !b.Private && (isNearest(a, b) || isNearest(b, a))
}

// satisfies reports whether b must follow a because one's type implements the other's interface.
func (r *resolver) satisfies(a, b site, ownerA, ownerB position) bool {
	if a.Kind != sdk.Method || b.Kind != sdk.Method || a.Abstract == b.Abstract || !r.sameShape(a, b) ||
		a.Private && !r.samePackage(a.file, b.file) {
		return false
	}
	if a.Abstract {
		return r.implements(ownerB, ownerA)
	}
	// One type's method is a poor reason to rename another package's interface, and all that implements that.
	return (r.samePackage(a.file, b.file) || isGivenAs(a.file, a.Owner, b.Owner)) && r.implements(ownerA, ownerB)
}

// isGivenAs reports whether a declaration of a file has an interface as its type or result, and names a type.
func isGivenAs(f *file, concrete, wanted string) bool {
	for _, span := range text.Find(f.Text, wanted) {
		around := text.LineAt(f.Text, span.Start)
		if function := f.Facts.FunctionAt(span.Start); function != nil && function.Type.Contains(span) {
			around = text.Span{Start: span.End, End: function.Span.End}
		}
		if f.Facts.UseAt(span.Start) != nil && len(text.Find(around.In(f.Text), concrete)) > 0 {
			return true
		}
	}
	return false
}

// implements reports whether a type has each method of an interface.
func (r *resolver) implements(t, wanted position) bool {
	for _, method := range r.methodsOf(wanted) {
		found := r.membersOf(t, method.Name)
		if len(found) == 0 && !r.lineageOf(t).library {
			return false
		}
		if len(found) > 0 && r.language.Has(sdk.StructuralTypes) && !r.sameShape(found[0], method) {
			return false
		}
	}
	return true
}

func (r *resolver) methodsOf(t position) []site {
	var methods []site
	for _, part := range r.lineageOf(t).types {
		for i := range part.file.Facts.Decls {
			if s := (site{part.file, &part.file.Facts.Decls[i]}); s.Kind == sdk.Method && r.owns(part, s) {
				methods = append(methods, s)
			}
		}
	}
	return methods
}

// mayFollow reports whether b may have to be renamed when a is, though nothing shows that it must.
func (r *resolver) mayFollow(a, b site) bool {
	switch {
	case r.language.Has(sdk.ModuleTree):
		return false
	case b.Kind == sdk.Imported: // it binds a name that its scope also gets from a
		return slices.ContainsFunc(b.file.declarations(b.Name), func(o site) bool {
			return o != b && o.Scope == b.Scope && !o.IsMember() && slices.Contains(r.meaningAt(o.position()).sites, a)
		})
	case a.Kind == sdk.Parameter && b.Kind == sdk.Parameter && r.language.Has(sdk.KeywordArguments):
		// A caller names the parameter of whichever method it reaches.
		f, g := functionOf(a), functionOf(b)
		return f.Name != "" && f.Name == g.Name && f.Kind != sdk.Constructor && len(parameters(f, a.Name)) > 0 &&
			!slices.Contains(r.language.Self, a.Name) && r.follows(f, g)
	case a.Kind != sdk.Method || b.Kind != sdk.Method:
		return false
	}
	ownerA, knownA := r.ownerOf(a)
	ownerB, knownB := r.ownerOf(b)
	switch {
	case !knownA || !knownB:
		return false
	case r.language.Has(sdk.StructuralTypes):
		// A type may get the interface's other methods from a type that embeds it.
		visible := !a.Private || r.samePackage(a.file, b.file)
		return (a.Abstract || b.Abstract) && visible && r.sameShape(a, b) && !r.areTwins(a, b) &&
			(!a.Common || b.Abstract && !a.Abstract && r.implements(ownerA, ownerB))
	case r.language.Has(sdk.DynamicMembers):
		// A class need not name an interface in order to be used as one.
		return !r.areTwins(a, b) && (isInterface(ownerA) && !isInterface(ownerB) && r.implements(ownerB, ownerA) ||
			isInterface(ownerB) && !isInterface(ownerA) && r.implements(ownerA, ownerB))
	}
	return false
}

func isInterface(t position) bool { return t.decl() != nil && t.decl().Abstract }

// areTwins reports whether b lies in another project than a, which has a file like a's of its own.
func (r *resolver) areTwins(a, b site) bool {
	rootA, rootB := r.modules.projectOf(a.file.Path), r.modules.projectOf(b.file.Path)
	if rootA == rootB {
		return false
	}
	_, copied := r.project.Text(filepath.Join(rootB, strings.TrimPrefix(a.file.Path, rootA)))
	return copied
}
