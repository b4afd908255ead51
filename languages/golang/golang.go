// Package golang is the language adapter for Go and gopls.
package golang

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Adapter describes Go.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:         "go",
		Extensions:   []string{".go"},
		Traits:       []sdk.Trait{sdk.PackageScope, sdk.PackageIsFolder, sdk.StructuralTypes, sdk.UnusedImportsFail},
		TypeKeywords: []string{"type", "struct", "interface"},
		Keywords: strings.Fields(`break case chan const continue default defer else fallthrough for func go goto if import
			interface map package range return select struct switch type var _ any bool byte comparable complex64 complex128
			error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false
			iota nil append cap clear close complex copy delete imag len make max min new panic print println real recover`),
		Reserved: strings.Fields(`break case chan const continue default defer else fallthrough for func go goto if import
			interface map package range return select struct switch type var`),
		Modules: sdk.Modules{Manifests: []sdk.Manifest{{
			File:  "go.mod",
			Name:  `(?m)^module\s+"?([^\s"]+)`,
			Alias: `(?m)^(?:replace)?\s*(\S+)(?:\s+v\S+)?\s*=>\s*(\.\S*)`,
		}}},
		Failure: failure,
		Stubs:   stubs,
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        "\"'`",
			TestFiles:     []string{"*_test.go"},
		},
		Servers: []sdk.Server{{
			Command:      "gopls",
			TakesOldText: true,
			CommandLine:  []string{"gopls"},
			Install:      "go install golang.org/x/tools/gopls@latest",
			RootMarkers:  []string{"go.mod"},
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.UndefinedName, Code: "^(UndeclaredName|UndeclaredImportedName|MissingFieldOrMethod|MissingLitField)$"},
				{Problem: sdk.WrongArguments, Code: "^(WrongArgCount|WrongResultCount|WrongAssignCount)$"},
				{Problem: sdk.UnusedImport, Code: "^UnusedImport$"},
				{Problem: sdk.UnusedVariable, Code: "^UnusedVar$"},
				{Problem: sdk.SyntaxError, Code: "^$", Message: "^(expected|missing|illegal|unexpected) |not terminated"},
			},
		}},
	},
}
