package transport

import (
	"reflect"
	"testing"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

func TestALanguageCrossesTheWireWhole(t *testing.T) {
	sent := &sdk.Language{
		Name: "lua", IDs: map[string]string{".luau": "lua"}, KeywordMark: ": ",
		Spellings: []sdk.Spelling{{Declared: "$%s", Used: "%s", Sort: 4, Optional: true}},
		Conventions: sdk.Conventions{
			LineComments:  []string{"--"},
			BlockComments: []sdk.BlockComment{{Open: "--[[", Close: "]]"}},
			Quotes:        `"'`,
			TestFiles:     []string{"*_spec.lua"},
		},
		Servers: []sdk.Server{{
			Command:     "lua",
			CommandLine: []string{"lua-language-server", "--stdio"},
			Extensions:  []string{".lua"},
			Install:     "use your package manager",
			RootMarkers: []string{".luarc.json"},
			Editors: []sdk.EditorNames{{
				Editor: "emacs", Server: "lua_ls", Languages: []string{"lua-mode"},
				LanguageIDs: map[string]string{"lua-mode": "lua"}, Replaces: []string{"emmylua"},
				Keeps: []string{"stylua"},
			}},
		}},
	}
	if got := getLanguage(putLanguage(sent)); !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v", got)
	}
}

func TestAnAdapterThatSendsNoConventionsGetsTheDefault(t *testing.T) {
	l := getLanguage(&wire.Language{Name: "old", Servers: []*wire.Server{{Command: "old"}}})
	if l.Quotes() != "\"'`" || !l.IsLineComment("--") || !l.IsTest("tests/a.old") || l.PreferredServer().Command != "" {
		t.Errorf("got %+v", l)
	}
}
