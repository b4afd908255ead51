package typescript

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts of a .vue or .svelte file. Its scripts are parsed as one module, with all else blanked.
// Each piece of code in its template is parsed alone, and added to that module's tree.

var componentExtensions = []string{".vue", ".svelte"}

// The types of the nodes that hold the template in the tree.
const (
	templateRoot       = "template root"
	templateScope      = "template scope"
	templateCode       = "template code"
	templateParameters = "template parameters"
	templateName       = "template name"
)

// A component is the state of one parse.
type component struct {
	*markup
	pieces map[*syntax.Node]*piece // for the nodes of the template that need more than their code
	// members has the owner of each name that the template and `this` reach without a declaration in scope.
	members map[string]syntax.Origins
	// props are what has the members that a parent gives as attributes.
	props syntax.Origins
	// options is the object that a component of Vue without a setup script exports.
	options    *syntax.Node
	inTemplate bool
}

func parseComponent(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	c := &component{
		markup: scanMarkup(source, filepath.Ext(path) == ".svelte"),
		pieces: map[*syntax.Node]*piece{}, members: map[string]syntax.Origins{},
	}
	grammar := *c.grammar()
	grammar.Visit = c.visit
	facts, err := grammar.ParseMasked(path, source, syntax.Blank(source, c.outsideScripts()...), errorsOnly)
	if err != nil || errorsOnly {
		return facts, err
	}
	facts.Global = false
	facts.Head = c.head()
	facts.Markup = c.unread
	slices.SortFunc(facts.Markup, func(a, b text.Span) int { return a.Start - b.Start })
	c.addText(facts)
	return facts, nil
}

func (c *component) grammar() *syntax.Grammar {
	for _, s := range c.scripts {
		switch s.language {
		case "tsx":
			return tsxGrammar
		case "ts", "typescript":
			return typescriptGrammar
		}
	}
	return javascriptGrammar
}

func (c *component) outsideScripts() []text.Span {
	outside := []text.Span{{End: len(c.source)}}
	for _, s := range c.scripts {
		outside[len(outside)-1].End = s.Start
		outside = append(outside, text.Span{Start: s.End, End: len(c.source)})
	}
	return outside
}

// instanceScript returns the script whose names the template is written against, or nil.
func (c *component) instanceScript() *script {
	for i, s := range c.scripts {
		if s.isSetup || c.isSvelte && !s.isModule {
			return &c.scripts[i]
		}
	}
	if len(c.scripts) == 0 {
		return nil
	}
	return &c.scripts[0]
}

// seesTopLevel reports whether the template can name what the scripts declare.
func (c *component) seesTopLevel() bool {
	return c.isSvelte || slices.ContainsFunc(c.scripts, func(s script) bool { return s.isSetup })
}

// head returns the start of the first line within the script, or -1.
func (c *component) head() int {
	s := c.instanceScript()
	if s == nil {
		return -1
	}
	first, _, hasEnd := strings.Cut(s.In(c.source), "\n")
	if !hasEnd || !text.IsBlank(first) {
		return -1
	}
	return s.Start + len(first) + 1
}

// addText puts the tokens in order, with a string for each line of markup between them, as for the text of JSX.
func (c *component) addText(facts *sdk.Facts) {
	code := slices.Clone(c.unread)
	for _, t := range facts.Tokens {
		code = append(code, t.Span)
	}
	for _, s := range c.scripts {
		code = append(code, s.Span)
	}
	slices.SortFunc(code, func(a, b text.Span) int { return a.Start - b.Start })
	at := len(c.source) - len(strings.TrimPrefix(c.source, "\ufeff"))
	for _, next := range append(code, text.Span{Start: len(c.source), End: len(c.source)}) {
		for line := range strings.Lines(c.source[at:max(at, next.Start)]) {
			if trimmed := strings.TrimSpace(line); trimmed != "" {
				span := text.Span{End: len(trimmed)}.Shift(at + strings.Index(line, trimmed))
				facts.Tokens = append(facts.Tokens, sdk.Token{Span: span, Kind: sdk.String})
			}
			at += len(line)
		}
		at = max(at, next.End)
	}
	slices.SortStableFunc(facts.Tokens, func(a, b sdk.Token) int { return a.Start - b.Start })
}

