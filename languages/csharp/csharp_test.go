package csharp_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/csharp"
)

func FuzzFacts(f *testing.F) { fixture.FuzzFacts(f, csharp.Adapter, "../../testdata/csharp/*.txtar") }

// With ENSUE_TREE=FOLDER, this checks the facts of every file in a folder of real code.
func TestTree(t *testing.T) { fixture.CheckTree(t, csharp.Adapter) }
