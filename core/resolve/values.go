package resolve

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows the links of the facts to the type of an expression. It knows no order of statements: a variable
// has all the values that are ever assigned to it.

// Past any of these limits a value counts as unknown. They hold for any links, whatever adapter has made them.
const (
	maxAlternatives = 24      // the values of one expression
	maxDepth        = 200     // the origins that wait for one another
	maxEvaluations  = 500_000 // the origins that are followed for one question
)

type valueKind int

const (
	unknownValue valueKind = iota
	libraryValue           // a library's module, type or function, or an instance of such a type
	// derivedValue has come out of a library, as r.Body has. It is of a library's type unless the library hands back
	// what the project gave it.
	derivedValue
	moduleValue
	typeValue // a type of the project, or an instance of it
	functionValue
	scopeValue // a module of a language with [sdk.ModuleTree]
)

// A value is what an expression may be.
type value struct {
	kind valueKind
	// wraps has one byte for each container around the value, the outermost last. Each is a [sdk.StepKind].
	wraps    string
	instance bool
	generic  bool
	// undeclared says that a derivedValue is a name which nothing in the project looks like declaring.
	undeclared bool
	of         position // of a typeValue
	function   site
	module     *module
	scope      scope
	// name identifies a libraryValue. For a derivedValue it is the package that an unresolved name may stand for.
	name string
}

var unknown = []value{{}}

func orUnknown(values []value) []value {
	if len(values) == 0 {
		return unknown
	}
	return values
}

func distinct(values []value) []value {
	var kept []value
	for _, v := range values {
		if !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
		if len(kept) > maxAlternatives {
			return unknown
		}
	}
	return kept
}

func (r *resolver) follow(f *file, links []sdk.Link) []value {
	var values []value
	for _, link := range links {
		values = append(values, r.evaluate(f, link.Origin)...)
	}
	return distinct(values)
}

// evaluate gives no values for an origin that leads back to itself, as that of `node = node.next` does at first.
func (r *resolver) evaluate(f *file, origin sdk.Origin) []value {
	if r.depth == maxDepth || r.evaluations == maxEvaluations {
		return unknown
	}
	r.depth++
	r.evaluations++
	defer func() { r.depth-- }()
	root, steps := position{f, origin.At}, origin.Steps
	if r.isHandedToProject(f, steps) {
		return nil
	}
	values := unknown
	switch origin.Root {
	case sdk.BuiltinRoot:
		values = []value{{kind: libraryValue, name: "a built-in type", instance: true}}
	case sdk.BodyRoot:
		values = []value{{kind: typeValue, of: root}}
	case sdk.OwnModuleRoot:
		values = scopeAt(root).module().values()
	case sdk.TopModuleRoot:
		values = r.rootOf(scopeAt(root).module()).values()
	case sdk.NameRoot:
		if values = r.containerMethod(root, steps); values != nil {
			steps = steps[1:]
		} else if accessor := r.accessor(root, steps); accessor.Decl != nil {
			values = []value{{kind: functionValue, function: accessor}}
		} else {
			values = r.valuesAt(root)
		}
	}
	for _, step := range steps {
		var next []value
		for _, v := range values {
			next = append(next, r.apply(f, v, step)...)
		}
		values = distinct(next)
	}
	return values
}

// isHandedToProject reports whether some steps make a value the argument of a function that is no library's.
func (r *resolver) isHandedToProject(f *file, steps []sdk.Step) bool {
	return slices.ContainsFunc(steps, func(step sdk.Step) bool {
		callee := position{f, step.Index}
		if step.Kind != sdk.HandedBack {
			return false
		}
		return callee.use() == nil || !slices.ContainsFunc(r.valuesAt(callee), func(v value) bool {
			return v.kind == libraryValue || v.kind == derivedValue
		})
	})
}

// containerMethod returns the result of a call such as orders.get(id), if the receiver is a container.
func (r *resolver) containerMethod(method position, steps []sdk.Step) []value {
	if len(steps) == 0 || method.form() != sdk.Member ||
		steps[0].Kind != sdk.CalledForElement && steps[0].Kind != sdk.CalledForElements {
		return nil
	}
	if r.following[method] {
		return []value{}
	}
	r.following[method] = true
	defer delete(r.following, method)
	var results []value
	for _, receiver := range r.receivers(method) {
		if receiver.wraps == "" {
			continue
		}
		receiver.wraps = receiver.wraps[:len(receiver.wraps)-1]
		if steps[0].Kind == sdk.CalledForElements {
			receiver.wraps += string(rune(sdk.ListOf))
		}
		results = append(results, receiver)
	}
	return results
}

// accessor returns the field that a call names, if that is a method too, as the component of a Java record is.
func (r *resolver) accessor(called position, steps []sdk.Step) site {
	if len(steps) == 0 || !r.language.Has(sdk.SeparateNamespaces) || called.file.Facts.CallAt(called.at) == nil {
		return site{}
	}
	if m := r.meaningAt(called); m.sure && len(m.sites) == 1 && len(m.sites[0].position().links(sdk.ResultRole)) > 0 {
		return m.sites[0]
	}
	return site{}
}