func (c *component) visit(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "program":
		// To await at the top would change how the component is loaded, and a template cannot.
		whole := text.Span{End: len(c.source)}
		b.Body(sdk.Body{Span: whole, Code: whole, Fixed: true})
		c.findMembers(b, n)
		// The template comes last, wherever it stands, so that the scripts' names are known by then.
		if nodes := c.nodesIn(b, c.open[0].content); len(nodes) > 0 {
			adopt(n, adopt(&syntax.Node{Type: templateRoot, Named: true}, nodes...))
		}
	case templateRoot:
		c.inTemplate = true
	case templateScope:
		b.OpenScope(n, sdk.BlockScope)
	case templateParameters:
		c.declareParameters(b, n)
	case templateName:
		c.useName(b, n)
	case "identifier", "shorthand_property_identifier":
		c.useIdentifier(b, n)
	case "member_expression", "assignment_expression":
		c.useThis(b, n)
	case "labeled_statement":
		c.reactiveStatement(b, n)
	}
	visit(b, n)
}

func adopt(parent *syntax.Node, children ...*syntax.Node) *syntax.Node {
	for _, child := range children {
		if child != nil {
			child.Parent = parent
			parent.Children = append(parent.Children, child)
		}
	}
	return parent
}

func declares(p *piece) bool { return p.kind == parametersPiece || p.kind == declarationsPiece }

// scopeOf returns nil for a group that has no code.
func (c *component) scopeOf(b *syntax.Builder, group *piece) *syntax.Node {
	scope := adopt(&syntax.Node{Span: group.Span, Type: templateScope, Named: true}, c.nodesIn(b, group)...)
	if len(scope.Children) == 0 {
		return nil
	}
	for _, child := range scope.Children {
		scope.Span = scope.Join(child.Span)
	}
	return scope
}

// nodesIn puts the declarations first, since the rest is read by whether they have its names.
func (c *component) nodesIn(b *syntax.Builder, group *piece) []*syntax.Node {
	var declarations, others []*syntax.Node
	for _, p := range group.pieces {
		switch {
		case p.kind == groupPiece && slices.ContainsFunc(p.pieces, declares):
			others = append(others, c.scopeOf(b, p))
		case p.kind == groupPiece:
			others = append(others, c.nodesIn(b, p)...)
		case declares(p):
			declarations = append(declarations, c.nodeOf(b, p))
		default:
			others = append(others, c.nodeOf(b, p))
		}
	}
	return append(declarations, others...)
}

// nodeOf parses one piece. It returns nil for one that is blank, or that does not parse and so stays unread.
func (c *component) nodeOf(b *syntax.Builder, p *piece) *syntax.Node {
	code := p.In(c.source)
	if text.IsBlank(code) {
		return nil
	}
	node := &syntax.Node{Span: p.Span, Type: templateCode, Named: true}
	c.pieces[node] = p
	var parts []*syntax.Node
	switch p.kind {
	case namePiece, refPiece, propPiece:
		node.Type = templateName
		parts = []*syntax.Node{{Span: p.Span, Type: "identifier", Named: true}}
	case parametersPiece:
		node.Type = templateParameters
		parts = b.Fragment("(", code, "\n) => 0", p.Start).First().First().Get("parameters").Items()
	case declarationsPiece:
		node.Type = "lexical_declaration"
		parts = b.Fragment("const ", code, "", p.Start).First().Items()
	default:
		parts = b.Fragment("(", code, "\n)", p.Start).First().First().Items()
		if parts == nil && p.kind == statementsPiece {
			parts = b.Fragment("", code, "", p.Start).Items()
		}
	}
	// With a bracket too many, the piece would take in some of the text that it was put between.
	if len(parts) == 0 || slices.ContainsFunc(parts, func(n *syntax.Node) bool { return !p.Contains(n.Span) }) {
		c.unread = append(c.unread, p.Span)
		return nil
	}
	return adopt(node, parts...)
}

func (c *component) addLonghand(b *syntax.Builder, p *piece) {
	b.Facts.Longhands = append(b.Facts.Longhands, sdk.Longhand{Span: p.abbreviation, At: p.Start, Pattern: p.longhand})
}

func (c *component) declareParameters(b *syntax.Builder, list *syntax.Node) {
	for _, n := range list.Items() {
		pattern, _ := paramParts(n)
		bind(b, pattern, sdk.Decl{Kind: sdk.Variable, Scope: b.Scope}, syntax.Unknown())
	}
}

// isDeclared reports whether a scope has a name so far: one of the template, or also the file's.
func isDeclared(b *syntax.Builder, name string, orAtTop bool) bool {
	for scope := b.Scope; scope > 0 || scope == 0 && orAtTop; scope = b.Facts.Scopes[scope].Parent {
		if b.Declared(scope, name) != nil {
			return true
		}
	}
	return false
}

