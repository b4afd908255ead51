package main

import (
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// shippedAdapters are the names of those that `make install` brings. All else about them is learned by asking them.
var shippedAdapters = []string{"c", "csharp", "go", "java", "php", "python", "rust", "typescript"}

// languagesOf returns the language of each adapter, but for one whose every extension an earlier adapter has taken.
func languagesOf(plugins *registry.Registry) []*sdk.Language {
	var languages []*sdk.Language
	for _, p := range plugins.All() {
		serves := func(extension string) bool { return plugins.Adapter(extension) == p }
		if p.Language != nil && slices.ContainsFunc(p.Language.Extensions, serves) {
			languages = append(languages, p.Language)
		}
	}
	return languages
}

// missingAdapters has a message for each shipped adapter that was not found.
func missingAdapters(plugins *registry.Registry) []error {
	var missing []error
	for _, name := range shippedAdapters {
		if !slices.ContainsFunc(plugins.All(), func(p *registry.Plugin) bool { return p.Language != nil && p.Name == name }) {
			err := fmt.Errorf("%s: its adapter, ensue-lang-%[1]s, is not installed: `make install` brings it", name)
			missing = append(missing, err)
		}
	}
	return missing
}
