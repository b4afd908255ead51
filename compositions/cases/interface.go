package cases

import (
	"context"
	"slices"
	"strconv"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the implementations that lack a new member of an interface, protocol, trait or abstract class.

// Types are followed through this many levels of supertypes or subtypes.
const maxDepth = 4

// A member is one that implementations must have.
type member struct {
	*sdk.Decl
	signature text.Span
}

// A grownInterface is an interface to which the edits have added members.
type grownInterface struct {
	*sdk.Decl
	file       *sdk.File
	old, added []member
	cause      int
}

// key tells members apart: by their name, and among overloads by their number of parameters.
func key(f *sdk.File, d *sdk.Decl) string {
	if f.Language.Has(sdk.Overloads) && len(d.Params) > 0 {
		return d.Name + "/" + strconv.Itoa(len(d.Params))
	}
	return d.Name
}

func requiredBy(f *sdk.File, t *sdk.Decl) []member {
	var members []member
	for _, r := range f.Facts.Requirements {
		if !t.Span.Contains(r.Name) {
			continue
		}
		if d := f.Facts.DeclAt(r.Name.Start); d != nil && d.Owner == t.Name {
			members = append(members, member{d, r.Signature})
		}
	}
	return members
}

func keysOf(f *sdk.File, members []member) []string {
	keys := make([]string, len(members))
	for i, m := range members {
		keys[i] = key(f, m.Decl)
	}
	return keys
}

func grownInterfaces(r sdk.Revision) []*grownInterface {
	var grown []*grownInterface
	for i := range r.Now.Facts.Decls {
		t := &r.Now.Facts.Decls[i]
		if _, edited := r.EditAt(t.Span); t.Kind != sdk.Type || !edited {
			continue
		}
		was := slices.IndexFunc(r.Before.Facts.Decls, func(o sdk.Decl) bool {
			return o.Kind == sdk.Type && o.Name == t.Name && r.Was(t.NameSpan).Contains(o.NameSpan)
		})
		if was < 0 {
			continue
		}
		g := &grownInterface{Decl: t, file: r.Now}
		members := requiredBy(r.Now, t)
		added := additions(keysOf(r.Before, requiredBy(r.Before, &r.Before.Facts.Decls[was])), keysOf(r.Now, members))
		for k, m := range members {
			if !slices.Contains(added, k) {
				g.old = append(g.old, m)
				continue
			}
			g.added = append(g.added, m)
			e, _ := r.EditAt(m.Span)
			g.cause = max(g.cause, e.ID)
		}
		if len(g.added) > 0 && g.cause > 0 {
			grown = append(grown, g)
		}
	}
	return grown
}

// An implementation is a type that must have the members of an interface.
type implementation struct {
	file *sdk.File
	name string
	// class is its declaration if that holds its methods, and otherwise method is one of them.
	class, method *sdk.Decl
	// sure says that it names the interface, and does not merely have its methods.
	sure bool
}

func (q *inquiry) followInterface(ctx context.Context, g *grownInterface) error {
	if !q.hasRoom() {
		return nil
	}
	var all []implementation
	if !g.file.Language.Has(sdk.StructuralTypes) {
		var err error
		if all, err = q.subclasses(ctx, g, g.file, g.Decl, maxDepth); err != nil {
			return err
		}
	}
	// A member's name is in many more files than its type's, and each of those has to be parsed.
	if !namesItsSupertypes(g.file.Language) {
		others, err := q.ownersOfMembers(ctx, g)
		if err != nil {
			return err
		}
		all = append(all, others...)
	}
	type identity struct {
		path, name string
		scope      int // or the place of its name, for a class
	}
	done := map[identity]bool{}
	for _, impl := range all {
		id := identity{path: impl.file.Path, name: impl.name}
		if impl.class == nil {
			id.scope = blockOf(impl.file, impl.method)
		} else {
			id.scope = impl.class.NameSpan.Start
		}
		if !done[id] {
			done[id] = true
			if err := q.complete(ctx, g, impl, all); err != nil {
				return err
			}
		}
	}
	return nil
}

// subclasses returns the concrete classes that name a type as their supertype, or one of its abstract subtypes.
func (q *inquiry) subclasses(
	ctx context.Context, g *grownInterface, f *sdk.File, super *sdk.Decl, depth int,
) ([]implementation, error) {
	symbol, err := q.References(ctx, sdk.SymbolQuestion{Path: f.Path, Offset: super.NameSpan.Start})
	if err != nil {
		return nil, err
	}
	// The host is unsure which of two declarations an import means, but only the type can be a supertype.
	least := sdk.Likely
	if sharesNameWithValue(f, super) {
		least = sdk.Possible
	}
	refs := slices.DeleteFunc(slices.Clone(symbol.References), func(ref sdk.Reference) bool {
		return ref.Certainty < least
	})
	files, err := q.FilesOf(ctx, refs)
	if err != nil {
		return nil, err
	}
	var all []implementation
	visited := map[*sdk.Decl]bool{}
	for _, u := range sdk.Usages(refs, files) {
		if impl, found := anonymousClassAt(u.File, u.Name); found {
			all = append(all, impl)
			continue
		}
		class := u.File.Facts.Enclosing(u.Name.Start, sdk.Type)
		if class == nil || visited[class] || !slices.Contains(class.Supers, u.Name.In(u.File.Text)) {
			continue
		}
		visited[class] = true
		if !isAbstract(g, u.File, class) {
			all = append(all, implementation{file: u.File, name: class.Name, class: class, sure: true})
		} else if depth > 1 {
			below, err := q.subclasses(ctx, g, u.File, class, depth-1)
			if err != nil {
				return nil, err
			}
			all = append(all, below...)
		}
	}
	return all, nil
}

// sharesNameWithValue reports whether a constant or a function has the name of a type, as the token by which a
// framework of TypeScript injects a service does.
func sharesNameWithValue(f *sdk.File, t *sdk.Decl) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool {
		return d.Name == t.Name && d.Scope == t.Scope && (d.Kind == sdk.Variable || d.Kind == sdk.Function)
	})
}

