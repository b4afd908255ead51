package workspace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// tempDir also gives the test a home of its own, so that the developer's settings for git change nothing.
func tempDir(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func expectExclusions(t *testing.T, rules *Rules, want map[string]Exclusion) {
	t.Helper()
	for name, exclusion := range want {
		if got := rules.Exclusion(name); got != exclusion {
			t.Errorf("%s: got %q, want %q", name, got, exclusion)
		}
	}
}

func TestTheRulesAgreeWithGitOnRandomIgnoreFiles(t *testing.T) {
	dir := tempDir(t)
	files := map[string]string{}
	for _, folder := range []string{"", "a/", "B/", "a/a/", "a/B/", "a/B/a/", "a/a/B/c/"} {
		for _, name := range []string{"ab", "c.x", "Ab.X", "d ", "#e", "!f", "[g]", "1"} {
			files[folder+name] = ""
		}
	}
	testbed.Write(t, dir, files)
	testbed.Git(t, dir, "init", "-q")
	testbed.Git(t, dir, "add", "a/B/ab", "B/c.x")

	globs := []string{
		"a", "a", "B", "b", "c", "*", "**", "**", "a*", "?**", "*.x", "?b", "[a-c]*", "[!a]*", "[^a]b", "[[:digit:]]",
		`d\ `, "d ", "#e", `\#e`, `\!f`, `\[g]`, "[g", "[]g[]*", `[\d]*`, "{a,B}", "***",
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 150 {
		ignoreFiles := map[string]string{}
		for _, name := range []string{".gitignore", "a/.gitignore", ".git/info/exclude", ".git/global"} {
			ignoreFiles[name] = ""
			for range random.IntN(4) {
				line := pick("", "", "!") + pick("", "", "/") + pick(globs...)
				for random.IntN(3) == 0 {
					line += "/" + pick(globs...)
				}
				ignoreFiles[name] += line + pick("", "", "", "/") + pick("\n", "\r\n")
			}
		}
		settings := fmt.Sprintf("[core]\nexcludesFile = .git/global\nignoreCase = %s\n", pick("false", "false", "true"))
		ignoreFiles[".git/config"] = settings
		testbed.Write(t, dir, ignoreFiles)

		ignored := "\x00" + testbed.Git(t, dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
		rules := NewRules(dir)
		for name := range files {
			want := strings.Contains(ignored, "\x00"+name+"\x00")
			if got := rules.Exclusion(name) == IgnoredByGit; got != want {
				t.Fatalf("%q is ignored: got %v, and git says %v, under %q", name, got, want, ignoreFiles)
			}
		}
	}
}

func TestTheGlobalIgnoreFileCounts(t *testing.T) {
	for name, home := range map[string]map[string]string{
		"default": {".config/git/ignore": "*.private\n"},
		"named":   {".gitconfig": "[core]\nexcludesFile = ~/my ignores\n", "my ignores": "*.private\n"},
		"included": {
			".gitconfig": "[include]\npath = more\n", "more": "[core]\nexcludesfile = ~/list\n", "list": "*.private\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tempDir(t)
			testbed.Write(t, os.Getenv("HOME"), home)
			want := map[string]Exclusion{"sub/db.private": IgnoredByGit, "a.go": ""}
			expectExclusions(t, NewRules(dir), want)
			testbed.Git(t, dir, "init", "-q")
			expectExclusions(t, NewRules(dir), want)
		})
	}
}

func TestALinkedWorktreeAndARootBelowTheTopHaveTheRulesOfTheRepository(t *testing.T) {
	dir := tempDir(t)
	main := filepath.Join(dir, "main")
	testbed.Commit(t, main, map[string]string{
		".gitignore": "/app/local.py\n", ".ensue.toml": `exclude = ["app/plans/"]`, ".ignore": "*.snap\n",
		"app/a.py": "", "app/deep/.ensue.toml": `exclude = ["/b.py"]`,
	})
	testbed.Write(t, main, map[string]string{".git/info/exclude": "notes.py\n"})
	testbed.Git(t, main, "worktree", "add", "-q", "../linked")
	for _, top := range []string{"main", "linked"} {
		expectExclusions(t, NewRules(filepath.Join(dir, top, "app"), "/mine.py"), map[string]Exclusion{
			"a.py": "", "local.py": IgnoredByGit, "notes.py": IgnoredByGit, "plans/x.py": ByProject,
			"x.snap": ByIgnoreFile, "deep/b.py": ByProject, "b.py": "", "mine.py": ByUser, "deep/mine.py": "",
			"../notes.py": IgnoredByGit,
		})
	}
}

func TestSecretsAreKnownByNameAndSourceIsNone(t *testing.T) {
	want := map[string]Exclusion{}
	for name := range strings.FieldsSeq(`
		.env .ENV .Env.Local .env.js prod.env .dev.vars .dev.vars.staging .docker/config.json a/.Docker/Config.json
		credentials credentials.yml config/Credentials.YAML credentials.yml.enc credentials.yml.bak .npmrc~ .credentials
		secrets.ini Secrets.toml app.secrets.json client_secret_42.json dbPasswords.txt api_keys.json secrets.sh
		secrets/db.yaml k8s/Secrets/prod/token credentials/gcp.json .ssh/config .aws/config ID_RSA id_ed25519.pub
		Server.PEM tls.key terraform.tfstate.backup prod.auto.tfvars .cargo/credentials.toml .my.cnf
		service-account.json .config/gh/hosts.yml wp-config.php`) {
		want[name] = Secret
	}
	for name := range strings.FieldsSeq(`
		credentials/chain.go secrets/store.py Secrets/Vault.java credentials/package.json .aws/stack.ts
		id_rsa_utils.py id_ed25519_test.go secrets.py credentials.ts password.go config.env.ts app.key.js
		docs/credentials.md secretary.json config.json docker/config.json environment.yml keys.json`) {
		want[name] = ""
	}
	expectExclusions(t, NewRules(tempDir(t)), want)
}

func TestAGeneratorsNoticeIsToldFromProse(t *testing.T) {
	licence := "/*\n" + strings.Repeat("Licensed under terms that take many lines to state.\n", 30) + "*/\n\n"
	for content, want := range map[string]bool{
		"// Code generated by stringer. DO NOT EDIT.\n\npackage p\n":            true,
		licence + "// Code generated by a tool. DO NOT EDIT.\r\npackage p\r\n":  true,
		"package p\n\n// Code generated by a tool. DO NOT EDIT.\n":              true,
		"# -*- coding: utf-8 -*-\n# Generated by the compiler.  DO NOT EDIT!\n": true,
		"/**\n * Autogenerated by a compiler (0.9)\n *\n * DO NOT EDIT\n */\n":  true,
		"\"\"\"\nThis file was automatically generated.\n\"\"\"\n":              true,
		"// <auto-generated>\n":                                                    true,
		"# Autogenerated by Docgen on Tue Feb  7 2023\n":                           true,
		"/* @generated */\n":                                                       true,
		"# Auto-generated from schema.json\n":                                      true,
		"\"\"\"Auto-generated ids for orders.\"\"\"\n":                             false,
		"\"\"\"Auto-generated ids. Do not change their length.\"\"\"\n":            false,
		"'''\nAutomatically generated from the title, a slug names a page.\n'''\n": false,
		"// Auto-generated file names are unique.\npackage p\n":                    false,
		"package p\n\ntype T struct {\n\t// auto-generated\n\tID int\n}\n":         false,
		"package p\n\nconst top = `\n// Code generated by us. DO NOT EDIT.\n`\n":   false,
		"package p;\n\n@Generated\nclass A {}\n":                                   true,
		"package p;\n\nclass A {\n  @Generated\n  long id;\n}\n":                   false,
	} {
		if got := isGenerated(content); got != want {
			t.Errorf("got %v for %q", got, content)
		}
	}
}

func TestWhatGitTracksIsNotIgnored(t *testing.T) {
	dir := tempDir(t)
	testbed.Commit(t, dir, map[string]string{"build/tool/a.go": "needle"})
	testbed.Write(t, dir, map[string]string{
		".gitignore": "build/\nout/\n", "build/tool/b.go": "needle", "out/c.go": "needle",
	})
	p, _ := warned(t, dir, func(*Workspace) {})
	p.await("build/tool/a.go")
	testbed.Git(t, dir, "add", "-f", "out/c.go")
	p.await("build/tool/a.go out/c.go")
	testbed.Git(t, dir, "rm", "-q", "--cached", "build/tool/a.go")
	p.await("out/c.go")
}

func TestANewRuleHidesAFileThatIsOpen(t *testing.T) {
	dir := tempDir(t)
	testbed.Commit(t, dir, map[string]string{"app/kept.go": "needle"})
	p, _ := warned(t, filepath.Join(dir, "app"), func(*Workspace) {})
	for _, name := range []string{"a.go", "b.go", "c.go"} {
		if err := p.SetBuffer(filepath.Join(p.dir, name), "needle"); err != nil {
			t.Fatal(err)
		}
	}
	testbed.Write(t, dir, map[string]string{".git/info/exclude": "a.go\n"})
	if err := p.SetBuffer(filepath.Join(p.dir, "a.go"), "needle"); err != IgnoredByGit { //nolint:errorlint // exactly
		t.Errorf("the next keystroke gave %v", err)
	}
	testbed.Write(t, dir, map[string]string{".gitignore": "b.go\n", "app/.ignore": "c.go\n"})
	p.await("kept.go")
	testbed.Write(t, dir, map[string]string{".gitignore": ""})
	p.await("b.go kept.go")
}

func TestAFileOutsideTheRootsHasTheRulesOfItsOwnProject(t *testing.T) {
	other := tempDir(t)
	testbed.Commit(t, other, map[string]string{".gitignore": "local.py\n", ".ensue.toml": `exclude = ["plans/"]`})
	p := newProject(t, nil)
	for name, leftOut := range map[string]bool{"src/local.py": true, "plans/a.py": true, "src/a.py": false} {
		if err := p.SetBuffer(filepath.Join(other, name), "needle"); (err != nil) != leftOut {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestANestedCheckoutIsAnotherProject(t *testing.T) {
	dir := tempDir(t)
	testbed.Commit(t, dir, map[string]string{"a.go": "needle", "lib/b.go": "needle"})
	testbed.Git(t, dir, "worktree", "add", "-q", "trees/next")
	testbed.Commit(t, filepath.Join(dir, "clone"), map[string]string{"a.go": "needle", ".git/info/exclude": "c.go"})
	testbed.Write(t, dir, map[string]string{"clone/c.go": "needle"})
	p, _ := warned(t, dir, func(*Workspace) {})
	for near, want := range map[string]string{
		"a.go":            "a.go lib/b.go",
		"trees/next/a.go": "trees/next/a.go trees/next/lib/b.go",
		"clone/a.go":      "clone/a.go",
	} {
		if got := p.holders(sdk.Query{Words: []string{"needle"}, Near: filepath.Join(dir, near)}); got != want {
			t.Errorf("near %s: got %q, want %q", near, got, want)
		}
	}
}
