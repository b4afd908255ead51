package sdk

import (
	"slices"
	"sort"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Facts is the syntax of one file as flat lists. Tokens, Uses and Calls are in
// the order of their names in the text. An index is -1 for none.
type Facts struct {
	Tokens  []Token
	Scopes  []Scope // a parent precedes its children; the first is the file
	Decls   []Decl
	Uses    []Use
	Calls   []Call
	Imports []Import
	Errors  int    // the number of places that did not parse
	Package string // the package that the file says it belongs to

	Links      []Link // in the order of [Link.At]
	Exports    []Export
	Namespaces []Namespace // an outer one precedes those within it
	// Global says that other files see this one's top-level names without an import, as they do those of a script.
	Global bool
	// Standalone says that the file shares no names with the others of its package.
	Standalone bool

	Bodies       []Body // an outer one precedes those within it
	Switches     []Switch
	Enums        []Enum
	Requirements []Requirement

	// Markup are the parts of the file, in order, that are in a language which the adapter does not read.
	Markup []text.Span
	// Head is the start of the first line on which an import may stand, in a file whose code does not begin at its
	// top. Imports below it may be indented. It is -1 if there is no place for one.
	Head      int
	Longhands []Longhand
}

// A TokenKind is the syntactic class of a token.
type TokenKind int

// The kinds of token.
const (
	Punctuation TokenKind = iota
	Identifier
	Keyword
	Number
	String
	Comment
)

// A Token is a leaf of the syntax tree.
type Token struct {
	text.Span
	Kind TokenKind
}

// A ScopeKind says what opens a scope.
type ScopeKind int

// The kinds of scope.
const (
	FileScope ScopeKind = iota
	TypeScope
	FunctionScope
	BlockScope
)

// A Scope is a region in which names are declared.
type Scope struct {
	text.Span
	Kind   ScopeKind
	Parent int
}

// A DeclKind says what is declared.
type DeclKind int

// The kinds of declaration.
const (
	Variable DeclKind = iota
	Parameter
	Field
	Function
	Method
	Constructor // its Owner is what calls name
	Type
	Imported
	JumpLabel // what break, continue or goto names; also a lifetime
	// Module is for a language with [ModuleTree]. Its body is a [FileScope] within its span, or else the first file
	// that exists of those that the [Facts.Exports] at its name lead to.
	Module
	Macro // a name that needs no import
)

// GlobalOwner is the [Decl.Owner] of a function that is given as a [Method] of no type, so that its prototype and
// its definition belong together as an abstract method and its implementation do.
const GlobalOwner = "::"

// A Decl introduces a name.
type Decl struct {
	Name     string
	NameSpan text.Span
	Span     text.Span // the whole declaration
	Kind     DeclKind
	Scope    int
	Owner    string    // the type that a member belongs to
	Type     text.Span // the type as written; of a function, its result
	// Holds is the bare name of the type of the value, written or evident from its initialiser.
	Holds     string
	Doc       text.Span
	Private   bool      // no other file, or with PackageScope no other package, can name it
	Abstract  bool      // an interface, or a method without a body
	Supers    []string  // of a type: the bare names that it extends, implements or embeds
	ParamList text.Span // with its brackets; empty if it has none
	Params    []Param
	Shorthand bool // the name also stands for the member that it is taken from
	// Common says that a member has a name which types of the language's library use too, such as close.
	Common bool
	// Sorts are the namespaces that the name is in, as bits of the adapter's choosing. Zero stands for all.
	Sorts uint
}

// ShareSort reports whether two sets of [Decl.Sorts] or [Use.Sorts] meet.
func ShareSort(a, b uint) bool { return a == 0 || b == 0 || a&b != 0 }

// IsMember reports whether d is reached through a value or a type.
func (d *Decl) IsMember() bool { return d.Kind == Field || d.Kind == Method }

// IsCallable reports whether d has a list of parameters.
func (d *Decl) IsCallable() bool { return !d.ParamList.Empty() }

// Accepts reports whether d can be called with n positional arguments.
func (d *Decl) Accepts(n int) bool {
	least, most := 0, 0
	for _, p := range d.Params {
		switch p.Kind {
		case Positional:
			least, most = least+1, most+1
		case Optional:
			most++
		case Variadic:
			most = n
		}
	}
	return least <= n && n <= most
}

// A ParamKind says how a parameter takes its argument.
type ParamKind int

// The kinds of parameter.
const (
	Positional  ParamKind = iota
	Optional              // positional, and may be left out
	Variadic              // takes the remaining positional arguments
	KeywordOnly           // may be left out if it has a default
	KeywordRest           // takes the remaining keyword arguments
	Receiver              // is not passed in the argument list
)

// A Param is one parameter of a declaration. Name is "" for one that has none.
type Param struct {
	Name    string
	Span    text.Span
	Type    text.Span // lies outside Span where several parameters share it
	Default text.Span
	Kind    ParamKind
}

// A Form is the way in which a name is used.
type Form int

// The forms of use.
const (
	Plain     Form = iota
	Member         // receiver.name
	Key            // the key of a literal; Receiver is its type where written
	Label          // the keyword of an argument; Receiver is the name called
	Shorthand      // a key and a plain name at once, as in {name}
	Foreign        // a name in another module, as in `import name as other`
)

// A Use is a name that declares nothing.
type Use struct {
	text.Span
	Form     Form
	Decl     int       // for Plain and Shorthand: what scopes resolve it to in this file
	Receiver text.Span // for Member: the name before the dot, or the whole expression if it ends in none
	Sorts    uint      // the [Decl.Sorts] that it can refer to
}

// A Call is a call of a function, method or constructor.
type Call struct {
	Name       text.Span
	Span       text.Span
	ArgList    text.Span // with its brackets
	Args       []Arg
	ResultUsed bool
	Context    CallContext
	// Around is the await, the assignment or the statement that Context speaks of, or empty.
	Around text.Span
}

// An Arg is one argument.
type Arg struct {
	Span    text.Span
	Value   text.Span // without the keyword
	Keyword string
	Spread  bool
}

// An Import binds one name of a file to a module or to a name in it.
type Import struct {
	Name   string // as bound here; "" for a wildcard or an import for its effects
	Symbol string // the name in the module; "" if the module itself is bound
	Module string // as written, without quotes
	// Target is the module as a slash-separated path without an extension:
	// absolute if Module is relative to the file, else a possible end of one.
	Target    string
	Item      text.Span // the part that is about this name
	Statement text.Span
	List      text.Span // the part of Statement that holds Item and could hold more, or empty
	Alone     string    // a statement that imports only this
	// Bound is the module that Name stands for, where that is not Target: a for Python's `import a.b`.
	Bound string
}

// TokenAt returns the token that holds offset.
func (f *Facts) TokenAt(offset int) (Token, bool) {
	i := sort.Search(len(f.Tokens), func(i int) bool { return f.Tokens[i].End > offset })
	if i < len(f.Tokens) && f.Tokens[i].Has(offset) {
		return f.Tokens[i], true
	}
	return Token{}, false
}

// InProse reports whether offset lies in a comment or a string.
func (f *Facts) InProse(offset int) bool {
	t, ok := f.TokenAt(offset)
	return ok && (t.Kind == Comment || t.Kind == String)
}

// UseAt returns the use that begins at offset, or nil.
func (f *Facts) UseAt(offset int) *Use {
	if i, ok := slices.BinarySearchFunc(f.Uses, offset, func(u Use, at int) int { return u.Start - at }); ok {
		return &f.Uses[i]
	}
	return nil
}

// DeclAt returns the declaration whose name begins at offset, or nil.
func (f *Facts) DeclAt(offset int) *Decl {
	for i := range f.Decls {
		if f.Decls[i].NameSpan.Start == offset {
			return &f.Decls[i]
		}
	}
	return nil
}

// CallAt returns the call whose name begins at offset, or nil.
func (f *Facts) CallAt(offset int) *Call {
	if i, ok := slices.BinarySearchFunc(f.Calls, offset, func(c Call, at int) int { return c.Name.Start - at }); ok {
		return &f.Calls[i]
	}
	return nil
}

// ImportOf returns the import that binds name, or nil.
func (f *Facts) ImportOf(name string) *Import {
	for i := range f.Imports {
		if f.Imports[i].Name == name {
			return &f.Imports[i]
		}
	}
	return nil
}

// InImport reports whether offset lies in an import statement.
func (f *Facts) InImport(offset int) bool {
	return slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Statement.Has(offset) })
}

