package php

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file declares variables. One is declared where its function first gives it a value, and is visible throughout
// that function. A function sees no other's, but for those that it takes with use or global.

// outputArguments has the position of the argument that some functions of PHP's own give a value.
var outputArguments = map[string]int{
	"preg_match": 2, "preg_match_all": 2, "parse_str": 1, "exec": 1, "str_replace": 3, "preg_replace": 4,
}

func visitVariables(b *syntax.Builder, n *syntax.Node) {
	if !n.Is(functions...) && !n.Is("program") {
		return
	}
	for _, parameter := range n.Get("parameters").Items() {
		declareParameter(b, parameter)
	}
	if n.Is("arrow_function") {
		return
	}
	f := frame{Builder: b, taken: map[string]bool{}}
	for _, captured := range n.Find("anonymous_function_use_clause").Items() {
		f.taken[b.Text(variableIn(captured))] = true
	}
	if n.Is("program") {
		f.collect(n, nil)
	} else {
		f.collect(n.Get("body"), nil)
	}
	for _, variable := range f.variables {
		f.bind(variable)
	}
	for _, variable := range f.variables {
		if name := b.Text(variable); !f.taken[name] && b.Declared(b.Scope, name) == nil {
			b.MoveTo(-1, variable)
		}
	}
}

// A frame gathers the variables of one function, or of a script.
type frame struct {
	*syntax.Builder
	variables []*syntax.Node
	taken     map[string]bool // the names that come from outside
}

// collect leaves out some names, which are parameters of arrow functions.
func (f *frame) collect(n *syntax.Node, hidden []string) {
	switch {
	case n == nil, n.Is(typeBodies...), n.Is("function_definition"):
		return
	case n.Is(closure):
		f.collect(n.Find("anonymous_function_use_clause"), hidden)
		return
	case n.Is("arrow_function"):
		for _, parameter := range n.Get("parameters").Items() {
			hidden = append(slices.Clip(hidden), f.Text(variableIn(parameter.Get("name"))))
		}
	case n.Is("variable_name") && n.Parent.Is("global_declaration") && f.Scope > 0:
		f.taken[f.Text(n)] = true
		f.TakeFromTop(f.Scope, f.Text(n))
	case n.Is("variable_name") && f.Text(n) == "$this":
		f.Skip(n)
	case n.Is("variable_name") && sorts(n) == variables && !slices.Contains(hidden, f.Text(n)):
		f.variables = append(f.variables, n)
	}
	for _, child := range n.Children {
		f.collect(child, hidden)
	}
}

func variableIn(n *syntax.Node) *syntax.Node {
	if n.Is("by_ref") {
		return n.First()
	}
	return n
}

// bind declares a variable if this is the first place that gives it a value.
func (f *frame) bind(variable *syntax.Node) {
	statement, value := f.assignment(variable)
	name := f.Text(variable)
	switch {
	case statement == nil || slices.Contains(predeclared, name):
	case f.taken[name] || f.Declared(f.Scope, name) != nil:
		f.LinkAssigned(variable, value)
	default:
		// No other file can name a variable of a script, though one that includes it shares them.
		d := sdk.Decl{Kind: sdk.Variable, Scope: f.Scope, Span: statement.Span, Private: f.Scope == 0}
		if created := statement.First().Get("right"); created.Is("object_creation_expression") {
			d.Holds = f.Text(nameOf(created.First()))
		}
		f.Declare(variable, d)
		f.Link(variable, sdk.ValueRole, value)
	}
}

// assignment returns the code that gives a variable a value at this place, and the origins of that. It is nil for
// a place that only reads it.
func (f *frame) assignment(variable *syntax.Node) (*syntax.Node, syntax.Origins) {
	target := variable.Outermost("by_ref")
	switch parent := target.Parent; {
	case parent.Is("assignment_expression", "reference_assignment_expression") && target.Field == "left":
		statement := parent.Outermost("expression_statement")
		return statement, annotatedOr(f.Builder, statement, variable, origins(f.Builder, parent.Get("right")))
	case parent.Is("catch_clause"):
		return variable, typeOrigins(f.Builder, parent.Get("type"))
	case parent.Is("foreach_statement") && target != parent.First():
		return variable, annotatedOr(f.Builder, parent, variable, origins(f.Builder, parent.First()).Then(sdk.Iterated))
	case parent.Is("pair") && parent.Parent.Is("foreach_statement") && target != parent.First():
		return variable, origins(f.Builder, parent.Parent.First()).Then(sdk.Iterated)
	case parent.Is("pair") && parent.Parent.Is("foreach_statement"):
		return variable, syntax.Builtin()
	case parent.Is("list_literal") && !isKey(target), parent.Is("static_variable_declaration"),
		parent.Is("anonymous_function_use_clause") && target != variable, f.isOutput(parent), isFilled(target):
		return variable, syntax.Unknown()
	}
	return nil, nil
}

func isKey(n *syntax.Node) bool {
	next := slices.Index(n.Parent.Children, n) + 1
	return next < len(n.Parent.Children) && n.Parent.Children[next].Is("=>")
}

func (f *frame) isOutput(argument *syntax.Node) bool {
	position, known := outputArguments[f.Text(nameOf(argument.Up().Up().Get("function")))]
	return known && argument.Is("argument") && slices.Index(argument.Parent.Items(), argument) >= position
}

// isFilled reports whether a variable is the array of `$list[] = 1`, which makes one if there is none.
func isFilled(n *syntax.Node) bool {
	for n.Parent.Is("subscript_expression") && n.Parent.First() == n {
		n = n.Parent
	}
	return n.Field == "left" && n.Parent.Is("assignment_expression")
}
