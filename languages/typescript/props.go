package typescript

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file finds the members of a component: its props, and the data, methods and computed values of Vue's options.

func (c *component) findMembers(b *syntax.Builder, program *syntax.Node) {
	instance := c.instanceScript()
	if instance == nil {
		return
	}
	tag := &syntax.Node{Span: instance.name, Type: "property_identifier"}
	for _, statement := range program.Items() {
		switch {
		case c.isSvelte && instance.Contains(statement.Span):
			c.svelteProps(b, statement, tag)
		case c.isSvelte:
		case statement.Is("export_statement") && statement.Find("default") != nil:
			c.readOptions(b, statement.Get("value"))
		case statement.Is("expression_statement"):
			c.defineProps(b, statement.First())
		default:
			for _, declarator := range statement.Items() {
				c.defineProps(b, declarator.Get("value"))
			}
		}
	}
	// A parent reaches the props through the default export, which needs a place in the text.
	if c.props != nil {
		b.Declare(tag, sdk.Decl{Kind: sdk.Field, Private: true})
		b.Link(tag, sdk.ValueRole, c.props)
		b.Facts.Exports = append(b.Facts.Exports, sdk.Export{Name: "default", At: tag.Start})
	}
}

// svelteProps reads `export let title` and `let { title }: Props = $props()`.
func (c *component) svelteProps(b *syntax.Builder, statement, tag *syntax.Node) {
	if exported := statement.Get("declaration"); exported.Find("let", "var") != nil {
		c.props = syntax.Body(tag).Then(sdk.Instance)
		for _, declarator := range exported.Items() {
			// It is a variable and a member at once. Any value of unknown type may have another of its name.
			d := sdk.Decl{Kind: sdk.Variable, Span: statement.Span, Owner: "props", Common: true}
			if name := declarator.Get("name"); name.Is("identifier") {
				b.Declare(name, holding(b, declarator, declarator.Get("value"), d))
				b.Link(name, sdk.OwnerRole, syntax.Body(tag))
				b.Link(name, sdk.ValueRole, declaredOrigins(b, declarator))
			}
		}
		return
	}
	for _, declarator := range statement.Items() {
		if b.Text(declarator.Get("value")) == "$props()" && declarator.Get("type") != nil {
			c.props = typeOrigins(b, declarator.Get("type"))
		}
	}
}

// definedProps returns the origins of a call of Vue's macro defineProps, or nil for any other expression.
func definedProps(b *syntax.Builder, call *syntax.Node) syntax.Origins {
	if !call.Is("call_expression") {
		return nil
	}
	switch name, first := b.Text(call.Get("function")), call.Get("arguments").First(); {
	case name == "withDefaults":
		return definedProps(b, first)
	case name != "defineProps":
		return nil
	case first.Is("object"):
		return syntax.Body(first).Then(sdk.Instance)
	}
	return typeOrigins(b, call.Get("type_arguments").First())
}

func (c *component) defineProps(b *syntax.Builder, call *syntax.Node) {
	props := definedProps(b, call)
	if props == nil {
		return
	}
	c.props = props
	arguments := call.Get("arguments").Items()
	switch len(arguments) {
	case 1:
		c.declareKeys(b, arguments[0])
	case 2: // the defaults
		useKeys(b, arguments[1], func(string) syntax.Origins { return props })
	}
}

func (c *component) readOptions(b *syntax.Builder, exported *syntax.Node) {
	if exported.Is("call_expression") { // defineComponent
		exported = exported.Get("arguments").First()
	}
	if !exported.Is("object") {
		return
	}
	c.options = exported
	var watchers *syntax.Node
	for _, option := range exported.Items() {
		switch value := option.Get("value"); b.Text(keyOf(option)) {
		case "props":
			c.props = c.declareKeys(b, value)
		case "methods", "computed":
			c.declareKeys(b, value)
		case "data":
			c.declareKeys(b, returnedObject(option))
		case "watch":
			watchers = value
		}
	}
	useKeys(b, watchers, func(name string) syntax.Origins { return c.members[name] })
}

func keyOf(item *syntax.Node) *syntax.Node { return item.Find("property_identifier") }

// useKeys records the keys of an object as members of the owners that are known for them.
func useKeys(b *syntax.Builder, object *syntax.Node, ownerOf func(name string) syntax.Origins) {
	for _, item := range object.Items() {
		if owner := ownerOf(b.Text(keyOf(item))); owner != nil {
			b.UseOf(keyOf(item), sdk.Key, nil, owner)
		}
	}
}

// returnedObject returns what a method, or the function of a pair, returns at its end.
func returnedObject(option *syntax.Node) *syntax.Node {
	body := option.Get("body")
	if body == nil {
		body = option.Get("value").Get("body")
	}
	if last := body.Find("return_statement"); last != nil {
		body = last.First()
	}
	if body.Is("parenthesized_expression") {
		return body.First()
	}
	return body
}

// declareKeys makes members of the keys of an object, and returns that. It leaves functions to [visit].
func (c *component) declareKeys(b *syntax.Builder, object *syntax.Node) syntax.Origins {
	if !object.Is("object") {
		return nil
	}
	owner := syntax.Body(object).Then(sdk.Instance)
	for _, item := range object.Items() {
		key := keyOf(item)
		if key == nil {
			continue
		}
		c.members[b.Text(key)] = owner
		if item.Is("pair") && !item.Get("value").Is(functionValues...) {
			b.Declare(key, sdk.Decl{Kind: sdk.Field, Span: item.Span})
			b.Link(key, sdk.OwnerRole, syntax.Body(object))
		}
	}
	return owner
}

// useThis records this.name within Vue's options, before an assignment to it is taken for a declaration.
func (c *component) useThis(b *syntax.Builder, n *syntax.Node) {
	if n.Is("assignment_expression") {
		n = n.Get("left")
	}
	object, name := n.Get("object"), n.Get("property")
	if owner := c.members[b.Text(name)]; owner != nil && object.Is("this") && c.options.Where().Contains(n.Span) {
		b.UseOf(name, sdk.Member, object, owner)
	}
}
