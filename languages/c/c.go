// Package c is the language adapter for C and C++, and clangd.
package c

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Adapter describes C and C++. They are one language here, since they share their headers.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:         "c",
		Extensions:   []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"},
		Traits:       []sdk.Trait{sdk.PackageScope, sdk.ImplicitSelf, sdk.Overloads, sdk.TypeFirst, sdk.NestedPackages},
		Self:         []string{"this"},
		TypeKeywords: []string{"struct", "class", "union", "enum"},
		Keywords: strings.Fields(`alignas alignof auto bool break case catch char class const constexpr continue decltype default
			delete do double else enum explicit extern false float for friend goto if inline int long mutable namespace new
			noexcept nullptr operator override private protected public register restrict return short signed sizeof static
			struct switch template this throw true try typedef typename union unsigned using virtual void volatile while
			NULL size_t std`),
		Reserved: strings.Fields(`auto break case char const continue default do double else enum extern float for goto if
			inline int long register return short signed sizeof static struct switch typedef union unsigned void volatile
			while`),
		Modules: sdk.Modules{
			Manifests:        []sdk.Manifest{{File: "compile_commands.json"}, {File: "configure.ac"}},
			PackageSeparator: "::",
		},
		Stubs: stubs,
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        "\"'`", // comments put code in backticks
			TestFiles:     []string{"test_*", "*_test.*"},
		},
		Servers: []sdk.Server{{
			// It is lent no text and no file: its index keeps their symbols after didClose,
			// and the user's own rename then misses that file.
			Command:     "clangd",
			CommandLine: []string{"clangd"},
			Install:     "install clangd with your package manager",
			RootMarkers: []string{"compile_commands.json"},
			Editors: []sdk.EditorNames{
				{Editor: "nvim", Server: "clangd", Languages: []string{"c", "cpp"}},
				{Editor: "emacs", Server: "clangd", Languages: []string{"c-mode", "c-ts-mode", "c++-mode", "c++-ts-mode"}},
				{Editor: "sublime", Server: "ensue-c", Languages: []string{"source.c", "source.c++"}},
			},
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.WrongArguments, Code: "^(typecheck_call_too_|ovl_no_viable_)"},
				{Problem: sdk.UndefinedName, Code: "^(undeclared_var_use|no_member|unknown_typename|-Wimplicit-function-declaration)"},
				{Problem: sdk.UnusedImport, Code: "^unused-includes$"},
				{Problem: sdk.UnusedVariable, Code: "^-Wunused-(but-set-)?variable$"},
				{Problem: sdk.SyntaxError, Code: "^expected"},
			},
		}, {
			Command: "ccls", CommandLine: []string{"ccls"},
		}},
	},
}
