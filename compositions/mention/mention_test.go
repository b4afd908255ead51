package mention_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/compositions/mention"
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

var setup = fixture.Setup{
	Compositions: []sdk.Composition{mention.Composition},
	Adapters: []sdk.Adapter{
		c.Adapter, csharp.Adapter, golang.Adapter, java.Adapter, php.Adapter, python.Adapter, rust.Adapter,
		typescript.Adapter,
	},
	Windows: true,
}

func TestScenarios(t *testing.T) { setup.Play(t, "testdata/*.txtar") }

// renamed returns a project in which a constant has just been renamed, that some manuals mention so many times each.
func renamed(t testing.TB, manuals, mentions int) *fixture.Project {
	files := map[string]string{"conf.py": "MAX_ITEMS = 3\n"}
	for i := range manuals {
		files[fmt.Sprintf("docs/page%d.md", i)] = strings.Repeat("See `MAX_ITEMS`.\n\n", mentions)
	}
	p := setup.Open(t, files)
	p.Edit("conf.py", "MAX_ITEMS", "ITEM_LIMIT")
	return p
}

func TestMentionsPastTheLimitAreRefused(t *testing.T) {
	if got := renamed(t, 1, mention.MaxMentions).Suggest(); len(got) != mention.MaxMentions {
		t.Errorf("got %d suggestions at the limit", len(got))
	}
	for _, size := range [][2]int{{1, mention.MaxMentions + 1}, {1, 10_000}, {250, 1}} {
		got := renamed(t, size[0], size[1]).Suggest()
		if len(got) != 1 || !got[0].Notice || !strings.Contains(got[0].Reason, "over 200") {
			t.Errorf("got %d suggestions for %d manuals with %d mentions, and want one notice", len(got), size[0], size[1])
		}
	}
}

func TestARenameByTheServerIsFollowedWhileItStands(t *testing.T) {
	const use = "from conf import MAX_ITEMS\n\nprint(MAX_ITEMS)\n"
	files := map[string]string{"conf.py": "MAX_ITEMS = 3\n", "main.py": use, "README.md": "Set `MAX_ITEMS`.\n"}
	p := setup.Open(t, files)
	// The first file that a server changes need not be the one with the declaration.
	for i, name := range []string{"main.py", "conf.py"} {
		before := p.Text(name)
		after := strings.ReplaceAll(before, "MAX_ITEMS", "ITEM_LIMIT")
		changes := []text.Change{text.Between(before, after)}
		p.Session.Expect(p.Path(name), before, changes, false)
		if i == 0 && !p.Session.Renamed(p.Path(name), before, changes) {
			t.Fatal("the rename is not understood")
		}
		p.Expect()
		p.Edit(name, before, after)
	}
	p.Expect("README.md:1 = Set `ITEM_LIMIT`.")
	p.Undo()
	p.Undo()
	p.Expect()
}

func BenchmarkManyMentions(b *testing.B) {
	for _, size := range [][2]int{{1, mention.MaxMentions}, {1, 10_000}, {100, 100}, {10_000, 1}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			p := renamed(b, size[0], size[1])
			for b.Loop() {
				p.Suggest()
			}
		})
	}
}
