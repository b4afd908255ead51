package sdk_test

import (
	"path/filepath"
	"testing"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestFoldersAboveTheRootMakeNoTest(t *testing.T) {
	pass := sdk.Pass{Roots: []string{filepath.FromSlash("/tests/shop"), filepath.FromSlash("/tests/shop/spec/tool")}}
	for path, want := range map[string]bool{
		"/tests/shop/cart.py":           false,
		"/tests/shop/test_cart.py":      true,
		"/tests/shop/spec/cart.py":      true,
		"/tests/shop/spec/tool/main.py": false,
		"/tests/shopping/cart.py":       false,
	} {
		if pass.IsTest(&sdk.File{Path: filepath.FromSlash(path), Language: &sdk.Language{}}) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
