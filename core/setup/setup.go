// Package setup writes what puts ensue into an editor: its configuration, and shims.
package setup

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/template"
)

// A Server is a language server that one of our adapters knows.
type Server struct {
	Language string // the adapter's name
	Command  []string
	Remedy   string // how to get it
}

// Servers are those that the configurations wrap.
var Servers = []Server{
	{"go", []string{"gopls"}, "go install golang.org/x/tools/gopls@latest"},
	{"python", []string{"pyright-langserver", "--stdio"}, "npm install -g pyright"},
	{"typescript", []string{"typescript-language-server", "--stdio"}, "npm install -g typescript-language-server typescript@6"},
	{"java", []string{"jdtls"}, "install Eclipse's jdtls with your package manager"},
	{"c", []string{"clangd"}, "install clangd with your package manager"},
}

// Editors are those for which there is a configuration.
var Editors = []string{"nvim", "helix", "emacs", "vscode", "zed", "sublime"}

//go:embed editors
var editors embed.FS

// Configure writes the configuration of one of [Editors]. program is how the editor is to name ensue.
func Configure(w io.Writer, editor, program string) error {
	// JSON's strings are also those of Lua, TOML and Lisp.
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(program) // a string
	name := editor + ".tmpl"
	t, err := template.New(name).Delims("<<", ">>").ParseFS(editors, "editors/"+name)
	if err != nil {
		return fmt.Errorf("there is no configuration for %q", editor)
	}
	return t.Execute(w, strings.TrimSpace(quoted.String()))
}
