package rust_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/rust"
)

func FuzzFacts(f *testing.F) { fixture.FuzzFacts(f, rust.Adapter, "../../testdata/rust/*.txtar") }

func TestFactsOfRealCodeFitItsText(t *testing.T) { fixture.CheckTree(t, rust.Adapter) }
