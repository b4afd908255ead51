package typescript

import "github.com/ensue-lsp/ensue/plugins/sdk"

// otherServers take the place of typescript-language-server, or serve the components that it does not know.
// None is lent an earlier text.
var otherServers = []sdk.Server{
	{Command: "vtsls", CommandLine: []string{"vtsls", "--stdio"}},
	{Command: "tsgo", CommandLine: []string{"tsgo", "--lsp", "--stdio"}},
	{
		Command:     "vue",
		CommandLine: []string{"vue-language-server", "--stdio"},
		Install:     "npm install -g @vue/language-server",
		RootMarkers: []string{"package.json"},
		Extensions:  []string{".vue"},
		// It needs the editor to pass its questions on to a server for TypeScript, which a package must set up.
		Editors: []sdk.EditorNames{
			{Editor: "nvim", Server: "vue_ls", Languages: []string{"vue"}},
			{Editor: "helix", Server: "vuels"},
			{Editor: "emacs"}, {Editor: "zed"}, {Editor: "sublime"},
		},
	},
	{
		Command:     "svelte",
		CommandLine: []string{"svelteserver", "--stdio"},
		Install:     "npm install -g svelte-language-server",
		RootMarkers: []string{"svelte.config.js", "package.json"},
		Extensions:  []string{".svelte"},
		Editors: []sdk.EditorNames{
			{Editor: "nvim", Server: "svelte", Languages: []string{"svelte"}},
			{Editor: "sublime", Server: "ensue-svelte", Languages: []string{"text.html.svelte"}},
			{Editor: "zed"}, // there an extension brings the server, and starts it
		},
		Rules: []sdk.DiagnosticRule{
			{Problem: sdk.UndefinedName, Code: "^(2304|2305|2339|2551|2552|2724)$"},
			{Problem: sdk.WrongArguments, Code: "^(2554|2555)$"},
			{Problem: sdk.UnusedVariable, Code: "^(6133|6196)$"},
			{Problem: sdk.SyntaxError, Code: `^1\d\d\d$`},
		},
	},
}
