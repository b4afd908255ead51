package syntax

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestAnEarlierTreeChangesNothing(t *testing.T) {
	for path, language := range map[string]*sitter.Language{
		"reuse.go": golang.GetLanguage(), "../../models/train/fit.py": python.GetLanguage(),
		"../../core/setup/vscode/test/workbench.mjs": javascript.GetLanguage(),
	} {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		key, lines, random := fileKey{language, path}, text.SplitLines(string(content)), rand.New(rand.NewPCG(1, 2))
		for range 40 {
			at := random.IntN(len(lines))
			next := slices.Replace(slices.Clone(lines), at, at+random.IntN(2), []string{"", "  " + lines[at], lines[random.IntN(len(lines))]}[random.IntN(3)])
			source := strings.Join(next, "")
			reused, err := parseTree(key, source)
			fresh, _ := parseFrom(language, nil, source)
			if err != nil || listed(copyTree(language, reused.RootNode())) != listed(copyTree(language, fresh.RootNode())) {
				t.Fatalf("the trees differ, with the error %v, for\n%s", err, source)
			}
			if !fresh.RootNode().HasError() {
				lines = next
			}
		}
		if !kept.Contains(key) {
			t.Errorf("no tree of %s was kept", path)
		}
	}
}
