package typescript_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/typescript"
)

func FuzzFacts(f *testing.F) {
	fixture.FuzzFacts(f, typescript.Adapter, "../../testdata/[sv]*/*.txtar") // the components of Svelte and Vue
}

// With ENSUE_TREE=FOLDER, this checks the facts of every file in a folder of real code.
func TestTree(t *testing.T) { fixture.CheckTree(t, typescript.Adapter) }
