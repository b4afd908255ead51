package main

import (
	"strings"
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

// To learn what your grammar calls things, put some code here and run `go test -v -run Outline`.
func TestOutline(t *testing.T) {
	outline := grammar.Outline("syntax = \"proto3\";\nmessage Item { string name = 1; }\n")
	t.Log("\n" + outline)
	if strings.Contains(outline, "ERROR") {
		t.Error("the sample does not parse")
	}
}

// Broken code is normal input. `go test -fuzz Facts` looks for a text that gives a panic or a fact out of bounds.
func FuzzFacts(f *testing.F) { fixture.FuzzFacts(f, adapter, "testdata/*.txtar") }
