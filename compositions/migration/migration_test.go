package migration_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/compositions/migration"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/csharp"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/php"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var setup = fixture.Setup{
	Compositions: []sdk.Composition{migration.Composition},
	Adapters: []sdk.Adapter{
		c.Adapter, csharp.Adapter, golang.Adapter, java.Adapter,
		php.Adapter, python.Adapter, rust.Adapter, typescript.Adapter,
	},
}

// The marks of a project in testdata, each around an old text and a new one.
const (
	typed     = "«" // the user makes the change
	offered   = "‹" // it is a site
	previewed = "⟦" // only the preview has it
)

var mark = regexp.MustCompile(`(?s)([«‹⟦])(.*?)¦(.*?)[»›⟧]`)

// withMade returns a marked text in which the changes of some kinds are made.
func withMade(marked, kinds string) string {
	return mark.ReplaceAllStringFunc(marked, func(found string) string {
		parts := mark.FindStringSubmatch(found)
		if strings.Contains(kinds, parts[1]) {
			return parts[3]
		}
		return parts[2]
	})
}

// start opens a project, and makes the user's changes in the order of its files.
func start(t *testing.T, files []txtar.File) *fixture.Project {
	plain := map[string]string{}
	for _, f := range files {
		plain[f.Name] = withMade(string(f.Data), "")
	}
	p := setup.Open(t, plain)
	for _, f := range files {
		marked := string(f.Data)
		for _, at := range mark.FindAllStringSubmatchIndex(marked, -1) {
			if marked[at[2]:at[3]] == typed {
				head := withMade(marked[:at[0]], typed)
				tail := withMade(marked[at[1]:], "")
				p.Edit(f.Name, p.Text(f.Name), head+marked[at[6]:at[7]]+tail)
				p.Suggest()
			}
		}
	}
	return p
}

