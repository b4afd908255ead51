package php

import (
	"regexp"
	"strings"

	"github.com/smacker/go-tree-sitter/php"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says which nodes are tokens and scopes, and what kind of thing a name can be.

const closure = "anonymous_function_creation_expression"

var (
	typeDeclarations = strings.Fields("class_declaration interface_declaration trait_declaration enum_declaration")
	typeBodies       = strings.Fields("declaration_list enum_declaration_list")
	functions        = []string{"function_definition", "method_declaration", closure, "arrow_function"}
	methodCalls      = strings.Fields("member_call_expression nullsafe_member_call_expression scoped_call_expression")
	propertyAccesses = strings.Fields("member_access_expression nullsafe_member_access_expression")
)

var grammar = syntax.Grammar{
	Language:      php.GetLanguage(),
	Visit:         visit,
	Namespaces:    sorts,
	CommonMembers: commonMembers,
	Tokens: map[string]sdk.TokenKind{
		"name": sdk.Identifier, "variable_name": sdk.Identifier, "comment": sdk.Comment, "integer": sdk.Number,
		"float": sdk.Number, "string": sdk.String, "encapsed_string": sdk.String, "heredoc_body": sdk.String,
		"nowdoc": sdk.String, "shell_command_expression": sdk.String, "text": sdk.String,
	},
	Inlays: strings.Fields(`variable_name dynamic_variable_name subscript_expression member_access_expression
		nullsafe_member_access_expression member_call_expression nullsafe_member_call_expression scoped_call_expression
		scoped_property_access_expression class_constant_access_expression function_call_expression`),
	Scopes: map[string]sdk.ScopeKind{
		"declaration_list": sdk.TypeScope, "enum_declaration_list": sdk.TypeScope, closure: sdk.FunctionScope,
		"function_definition": sdk.FunctionScope, "method_declaration": sdk.FunctionScope,
		"arrow_function": sdk.FunctionScope,
	},
}

func visit(b *syntax.Builder, n *syntax.Node) {
	visitNamespace(b, n)
	visitVariables(b, n)
	visitDeclaration(b, n)
	visitExpression(b, n)
	visitDocs(b, n)
	visitFlow(b, n)
}

var (
	setVisibility = regexp.MustCompile(`\b(?:public|protected|private)(\(set\))`)
	enumStart     = regexp.MustCompile(`(?m)^enum \w+`)
	// constant has two groups: what precedes the name, and the value with its sign.
	constant = regexp.MustCompile(
		`(?m)^[ \t]+((?:(?:final|public|protected|private) )*const (?:[\w?|\\]+ )?)\w+\s*(=[^;]*);`)
)

// parse hides from the grammar the valid code that it would take for an error. It knows no constant in an enum, so
// such a one is shown to it as a case without a value.
func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	masked := syntax.Mask(source, setVisibility, "")
	var unread []text.Span
	for _, match := range enumStart.FindAllStringIndex(source, -1) {
		enum := text.Span{Start: match[0], End: len(source)}
		if length := strings.Index(source[enum.Start:], "\n}"); length >= 0 {
			enum.End = enum.Start + length
		}
		for _, groups := range constant.FindAllStringSubmatchIndex(enum.In(source), -1) {
			unread = append(unread, text.Span{Start: groups[4], End: groups[5]}.Shift(enum.Start))
		}
		masked = masked[:enum.Start] + syntax.Mask(enum.In(masked), constant, "case") + masked[enum.End:]
	}
	facts, err := grammar.ParseMasked(path, source, syntax.Blank(masked, unread...), errorsOnly)
	if err == nil {
		facts.Markup = unread
	}
	return facts, err
}

// The sorts of names. A class, a function and a constant may share one.
const (
	classes = 1 << iota
	functionNames
	constants
	variables
	labels
	methods
	classConstants
	properties
	withoutSigil // marks a use that leaves out the $ of its declaration
)

// madeSorts are those of the nodes that the adapter makes for names within comments and strings.
var madeSorts = map[string]uint{
	docClass: classes, docVariable: variables | properties, quotedMethod: methods,
	quotedVariable: variables | withoutSigil,
}

var classPlaces = strings.Fields(`named_type base_clause class_interface_clause object_creation_expression attribute
	use_declaration use_instead_of_clause`)

func sorts(name *syntax.Node) uint {
	if made, isMade := madeSorts[name.Type]; isMade {
		return made
	}
	if name.Is("variable_name") {
		return variableSorts(name)
	}
	whole := name
	if name.Parent.Is("qualified_name") {
		whole = name.Parent
	}
	parent, isFirst := whole.Parent, whole == whole.Parent.First()
	switch {
	case name.Within("namespace_use_declaration") != nil:
		return importSorts(name)
	case parent.Is(propertyAccesses...) && !isFirst:
		return properties | withoutSigil
	case parent.Is("argument") && whole.Field == "name", parent.Is("dynamic_variable_name"):
		return variables | withoutSigil
	case parent.Is(classPlaces...), parent.Is(typeDeclarations...), parent.Is("namespace_name"), whole.Field == "scope",
		parent.Is("class_constant_access_expression") && isFirst, parent.Find("instanceof") != nil && !isFirst:
		return classes
	case parent.Is(methodCalls...), parent.Is("method_declaration", "use_as_clause"), parent.Up().Up().Is("use_list"):
		return methods
	case parent.Is("class_constant_access_expression"), parent.Is("enum_case") && whole.Field == "name",
		parent.Is("const_element") && isFirst && parent.Up().Up().Is(typeBodies...):
		return classConstants
	case parent.Is("function_call_expression", "function_definition"):
		return functionNames
	case parent.Is("named_label_statement", "goto_statement"):
		return labels
	}
	return constants
}

func variableSorts(name *syntax.Node) uint {
	switch parent := name.Parent; {
	case name.Outermost("by_ref").Parent.Is("property_promotion_parameter"):
		return variables | properties
	case parent.Is("property_element"), parent.Is("scoped_property_access_expression") && name.Field == "name":
		return properties
	}
	return variables
}

// nameOf returns the last part of a name that may be qualified, or nil.
func nameOf(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("name"):
		return n
	case n.Is("named_type"):
		return nameOf(n.First())
	case n.Is("qualified_name", "namespace_name"):
		return lastItem(n)
	}
	return nil
}

func lastItem(n *syntax.Node) *syntax.Node {
	if items := n.Items(); len(items) > 0 {
		return items[len(items)-1]
	}
	return nil
}

// isRelative reports whether n is self, static or parent.
func isRelative(b *syntax.Builder, n *syntax.Node) bool {
	word := b.Text(n)
	return word == "self" || word == "static" || word == "parent"
}