// useName records a tag, a directive, a ref or an attribute. None is a use unless the scripts have such a name.
func (c *component) useName(b *syntax.Builder, n *syntax.Node) {
	p, name := c.pieces[n], n.First()
	written := b.Text(name)
	candidates := []string{written}
	if strings.Contains(written, "-") && p.kind == namePiece {
		joined := camelCase(written)
		candidates = []string{joined, strings.ToUpper(joined[:1]) + joined[1:]}
	}
	declared := slices.IndexFunc(candidates, func(name string) bool { return isDeclared(b, name, true) })
	switch {
	case p.kind == propPiece:
		b.UseOf(name, sdk.Key, nil, propsOf(p))
	case !c.seesTopLevel(), p.kind == refPiece && (declared < 0 || c.looksRefUp(written)):
	case declared >= 0:
		b.UseAs(name, sdk.Plain, candidates[declared])
	case text.IsName(written): // it may be yet to be imported
		b.Use(name, sdk.Plain, nil)
	}
	b.Skip(name)
}

// looksRefUp reports whether a script finds an element by the string of its ref, and not by a variable of that name.
func (c *component) looksRefUp(ref string) bool {
	return strings.Contains(c.source, "useTemplateRef") &&
		(strings.Contains(c.source, "('"+ref+"')") || strings.Contains(c.source, `("`+ref+`")`))
}

func camelCase(hyphenated string) string {
	parts := strings.Split(hyphenated, "-")
	for i, part := range parts[1:] {
		if part != "" {
			parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}

// propsOf returns what has the members that the attributes of a component set.
func propsOf(attribute *piece) syntax.Origins {
	if attribute.tag.Empty() {
		return syntax.Builtin()
	}
	return syntax.Named(&syntax.Node{Span: attribute.tag}).Then(sdk.Instance)
}

func (c *component) useIdentifier(b *syntax.Builder, n *syntax.Node) {
	// $count is the value of the store count. A rune, such as $state, is none.
	if store, hasMark := strings.CutPrefix(b.Text(n), "$"); c.isSvelte && hasMark && isStore(b, n, store) {
		if n.Is("shorthand_property_identifier") {
			longhand := sdk.Longhand{Span: n.Span, At: n.Start + 1, Pattern: "${key}: ${value}"}
			b.Facts.Longhands = append(b.Facts.Longhands, longhand)
		}
		n.Start++
	}
	if !c.inTemplate {
		return
	}
	p := c.pieces[n.Parent]
	isAbbreviated := p != nil && p.longhand != ""
	if isAbbreviated {
		c.addLonghand(b, p)
	}
	if isDeclared(b, b.Text(n), c.seesTopLevel()) || c.isSvelte {
		if isAbbreviated {
			b.UseOf(n, sdk.Shorthand, nil, propsOf(p))
		}
		return
	}
	owner := c.members[b.Text(n)]
	if owner == nil && c.seesTopLevel() {
		owner = c.props
	}
	if n.Is("shorthand_property_identifier") {
		b.Facts.Longhands = append(b.Facts.Longhands, sdk.Longhand{Span: n.Span, At: n.Start, Pattern: "{key}: {value}"})
	}
	switch {
	case owner != nil:
		outer := b.Scope
		b.Scope = -1 // no variable of the scripts is meant
		b.UseOf(n, sdk.Plain, nil, owner)
		b.Scope = outer
	case !c.seesTopLevel():
		b.Skip(n)
	}
}

var runes = syntax.Set("state derived effect props bindable inspect host")

func isStore(b *syntax.Builder, use *syntax.Node, name string) bool {
	isRune := runes[name] && (b.Declared(0, name) == nil || use.Field == "function" || use.Up().Field == "function")
	return name != "" && name[0] != '$' && !isRune && !isDeclared(b, b.Text(use), true)
}

// reactiveStatement declares the variable of Svelte's `$: double = count * 2`, unless the script has done so.
func (c *component) reactiveStatement(b *syntax.Builder, n *syntax.Node) {
	if !c.isSvelte || b.Text(n.Get("label")) != "$" || !n.Parent.Is("program") {
		return
	}
	b.Skip(n.Get("label"))
	assignment := n.Get("body").First()
	if assignment.Is("parenthesized_expression") {
		assignment = assignment.First()
	}
	if left := assignment.Get("left"); assignment.Is("assignment_expression") && !strings.HasPrefix(b.Text(left), "$") {
		bind(b, left, sdk.Decl{Kind: sdk.Variable, Span: n.Span}, origins(b, assignment.Get("right")))
	}
}
