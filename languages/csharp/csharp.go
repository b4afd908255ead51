// Package csharp is the language adapter for C# and the servers that are built on Roslyn.
package csharp

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var (
	reserved = strings.Fields(`abstract as base bool break byte case catch char checked class const continue decimal
		default delegate do double else enum event explicit extern false finally fixed float for foreach goto if
		implicit in int interface internal is lock long namespace new null object operator out override params private
		protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw
		true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while`)

	// predeclared has the contextual keywords, and those types of System that a project hardly declares again.
	predeclared = strings.Fields(`_ and async await dynamic get global init nameof nint not notnull nuint or partial
		record required set unmanaged var when where with yield
		ArgumentException ArgumentNullException ArgumentOutOfRangeException Array Console Convert DateTime
		DateTimeOffset Enum Exception Func Guid IDisposable InvalidOperationException Math NotImplementedException
		NotSupportedException Object String TimeSpan`)
)

// Adapter describes C#.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:       "csharp",
		Extensions: []string{".cs"},
		IDs:        map[string]string{".cs": "csharp"},
		Traits: []sdk.Trait{
			sdk.PackageScope, sdk.UsingDirectives, sdk.ImplicitSelf, sdk.Overloads, sdk.KeywordArguments, sdk.TypeFirst,
			sdk.LocalsCannotShadow,
		},
		Self:         []string{"this", "base"},
		TypeKeywords: []string{"class", "interface", "struct", "enum", "record"},
		Keywords:     slices.Concat(reserved, predeclared),
		Reserved:     reserved,
		KeywordMark:  ": ",
		Spellings:    []sdk.Spelling{{Declared: "%s" + attributeSuffix, Used: "%s", Sort: attributes, Optional: true}},
		Async:        async,
		Stubs:        stubs,
		Modules: sdk.Modules{
			PackageSeparator: ".",
			Manifests: []sdk.Manifest{
				{File: "*.csproj", Dependency: projectUsing},
				{File: "Directory.Build.props", Dependency: projectUsing},
			},
		},
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        `"'`,
			TestFiles:     []string{"*Test.cs", "*Tests.cs"},
		},
		Servers: servers,
	},
}

// projectUsing matches an item of MSBuild that opens a namespace in every file.
const projectUsing = `<Using\s+Include\s*=\s*"([^"]+)"`

// All three servers are built on Roslyn, and pass its codes on.
var rules = []sdk.DiagnosticRule{
	{Problem: sdk.UndefinedName, Code: "^CS(0103|0117|0234|0246|0426|1061)$"},
	{Problem: sdk.WrongArguments, Code: "^CS(1501|1729|1739|7036)$"},
	{Problem: sdk.UnusedImport, Code: "^(CS8019|IDE0005)$"},
	{Problem: sdk.UnusedVariable, Code: "^CS(0168|0219)$"},
	{Problem: sdk.SyntaxError, Code: "^CS(10(0[0-9]|10|2[26]|31)|151[349]|1525|1733)$"},
}

var servers = []sdk.Server{
	{
		Command:     "omnisharp",
		CommandLine: []string{"OmniSharp", "--languageserver"},
		Install:     "install omnisharp-roslyn and the .NET SDK",
		RootMarkers: []string{"global.json", "Directory.Build.props"},
		Rules:       rules,
		Editors: []sdk.EditorNames{
			{Editor: "nvim", Server: "omnisharp", Languages: []string{"cs"}},
			{Editor: "helix", Server: "omnisharp"},
			{Editor: "zed"}, // there an extension brings the server, and starts it
			{Editor: "sublime", Server: "ensue-csharp", Languages: []string{"source.cs"}},
		},
	},
	{Command: "csharp-ls", CommandLine: []string{"csharp-ls"}, Rules: rules},
	{Command: "roslyn", CommandLine: []string{"roslyn-language-server", "--stdio"}, Rules: rules},
}
