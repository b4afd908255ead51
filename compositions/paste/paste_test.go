package paste_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/compositions/clone"
	"github.com/ensue-lsp/ensue/compositions/paste"
	"github.com/ensue-lsp/ensue/compositions/rename"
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
	"github.com/ensue-lsp/ensue/plugins/text"
)

// rename and clone are there because they would carry a change in the copy to its source.
var setup = fixture.Setup{
	Compositions: []sdk.Composition{paste.Composition, rename.Composition, clone.Composition},
	Adapters: []sdk.Adapter{
		c.Adapter, csharp.Adapter, golang.Adapter, java.Adapter, php.Adapter, python.Adapter, rust.Adapter,
		typescript.Adapter,
	},
}

// Each file of testdata/*.txtar is one case. Its ⟦lines⟧ are pasted, and each «old|new» is then typed, in order.
// Accepting all that is suggested must make each ‹old|new› and nothing else. A case with none expects silence.
var (
	pasted = regexp.MustCompile(`(?s)⟦(.*?)⟧`)
	typed  = regexp.MustCompile(`«(.*?)\|(.*?)»`)
	marked = regexp.MustCompile(`[«‹](.*?)\|(.*?)[»›]`)
)

func TestACopyIsAdapted(t *testing.T) {
	for _, archive := range fixture.Archives(t, "testdata/*.txtar") {
		for _, f := range archive.Files {
			t.Run(f.Name, func(t *testing.T) { play(t, f.Name, string(f.Data)) })
			t.Run(f.Name+"/crlf", func(t *testing.T) { play(t, f.Name, strings.ReplaceAll(string(f.Data), "\n", "\r\n")) })
		}
	}
}

func play(t *testing.T, name, script string) {
	plain := func(script string) string { return marked.ReplaceAllString(script, "$1") }
	p := setup.Open(t, map[string]string{name: plain(pasted.ReplaceAllString(script, ""))})
	for pasted.MatchString(script) {
		script = strings.Replace(strings.Replace(script, "⟦", "", 1), "⟧", "", 1)
		p.Edit(name, p.Text(name), plain(pasted.ReplaceAllString(script, "")))
	}
	for at := typed.FindStringSubmatchIndex(script); at != nil; at = typed.FindStringSubmatchIndex(script) {
		old, now := script[at[2]:at[3]], script[at[4]:at[5]]
		p.MoveCursor(name, plain(script[:at[0]])+old)
		p.Type(strings.Repeat("\b", len([]rune(old))) + now)
		script = script[:at[0]] + now + script[at[1]:]
	}
	want := marked.ReplaceAllString(script, "$2")
	for range 30 {
		shown := p.Suggest()
		if len(shown) == 0 {
			break
		}
		t.Log(shown[0].Source, shown[0], shown[0].Reason)
		p.Accept(shown[0])
	}
	got := p.Text(name)
	for _, change := range text.DiffLines(got, want) {
		t.Errorf("got %q, want %q", change.In(got), change.Text)
	}
}

const getter = `
def get_width(box):
    width = box.size()
    return width
`

func copyOfGetter(t *testing.T) *fixture.Project {
	p := setup.Open(t, map[string]string{"a.py": getter + "# end\n"})
	p.Edit("a.py", "# end\n", getter+"# end\n")
	return p
}

func TestNothingFollowsFromHalfAName(t *testing.T) {
	p := copyOfGetter(t)
	p.MoveCursor("a.py", "return width\n\ndef get_width")
	for _, key := range "\b\b\b\b\bheigh" {
		p.Type(string(key))
		if shown := p.Pause(); len(shown) > 0 {
			t.Fatalf("%v follows from\n%s", shown, p.Text("a.py"))
		}
	}
	p.Type("t")
	if shown := p.Pause(); len(shown) != 2 {
		t.Errorf("the whole name brings %v", shown)
	}
}

func TestANameOfTheProjectIsWholeThoughALongerWordBeginsLikeIt(t *testing.T) {
	const function = "func Loose() {\n\tsend(Loose{})\n}\n"
	p := setup.Open(t, map[string]string{
		"a.go": "package a\n\n" + function + "\n// end\n",
		"b.go": "package a\n\ntype SixPack struct{}\n",
	})
	p.Edit("a.go", "// end\n", function+"// end\n")
	p.MoveCursor("a.go", "}\n\nfunc Loose")
	p.Type("\b\b\b\b\bSixPack")
	if shown := p.Pause(); len(shown) != 1 || shown[0].String() != "a.go:8 = send(SixPack{})" {
		t.Errorf("got %v", shown)
	}
}

func TestOnlyTheUsesOfARenamedLocalAreDeduced(t *testing.T) {
	p := copyOfGetter(t)
	p.MoveCursor("a.py", "return width\n\ndef get_width(box):\n    width")
	p.Type("\b\b\b\b\bheight")
	shown := p.Expect("a.py:8 = return height", "a.py:6 = def get_height(box):")
	if shown[0].Guess || !shown[1].Guess {
		t.Errorf("got %+v", shown)
	}
}

func TestACopyFromAnotherFileTakesTheNamesInScope(t *testing.T) {
	const lines = "\tif cfg.Port == 0 {\n\t\tcfg.Port = 80\n\t}\n"
	p := setup.Open(t, map[string]string{
		"a.go": "package a\n\ntype Config struct{ Port int }\n\nfunc load(cfg *Config) {\n" + lines + "}\n",
		"b.go": "package a\n\nfunc reset(name string, settings *Config) {\n\tprintln(name)\n}\n",
	})
	p.Edit("b.go", "\tprintln(name)\n", "\tprintln(name)\n"+lines)
	p.Expect("b.go:5 = if settings.Port == 0 {", "b.go:6 = settings.Port = 80")
}

// pasteLarge duplicates a class of about so many lines, and changes one word in the name of the copy.
func pasteLarge(t testing.TB, lines int) *fixture.Project {
	var class strings.Builder
	class.WriteString("class WidthTable:\n")
	for i := range lines/3 - 1 {
		fmt.Fprintf(&class, "    def row%d(self, width):\n        self.total += width * %d\n\n", i, i)
	}
	p := setup.Open(t, map[string]string{"a.py": class.String() + "# end\n"})
	p.Edit("a.py", "# end\n", "# copy\n# end\n")
	p.Edit("a.py", "# end\n", class.String()+"# end\n")
	p.MoveCursor("a.py", "# copy\nclass Width")
	p.Type("\b\b\b\b\bHeight")
	return p
}

func TestAPastePastTheLimitIsRefused(t *testing.T) {
	shown := pasteLarge(t, 5100).Suggest()
	isRefusal := func(s fixture.Suggestion) bool { return s.Notice && strings.Contains(s.Reason, "more than 5000 lines") }
	if len(shown) != 1 || !slices.ContainsFunc(shown, isRefusal) {
		t.Errorf("got %v", shown)
	}
}

// BenchmarkLargePaste measures from the paste to the suggestions, in process.
func BenchmarkLargePaste(b *testing.B) {
	for _, lines := range []int{1000, 5000, 10000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				if len(pasteLarge(b, lines).Suggest()) == 0 {
					b.Fatal("there is neither a suggestion nor a refusal")
				}
			}
		})
	}
}
