package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the names that stand in strings: in the templates of format! and its kin, and in attributes.

// nameInString is the type of the node of such a name. Its field is one of the other two, or none for a value.
const (
	nameInString   = "name_in_string"
	fieldInString  = "field"
	moduleInString = "module"
)

// templateAt says for the macros that format how many arguments come before the template, at least.
var templateAt = map[string]int{
	"format": 0, "format_args": 0, "print": 0, "println": 0, "eprint": 0, "eprintln": 0, "panic": 0, "todo": 0,
	"unreachable": 0, "unimplemented": 0, "anyhow": 0, "bail": 0, "format_err": 0, "eyre": 0, "format_ident": 0,
	"trace": 0, "debug": 0, "info": 0, "warn": 0, "error": 0, "log": 1, "event": 1, "write": 1, "writeln": 1,
	"assert": 1, "debug_assert": 1, "ensure": 1,
	"assert_eq": 2, "assert_ne": 2, "debug_assert_eq": 2, "debug_assert_ne": 2,
}

// forwardsTemplate matches the names that projects give their own macros for messages.
var forwardsTemplate = regexp.MustCompile(`(^|_)(log|message|msg|print(ln)?|err(or)?|warn(ing)?|fatal|die|bail)(_|$)`)

func formats(macro string) bool {
	_, known := templateAt[macro]
	return known || forwardsTemplate.MatchString(macro)
}

// templateOf returns the string that a macro formats, or nil.
func templateOf(macro string, arguments []*syntax.Node) *syntax.Node {
	if !formats(macro) {
		return nil
	}
	position := 0
	for _, n := range arguments {
		before := sibling(n, -1)
		switch {
		case n.Is(","):
			position++
		case !n.Is("string_literal", "raw_string_literal") || position < templateAt[macro]:
		case !before.Is("=", ":"): // that is the value of a field, or the target of a log
			return n
		}
	}
	return nil
}

var (
	// placeholder matches an escape, or the name and the specification in a pair of braces.
	placeholder = regexp.MustCompile(`\{\{|\\u\{|\\\\|\{([\pL_][\pL\pN_]*)?\d*\s*(:[^{}]*)?\}`)
	// countedBy matches the variable that gives a width or a precision. A zero before it pads.
	countedBy = regexp.MustCompile(`([\pL_][\pL\pN_]*)\$`)
)

// splitTemplate makes nodes of the names in a template, apart from those that the macro is given as keys.
func splitTemplate(b *syntax.Builder, template *syntax.Node, keys map[string]bool, field string) []*syntax.Node {
	source := b.Text(template)
	var names []text.Span
	for _, match := range placeholder.FindAllStringSubmatchIndex(source, -1) {
		if match[2] >= 0 {
			names = append(names, text.Span{Start: match[2], End: match[3]})
		}
		if match[4] < 0 {
			continue
		}
		for _, count := range countedBy.FindAllStringSubmatchIndex(source[match[4]:match[5]], -1) {
			names = append(names, text.Span{Start: count[2], End: count[3]}.Shift(match[4]))
		}
	}
	names = slices.DeleteFunc(names, func(name text.Span) bool {
		return keys[name.In(source)] || name.In(source) == "self"
	})
	return split(template, names, field)
}

// split cuts a string into its names, whose spans count from its start, and the text between. It returns the names.
func split(literal *syntax.Node, names []text.Span, field string) []*syntax.Node {
	var pieces []*syntax.Node
	at := literal.Start
	addText := func(end int) {
		if at < end {
			pieces = append(pieces, &syntax.Node{Span: text.Span{Start: at, End: end}, Parent: literal})
		}
	}
	for _, name := range names {
		name = name.Shift(literal.Start)
		addText(name.Start)
		pieces = append(pieces, &syntax.Node{Span: name, Type: nameInString, Field: field, Named: true, Parent: literal})
		at = name.End
	}
	addText(literal.End)
	literal.Children = pieces
	return literal.Items()
}

var (
	// builtinAttributes are no macros, so their names need no import.
	builtinAttributes = syntax.Set(`allow bench cfg cfg_attr cold deny deprecated derive doc expect feature forbid ignore
		inline link macro_export macro_use must_use no_mangle no_std non_exhaustive path repr should_panic test
		track_caller warn`)
	// namingKeys are those by which serde is told the path of a function, or with `with` of a module.
	namingKeys = syntax.Set("default deserialize_with getter serialize_with skip_serializing_if with")
	quotedPath = regexp.MustCompile(`^"\w+(::\w+)*"$`)
)

// derived is the field of the tree of tokens that lists what is derived.
const derived = "derived"

func attribute(b *syntax.Builder, n *syntax.Node) {
	name, arguments := b.Text(n.First()), n.Get("arguments")
	// An attribute that a derive reads is declared nowhere. One that is a macro is imported, or has a path.
	if n.First().Is("identifier") && (builtinAttributes[name] || b.Facts.ImportOf(name) == nil) {
		b.Skip(n.First())
	}
	if name == "error" {
		errorTemplate(b, n)
	}
	if name == "derive" && arguments != nil {
		arguments.Field = derived
	} else {
		attributeArguments(b, arguments, name)
	}
}

// attributeArguments leaves only the names that are code: those after an equals sign, and those of a nested derive.
func attributeArguments(b *syntax.Builder, tree *syntax.Node, attribute string) {
	if tree == nil {
		return
	}
	inValue := false
	for _, n := range tree.Children {
		switch before := sibling(n, -1); {
		case n.Is("=", ","):
			inValue = n.Is("=")
		case n.Is("string_literal") && attribute == "serde" && namingKeys[b.Text(sibling(n, -2))]:
			splitPath(b, n)
		case inValue:
		case n.Is("identifier"):
			b.Skip(n)
		case n.Is("token_tree") && b.Text(before) == "serde":
			attributeArguments(b, n, "serde")
		case n.Is("token_tree") && b.Text(before) == "derive":
			n.Field = derived
		case n.Is("token_tree"):
			attributeArguments(b, n, attribute)
		}
	}
}

// splitPath makes uses of the names in a string such as "defaults::port".
func splitPath(b *syntax.Builder, literal *syntax.Node) {
	source := b.Text(literal)
	if !quotedPath.MatchString(source) {
		return
	}
	var spans []text.Span
	for token := range text.Tokens(source) {
		if text.IsName(token.Text) {
			spans = append(spans, token.Span())
		}
	}
	names := split(literal, spans, moduleInString)
	if len(names) > 0 && b.Text(sibling(literal, -2)) != "with" {
		names[len(names)-1].Field = ""
	}
	for i, name := range names {
		if word := b.Text(name); isOwnPath(word) || strings.EqualFold(word, "self") {
			b.Skip(name)
		} else if i > 0 {
			b.UseOf(name, sdk.Member, names[i-1], pathOrigins(b, names[i-1]))
		}
	}
}

// errorTemplate reads thiserror's #[error("no {path}")], whose names are fields of the item below it.
func errorTemplate(b *syntax.Builder, attribute *syntax.Node) {
	arguments, item := attribute.Get("arguments"), attribute.Parent
	for item.Is("attribute_item", "line_comment") {
		item = sibling(item, 1)
	}
	if !arguments.First().Is("string_literal") || !item.Get("body").Is("field_declaration_list") {
		return
	}
	keys := map[string]bool{}
	for _, n := range arguments.Items() {
		keys[b.Text(n)] = keys[b.Text(n)] || sibling(n, 1).Is("=")
	}
	for _, name := range splitTemplate(b, arguments.First(), keys, fieldInString) {
		b.UseOf(name, sdk.Key, nil, fieldOwner(item))
	}
}
