package syntax

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Builder collects the facts of one file.
type Builder struct {
	Path  string
	Facts *sdk.Facts
	// Scope is the innermost scope of the node being visited.
	Scope int

	source  string
	grammar *Grammar
	names   map[binding][]int // the declarations of a name in a scope, in order
	from    []int             // for each declaration, the offset from which it is visible
	spaces  []uint            // for each declaration, its namespaces
	lookups []lookup          // for each use
	// closures are the block scopes that do not see the scope of a type.
	closures map[int]bool
	// global are the names that a scope takes from the top of the file.
	global map[binding]bool
	// assigned are the links about whatever a use turns out to refer to.
	assigned []sdk.Link
	// askedOfTop are the names whose declarations at the top of the file the adapter has asked for.
	askedOfTop []string
}

// A lookup is where the search for a use's declaration begins, and what it is for.
type lookup struct {
	scope  int
	spaces uint
	name   string
}

type binding struct {
	scope int
	name  string
}

// bindsPlainly reports whether a plain name can refer to d.
func (b *Builder) bindsPlainly(d sdk.Decl) bool {
	return d.Kind != sdk.Constructor && (!d.IsMember() || b.Facts.Scopes[d.Scope].Kind == sdk.TypeScope)
}

func newBuilder(g *Grammar, path, source string) *Builder {
	b := &Builder{Path: path, source: source, grammar: g, names: map[binding][]int{}, Facts: &sdk.Facts{
		Scopes: []sdk.Scope{{Span: text.Span{End: len(source)}, Parent: -1}},
	}}
	b.closures, b.global = map[int]bool{}, map[binding]bool{}
	return b
}

// Most code has more bytes than these for an item.
const bytesPerToken, bytesPerUse = 4, 16

func build(g *Grammar, path, source string, root *Node) *sdk.Facts {
	b := newBuilder(g, path, source)
	// To grow these lists step by step would copy each several times.
	b.Facts.Tokens = slices.Grow(b.Facts.Tokens, len(source)/bytesPerToken)
	b.Facts.Uses = slices.Grow(b.Facts.Uses, len(source)/bytesPerUse)
	b.lookups = slices.Grow(b.lookups, len(source)/bytesPerUse)
	b.walk(root)
	for i := range b.Facts.Uses {
		if u := &b.Facts.Uses[i]; isResolvedByScope(u) {
			u.Decl = b.resolve(u.Span, b.lookups[i])
		}
	}
	sortByName(b.Facts.Uses, b.Facts.Calls)
	b.finishLinks()
	return b.Facts
}

func isResolvedByScope(u *sdk.Use) bool { return u.Form == sdk.Plain || u.Form == sdk.Shorthand }

func sortByName(uses []sdk.Use, calls []sdk.Call) {
	slices.SortFunc(uses, func(x, y sdk.Use) int { return x.Start - y.Start })
	slices.SortFunc(calls, func(x, y sdk.Call) int { return x.Name.Start - y.Name.Start })
}

func (b *Builder) walk(n *Node) {
	if n.moved {
		outer := b.Scope
		b.Scope = n.scope
		defer func() { b.Scope = outer }()
	}
	kind, isToken := sdk.Punctuation, false
	if n.Named {
		kind, isToken = b.grammar.Tokens[n.Type]
	}
	if isToken && n.Find(b.grammar.Inlays...) == nil {
		if kind == sdk.Identifier && !n.taken {
			b.grammar.Visit(b, n)
			b.Use(n, sdk.Plain, nil)
		}
		b.Facts.Tokens = append(b.Facts.Tokens, sdk.Token{Span: n.Span, Kind: kind})
		return
	}
	if len(n.Children) == 0 && !n.Empty() {
		if kind = sdk.Punctuation; text.IsWord(b.Text(n)) {
			kind = sdk.Keyword
		}
		b.Facts.Tokens = append(b.Facts.Tokens, sdk.Token{Span: n.Span, Kind: kind})
		return
	}
	outer := b.Scope
	if scope, opens := b.grammar.Scopes[n.Type]; opens {
		b.OpenScope(n, scope)
	}
	b.grammar.Visit(b, n)
	for _, c := range n.Children {
		if isToken && !c.Is(b.grammar.Inlays...) {
			b.Facts.Tokens = append(b.Facts.Tokens, sdk.Token{Span: c.Span, Kind: kind})
		} else {
			b.walk(c)
		}
	}
	b.Scope = outer
}

// Text returns the source of n.
func (b *Builder) Text(n *Node) string { return n.Where().In(b.source) }

// Outer returns the scope around the present one.
func (b *Builder) Outer() int { return max(b.Facts.Scopes[b.Scope].Parent, 0) }

// Nearest returns the innermost scope that is no block.
func (b *Builder) Nearest() int {
	scope := b.Scope
	for b.Facts.Scopes[scope].Kind == sdk.BlockScope {
		scope = b.Facts.Scopes[scope].Parent
	}
	return scope
}

// Declared returns the first declaration of name in scope so far, or nil.
func (b *Builder) Declared(scope int, name string) *sdk.Decl {
	if found := b.declarationsOf(scope, name); len(found) > 0 {
		return &b.Facts.Decls[found[0]]
	}
	return nil
}

// declarationsOf answers an adapter's question. It notes one about the top of the file, on which facts then depend.
func (b *Builder) declarationsOf(scope int, name string) []int {
	if scope == 0 {
		b.askedOfTop = append(b.askedOfTop, name)
	}
	return b.names[binding{scope, name}]
}

