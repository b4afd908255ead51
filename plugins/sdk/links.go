package sdk

import (
	"slices"
	"sort"
)

// A Link says where the type of something in a file comes from. The host follows links from name to name and from
// file to file, and so learns whose method `order.Lines()[0].Total()` calls.
//
// Links are optional. Without them the host goes by [Decl.Holds], [Decl.Owner], [Decl.Supers] and [Use.Receiver],
// which reach less far. Several links with one role at one place are alternatives, as in a union.
type Link struct {
	// At is where the name begins that the link is about, or the body of a type that has no name.
	At   int
	Role Role
	// Index says which result a [ResultRole] is about, and which parameter a [ParameterRole].
	Index  int
	Origin Origin
}

// A Role says what a link's origin is to the name.
type Role int

// The roles.
const (
	ValueRole     Role = iota // the value of a variable, field or property; what an alias or type parameter stands for
	ResultRole                // what a function returns, or a value of a type that can be called
	ReceiverRole              // what a member or a key belongs to; for the keyword of an argument, what is called
	OwnerRole                 // the type that declares a member
	SuperRole                 // a type whose members this one has too
	EmbeddedRole              // the same, where the name of that type is also a field
	ParameterRole             // what a value of a type that can be called takes
	// PackageRole names the package of a [Foreign] use that stands in no import, such as a qualified name. The origin
	// has one step, whose Name is written as [Import.Target] is.
	PackageRole
)

// An Origin is an expression or a written type, reduced to a root and the steps that lead on from it.
// The origin of `a.b()[0]` is the name b, [Called] and [Indexed]. The zero value says that nothing is known.
type Origin struct {
	Root  Root
	At    int // where the root begins
	Steps []Step
}

// Then returns o with more steps.
func (o Origin) Then(kinds ...StepKind) Origin {
	for _, kind := range kinds {
		o = o.With(Step{Kind: kind})
	}
	return o
}

// With returns o with one more step.
func (o Origin) With(step Step) Origin {
	o.Steps = append(slices.Clip(o.Steps), step)
	return o
}

// A Root is what an origin begins with.
type Root int

// The roots.
const (
	UnknownRoot Root = iota
	NameRoot         // a use or a declaration
	BodyRoot         // the body of a type that has no name
	BuiltinRoot      // a value of one of the language's own types, such as a number
	// These are for a language with [ModuleTree], where [Super] leads from a module to its parent.
	OwnModuleRoot // the module that the place lies in
	TopModuleRoot // the root of that module's tree
)

// A Step leads from one value or type to another.
type Step struct {
	Kind  StepKind
	Index int    // for [Called] the result, for [Argument] the parameter, for [HandedBack] an offset
	Name  string // for [Selected]
}

// A StepKind is what a step does.
type StepKind int

// The kinds of step.
const (
	Instance StepKind = iota // a value of the type
	Generic                  // the type has arguments, so a library's type may hand out values of any type
	Super                    // the supertypes
	ListOf                   // a sequence of such values
	MapOf                    // a map to such values
	FutureOf                 // a promise of one
	FuncOf                   // a function that returns one
	Called
	CalledForElement  // as Called, but a method of a list, map or promise gives what that holds
	CalledForElements // as Called, but a method of a list or map gives a list of what that holds
	Indexed
	Iterated // the elements of a list
	Awaited
	Argument // what a function expects as one of its arguments
	Selected // a member whose name does not stand in the text
	// HandedBack says that the value is an argument of the function whose name begins at Index. A library's function
	// may return what it is given, so its result is then not surely a library's.
	HandedBack
)

// LinksAt returns the links about what begins at offset.
func (f *Facts) LinksAt(offset int) []Link {
	start := sort.Search(len(f.Links), func(i int) bool { return f.Links[i].At >= offset })
	end := start
	for end < len(f.Links) && f.Links[end].At == offset {
		end++
	}
	return f.Links[start:end]
}
