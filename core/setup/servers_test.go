package setup_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/ensue-lsp/ensue/core/setup"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var languages = []*sdk.Language{
	&c.Adapter.Language, &golang.Adapter.Language, &java.Adapter.Language, &python.Adapter.Language,
	&typescript.Adapter.Language,
	{Name: "zig", Servers: []sdk.Server{
		{Command: "old"}, {CommandLine: []string{"zls"}, RootMarkers: []string{"build.zig"}},
	}},
	{Name: "objc", Servers: []sdk.Server{{CommandLine: []string{"clangd"}}}},
	{Name: "cuda", Servers: []sdk.Server{{CommandLine: []string{"clangd", `--flag="a b"`}}}},
	{Name: "f#", Servers: []sdk.Server{{CommandLine: []string{"fsautocomplete"}}}},
	{Name: "serverless"},
}

func configuration(t *testing.T, editor string, languages []*sdk.Language) string {
	t.Helper()
	if editor == "nvim" { // its plugin has the servers
		folder, err := setup.UnpackNeovimPlugin(t.TempDir(), languages)
		declared, readErr := os.ReadFile(filepath.Join(folder, "lua", "ensue", "declared.lua"))
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		return string(declared)
	}
	var out strings.Builder
	if err := setup.Configure(&out, editor, "ensue", languages); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachEditorGetsTheServersOfTheAdapters(t *testing.T) {
	for editor, parts := range map[string][]string{
		"nvim": {
			`["zls"] = { cmd = { "zls" }, filetypes = { "zig" }, root_markers = { "build.zig" } }`,
			`["clangd"] = { cmd = { "clangd" }, filetypes = { "c", "cpp", "objc" },`,
			`["clangd-cuda"] = { cmd = { "clangd", "--flag=\"a b\"" },`,
			`["svelte"] = { cmd = { "svelteserver", "--stdio" }, filetypes = { "svelte" },`,
			`programs = { "clangd", "ccls", "gopls", "jdtls", "pyright-langserver", "pylsp",`,
			`["ts_ls"] = { cmd = { "typescript-language-server", "--stdio" },`,
		},
		"helix": {
			`"zls" = { command = "ensue", args = ["--", "zls"] }`,
			`name = "python" language-servers = ["pyright", "ty", "ruff", "jedi", "pylsp"] # For config.toml`,
		},
		"emacs": {
			`((svelte-mode svelte-ts-mode) "svelteserver" "--stdio")`,
			`((zig-mode zig-ts-mode) "zls")`,
			`((f\#-mode f\#-ts-mode) "fsautocomplete")`,
			`(tsx-ts-mode :language-id "typescriptreact")) "typescript-language-server" "--stdio")`,
		},
		"zed": {
			`"zls": { "binary": { "path": "ensue", "arguments": ["--", "zls"] } }`,
			`"TSX": { "language_servers": ["typescript-language-server", "!vtsls", "..."] }`,
		},
		"sublime": {
			`"ensue-zig": { "enabled": true, "selector": "source.zig", "command": ["ensue", "--", "zls"] }`,
			`"session_name": "ensue-zig", "command_name": "ensue.step", "command_args": ["$text_document_position"]`,
			`"selector": "source.c | source.c++"`,
		},
	} {
		out := configuration(t, editor, languages)
		for _, part := range parts {
			if !strings.Contains(strings.Join(strings.Fields(out), " "), part) {
				t.Errorf("%s lacks %s:\n%s", editor, part, out)
			}
		}
		if strings.Contains(out, "serverless") || editor == "zed" && strings.Contains(out, "jdtls") {
			t.Errorf("%s has a server too many:\n%s", editor, out)
		}
	}
}

func TestAConfigurationIsWellFormedWithManyAdaptersOrNone(t *testing.T) {
	comments := regexp.MustCompile(`(?m)(^//.*\n)+`)
	for _, languages := range [][]*sdk.Language{languages, nil} {
		for _, editor := range []string{"zed", "sublime"} {
			for _, part := range comments.Split(configuration(t, editor, languages), -1)[1:] {
				if !json.Valid([]byte(part)) {
					t.Errorf("%s gets %s", editor, part)
				}
			}
		}
		if err := toml.Unmarshal([]byte(configuration(t, "helix", languages)), new(map[string]any)); err != nil {
			t.Errorf("helix: %v", err)
		}
	}
}
