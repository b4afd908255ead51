//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func source(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(testbed.Root(), name))
	must(t, err)
	return string(content)
}

// examples returns the blocks of one language in a page.
func examples(t *testing.T, page, language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(source(t, page), -1) {
		blocks = append(blocks, m[1])
	}
	if blocks == nil {
		t.Fatalf("%s has no example in %s", page, language)
	}
	return blocks
}

// follow runs the commands of a page in a folder, which is also the user's home.
func follow(t *testing.T, page, dir string) string { return followWith(t, testbed.Ensue(t), page, dir) }

func followWith(t *testing.T, program, page, dir string) string {
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	must(t, err)
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	sh := exec.Command("sh", "-ec", strings.Join(examples(t, page, "sh"), ""))
	sh.Dir, sh.Env = dir, append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME=", "GOCACHE="+build, "GOMODCACHE="+modules,
		"PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := sh.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", page, err, out)
	}
	return string(out)
}

func TestTheExamplesOfLabelling(t *testing.T) {
	t.Parallel()
	dir, _, _ := renamed(t)
	contains(t, follow(t, "docs/labelling.md", dir), "logic_change: 1 hunk", `"new":"Sum"`)
}

func TestTheExampleOfTheSettings(t *testing.T) {
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{"config.toml": examples(t, "docs/configuration.md", "toml")[0]})
	if s, problems := config.User(filepath.Join(dir, "config.toml")); problems != nil || s.Threshold != 0.6 || len(s.Labels) != 1 {
		t.Errorf("%+v, %v", s, problems)
	}
}

func TestTheExampleOfTheProtocol(t *testing.T) {
	t.Parallel()
	s, request := start(t, testbed.Ensue(t)), gjson.Parse(examples(t, "docs/protocol.md", "json")[0])
	s.rename()
	if answer, err := s.Request(s.ctx, request.Get("method").Str, request.Get("params").Value()); err != nil || answer.Get("suggestions.0.newText").Str != "Sum" {
		t.Errorf("%v: %s", err, answer.Raw)
	}
}

func TestTheDocsQuoteThePluginsThatAreTested(t *testing.T) {
	for page, plugin := range map[string]string{"docs/writing-a-composition.md": "docparams", "docs/writing-an-adapter.md": "adapter"} {
		for _, quoted := range examples(t, page, "go") {
			folder := "plugins/example/" + plugin
			contains(t, text.Squeeze(source(t, folder+"/main.go")+source(t, folder+"/main_test.go")), text.Squeeze(quoted))
		}
	}
}
