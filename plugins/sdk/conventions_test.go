package sdk_test

import (
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var lua = &sdk.Language{Conventions: sdk.Conventions{
	LineComments:  []string{"--"},
	BlockComments: []sdk.BlockComment{{Open: "--[[", Close: "]]"}},
	TestFiles:     []string{"[", "*_check.lua"},
}}

func TestACommentLosesItsMarks(t *testing.T) {
	for line, want := range map[string]string{
		"\t-- sort it\r\n": "sort it", "--- a - b": "a - b", "--[[ sort it ]]": "sort it", "--": "", "x = 1": "x = 1",
	} {
		if got := lua.Conventions.TrimComment(line); got != want {
			t.Errorf("%q gives %q", line, got)
		}
	}
}

func TestAnAdapterAddsToWhatIsATest(t *testing.T) {
	for path, want := range map[string]bool{
		"/p/src/cart_check.lua": true, "/p/spec/unit/cart.lua": true, "/p/src/cart.lua": false,
		"/test/p/src/lib/cart.lua": false, "/p/src/latest.lua": false,
	} {
		if lua.IsTest(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

// The shipped models were trained on rows that the default made. Whoever changes this must train them again.
func TestTheShippedAdaptersAgreeWithTheDefault(t *testing.T) {
	var none sdk.Language
	for _, a := range []sdk.Adapter{c.Adapter, golang.Adapter, java.Adapter, python.Adapter, typescript.Adapter} {
		if a.Quotes() != none.Quotes() {
			t.Errorf("%s has the quotes %s", a.Name, a.Quotes())
		}
		for _, mark := range a.Conventions.LineComments {
			if !none.IsLineComment(mark) {
				t.Errorf("%s has the mark %s", a.Name, mark)
			}
		}
		for _, pattern := range a.Conventions.TestFiles {
			for _, word := range []string{"", "cart", "URL", "Base64"} {
				if name := strings.ReplaceAll(pattern, "*", word); !none.IsTest(name) {
					t.Errorf("only %s takes %s for a test", a.Name, name)
				}
			}
		}
	}
}