func (r *resolver) valuesAt(p position) []value {
	if d := p.decl(); d != nil && d.Kind != sdk.Imported {
		return r.valuesOfSite(site{p.file, d})
	}
	if r.following[p] {
		return nil
	}
	r.following[p] = true
	defer delete(r.following, p)
	if p.use() != nil || p.decl() != nil {
		return r.valuesOf(r.meaningAt(p))
	}
	// The name of a type may stand in a string, where the adapter's scopes do not reach.
	name := NameAt(p.file.File, p.at)
	for _, d := range p.file.Facts.Visible(p.at) {
		if d.Name == name && !d.IsMember() {
			return r.valuesOf(r.inScope(site{p.file, d}))
		}
	}
	return unknown
}

func (r *resolver) valuesOf(m meaning) []value {
	switch {
	case len(m.values) > 0:
		return distinct(m.values)
	case len(m.sites) == 0 && m.outside != "":
		return []value{{kind: libraryValue, name: m.outside}}
	case len(m.sites) == 0 || !m.sure || m.doubtful:
		return unknown
	}
	var values []value
	for _, s := range m.sites {
		values = append(values, r.valuesOfSite(s)...)
	}
	return distinct(values)
}

func (r *resolver) valuesOfSite(s site) []value {
	p := s.position()
	if values, known := r.values[p]; known {
		return values
	}
	r.values[p] = nil // ends a cycle
	values := unknown
	switch links := p.links(sdk.ValueRole); {
	case len(links) > 0:
		values = r.follow(s.file, links)
	case s.Kind == sdk.Module:
		values = r.bodyOf(s)
	case s.Kind == sdk.Type:
		values = []value{{kind: typeValue, of: p}}
	case s.IsCallable() || s.Kind == sdk.Function || s.Kind == sdk.Method:
		values = []value{{kind: functionValue, function: s}}
	case s.Holds != "":
		values = r.held(s)
	case s.Kind == sdk.Field:
		values = r.inheritedValues(s)
	}
	r.values[p] = values
	return values
}

// inheritedValues serves a field that a class only sets to null, and that its base declares with a type.
func (r *resolver) inheritedValues(s site) []value {
	if owner, known := r.ownerOf(s); known {
		for _, super := range r.lineageOf(owner).types[1:] {
			if inherited := r.ownMembers(super, s.Name); len(inherited) > 0 {
				return r.valuesOfSite(inherited[0])
			}
		}
	}
	return unknown
}

// held is the value of a declaration, or the result of a function, by [sdk.Decl.Holds].
func (r *resolver) held(s site) []value {
	if s.Holds == "" {
		return unknown
	}
	v := r.typeNamed(s.position(), s.Holds)
	if v.kind == typeValue {
		return r.applyToAll(s.file, r.valuesAt(v.of), sdk.Step{Kind: sdk.Instance})
	}
	v.instance = true
	return []value{v}
}

func (r *resolver) applyToAll(f *file, values []value, step sdk.Step) []value {
	var next []value
	for _, v := range values {
		next = append(next, r.apply(f, v, step)...)
	}
	return next
}

func (r *resolver) apply(f *file, v value, step sdk.Step) []value {
	switch step.Kind {
	case sdk.Instance:
		return []value{instanceOf(v)}
	case sdk.Generic:
		if v.kind == derivedValue {
			v = value{kind: libraryValue, name: v.name, instance: true}
		}
		v.generic = v.kind == libraryValue
	case sdk.ListOf, sdk.MapOf, sdk.FutureOf, sdk.FuncOf:
		if v.wraps += string(rune(step.Kind)); len(v.wraps) > maxAlternatives {
			return unknown
		}
	case sdk.Super:
		return r.above(f, v)
	case sdk.Called, sdk.CalledForElement, sdk.CalledForElements:
		return r.call(v, step)
	case sdk.Indexed:
		return []value{unwrap(r.containerOf(v), sdk.ListOf, sdk.MapOf)}
	case sdk.Iterated:
		return []value{unwrap(r.containerOf(v), sdk.ListOf)}
	case sdk.Awaited:
		if isWrapped(v, sdk.FutureOf) || v.generic {
			return []value{unwrap(v, sdk.FutureOf)}
		}
	case sdk.Argument:
		return r.expected(v, step.Index)
	case sdk.HandedBack:
		if v.kind != typeValue {
			return nil
		}
		return unknown
	case sdk.Selected:
		return r.selected(f, v, step.Name)
	default: // a step of a later version
		return unknown
	}
	return []value{v}
}

// above returns the supertypes of a type, or the parent of a module.
func (r *resolver) above(f *file, v value) []value {
	switch v.kind {
	case typeValue:
		return r.applyToAll(f, r.supersOf(v.of), sdk.Step{Kind: sdk.Instance})
	case scopeValue:
		if parent, found := r.parentOf(v.scope); found {
			return parent.values()
		}
	}
	return unknown
}

