package repeat_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/compositions/repeat"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestScenarios(t *testing.T) {
	setup := fixture.Setup{
		Compositions: []sdk.Composition{repeat.Composition},
		Adapters: []sdk.Adapter{
			c.Adapter, golang.Adapter, java.Adapter, python.Adapter, rust.Adapter, typescript.Adapter,
		},
		Windows: true,
	}
	setup.Play(t, "testdata/*.txtar")
}
