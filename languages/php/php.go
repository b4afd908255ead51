// Package php is the language adapter for PHP, with Phpactor or Intelephense.
package php

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var (
	reserved = strings.Fields(`$this abstract and array as break callable case catch class clone const continue declare
		default do echo else elseif empty enddeclare endfor endforeach endif endswitch endwhile eval exit extends final
		finally fn for foreach function global goto if implements include include_once instanceof insteadof interface
		isset list match namespace new or print private protected public readonly require require_once return static
		switch throw trait try unset use var while xor yield`)

	predeclared = strings.Fields(`bool enum false float int iterable mixed never null object parent self string true void
		$GLOBALS $_COOKIE $_ENV $_FILES $_GET $_POST $_REQUEST $_SERVER $_SESSION
		__CLASS__ __DIR__ __FILE__ __FUNCTION__ __LINE__ __METHOD__ __NAMESPACE__ PHP_EOL`)
)

// Adapter describes PHP.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:       "php",
		Extensions: []string{".php", ".phtml"},
		IDs:        map[string]string{".phtml": "php"},
		Traits: []sdk.Trait{
			sdk.PackageScope, sdk.GlobalFallback, sdk.KeywordArguments, sdk.TypeFirst, sdk.DynamicMembers,
			sdk.ReservedMemberNames,
		},
		Self:         []string{"$this", "self", "static", "parent"},
		TypeKeywords: []string{"class", "interface", "trait", "enum"},
		Keywords:     slices.Concat(reserved, predeclared),
		Reserved:     reserved,
		KeywordMark:  ": ",
		Spellings:    []sdk.Spelling{{Declared: "$%s", Used: "%s", Sort: withoutSigil}},
		Stubs:        stubs,
		Modules:      sdk.Modules{PackageSeparator: separator, Manifests: []sdk.Manifest{{File: "composer.json"}}},
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"}, // # also begins an attribute
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        `"'`,
			TestFiles:     []string{"*Test.php"},
		},
		Servers: servers,
	},
}

// Neither is lent an earlier text, since neither has been tried with one.
var servers = []sdk.Server{
	{
		Command:     "phpactor",
		CommandLine: []string{"phpactor", "language-server"},
		Install:     "put phpactor.phar, from Phpactor's releases, on PATH as phpactor",
		RootMarkers: []string{"composer.json"},
		Rules: []sdk.DiagnosticRule{
			{Problem: sdk.UnusedImport, Message: "is imported but not used"},
			{Problem: sdk.UndefinedName, Message: `^Undefined variable|" not found$|" does not exist on `},
		},
	},
	{
		Command:     "intelephense",
		CommandLine: []string{"intelephense", "--stdio"},
		Rules: []sdk.DiagnosticRule{
			{Problem: sdk.UndefinedName, Message: "^Undefined "},
			{Problem: sdk.WrongArguments, Message: `^Expected \d+ arguments`},
			{Problem: sdk.UnusedVariable, Message: `^Symbol '\$.*' is declared but not used`},
			{Problem: sdk.SyntaxError, Message: "^Unexpected '"},
		},
	},
}
