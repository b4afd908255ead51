//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/testbed"
)

type repository struct {
	t   *testing.T
	dir string
}

func (r repository) git(args ...string) string {
	r.t.Helper()
	return strings.TrimSpace(testbed.Git(r.t, r.dir, args...))
}

func (r repository) commit(tag, message string, files map[string]string) {
	testbed.Write(r.t, r.dir, files)
	r.git("add", "-A")
	r.git("commit", "-m", message)
	r.git("tag", tag)
}

const hostile = "<script>alert(1)</script>\x1b[2J"

// newRepository has a first commit, a rename in three hunks, a change of a binary file, an edit that nothing follows from, and a merge.
func newRepository(t *testing.T) repository {
	t.Parallel()
	r := repository{t, t.TempDir()}
	r.git("init", "-b", "main")
	source := func(name string) map[string]string {
		return map[string]string{
			"a.go":      "package p\n\nfunc " + name + "() int { return 1 }\n",
			"b é.go":    "\ufeffpackage p\r\n\r\nvar due = " + name + "() // " + hostile + "\r\n",
			"c.go":      "package p\n\nvar late = 2 * " + name + "()",
			"latin1.go": "package p\n\n// caf\xe9 " + strings.ToLower(name) + "\n",
		}
	}
	first := source("Total")
	first["go.mod"], first["logo.png"], first["d.go"] = "module p\n", "\x00\x01", "package p\n\nconst one = 1\n\nconst two = \"b\"\n"
	r.commit("first", "Begin", first)
	r.commit("rename", "Rename "+hostile, source("Sum"))
	r.commit("binary", "Redraw", map[string]string{"logo.png": "\x00\x02"})
	r.git("checkout", "-b", "side")
	r.commit("plain", "Count on", map[string]string{"d.go": "package p\n\nconst one = 1 << 4\n\nconst two = \"zebra\"\n"})
	r.git("checkout", "main")
	r.git("merge", "--no-ff", "-m", "Merge", "side")
	return r
}

func TestReplayShowsOneCommitAndTouchesNothing(t *testing.T) {
	r := newRepository(t)
	testbed.Write(t, r.dir, map[string]string{"a.go": "unsaved work"})
	status := r.git("status", "--porcelain")
	out, stderr, code := run(t, r.dir, "replay", "rename")
	contains(t, out+stderr, "1/3 the author edits", "3/3 the author edits", ": right", "+ func Sum() int", "ensue is silent", "1 file.")
	if !strings.HasSuffix(out, "\nensue would have made 2 of your 3 edits.\n") || strings.Contains(out, "accept1") {
		t.Errorf("it ends in no sentence:\n%s", out)
	}
	if work, _ := os.ReadFile(filepath.Join(r.dir, "a.go")); code != 0 || r.git("status", "--porcelain") != status || string(work) != "unsaved work" {
		t.Errorf("status %d, and the work tree is now\n%s", code, r.git("status"))
	}
	if strings.Contains(out, "\x1b") {
		t.Error("a control character of the commit reaches the terminal")
	}
}

func TestReplaySaysWhatToTry(t *testing.T) {
	r := newRepository(t)
	out, _, _ := run(t, r.dir, "replay", "plain")
	contains(t, out, "none of your 2 edits: it had nothing to suggest", "Try a commit that renames")

	_, stderr, _ := run(t, r.dir, "replay", "main")
	_, advice, _ := strings.Cut(stderr, "Try the commits that it brought in: ensue ")
	out, _, _ = run(t, r.dir, strings.Fields(advice)...)
	contains(t, out, "accept1", "it is a merge")
}

func TestReplayReachesWhatGitTrackedAndKeepsSecretsFromItsPage(t *testing.T) {
	t.Parallel()
	r := repository{t, t.TempDir()}
	r.git("init", "-b", "main")
	version := func(name string) map[string]string {
		return map[string]string{
			"a.py":            "def " + name + "():\n    return 1\n",
			"build/b.py":      "from a import " + name + "\n",
			"plans [1]/c.py":  "from a import " + name + " # hunter2\n",
			"Credentials.YML": name + ": hunter2\n",
		}
	}
	r.commit("first", "Begin", version("total"))
	r.commit("ignore", "Ignore", map[string]string{".gitignore": "build/\n"})
	r.commit("rename", "Rename", version("summed"))
	testbed.Write(t, r.dir, map[string]string{".ensue.toml": `exclude = ["plans*/"]`})
	page := filepath.Join(t.TempDir(), "report.html")
	out, stderr, _ := run(t, r.dir, "replay", "--mode", "paper", "--html", page, "rename")
	html, err := os.ReadFile(page)
	must(t, err)
	contains(t, string(html), "Credentials.YML", "Its lines are withheld", "ensue suggests <b>build/b.py:1</b>")
	if strings.Contains(string(html), "hunter2") {
		t.Errorf("the page holds a secret:\n%s%s", out, stderr)
	}
}

