package php_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/php"
)

func FuzzFacts(f *testing.F) { fixture.FuzzFacts(f, php.Adapter, "../../testdata/php/*.txtar") }

// With ENSUE_TREE=FOLDER, this checks the facts of every file in a folder of real code.
func TestTree(t *testing.T) { fixture.CheckTree(t, php.Adapter) }
