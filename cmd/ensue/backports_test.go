package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestNewerSyntaxIsNoErrorAndHidesNone(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/newer-syntax.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		adapter := builtIn.Adapters[slices.IndexFunc(builtIn.Adapters, func(a sdk.Adapter) bool {
			return slices.Contains(a.Extensions, filepath.Ext(file.Name))
		})]
		for line := range strings.Lines(string(file.Data)) {
			source := strings.ReplaceAll(line, "⏎", "\n")
			if facts := fixture.CheckFacts(t, adapter, "/project/"+file.Name, source); facts == nil || facts.Errors > 0 {
				t.Errorf("%s counts as broken: %s", file.Name, line)
			}
			halfTyped := strings.TrimSpace(source) + " f("
			if facts := fixture.CheckFacts(t, adapter, "/project/"+file.Name, halfTyped); facts == nil || facts.Errors == 0 {
				t.Errorf("%s counts as whole: %s", file.Name, halfTyped)
			}
		}
	}
}
