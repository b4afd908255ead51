package rust

import "github.com/ensue-lsp/ensue/plugins/syntax"

// Rust's namespaces. One scope may have a module, a function and a macro of one name, and one type a field and a
// method.
const (
	types uint = 1 << iota // and modules
	values
	macros
	fields
	associatedTypes
	lifetimes
	labels

	importable = types | values | macros
)

// sortsOf returns the namespaces that a name is declared in, or is looked for in.
func sortsOf(name *syntax.Node) uint {
	parent := name.Up()
	switch {
	case parent.Is("lifetime"):
		return lifetimes
	case parent.Is("label"):
		return labels
	case name.Is(nameInString):
		return sortsInString(name)
	case parent.Is("token_tree", "token_repetition"):
		return sortsOfToken(name)
	case name.Is("field_identifier"):
		if isCalled(parent) {
			return values
		}
		return fields
	case name.Is("metavariable"):
		return values
	case name.Field == "name" && parent.Is("scoped_identifier", "scoped_type_identifier"):
		return sortsOfPath(parent)
	case name.Field == "name" && !parent.Is("struct_expression"):
		return sortsOfDeclaration(name)
	}
	return sortsOfPath(name) &^ associatedTypes
}

func isCalled(n *syntax.Node) bool { return n.Is("field_expression") && n.Field == "function" }

func sortsOfDeclaration(name *syntax.Node) uint {
	switch item := name.Parent; {
	case item.Is("macro_definition"):
		return macros
	case item.Is("enum_variant"), item.Is("struct_item") && !item.Get("body").Is("field_declaration_list"):
		return types | values
	case item.Is("type_binding"), item.Is("type_item", "associated_type") && ownerOf(item) != nil:
		return associatedTypes
	case item.Is("mod_item", "extern_crate_declaration"), name.Is("type_identifier"):
		return types
	}
	return values
}

// sortsOfPath returns the namespaces of the last name of a path.
func sortsOfPath(path *syntax.Node) uint {
	switch parent := path.Up(); {
	case parent.Is("use_declaration", "use_list", "use_as_clause", "extern_crate_declaration"):
		return importable
	case path.Field == "macro", parent.Is("attribute") && path.Field == "":
		return macros
	case path.Field == "path", parent.Is("use_wildcard", "visibility_modifier"):
		return types | associatedTypes
	case parent.Is("type_arguments"): // a constant looks like a type there
		return types | associatedTypes | values
	case path.Is("type_identifier", "scoped_type_identifier"), parent.Is("generic_type", "generic_type_with_turbofish"):
		return types | associatedTypes
	}
	return values
}

// sortsOfToken goes by the neighbours of a name, among tokens that have no syntax.
func sortsOfToken(name *syntax.Node) uint {
	before, after := sibling(name, -1), sibling(name, 1)
	switch {
	case name.Is("metavariable"):
		return values
	case before.Is("'"):
		return lifetimes | labels
	case after.Is("!"), name.Parent.Field == derived && !after.Is("::"):
		return macros
	case before.Is(".") && !opens(after, "(") && !after.Is("::"), isKeyToken(name):
		return fields
	case before.Is("."), before.Is("let", "mutable_specifier"):
		return values
	case after.Is("::"):
		return types | associatedTypes
	}
	return types | associatedTypes | values
}

func sortsInString(name *syntax.Node) uint {
	switch name.Field {
	case fieldInString:
		return fields
	case moduleInString:
		return types
	}
	return values
}