func (r *resolver) selected(f *file, v value, name string) []value {
	if r.language.Has(sdk.ModuleTree) {
		return r.valuesOf(r.fieldInTree(f, []value{v}, name))
	}
	return r.valuesOf(r.memberOfAny(f, []value{v}, name))
}

func instanceOf(v value) value {
	switch v.kind {
	case typeValue, libraryValue:
		v.instance = true
	case functionValue: // a constructor function
		return value{kind: typeValue, of: v.function.position(), instance: true, wraps: v.wraps}
	case derivedValue:
		if v.undeclared {
			return value{kind: libraryValue, name: v.name, instance: true, wraps: v.wraps}
		}
		v.name = ""
	case moduleValue:
		return value{}
	}
	return v
}

func isWrapped(v value, kinds ...sdk.StepKind) bool {
	return v.wraps != "" && slices.Contains(kinds, sdk.StepKind(v.wraps[len(v.wraps)-1]))
}

func unwrap(v value, kinds ...sdk.StepKind) value {
	if !isWrapped(v, kinds...) {
		return value{}
	}
	v.wraps = v.wraps[:len(v.wraps)-1]
	return v
}

// containerOf returns the list or map that a named type stands for, as Go's `type Orders []Order` does, or else v.
func (r *resolver) containerOf(v value) value {
	if v.wraps == "" && v.kind == typeValue {
		if container := r.lineageOf(v.of).container; container.wraps != "" {
			return container
		}
	}
	return v
}

func (r *resolver) call(v value, step sdk.Step) []value {
	if v.instance {
		v = r.containerOf(v)
	}
	switch {
	case v.wraps != "" && step.Index == 0:
		return []value{unwrap(v, sdk.FuncOf)}
	case v.wraps != "":
		return unknown
	case v.kind == typeValue && !v.instance:
		return []value{instanceOf(v)}
	case v.kind == typeValue:
		return r.signature(v.of, sdk.ResultRole, step.Index)
	case v.kind == functionValue:
		return r.results(v.function, step.Index)
	case (v.kind == libraryValue || v.kind == derivedValue) && step.Kind == sdk.Called && !v.generic:
		return []value{{kind: derivedValue}}
	}
	return unknown
}

// signature returns a result or a parameter of a type that can be called.
func (r *resolver) signature(t position, role sdk.Role, index int) []value {
	if r.following[t] {
		return nil
	}
	r.following[t] = true
	defer delete(r.following, t)
	for _, part := range r.lineageOf(t).types {
		if links := filter(part.links(role), func(l sdk.Link) bool { return l.Index == index }); len(links) > 0 {
			return orUnknown(r.follow(part.file, links))
		}
	}
	return unknown
}

func (r *resolver) results(function site, index int) []value {
	links := function.position().links(sdk.ResultRole)
	if len(links) == 0 && index == 0 {
		return r.held(function)
	}
	key := result{function, index}
	if values, known := r.returned[key]; known {
		return values
	}
	r.returned[key] = nil // ends a recursion
	values := orUnknown(r.follow(function.file, filter(links, func(l sdk.Link) bool { return l.Index == index })))
	r.returned[key] = values
	return values
}

// A result is one of the results of a function.
type result struct {
	function site
	index    int
}

// expected returns the type of one of the parameters of a function or a constructor.
func (r *resolver) expected(callee value, index int) []value {
	var functions []site
	switch {
	case callee.wraps != "" || callee.generic:
	case callee.kind == functionValue:
		functions = []site{callee.function}
	case callee.kind == typeValue && !callee.instance:
		for _, t := range r.lineageOf(callee.of).types {
			if functions = r.constructorsOf(t); len(functions) > 0 {
				break
			}
		}
	case callee.kind == typeValue:
		return r.signature(callee.of, sdk.ParameterRole, index)
	case callee.kind == libraryValue:
		return []value{{kind: derivedValue, generic: true}}
	}
	var values []value
	for _, function := range functions {
		params := filter(function.Params, func(p sdk.Param) bool { return p.Kind != sdk.Receiver })
		if index >= 0 && index < len(params) && params[index].Kind != sdk.Variadic {
			values = append(values, r.valuesOfParameter(function.file, params[index])...)
		}
	}
	return orUnknown(values)
}

// valuesOfParameter reads the first link within a parameter, since one that is a pattern has no name to ask for.
func (r *resolver) valuesOfParameter(f *file, p sdk.Param) []value {
	for at := p.Span.Start; at < p.Span.End && !p.Type.Has(at); at++ {
		if start := (position{f, at}); len(start.links(sdk.ValueRole)) > 0 {
			return r.valuesOfSite(site{f, &sdk.Decl{NameSpan: text.Span{Start: at}}})
		}
	}
	return unknown
}
