// Package setup writes what puts ensue into an editor: its configuration, and shims.
package setup

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Editors are those for which there is a configuration.
var Editors = []string{"nvim", "helix", "emacs", "vscode", "zed", "sublime"}

//go:embed editors
var editors embed.FS

// Configure writes the configuration of one of [Editors], which wraps a server of each of the languages.
// program is how the editor is to name ensue.
func Configure(w io.Writer, editor, program string, languages []*sdk.Language) error {
	return render(w, editor+".tmpl", editor, program, languages)
}

func render(w io.Writer, name, editor, program string, languages []*sdk.Language) error {
	functions := template.FuncMap{"quote": quote, "list": list, "symbol": lispSymbol, "join": strings.Join}
	t, err := template.New(name).Delims("<<", ">>").Funcs(functions).ParseFS(editors, "editors/"+name)
	if err != nil {
		return fmt.Errorf("there is no configuration for %q", editor)
	}
	servers := serversFor(editor, languages)
	return t.Execute(w, map[string]any{
		"Program": program, "Servers": servers, "Choices": choicesOf(servers), "Programs": programsOf(languages),
	})
}

// programsOf returns the name of each server that some adapter declares, preferred or not.
func programsOf(languages []*sdk.Language) []string {
	var programs []string
	for _, language := range languages {
		for _, server := range slices.Concat(language.ServerGroups()...) {
			programs = union(programs, []string{filepath.Base(server.CommandLine[0])})
		}
	}
	return programs
}

// quote returns a string of JSON, which is also one of Lua, TOML and Lisp.
func quote(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string
	return strings.TrimSpace(quoted.String())
}

// list returns the quoted words with commas between them.
func list(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, ", ")
}

var notInSymbol = regexp.MustCompile(`[^\w+-]`)

// lispSymbol escapes what would end a symbol of Emacs Lisp, as the # of "f#-mode" would.
func lispSymbol(name string) string { return notInSymbol.ReplaceAllString(name, `\$0`) }
