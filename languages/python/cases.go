package python

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about enums, what chooses among their cases, and abstract methods.

var stubs = sdk.Stubs{Method: "{signature}:\n\traise NotImplementedError"}

func visitCases(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "class_definition":
		enum(b, n)
	case "function_definition":
		if isRequired(b, n) && n.Find(":") != nil {
			var signature text.Span
			if !hasOtherDecorator(b, n) {
				signature = text.Span{Start: n.Start, End: n.Find(":").Start}
			}
			b.Require(n.Get("name"), signature)
		}
	case "assignment":
		if value := n.Get("right"); syntax.BareType(b.Text(value.Get("value"))) == "Literal" {
			b.Enum(n, n.Get("left"), value.All("subscript"))
		}
	case "match_statement":
		var arms []sdk.Arm
		for _, clause := range n.Get("body").Items() {
			arms = append(arms, syntax.Arm(clause, clause.Find(":"), labels(b, clause.Find("case_pattern").First())...))
		}
		b.Switch(n, arms, false)
	case "if_statement":
		comparisons(b, n)
	}
}

func supers(b *syntax.Builder, class *syntax.Node) []string {
	var names []string
	for _, super := range class.Get("superclasses").Items() {
		names = append(names, syntax.BareType(b.Text(super)))
	}
	return names
}

func enum(b *syntax.Builder, class *syntax.Node) {
	isEnum := func(name string) bool { return strings.HasSuffix(name, "Enum") || strings.HasSuffix(name, "Choices") }
	if !slices.ContainsFunc(supers(b, class), isEnum) {
		return
	}
	var cases []*syntax.Node
	for _, statement := range class.Get("body").Items() {
		name := statement.First().Get("left")
		if name.Is("identifier") && statement.First().Get("right") != nil && !strings.HasPrefix(b.Text(name), "_") {
			cases = append(cases, name)
		}
	}
	b.Enum(class, class.Get("name"), cases)
}

// isRequired reports whether a method is abstract, or is a protocol's and has no code.
func isRequired(b *syntax.Builder, method *syntax.Node) bool {
	class := method.Outermost("decorated_definition").Up().Up()
	if !class.Is("class_definition") {
		return false
	}
	if isDecorated(b, method, "abstractmethod") {
		return true
	}
	hasCode := slices.ContainsFunc(method.Get("body").Items(), func(statement *syntax.Node) bool {
		return !statement.Is("pass_statement", "raise_statement") && !statement.First().Is("string", "ellipsis") ||
			statement.Is("return_statement")
	})
	return !hasCode && slices.Contains(supers(b, class), "Protocol")
}

// hasOtherDecorator reports whether an implementation would have to repeat a decorator, such as property.
func hasOtherDecorator(b *syntax.Builder, method *syntax.Node) bool {
	return slices.ContainsFunc(method.Parent.Children, func(n *syntax.Node) bool {
		return n.Is("decorator") && !strings.Contains(b.Text(n), "abstractmethod")
	})
}

// labels returns the alternatives of a pattern. A wildcard or a capture has none.
func labels(b *syntax.Builder, pattern *syntax.Node) []*syntax.Node {
	switch {
	case pattern.Is("union_pattern"):
		return pattern.Items()
	case pattern.Is("dotted_name") && !strings.Contains(b.Text(pattern), "."):
		return nil
	}
	return []*syntax.Node{pattern}
}

// comparisons records a chain of if and elif as a switch, if each branch compares the same expression.
func comparisons(b *syntax.Builder, n *syntax.Node) {
	branches := n.All("alternative")
	if len(branches) == 0 || !branches[0].Is("elif_clause") {
		return
	}
	subject := b.Text(n.Get("condition").First())
	var arms []sdk.Arm
	for _, branch := range append([]*syntax.Node{n}, branches...) {
		condition := branch.Get("condition")
		var values []*syntax.Node
		switch operands := condition.Items(); {
		case condition == nil:
		case !condition.Is("comparison_operator") || len(operands) != 2 || b.Text(operands[0]) != subject:
			return
		case condition.Find("==", "is") != nil:
			values = operands[1:]
		case condition.Find("in") != nil && operands[1].Is("tuple", "set", "list"):
			values = operands[1].Items()
		default:
			return
		}
		arms = append(arms, syntax.Arm(branch, branch.Find(":"), values...))
	}
	arms[0].End = max(arms[0].Code, n.Get("consequence").Where().End)
	b.Switch(n, arms, false)
}
