package move_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/compositions/move"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/csharp"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/php"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

var setup = fixture.Setup{
	Compositions: []sdk.Composition{move.Composition},
	Adapters: []sdk.Adapter{
		c.Adapter, csharp.Adapter, golang.Adapter, java.Adapter, php.Adapter, python.Adapter, rust.Adapter,
		typescript.Adapter,
	},
	Windows: true,
}

func TestScenarios(t *testing.T) { setup.Play(t, "testdata/*.txtar") }

// The suggestions of a move depend on each other, and are made anew after each that is accepted.
func TestAnyOrderOfAcceptingEndsAlike(t *testing.T) {
	for name, archive := range fixture.Archives(t, "testdata/*.txtar") {
		t.Run(name, func(t *testing.T) {
			want := finish(t, archive, func(p *fixture.Project, texts []fixture.Suggestion) {
				if texts[0].Guess {
					p.Accept(texts[0])
				} else {
					p.ApplyAll(texts[0])
				}
			})
			for name, index := range map[string]func(int) int{
				"first": func(int) int { return 0 }, "last": func(n int) int { return n - 1 },
			} {
				got := finish(t, archive, func(p *fixture.Project, texts []fixture.Suggestion) {
					p.Accept(texts[index(len(texts))])
				})
				for file := range want {
					if !slices.Equal(linesOf(got[file]), linesOf(want[file])) {
						t.Errorf("taking the %s each time, %s is\n%s\nand not\n%s", name, file, got[file], want[file])
					}
				}
			}
		})
	}
}

// linesOf leaves aside where an import is put, which may depend on those that are there already.
func linesOf(content string) []string {
	return slices.DeleteFunc(slices.Sorted(strings.Lines(content)), func(line string) bool { return line == "\n" })
}

var argument = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// finish makes the edits of a scenario, accepts until no text is offered, and returns the files.
func finish(t *testing.T, a *txtar.Archive, accept func(*fixture.Project, []fixture.Suggestion)) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, f := range a.Files {
		files[f.Name] = string(f.Data)
	}
	p := setup.Open(t, files)
	for line := range strings.Lines(string(a.Comment)) {
		words := argument.FindAllString(line, -1)
		for i, word := range words {
			if unquoted, err := strconv.Unquote(word); err == nil {
				words[i] = unquoted
			}
		}
		switch words[0] {
		case "paste", "type", "disk":
			p.Edit(words[1], words[2], words[3])
		case "move":
			moveFiles(t, p, files, words[1], words[2])
		}
	}
	for round := 0; ; round++ {
		texts := slices.DeleteFunc(p.Suggest(), func(s fixture.Suggestion) bool { return s.Jump })
		if len(texts) == 0 {
			break
		}
		if round == 30 {
			t.Fatalf("the suggestions do not end: %v", texts)
		}
		slices.SortFunc(texts, func(a, b fixture.Suggestion) int {
			return strings.Compare(fmt.Sprintf("%s %9d", a.File, a.Start), fmt.Sprintf("%s %9d", b.File, b.Start))
		})
		accept(p, texts)
	}
	for name := range files {
		files[name] = p.Text(name)
	}
	return files
}

func moveFiles(t testing.TB, p *fixture.Project, files map[string]string, from, to string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(p.Path(to)), fs.ModePerm); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(p.Path(from), p.Path(to)); err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Collect(maps.Keys(files)) {
		if rest, moved := strings.CutPrefix(name+"/", from+"/"); moved {
			now := strings.TrimSuffix(to+"/"+rest, "/")
			files[now] = files[name]
			delete(files, name)
			p.Session.Reread(p.Path(name))
			p.Session.Reread(p.Path(now))
		}
	}
}
