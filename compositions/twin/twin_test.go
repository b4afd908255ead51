package twin_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/compositions/twin"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/csharp"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/php"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// The scenarios of cmd/ensue play a few of these kinds with the servers, the models and the other compositions.
func TestScenarios(t *testing.T) {
	fixture.Setup{
		Compositions: []sdk.Composition{twin.Composition},
		Adapters: []sdk.Adapter{
			c.Adapter, csharp.Adapter, golang.Adapter, java.Adapter,
			php.Adapter, python.Adapter, rust.Adapter, typescript.Adapter,
		},
		Windows: true,
	}.Play(t, "testdata/*.txtar")
}
