package csharp

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/csharp"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file says which nodes are tokens and scopes, and what kind of thing a name can be.

var (
	typeDeclarations = strings.Fields(`class_declaration struct_declaration interface_declaration record_declaration
		enum_declaration delegate_declaration`)
	functions = strings.Fields(`method_declaration constructor_declaration destructor_declaration operator_declaration
		conversion_operator_declaration indexer_declaration property_declaration event_declaration accessor_declaration
		local_function_statement lambda_expression anonymous_method_expression`)
	blocks = strings.Fields(`block for_statement foreach_statement while_statement using_statement fixed_statement
		catch_clause switch_body switch_section switch_expression_arm query_expression`)
)

var grammar = syntax.Grammar{
	Language:      csharp.GetLanguage(),
	Visit:         visit,
	SeesMembers:   true,
	CallsValues:   true,
	Namespaces:    sorts,
	CommonMembers: commonMembers,
	Scopes:        scopes(),
	Inlays:        []string{"interpolation"},
	Tokens: map[string]sdk.TokenKind{
		"identifier": sdk.Identifier, "implicit_parameter": sdk.Identifier, "comment": sdk.Comment,
		"preproc_arg": sdk.Comment, "integer_literal": sdk.Number, "real_literal": sdk.Number,
		"string_literal": sdk.String, "verbatim_string_literal": sdk.String, "raw_string_literal": sdk.String,
		"character_literal": sdk.String, "interpolated_string_expression": sdk.String,
		"interpolation_format_clause": sdk.String,
	},
}

func scopes() map[string]sdk.ScopeKind {
	all := map[string]sdk.ScopeKind{}
	for kind, types := range map[sdk.ScopeKind][]string{
		sdk.TypeScope: typeDeclarations, sdk.FunctionScope: functions, sdk.BlockScope: blocks,
	} {
		for _, name := range types {
			all[name] = kind
		}
	}
	return all
}

func visit(b *syntax.Builder, n *syntax.Node) {
	visitFile(b, n)
	visitMember(b, n)
	visitLocal(b, n)
	visitExpression(b, n)
	visitFlow(b, n)
	visitCases(b, n)
}

// The sorts of names. Result and Result<T> are two types, so each number of type parameters has a bit.
const (
	values = 1 << iota
	labels
	attributes // marks a use that leaves out the suffix of its class
	undeclared // no declaration has it
	plainTypes
)

const (
	maxArity        = 16
	attributeSuffix = "Attribute"
)

func typesOfArity(arity int) uint { return plainTypes << min(arity, maxArity) }

// arity counts by commas, since the arguments of typeof(Map<,>) are left out.
func arity(list *syntax.Node) int {
	if list == nil {
		return 0
	}
	count := 1
	for _, child := range list.Children {
		if child.Is(",") {
			count++
		}
	}
	return count
}

// typeLists are the nodes in which every name is that of a type or a namespace.
var typeLists = strings.Fields(`base_list type_argument_list qualified_name alias_qualified_name using_directive
	explicit_interface_specifier type_parameter type_parameter_constraints_clause type_parameter_constraint attribute
	type_pattern`)

func sorts(name *syntax.Node) uint {
	if mention, isMention := mentionSorts[name.Type]; isMention {
		return mention(name)
	}
	whole := name.Outermost("generic_name")
	types := typesOfArity(arity(whole.Find("type_argument_list")))
	switch parent := whole.Parent; {
	case name.Is(setterValue):
		return undeclared
	case name.Is(shortAttribute):
		return types | attributes
	case parent.Is(typeDeclarations...) && whole.Field == "name":
		return typesOfArity(arity(parent.Find("type_parameter_list")))
	case parent.Is("labeled_statement"), parent.Is("goto_statement") && parent.Find("case") == nil:
		return labels
	case parent.Is(typeLists...), slices.Contains([]string{"type", "returns"}, whole.Field),
		parent.Is("as_expression") && whole.Field == "right":
		return types
	case parent.Is("member_access_expression", "constant_pattern", "is_expression"), parent.Is("argument"):
		return values | types // an argument may be that of nameof
	case parent.Is("invocation_expression") && parent.Parent.Is("constant_pattern"): // Point(var x, _) is read as a call
		return types
	}
	return values
}

// nameOf returns the last identifier of a name that may be qualified or generic, or nil.
func nameOf(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("identifier", shortAttribute, setterValue):
		return n
	case n.Is("generic_name"):
		return n.First()
	case n.Is("qualified_name", "alias_qualified_name", "member_access_expression", "member_binding_expression"):
		return nameOf(n.Get("name"))
	case n.Is("conditional_access_expression"):
		return nameOf(n.Find("member_binding_expression"))
	case n.Is("nullable_type", "primary_constructor_base_type"):
		return nameOf(n.Get("type"))
	}
	return nil
}

func hasModifier(b *syntax.Builder, n *syntax.Node, words ...string) bool {
	return slices.ContainsFunc(n.Items(), func(child *syntax.Node) bool {
		return child.Is("modifier") && slices.Contains(words, b.Text(child))
	})
}

// after returns the first named child that follows a token, or nil.
func after(n *syntax.Node, token string) *syntax.Node {
	mark := n.Find(token)
	if mark == nil {
		return nil
	}
	for _, item := range n.Items() {
		if item.Start >= mark.End {
			return item
		}
	}
	return nil
}
