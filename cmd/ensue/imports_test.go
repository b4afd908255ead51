package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

const (
	rootPackage = "github.com/ensue-lsp/ensue"
	module      = rootPackage + "/"
)

// A rule says what some packages may import, beside the standard library and [common]. Both fields are lists of
// patterns. In a pattern, "/..." stands for a package and all below it, and "*" for the rest of a path.
type rule struct{ packages, imports string }

const (
	// common are the libraries that do plumbing for any layer.
	common = `github.com/cespare/xxhash/v2 github.com/hashicorp/golang-lru/v2/... github.com/agnivade/levenshtein
		golang.org/x/sync/... golang.org/x/text/...`
	// sdkOnly is what every plugin sees.
	sdkOnly = ` plugins/sdk plugins/text `
	// basics are open to the whole engine.
	basics     = sdkOnly + ` core/fault core/phrase github.com/rs/zerolog `
	lspTypes   = ` core/jsonrpc core/lsp github.com/tliron/glsp/... github.com/tidwall/gjson `
	grpc       = ` google.golang.org/grpc/... github.com/hashicorp/go-plugin github.com/hashicorp/go-hclog `
	treeSitter = ` github.com/smacker/go-tree-sitter/... `
	console    = ` github.com/spf13/cobra github.com/fatih/color github.com/schollz/progressbar/v3 golang.org/x/term `
)

// layers is the allow-list, from the top down. A package has the first rule that names it. It may import only what
// that rule lists, and of our own packages only those of later rules.
var layers = []rule{
	// Programs, which nothing imports.
	{"cmd/ensue", "core/... models github.com/aymanbagabas/go-udiff" + basics + console},
	{"cmd/ensue-*", "compositions/* languages/* plugins/transport"},
	{"models/tools/*", "core/... models/... languages/* gonum.org/v1/gonum/..." + basics + console},
	{"core/scenario/demo", "core/scenario" + console},
	{"core/testbed/lintnew core/bench", ""},

	// For tests only.
	{"core/testbed", "core/fault core/jsonrpc"},
	{"core/fixture", `core/scenario core/replay core/relay core/server core/session core/host core/registry
		core/suggest core/workspace models github.com/tidwall/gjson golang.org/x/tools/txtar` + basics},

	// What drives the engine from a script, commits or a diff.
	{"core/kit", "core/scenario core/registry plugins/example plugins/transport " + rootPackage + basics},
	{rootPackage, ""},
	{"core/scenario", "core/replay core/editor core/relay golang.org/x/tools/txtar" + basics + lspTypes},
	{"core/replay", "core/editor core/relay core/server core/workspace core/git" + basics + lspTypes + console},
	{"core/check", `core/editor core/relay core/server core/session core/host core/policy core/suggest core/history
		core/workspace core/git plugins/imports github.com/aymanbagabas/go-udiff` + basics + lspTypes + console},

	// LSP. Nothing below knows it.
	{"core/editor", "core/relay" + basics + lspTypes},
	{"core/relay", `core/server core/session core/complete core/policy core/config core/claim core/suggest
		core/workspace github.com/aymanbagabas/go-udiff` + basics + lspTypes},
	{"core/server", basics + lspTypes},
	{"core/lsp", "go.lsp.dev/uri" + basics + lspTypes},
	{"core/jsonrpc", "github.com/tidwall/gjson github.com/tidwall/sjson"},

	// The engine.
	{"core/session", `core/pipeline core/complete core/host core/policy core/config core/claim core/endpoint
		core/suggest core/history core/workspace core/registry core/git models/...` + basics},
	{"core/pipeline", `core/git core/host core/policy core/label core/instruction core/suggest core/history
		core/workspace` + basics},
	{"core/complete", "models/ghost core/endpoint core/suggest core/history core/workspace" + basics},
	{"core/host", "core/suggest core/resolve core/workspace" + basics},
	{"core/policy", "core/suggest" + sdkOnly},
	{"core/instruction", sdkOnly},
	{"core/label", "core/endpoint core/workspace core/git github.com/fatih/color" + basics},
	{"core/config", "core/endpoint core/workspace github.com/pelletier/go-toml/v2/..." + basics},
	{"core/claim", "github.com/gofrs/flock"},
	{"core/setup", "plugins/sdk"},

	// The models, and what they share.
	{"models", "models/* core/suggest"},
	{"models/invoker models/locator models/ranker models/generator",
		"models/feature models/draft models/rerank models/trees models/onnx core/suggest" + sdkOnly},
	{"models/feature", "models/draft core/suggest core/history core/workspace" + sdkOnly},
	{"models/rerank", "models/draft models/trees" + sdkOnly},
	{"models/draft", "core/history" + sdkOnly},
	{"models/ghost", "models/trees" + sdkOnly},
	{"models/typist models/trees models/protocol", sdkOnly},
	{"models/onnx", "plugins/resident github.com/yalue/onnxruntime_go"},
	{"core/endpoint", "core/suggest github.com/tidwall/gjson" + sdkOnly},

	// The shared types, and the project.
	{"core/suggest", "core/history core/workspace" + sdkOnly},
	{"core/history core/resolve", sdkOnly},
	{"core/workspace", "core/git github.com/fsnotify/fsnotify github.com/pelletier/go-toml/v2" + basics},
	{"core/registry", "plugins/transport" + basics + grpc},
	{"core/git", "github.com/bluekeyes/go-gitdiff/gitdiff plugins/text"},
	{"core/fault core/phrase", "plugins/text github.com/rs/zerolog"},

	// Plugins, which see only the public contract.
	{"compositions/*", "plugins/imports" + sdkOnly},
	{"languages/*", "plugins/syntax" + sdkOnly + treeSitter},
	{"plugins/example/...", "plugins/syntax plugins/transport" + sdkOnly + treeSitter},
	{"plugins/transport", "plugins/wire plugins/resident" + sdkOnly + grpc},
	{"plugins/wire", "google.golang.org/protobuf/..." + grpc},
	{"plugins/imports", sdkOnly},
	{"plugins/syntax", sdkOnly + treeSitter},
	{"plugins/resident", ""},
	{"plugins/sdk", "plugins/text"},
	{"plugins/text", "github.com/sergi/go-diff/..."},
}