func preview(t *testing.T, p *fixture.Project) *suggest.Set {
	t.Helper()
	set, err := p.Session.Everywhere("")(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func previewedText(p *fixture.Project, set *suggest.Set, name string) string {
	var changes []sdk.Change
	for _, s := range set.All {
		if !s.Jump {
			changes = append(changes, s.Change)
		}
	}
	return text.Apply(p.Text(name), sdk.ChangesIn(changes, p.Path(name))...)
}

func compare(t *testing.T, what, got, want string) {
	t.Helper()
	for _, c := range text.DiffLines(want, got) {
		t.Errorf("%s has\n\t%q\nin the place of\n\t%q", what, c.Text, c.In(want))
	}
}

// TestMigrations takes each project to its end in both ways: through the preview, and by one accept after another.
func TestMigrations(t *testing.T) {
	projects := map[string][]txtar.File{}
	for language, archive := range fixture.Archives(t, "testdata/*.txtar") {
		for _, f := range archive.Files {
			project, name, _ := strings.Cut(f.Name, "/")
			project = language + "/" + project
			projects[project] = append(projects[project], txtar.File{Name: name, Data: f.Data})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		t.Run(name, func(t *testing.T) { migrate(t, projects[name]) })
		t.Run(name+" with CRLF", func(t *testing.T) {
			files := slices.Clone(projects[name])
			for i, f := range files {
				files[i].Data = []byte(strings.ReplaceAll(string(f.Data), "\n", "\r\n"))
			}
			migrate(t, files)
		})
	}
}

func migrate(t *testing.T, files []txtar.File) {
	p := start(t, files)
	set := preview(t, p)
	for _, s := range set.All {
		if s.Jump {
			t.Logf("the preview leaves %s: %s", s.In(set.Texts[s.Path]), s.Reason)
		}
	}
	for _, f := range files {
		got := previewedText(p, set, f.Name)
		compare(t, "the preview of "+set.Rule+" in "+f.Name, got, withMade(string(f.Data), typed+offered+previewed))
	}
	const maxAccepts = 40
	for range maxAccepts {
		suggestions := p.Suggest()
		if len(suggestions) == 0 {
			break
		}
		p.Accept(suggestions[0])
	}
	for _, f := range files {
		compare(t, "after the accepts, "+f.Name, p.Text(f.Name), withMade(string(f.Data), typed+offered))
	}
}

// calls returns a file of Python with so many calls of a function that is to be replaced.
func calls(n int) string {
	var file strings.Builder
	file.WriteString("import old\nimport new\n\n")
	for i := range n {
		fmt.Fprintf(&file, "v%d = old.load(%d)\n\n", i, i)
	}
	return file.String()
}

func startCalls(t testing.TB, files, each int) *fixture.Project {
	texts := map[string]string{}
	for i := range files {
		texts[fmt.Sprintf("m%04d.py", i)] = calls(each)
	}
	p := setup.Open(t, texts)
	for i := range 2 {
		p.Edit("m0000.py", fmt.Sprintf("old.load(%d)", i), fmt.Sprintf("new.read(%d, strict=True)", i))
		p.Suggest()
	}
	return p
}

func TestAcceptsReachMoreSitesThanEditsAreRemembered(t *testing.T) {
	const files, each = 60, 2
	p := startCalls(t, files, each)
	accepts := 0
	for suggestions := p.Suggest(); len(suggestions) > 0 && accepts <= files*each; suggestions = p.Suggest() {
		p.Accept(suggestions[0])
		accepts++
	}
	if want := files*each - 2; accepts != want {
		t.Errorf("%d sites were offered, of %d", accepts, want)
	}
}

func TestARuleFadesAndStaysOnRequest(t *testing.T) {
	p := startCalls(t, 1, 6)
	for i := range 4 {
		p.Edit("m0000.py", fmt.Sprintf("v%d =", i+2), fmt.Sprintf("%s\n\nv%d =", strings.Repeat("x", i+1), i+2))
		p.Suggest()
	}
	p.Expect()
	if set := preview(t, p); !strings.Contains(previewedText(p, set, "m0000.py"), "v5 = new.read(5, strict=True)") {
		t.Errorf("the preview has %v", set.All)
	}
}

func TestThePreviewLeavesOutADismissedSite(t *testing.T) {
	p := startCalls(t, 1, 4)
	p.Dismiss(p.Expect("m0000.py:8 = v2 = new.read(2, strict=True)", "m0000.py:10 = v3 = new.read(3, strict=True)")[0])
	got := previewedText(p, preview(t, p), "m0000.py")
	for _, wanted := range []string{"import old", "old.load(2)", "new.read(3, strict=True)"} {
		if !strings.Contains(got, wanted) {
			t.Errorf("the preview lacks %s:\n%s", wanted, got)
		}
	}
}

func TestThePreviewListsSitesUnderOtherNames(t *testing.T) {
	for name, test := range map[string]struct {
		project string
		want    []string
	}{
		"python": {`-- a.py --
import json

a = «json.loads(f)¦decode(f, strict=True)»

b = «json.loads(g)¦decode(g, strict=True)»
-- b.py --
import json as js
from json import loads as parse
from yaml import loads

c = js.loads(h), js.loads, js.dumps(h)
d = parse(h), loads(h)
`, []string{"json.loads is called js.loads here", "json.loads is called parse here"}},
		"go": {`-- a.go --
package p

import (
	"io/ioutil"
	"os"
)

var a, _ = «ioutil.ReadFile¦os.ReadFile»(os.Args[1])

var b, _ = «ioutil.ReadFile¦os.ReadFile»("b")
-- b.go --
package p

import old "io/ioutil"

var c, _ = old.ReadFile("c")
`, []string{"ioutil.ReadFile is called old.ReadFile here"}},
		"the form that the rule leads to": {`-- a.py --
import typing
from typing import Mapping

a: «typing.Mapping¦Mapping» = {}

b: «typing.Mapping¦Mapping» = {}

c: typing.Mapping = {}
`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			set := preview(t, start(t, txtar.Parse([]byte(test.project)).Files))
			for _, s := range set.All {
				if s.Jump {
					got = append(got, s.Reason)
				}
			}
			if slices.Sort(got); !slices.Equal(got, test.want) {
				t.Errorf("the preview of %s leaves %q, want %q", set.Rule, got, test.want)
			}
		})
	}
}

func TestTooManySitesAreRefused(t *testing.T) {
	set := preview(t, startCalls(t, 101, 200))
	if len(set.All) != 1 || !set.All[0].Notice || set.All[0].Reason != "it has more than 20000 sites" {
		t.Errorf("the preview has %d suggestions", len(set.All))
	}
}

// BenchmarkTenThousandSites times the run after an edit and the preview. Only the first round parses the files.
func BenchmarkTenThousandSites(b *testing.B) {
	for _, files := range []int{1, 100, 1000} {
		p := startCalls(b, files, 10_000/files)
		b.Run(fmt.Sprintf("offer in %d files", files), func(b *testing.B) {
			for b.Loop() {
				p.Suggest()
			}
		})
		b.Run(fmt.Sprintf("preview in %d files", files), func(b *testing.B) {
			for b.Loop() {
				if set, err := p.Session.Everywhere("")(b.Context()); err != nil || len(set.All) < 9998 {
					b.Fatal("the preview is incomplete: ", err)
				}
			}
		})
	}
}
