package c

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gives the facts about enums, switches and pure virtual functions.

// Only C++ has methods. To throw a literal needs no header.
var stubs = sdk.Stubs{Method: "{signature} override {\n\tthrow \"not implemented\";\n}"}

func visitCases(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "enum_specifier":
		var cases []*syntax.Node
		for _, item := range n.Get("body").Items() {
			if item.Is("enumerator") {
				cases = append(cases, item.Get("name"))
			}
		}
		name := n.Get("name")
		if name == nil && n.Parent.Is("type_definition") {
			name = n.Parent.Get("declarator")
		}
		b.Enum(n, name, cases)
	case "switch_statement":
		b.Switch(n, arms(n.Get("body")), false)
	case "field_declaration", "function_definition":
		name, parameters := unwrap(n.Get("declarator"))
		isPure := n.Find("pure_virtual_clause") != nil || b.Text(n.Get("default_value")) == "0"
		if isPure && parameters != nil && n.Get("type") != nil {
			start := n.Start
			if rest, isVirtual := strings.CutPrefix(b.Text(n), "virtual "); isVirtual {
				start = n.End - len(rest)
			}
			b.Require(name, text.Span{Start: start, End: n.Get("declarator").End})
		}
	}
}

// arms returns the cases in a block, and those within its conditional sections.
func arms(block *syntax.Node) []sdk.Arm {
	var all []sdk.Arm
	for _, item := range block.Items() {
		if item.Is("case_statement") {
			all = append(all, syntax.Arm(item, item.Find(":"), item.Get("value")))
		} else if strings.HasPrefix(item.Type, "preproc_") {
			all = append(all, arms(item)...)
		}
	}
	return all
}