// Enclosing returns the innermost declaration of one of the kinds that holds offset, or nil.
func (f *Facts) Enclosing(offset int, kinds ...DeclKind) *Decl {
	var inner *Decl
	for i := range f.Decls {
		d := &f.Decls[i]
		if d.Span.Has(offset) && slices.Contains(kinds, d.Kind) && (inner == nil || d.Span.Len() < inner.Span.Len()) {
			inner = d
		}
	}
	return inner
}

// FunctionAt returns the innermost named function, method or constructor that holds offset, or nil.
func (f *Facts) FunctionAt(offset int) *Decl {
	return f.Enclosing(offset, Function, Method, Constructor)
}

// Visible returns the declarations whose scope holds offset, the innermost and
// latest first. A local one counts once its declaration is complete.
func (f *Facts) Visible(offset int) []*Decl {
	var visible []*Decl
	for i := range f.Decls {
		d := &f.Decls[i]
		scope := f.Scopes[d.Scope]
		complete := scope.Kind <= TypeScope || d.Kind != Variable || d.Span.End <= offset
		if scope.Has(offset) && complete && d.Kind != JumpLabel {
			visible = append(visible, d)
		}
	}
	slices.SortStableFunc(visible, func(a, b *Decl) int {
		if a.Scope != b.Scope {
			return b.Scope - a.Scope
		}
		return b.NameSpan.Start - a.NameSpan.Start
	})
	return visible
}
