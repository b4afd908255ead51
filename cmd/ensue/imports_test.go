package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/ensue-lsp/ensue/"
	rules := []struct{ from, to string }{
		{`^(core/|cmd/ensue$)`, `^(compositions|languages)/|tree-sitter`},
		{`^core/(engine|history|workspace|resolve)$`, `^core/(relay|lsp|jsonrpc|server)|^plugins/(wire|transport)|glsp|grpc|go-plugin`},
		{`^plugins/`, `^(core|compositions|languages|models)/`},
		{`^compositions/`, `^(core|compositions|languages|models)/|^plugins/(wire|transport|syntax)`},
		{`^languages/`, `^(core|compositions|languages|models)/|^plugins/(wire|transport)`},
		{`^cmd/ensue-`, `^core/`},
	}
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	cmd.Dir = testbed.Root()
	listing, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		from, to, covered := regexp.MustCompile(rule.from), regexp.MustCompile(rule.to), false
		for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "")) {
			packages := strings.Fields(line)
			if !from.MatchString(packages[0]) {
				continue
			}
			covered = true
			for _, imported := range packages[1:] {
				if to.MatchString(imported) {
					t.Errorf("%s imports %s", packages[0], imported)
				}
			}
		}
		if !covered {
			t.Errorf("no package matches %s", rule.from)
		}
	}
}
