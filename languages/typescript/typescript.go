// Package typescript is the language adapter for TypeScript, JavaScript, their
// JSX forms, and the components of Vue and Svelte. They are one language here
// because their files import each other.
package typescript

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var extensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}

// Adapter describes TypeScript and JavaScript.
var Adapter = sdk.Adapter{
	Version: sdk.Version,
	Parse:   parse,
	Language: sdk.Language{
		Name:       "typescript",
		Extensions: slices.Concat(extensions, componentExtensions),
		Traits: []sdk.Trait{
			sdk.DynamicMembers, sdk.TypeAfterColon, sdk.ReservedMemberNames, sdk.ReturnAwaits, sdk.TopLevelAwait,
		},
		Self:         []string{"this", "super"},
		TypeKeywords: []string{"class", "interface", "type", "enum", "namespace"},
		Keywords: strings.Fields(`abstract any as async await boolean break case catch class const continue debugger declare
			default delete do else enum export extends false finally for from function if implements import in instanceof
			interface keyof let never new null number object of private protected public readonly return satisfies static
			string super switch symbol this throw true try typeof undefined unknown var void while with yield arguments
			Array ArrayBuffer BigInt Boolean Buffer Date Error Function Infinity JSON Map Math NaN Number Object Omit Partial
			Pick Promise Proxy RangeError Readonly Record Reflect RegExp Required ReturnType Set String Symbol TypeError
			Uint8Array WeakMap WeakSet clearInterval clearTimeout console document exports global globalThis isNaN module
			parseFloat parseInt process require setImmediate setInterval setTimeout window`),
		Reserved: strings.Fields(`await break case catch class const continue debugger default delete do else enum export
			extends false finally for function if implements import in instanceof interface let new null package private
			protected public return static super switch this throw true try typeof var void while with yield`),
		Modules: modules,
		Async:   async,
		Stubs:   stubs,
		Conventions: sdk.Conventions{
			LineComments:  []string{"//"},
			BlockComments: []sdk.BlockComment{{Open: "/*", Close: "*/"}},
			Quotes:        "\"'`",
			TestFiles:     []string{"*.test.*", "*.spec.*"},
		},
		Servers: append([]sdk.Server{{
			// It overlooks closed files outside a project, but none is opened for it:
			// that would load projects which outlast the file, and so change its answers to the user.
			Command:      server,
			TakesOldText: true,
			CommandLine:  []string{server, "--stdio"},
			Install:      "npm install -g typescript-language-server typescript@6",
			RootMarkers:  []string{"package.json"},
			Editors:      editors,
			Rules: []sdk.DiagnosticRule{
				{Problem: sdk.UndefinedName, Code: "^(2304|2305|2339|2503|2551|2552|2724)$"},
				{Problem: sdk.WrongArguments, Code: "^(2554|2555)$"},
				{Problem: sdk.UnusedImport, Code: "^6192$"},
				{Problem: sdk.UnusedVariable, Code: "^(6133|6196)$"},
				{Problem: sdk.SyntaxError, Code: `^1\d\d\d$`},
			},
		}}, otherServers...),
	},
}

const server = "typescript-language-server"

var editors = []sdk.EditorNames{
	{Editor: "nvim", Server: "ts_ls", Languages: strings.Fields("javascript javascriptreact typescript typescriptreact")},
	{
		Editor: "emacs", Server: server, Languages: strings.Fields("js-mode js-ts-mode typescript-ts-mode tsx-ts-mode"),
		LanguageIDs: map[string]string{
			"js-mode": "javascript", "js-ts-mode": "javascript",
			"typescript-ts-mode": "typescript", "tsx-ts-mode": "typescriptreact",
		},
	},
	{Editor: "zed", Server: server, Languages: strings.Fields("JavaScript TypeScript TSX"), Replaces: []string{"vtsls"}},
	{
		Editor: "sublime", Server: "ensue-typescript",
		Languages: strings.Fields("source.js source.jsx source.ts source.tsx"),
	},
}

// pathAlias matches an entry of compilerOptions.paths, such as "@app/*": ["src/app/*"].
const pathAlias = `"([^"*]+?)(?:/\*)?"\s*:\s*\[\s*"([^"*]*/[^"*]*?)\*?"`

var modules = sdk.Modules{
	Suffixes: suffixes(),
	Manifests: []sdk.Manifest{
		{File: "package.json", Name: `"name"\s*:\s*"([^"]+)"`, Dependency: `"([^"]+)"\s*:\s*"(?:[\d^~<>=*]|latest|npm:)`},
		{File: "tsconfig.json", Alias: pathAlias},
		{File: "tsconfig.base.json", Alias: pathAlias},
		{File: "jsconfig.json", Alias: pathAlias},
	},
	SourceFolders: []string{"src", "lib", "source"},
	Libraries: strings.Fields(`assert async_hooks buffer child_process cluster console crypto dgram dns events fs http
		http2 https module net os path perf_hooks process querystring readline stream string_decoder timers tls tty url
		util v8 vm worker_threads zlib`),
}

func suffixes() []string {
	all := []string{"", ".d.ts", ".d.mts", ".d.cts", "/index.d.ts"}
	for _, extension := range extensions {
		all = append(all, extension, "/index"+extension)
	}
	return all
}

var (
	javascriptGrammar = newGrammar(javascript.GetLanguage())
	typescriptGrammar = newGrammar(typescript.GetLanguage())
	tsxGrammar        = newGrammar(tsx.GetLanguage())
)

func isTyped(path string) bool { return strings.Contains(filepath.Ext(path), "ts") }

func parse(path, source string, errorsOnly bool) (*sdk.Facts, error) {
	switch filepath.Ext(path) {
	case ".ts", ".mts", ".cts":
		return typescriptGrammar.ParseWith(backports, path, source, errorsOnly)
	case ".vue", ".svelte":
		return parseComponent(path, source, errorsOnly)
	case ".tsx":
		return tsxGrammar.ParseWith(backports, path, source, errorsOnly)
	}
	return javascriptGrammar.ParseWith(backports, path, source, errorsOnly)
}
