package main

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// The fixture has only the plugins that are named here. Add the adapter of each language that your tests use.
var setup = fixture.Setup{
	Compositions: []sdk.Composition{composition},
	Adapters:     []sdk.Adapter{python.Adapter},
}

func TestScenarios(t *testing.T) { setup.Play(t, "testdata/*.txtar") }

func TestADismissedPlaceIsNotOfferedAgain(t *testing.T) {
	project := setup.Open(t, map[string]string{
		"a.py": "# TODO: round\ntotal = 1.5\n",
		"b.py": "# TODO: round\ntax = 0.2\n",
	})
	project.Edit("a.py", "# TODO: round\n", "")
	found := project.Expect("b.py:1 - # TODO: round")
	project.Dismiss(found[0])
	project.Expect()
}