// Declare records that name declares d, visible throughout d.Scope.
func (b *Builder) Declare(name *Node, d sdk.Decl) { b.DeclareFrom(0, name, d) }

// DeclareFrom records that name declares d, visible in d.Scope from an offset on.
func (b *Builder) DeclareFrom(offset int, name *Node, d sdk.Decl) {
	if name == nil || name.taken || !text.IsName(b.Text(name)) {
		return
	}
	name.taken = true
	d.Name, d.NameSpan = b.Text(name), name.Span
	d.Common = d.Common || (d.IsMember() || d.Owner != "") && b.grammar.CommonMembers[d.Name]
	if b.grammar.Namespaces != nil {
		d.Sorts = b.namespaces(name)
	}
	if d.Span.Empty() {
		d.Span = name.Span
	}
	if b.bindsPlainly(d) {
		key := binding{d.Scope, d.Name}
		b.names[key] = append(b.names[key], len(b.Facts.Decls))
	}
	b.Facts.Decls = append(b.Facts.Decls, d)
	b.from = append(b.from, offset)
	b.spaces = append(b.spaces, b.namespaces(name))
}

// Use records the way in which name is used.
func (b *Builder) Use(name *Node, form sdk.Form, receiver *Node) {
	if text.IsName(b.Text(name)) {
		b.use(name, form, receiver, b.Text(name))
	}
}

// UseAs records a use that is spelled otherwise than the name which it is looked up by.
func (b *Builder) UseAs(name *Node, form sdk.Form, declared string) { b.use(name, form, nil, declared) }

func (b *Builder) use(name *Node, form sdk.Form, receiver *Node, declared string) {
	if name == nil || name.taken {
		return
	}
	name.taken = true
	use, spaces := sdk.Use{Span: name.Span, Form: form, Decl: -1, Receiver: receiver.Where()}, b.namespaces(name)
	if b.grammar.Namespaces != nil {
		use.Sorts = spaces
	}
	b.Facts.Uses = append(b.Facts.Uses, use)
	b.lookups = append(b.lookups, lookup{b.Scope, spaces, declared})
}

// UseMember records that name is a member of the value of an expression.
func (b *Builder) UseMember(name, of *Node) {
	if last := b.LastName(of); last != nil {
		of = last
	}
	b.Use(name, sdk.Member, of)
}

// Skip records that no identifier in n is a name of the program's own.
func (b *Builder) Skip(n *Node) {
	if n != nil {
		n.taken = true
		for _, c := range n.Children {
			b.Skip(c)
		}
	}
}

// LastName returns the name that an expression ends in, or nil.
func (b *Builder) LastName(n *Node) *Node {
	for n != nil && len(n.Children) > 0 {
		n = n.Children[len(n.Children)-1]
	}
	if !text.IsName(b.Text(n)) {
		return nil
	}
	return n
}

// Call records a call. The adapter describes each argument that is more than a value.
func (b *Builder) Call(call, name, list *Node, resultUsed bool, describe func(*Node, *sdk.Arg)) {
	if name == nil || list == nil || !strings.HasSuffix(b.Text(list), ")") {
		return
	}
	c := sdk.Call{Name: name.Span, Span: call.Span, ArgList: list.Span, ResultUsed: resultUsed}
	for _, item := range list.Items() {
		arg := sdk.Arg{Span: item.Span, Value: item.Span}
		if describe != nil {
			describe(item, &arg)
		}
		c.Args = append(c.Args, arg)
	}
	b.Facts.Calls = append(b.Facts.Calls, c)
}

// CommentAbove returns the comments that stand on the lines directly above n.
func (b *Builder) CommentAbove(n *Node) text.Span {
	doc := text.Span{Start: n.Start, End: n.Start}
	i, _ := slices.BinarySearchFunc(b.Facts.Tokens, n.Start, func(t sdk.Token, at int) int { return t.Start - at })
	for i--; i >= 0; i-- {
		t := b.Facts.Tokens[i]
		if t.Kind == sdk.Punctuation && text.IsBlank(t.In(b.source)) {
			continue
		}
		if t.Kind != sdk.Comment || strings.Count(b.source[t.End:doc.Start], "\n") > 1 ||
			!text.IsBlank(b.source[text.LineStart(b.source, t.Start):t.Start]) {
			break
		}
		if doc.Empty() {
			doc.End = t.End
		}
		doc.Start = t.Start
	}
	if doc.Empty() {
		return text.Span{}
	}
	return doc
}

// openTypes are the usual names of types that say nothing of a value's members.
var openTypes = []string{"any", "Any", "unknown", "object", "Optional", "Union", "Partial", "Readonly", "Required", "Pick", "Omit", "Type", "type", "typeof"}

// BareType returns the name of a type without its qualifier, arguments and
// marks: Cart for *shop.Cart[T]. It is "" for a type that is more than one name.
func BareType(written string) string {
	written = strings.TrimLeft(written, "*&\"' \t")
	end := strings.IndexFunc(written, func(r rune) bool { return r != '.' && !text.IsWord(string(r)) })
	if end >= 0 {
		if rest := written[end:]; strings.HasPrefix(rest, "[]") || strings.Contains(rest, "|") {
			return ""
		}
		written = written[:end]
	}
	name := written[strings.LastIndexByte(written, '.')+1:]
	if slices.Contains(openTypes, name) {
		return ""
	}
	return name
}