func matches(patterns, path string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		if parent, ok := strings.CutSuffix(pattern, "/..."); ok {
			return path == parent || strings.HasPrefix(path, parent+"/")
		}
		prefix, open := strings.CutSuffix(pattern, "*")
		return path == pattern || open && strings.HasPrefix(path, prefix)
	})
}

// layerOf returns the index of a package's rule, or -1.
func layerOf(path string) int {
	return slices.IndexFunc(layers, func(r rule) bool { return matches(r.packages, path) })
}

// objection says why one of our packages may not have an import, or returns "".
func objection(from, imported string) string {
	host, _, _ := strings.Cut(imported, "/")
	if !strings.Contains(host, ".") {
		return "" // the standard library
	}
	layer := layerOf(from)
	imported, ours := strings.CutPrefix(imported, module)
	if !matches(layers[layer].imports+" "+common, imported) {
		return "which its rule does not list"
	}
	if ours && layerOf(imported) <= layer {
		return "which is not below it"
	}
	return ""
}

// goList returns the words of each line that `go list` prints.
func goList(t *testing.T, args ...string) [][]string {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = testbed.Root()
	cmd.Stderr = &complaint
	listing, err := cmd.Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list %q: %v\n%s", args, err, &complaint)
	}
	var lines [][]string
	for line := range strings.Lines(string(listing)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

func TestEachImportIsListedAndPointsDown(t *testing.T) {
	for _, words := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		from := strings.TrimPrefix(words[0], module)
		if layerOf(from) < 0 {
			t.Errorf("%s has no rule: give it a place in the layers", from)
			continue
		}
		for _, imported := range words[1:] {
			if why := objection(from, imported); why != "" {
				t.Errorf("%s imports %s, %s", from, strings.TrimPrefix(imported, module), why)
			}
		}
	}
}

func TestTheAllowListRefusesWhatTheDesignForbids(t *testing.T) {
	for _, c := range []struct{ from, imported string }{
		{"models/ranker", module + "core/session"},
		{"models/ranker", module + "models/locator"},
		{"core/session", module + "models/tools/mine"},
		{"core/session", module + "core/lsp"},
		{"core/pipeline", "google.golang.org/grpc"},
		{"core/policy", module + "core/host"},
		{"cmd/ensue", module + "languages/python"},
		{"cmd/ensue-rename", module + "core/git"},
		{"compositions/clone", module + "compositions/rename"},
		{"plugins/sdk", module + "core/fault"},
		{"core/git", "example.com/unlisted"},
	} {
		if objection(c.from, c.imported) == "" {
			t.Errorf("%s may import %s", c.from, c.imported)
		}
	}
}

func TestNoProgramThatShipsLinksTestOrMiningCode(t *testing.T) {
	const unshipped = `testing/... net/http/httptest pgregory.net/rapid gonum.org/v1/gonum/...
		core/testbed/... core/fixture core/bench models/tools/... models/typist models/protocol`
	for _, words := range goList(t, "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...") {
		for _, imported := range words[1:] {
			// go-plugin keeps its helpers for tests in its one package.
			unavoidable := words[0] == "github.com/hashicorp/go-plugin" && imported == "testing"
			if matches(unshipped, strings.TrimPrefix(imported, module)) && !unavoidable {
				t.Errorf("%s ships, and imports %s", words[0], imported)
			}
		}
	}
}
