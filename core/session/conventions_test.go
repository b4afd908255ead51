package session_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/compositions/clone"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// withConventions is ensue with an adapter that gives no facts, and so says nothing but its conventions.
func withConventions(extension string, conventions sdk.Conventions) fixture.Setup {
	adapter := sdk.Adapter{
		Language: sdk.Language{Name: "other", Extensions: []string{extension}, Conventions: conventions},
		Parse:    func(string, string, bool) (*sdk.Facts, error) { return &sdk.Facts{}, nil },
	}
	return fixture.Setup{Compositions: []sdk.Composition{clone.Composition}, Adapters: []sdk.Adapter{adapter}}
}

func TestAnAdaptersCommentMarkTellsThatALineIsCommentedOut(t *testing.T) {
	const source = "(defun a ()\n  (log-call 1)\n  (first-thing))\n\n(defun b ()\n  (log-call 1)\n  (other-thing))\n"
	suggestions := func(conventions sdk.Conventions) []fixture.Suggestion {
		p := withConventions(".lisp", conventions).Open(t, files{"a.lisp": source})
		p.Edit("a.lisp", "(log-call 1)\n  (first", ";; (log-call 1)\n  (first")
		return p.Suggest()
	}
	if len(suggestions(sdk.Conventions{})) == 0 {
		t.Error("without the mark, the edit should pass for a change of code and be repeated")
	}
	if got := suggestions(sdk.Conventions{LineComments: []string{";"}}); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestALifetimeOpensNoStringWhereTheAdapterSaysSo(t *testing.T) {
	const source = "fn a() {\n    old_join(left, right);\n}\n\n" +
		"fn b() {\n    old_join(cast::<&'a T>(x), cast::<&'a U>(y));\n}\n"
	suggestions := func(conventions sdk.Conventions) string {
		p := withConventions(".rs", conventions).Open(t, files{"a.rs": source})
		p.Edit("a.rs", "old_join(left, right)", "right.joined(left)")
		return fmt.Sprint(p.Suggest())
	}
	const want = "cast::<&'a U>(y).joined(cast::<&'a T>(x))"
	if got := suggestions(sdk.Conventions{}); strings.Contains(got, want) {
		t.Errorf("with the default quotes, the comma should seem to be in a string: %s", got)
	}
	if got := suggestions(sdk.Conventions{Quotes: `"`}); !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}