// namesItsSupertypes reports whether each implementation is found from the name of its interface, as in Java, C# and
// C++: it names that or a subtype, and holds its own methods.
func namesItsSupertypes(language *sdk.Language) bool {
	return language.Has(sdk.ImplicitSelf) && !language.Has(sdk.StructuralTypes)
}

// anonymousClassAt returns the class whose body follows the construction of a type, as in `new Visitor() { … }`.
func anonymousClassAt(f *sdk.File, name text.Span) (implementation, bool) {
	call := f.Facts.CallAt(name.Start)
	if call == nil || !namesItsSupertypes(f.Language) {
		return implementation{}, false
	}
	brace := f.CodeAfter(call.ArgList.End)
	if brace.In(f.Text) != "{" {
		return implementation{}, false
	}
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		if d.Kind == sdk.Method && f.Facts.Scopes[blockOf(f, d)].Start == brace.Start {
			return implementation{file: f, name: d.Owner, method: d, sure: true}, true
		}
	}
	return implementation{}, false
}

// isAbstract reports whether a type may leave members to its subtypes.
func isAbstract(g *grownInterface, f *sdk.File, t *sdk.Decl) bool {
	head := f.CodeIn(text.Span{Start: t.Span.Start, End: t.NameSpan.Start})
	saysSo := slices.ContainsFunc(head, func(word sdk.Token) bool { return word.In(f.Text) == "abstract" })
	if t.Abstract || saysSo || len(requiredBy(f, t)) > 0 {
		return true
	}
	// Where no keyword says so, a class is abstract for as long as it lacks a member of the type that it extends.
	if f.Language.IsKeyword("abstract") || len(t.Supers) > 1 || !slices.Contains(t.Supers, g.Name) {
		return false
	}
	return slices.ContainsFunc(g.old, func(m member) bool {
		return !slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool { return d.Owner == t.Name && d.Name == m.Name })
	})
}