func TestReplayScoresARange(t *testing.T) {
	r := newRepository(t)
	page := filepath.Join(t.TempDir(), "report.html")
	out, stderr, code := run(t, "", "replay", "--repo", r.dir, "--format", "json", "--html", page, "first..main")
	if code != 0 {
		t.Fatal(stderr)
	}
	for path, want := range map[string]string{
		`reports.#.mode`: `["live","paper"]`,
		`reports.0.languages.#(language=="all").[commits,steps,accept1,precision,noise,cross_file]|@ugly`: `[2,3,66.7,100,0,66.7]`,
		`reports.0.languages.0.language`:                      `"go"`,
		`reports.0.sources.#(source=="rename").right`:         `100`,
		`reports.0.misses|@ugly`:                              `[{"kind":"silent before a replacement","count":1}]`,
		`reports.0.skipped.#.kind`:                            `["it changes no text file in place","it is a merge"]`,
		`reports.1.languages.#(language=="all").accept1_of10`: `66.7`,
	} {
		if got := gjson.Get(out, path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	html, err := os.ReadFile(page)
	must(t, err)
	if contains(t, string(html), "&lt;script&gt;", "66.7"); strings.Contains(string(html), "<script") || strings.Contains(string(html), "http:") {
		t.Error("the page runs or loads something")
	}
	out, _, _ = run(t, r.dir, "replay", "--misses", "--mode", "live", "first..main")
	contains(t, out, "silent before a replacement: 1", "the author edits d.go")
}

func TestReplayWithAServer(t *testing.T) {
	testbed.Need(t, "gopls")
	r := newRepository(t)
	out, stderr, _ := run(t, r.dir, "replay", "--format", "json", "rename", "--", "gopls")
	if got := gjson.Get(out, "reports.0.languages.0.[failed,accept1]").Raw; got != "[0,100]" {
		t.Errorf("got %s\n%s", got, stderr)
	}
}

func TestReplayReadsAListAsUsersSaveIt(t *testing.T) {
	r := newRepository(t)
	clones := t.TempDir()
	r.git("clone", "--bare", ".", filepath.Join(clones, "owner", "name.git"))
	testbed.Write(t, clones, map[string]string{"list.tsv": "\ufeffCommit\trepo\tlanguage\r\nrename \towner/name\tGo\r\n\r\n  \r\n" + strings.Repeat("0", 40) + "\towner/name\r\n"})
	out, stderr, _ := run(t, clones, "replay", "--mode", "live", "--commits", "list.tsv", "--clones", ".")
	contains(t, strings.Join(strings.Fields(out+stderr), " "), "go 1 2 0 100.0", "the clone does not have it 1")
}

func TestReplayNamesWhatIsWrong(t *testing.T) {
	r := newRepository(t)
	shallow := filepath.Join(t.TempDir(), "shallow")
	r.git("clone", "--depth", "1", "--branch", "rename", "file://"+r.dir, shallow)
	blob := r.git("rev-parse", "first:d.go")
	must(t, os.Remove(filepath.Join(r.dir, ".git", "objects", blob[:2], blob[2:])))
	for _, c := range []struct{ dir, args, message string }{
		{r.dir, "nonsense", `no revision "nonsense"`},
		{r.dir, "main..main", "names no commit"},
		{r.dir, "first", "it is the first commit"},
		{r.dir, "main", "it is a merge"},
		{r.dir, "binary", "no text file"},
		{r.dir, "plain", "lacks the content"},
		{r.dir, "--max-hunks 2 rename", "--max-hunks"},
		{r.dir, "rename -- no-such-server", "no-such-server"},
		{r.dir, "rename -- false", "the language server"},
		{r.dir, "--commits a.go", `name one of them "commit"`},
		{shallow, "HEAD", "git fetch --deepen"},
		{shallow, "HEAD~3", "git fetch --unshallow"},
		{t.TempDir(), "HEAD", "not a git repository"},
	} {
		_, stderr, code := run(t, c.dir, append([]string{"replay"}, strings.Fields(c.args)...)...)
		if contains(t, stderr, c.message); code != 1 {
			t.Errorf("%s: status %d", c.args, code)
		}
	}
	// A blob that the commit does not change may be missing.
	if _, stderr, code := run(t, r.dir, "replay", "rename"); code != 0 {
		t.Error(stderr)
	}
}
