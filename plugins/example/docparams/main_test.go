package main

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var setup = fixture.Setup{
	Compositions: []sdk.Composition{composition},
	Adapters:     []sdk.Adapter{java.Adapter, python.Adapter},
}

func TestScenarios(t *testing.T) { setup.Play(t, "testdata/*.txtar") }

func TestAnAcceptedEntryIsNotOfferedAgain(t *testing.T) {
	project := setup.Open(t, map[string]string{
		"Cart.java": "class Cart {\n  /**\n   * @param count\n   */\n  void add(int count) {}\n}\n",
	})
	project.Edit("Cart.java", "int count", "int count, int tax")
	found := project.Expect("Cart.java:4 + * @param tax")
	project.Accept(found[0])
	project.Expect()
}
