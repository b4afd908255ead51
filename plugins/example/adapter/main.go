// Command ensue-scaffold is a language adapter for ensue. As a start it knows the messages
// and enums of Protocol Buffers: put the grammar of your language in their place.
package main

import (
	"strings"

	"github.com/smacker/go-tree-sitter/protobuf"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

var grammar = syntax.Grammar{
	Language: protobuf.GetLanguage(),
	Tokens:   map[string]sdk.TokenKind{"identifier": sdk.Identifier, "comment": sdk.Comment, "string": sdk.String, "int_lit": sdk.Number},
	Scopes:   map[string]sdk.ScopeKind{"message_body": sdk.BlockScope, "enum_body": sdk.BlockScope},
	Visit:    visit,
}

// visit declares names. Any identifier that it leaves alone is a use.
func visit(b *syntax.Builder, n *syntax.Node) {
	switch n.Type {
	case "message", "enum":
		b.Declare(n.First().First(), sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Span: n.Span, Doc: b.CommentAbove(n)})
	case "field", "enum_field":
		b.Declare(n.Find("identifier"), sdk.Decl{Kind: sdk.Field, Scope: b.Scope, Span: n.Span, Owner: b.Text(n.Within("message", "enum").First())})
	case "package":
		b.Facts.Package = b.Text(n.First())
		b.Skip(n)
	}
}

var adapter = sdk.Adapter{
	Version: "0.1.0",
	Parse:   grammar.Parse,
	Language: sdk.Language{
		Name:         "scaffold",
		Extensions:   []string{".proto"},
		Traits:       []sdk.Trait{sdk.PackageScope},
		TypeKeywords: []string{"message", "enum"},
		Keywords:     strings.Fields("message enum package import repeated optional string bytes bool int32 int64 double"),
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        `"'`,
		},
	},
}

func main() { transport.ServeAdapter(adapter) }