// ownersOfMembers returns the types that implement an older member: those that need not name the interface, those
// that have no name, and those whose methods stand outside their declaration.
func (q *inquiry) ownersOfMembers(ctx context.Context, g *grownInterface) ([]implementation, error) {
	// A name such as Close says least about what a type is for.
	k := slices.IndexFunc(g.old, func(m member) bool { return m.Kind == sdk.Method && !m.Common })
	if k < 0 {
		k = slices.IndexFunc(g.old, func(m member) bool { return m.Kind == sdk.Method })
	}
	if k < 0 {
		return nil, nil
	}
	question := sdk.SymbolQuestion{Path: g.file.Path, Offset: g.old[k].NameSpan.Start}
	if g.file.Language.Has(sdk.StructuralTypes) { // with the new members, nothing implements it
		for _, m := range g.added {
			question.Undo = append(question.Undo, sdk.Change{Path: g.file.Path, Change: text.Change{Span: m.Span}})
		}
	}
	symbol, err := q.References(ctx, question)
	if err != nil {
		return nil, err
	}
	refs := slices.DeleteFunc(slices.Clone(symbol.References), func(ref sdk.Reference) bool {
		return !ref.Related || ref.Certainty == sdk.Namesake
	})
	files, err := q.FilesOf(ctx, refs)
	var all []implementation
	for _, ref := range refs {
		if f := files[ref.Path]; f != nil {
			if impl, is := implementationAt(g, f, ref); is && (impl.sure || !g.old[k].Common || len(g.old) > 1) {
				all = append(all, impl)
			}
		}
	}
	return all, err
}

func implementationAt(g *grownInterface, f *sdk.File, ref sdk.Reference) (implementation, bool) {
	d := f.Facts.DeclAt(ref.Span.Start)
	if d == nil || d.Abstract || d.Kind != sdk.Method {
		return implementation{}, false
	}
	impl := implementation{file: f, name: d.Owner, method: d, sure: ref.Certainty >= sdk.Scoped}
	if f.Language.Has(sdk.StructuralTypes) {
		impl.sure = impl.sure && namesInterface(g, f, d.Owner)
		return impl, ref.Certainty >= sdk.Likely
	}
	if class := f.Facts.Enclosing(d.NameSpan.Start, sdk.Type); class != nil && class.Name == d.Owner {
		impl.class = class
		// If it descends from the interface, it has been found that way, or gets the member from a class that has.
		return impl, ref.Certainty < sdk.Likely && !isAbstract(g, f, class)
	}
	return impl, ref.Certainty >= sdk.Likely
}

// namesInterface reports whether a file gives one of its types as the interface: in an assertion, or as a result.
func namesInterface(g *grownInterface, f *sdk.File, name string) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool {
		return d.Holds == g.Name && d.Kind != sdk.Parameter && len(text.Find(d.Span.In(f.Text), name)) > 0
	}) || slices.ContainsFunc(text.Find(f.Text, g.Name), func(span text.Span) bool {
		line := text.Words(text.LineAt(f.Text, span.Start).In(f.Text))
		return line["_"] && line[name]
	})
}

// complete suggests the new members that one of all implementations lacks.
func (q *inquiry) complete(ctx context.Context, g *grownInterface, impl implementation, all []implementation) error {
	inv := inventory{has: map[string]bool{}, supers: map[string]bool{}}
	if err := q.take(ctx, &inv, impl, maxDepth); err != nil {
		return err
	}
	// It will inherit the members from that one.
	isSuper := func(other implementation) bool { return other.name != g.Name && inv.supers[other.name] }
	if slices.ContainsFunc(all, isSuper) {
		return nil
	}
	has := func(m member) bool { return inv.has[key(g.file, m.Decl)] }
	missing := slices.DeleteFunc(slices.Clone(g.added), has)
	implemented := len(slices.DeleteFunc(slices.Clone(g.old), has)) == 0
	if len(missing) == 0 || !impl.sure && !implemented && !inv.open {
		return nil
	}
	b := lacking
	if !impl.sure || inv.open && slices.ContainsFunc(missing, func(m member) bool { return m.Common }) {
		b = probable
	}
	q.suggestMembers(g, impl, missing, b)
	return nil
}
