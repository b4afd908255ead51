// Command adapter knows the messages of Protocol Buffers, and nothing that the SDK has learned since its first release.
package main

import (
	"github.com/smacker/go-tree-sitter/protobuf"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

func main() {
	grammar := syntax.Grammar{
		Language: protobuf.GetLanguage(),
		Tokens:   map[string]sdk.TokenKind{"identifier": sdk.Identifier, "comment": sdk.Comment, "string": sdk.String},
		Scopes:   map[string]sdk.ScopeKind{"message_body": sdk.BlockScope},
		Visit: func(b *syntax.Builder, n *syntax.Node) {
			if n.Type == "package" {
				b.Facts.Package = b.Text(n.First())
				b.Skip(n)
			} else if n.Type == "message" {
				decl := sdk.Decl{Kind: sdk.Type, Scope: b.Scope, Span: n.Span, Doc: b.CommentAbove(n)}
				b.Declare(n.First().First(), decl)
			}
		},
	}
	rules := []sdk.DiagnosticRule{{Problem: sdk.UndefinedName, Message: "unknown type"}}
	language := sdk.Language{
		Name:         "proto",
		Extensions:   []string{".proto"},
		Traits:       []sdk.Trait{sdk.PackageScope},
		TypeKeywords: []string{"message"},
		Keywords:     []string{"message", "package", "repeated", "string"},
		Servers:      []sdk.Server{{Command: "buf", OpenFirst: true, TakesOldText: false, Rules: rules}},
	}
	transport.ServeAdapter(sdk.Adapter{Language: language, Version: "1.0.0", Parse: grammar.Parse})
}
