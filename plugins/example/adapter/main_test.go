package main

import (
	"testing"

	"github.com/ensue-lsp/ensue/compositions/rename"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// The fixture has only the plugins that are named here. Add each composition that your tests use.
var setup = fixture.Setup{
	Compositions: []sdk.Composition{rename.Composition},
	Adapters:     []sdk.Adapter{adapter},
}

func TestScenarios(t *testing.T) { setup.Play(t, "testdata/*.txtar") }

func TestAnEnumIsRenamedWhereItIsUsed(t *testing.T) {
	project := setup.Open(t, map[string]string{
		"size.proto":  "syntax = \"proto3\";\npackage shop;\nenum Size { SMALL = 0; }\n",
		"shirt.proto": "syntax = \"proto3\";\npackage shop;\nmessage Shirt { Size size = 1; }\n",
	})
	project.Edit("size.proto", "enum Size", "enum Fit")
	project.Expect("shirt.proto:3 = message Shirt { Fit size = 1; }")
}
