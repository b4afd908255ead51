package python_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/python"
)

func TestOnlyAStringThatStandsAloneIsADocstring(t *testing.T) {
	for body, want := range map[string]string{`"Its name."`: `"Its name."`, `return "box"`: "", `assert "box"`: ""} {
		source := "def name():\n    " + body + "\n"
		facts := fixture.CheckFacts(t, python.Adapter, "/a.py", source)
		if got := facts.DeclAt(len("def ")).Doc.In(source); got != want {
			t.Errorf("%s has the docstring %q, want %q", body, got, want)
		}
	}
}
