package transport

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/ensue-lsp/ensue/plugins/wire"
)

func FuzzFactsAreRefusedOrSafeToUse(f *testing.F) {
	span := &wire.Span{Start: 1, End: 4}
	seed, _ := proto.Marshal(&wire.Facts{
		Tokens: []int32{1, 4, 0}, Uses: []int32{5, 8, 0, 0, 0, 0}, Scopes: []*wire.Scope{{Span: &wire.Span{End: 10}, Parent: -1}},
		Links: []int32{5, 0, 0, 1, 1, 1}, Steps: []int32{14, 0, 0}, StepNames: []string{"a"},
		Bodies: []*wire.Body{{Span: span, Returns: []int32{1, 4, 2, 3}, ValueCounts: []int32{1}}},
		Decls:  []*wire.Decl{{Name: "a", NameSpan: span, Span: span}}, Calls: []*wire.Call{{Name: span, Args: []*wire.Arg{{Span: span}}}},
	})
	f.Add(seed)
	source := strings.Repeat("x", 10)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var w wire.Facts
		if proto.Unmarshal(encoded, &w) != nil {
			return
		}
		facts, err := getFacts(&w, len(source))
		for at := 0; err == nil && at <= len(source); at++ {
			token, _ := facts.TokenAt(at)
			if use := facts.UseAt(at); !token.Fits(source) || use != nil && (!use.Fits(source) || use.Decl >= len(facts.Decls)) {
				t.Fatalf("at %d are %v and %v", at, token, use)
			}
			for _, link := range facts.LinksAt(at) {
				if link.Origin.At < 0 || link.Origin.At > len(source) {
					t.Fatalf("at %d is %v", at, link)
				}
			}
			_, _, _ = facts.Visible(at), facts.FunctionAt(at), facts.DeclAt(at)
		}
	})
}
