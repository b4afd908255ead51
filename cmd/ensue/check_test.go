//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/testbed"
)

const (
	declaresTotal = "package shop\n\nfunc Total(n int) int { return n }\n"
	declaresSum   = "package shop\n\nfunc Sum(n int) int { return n }\n"
	callsTotal    = "package shop\n\nvar due = Total(1)\n"
	callsSum      = "package shop\n\nvar due = Sum(1)\n"
)

// halfRenamed returns a repository in whose work tree Total is renamed to Sum, but not in cart.go or the other files.
func halfRenamed(t *testing.T, others map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{"go.mod": "module example.com/shop\n\ngo 1.22\n", "cart.go": callsTotal})
	testbed.Write(t, dir, others)
	testbed.Commit(t, dir, map[string]string{"price.go": declaresTotal})
	testbed.Write(t, dir, map[string]string{"price.go": declaresSum})
	return dir
}

// runCheck runs the command without the race detector, under which each start would take seconds.
func runCheck(t *testing.T, dir string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.Command(testbed.PlainEnsue(t), append([]string{"check"}, args...)...)
	cmd.Dir = dir
	cmd.Stdout = &out
	cmd.Stderr = &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// expectFindings holds the findings, each as "path:line text", and the exit status against those that are wanted.
func expectFindings(t *testing.T, dir string, args []string, want ...string) {
	t.Helper()
	out, stderr, status := runCheck(t, dir, append([]string{"--format", "json"}, args...)...)
	var got []string
	for _, f := range gjson.Get(out, "findings").Array() {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Get("path"), f.Get("range.start.line").Int()+1, f.Get("newText")))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || status != min(len(want), 1) || !gjson.Get(out, "findings").IsArray() {
		t.Errorf("check %q has status %d and finds\n%q\nwant\n%q\n%s", args, status, got, want, stderr)
	}
}

func expectRefusal(t *testing.T, dir string, args []string, words ...string) {
	t.Helper()
	out, stderr, status := runCheck(t, dir, args...)
	if status != 2 || out != "" || strings.Count(stderr, "\n") != 1 {
		t.Errorf("check %q has status %d, and prints %q and %q", args, status, out, stderr)
	}
	contains(t, stderr, words...)
}

func expectFile(t *testing.T, dir, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
		t.Errorf("%s is %q, want %q: %v", name, got, want, err)
	}
}

func TestCheckReadsEveryFormOfAChange(t *testing.T) {
	t.Parallel()
	const forgotten = "cart.go:3 Sum"
	dir := halfRenamed(t, map[string]string{"sub/notes.txt": "notes\n"})
	out, _, status := run(t, filepath.Join(dir, "sub"), "check")
	contains(t, out, "Total was renamed to Sum in price.go:3\n  cart.go:3\n", "- var due = Total(1)", "+ var due = Sum(1)")
	if status != 1 {
		t.Errorf("the status is %d", status)
	}
	expectFindings(t, dir, []string{"--staged"})

	// What is mended only in the work tree is still missing from the index, and an untracked file is no part of it.
	testbed.Git(t, dir, "add", "price.go")
	testbed.Write(t, dir, map[string]string{"cart.go": callsSum, "new.go": "package shop\n\nvar late = Total(2)\n"})
	expectFindings(t, dir, []string{"--staged"}, forgotten)
	expectFindings(t, dir, nil, "new.go:3 Sum")

	must(t, os.Remove(filepath.Join(dir, "new.go")))
	testbed.Git(t, dir, "commit", "-m", "half")
	testbed.Commit(t, dir, map[string]string{"cart.go": callsSum})
	expectFindings(t, dir, []string{"HEAD~"}, forgotten)
	expectFindings(t, dir, []string{"HEAD~2..HEAD"})
}

func TestCheckFollowsEveryEditOfALargeChange(t *testing.T) {
	t.Parallel()
	const functions = 30
	version := func(declaration string) (files map[string]string) {
		files = map[string]string{}
		for i := range functions {
			files[fmt.Sprintf("m%02d.py", i)] = strings.ReplaceAll(declaration, "N", fmt.Sprint(i))
		}
		return files
	}
	dir := t.TempDir()
	testbed.Commit(t, dir, version("def load_N(a):\n    return a\n\n\nprint(load_N(1))\n"))
	testbed.Write(t, dir, version("def read_N(a):\n    return a\n\n\nprint(load_N(1))\n"))
	var want []string
	for i := range functions {
		want = append(want, fmt.Sprintf("m%02d.py:5 read_%d", i, i))
	}
	expectFindings(t, dir, nil, want...)
}

func TestCheckSwapsOnlyTheArgumentsThatAreLeft(t *testing.T) {
	t.Parallel()
	const callers = 40
	dir := t.TempDir()
	before := map[string]string{"z.py": "def pay(amount, payee):\n    return payee, amount\n"}
	after := map[string]string{"z.py": "def pay(payee, amount):\n    return payee, amount\n"}
	for i := range callers {
		name := fmt.Sprintf("c%02d.py", i)
		before[name] = fmt.Sprintf("from z import pay\n\npay(%d, 'to %d')\n", i, i)
		after[name] = fmt.Sprintf("from z import pay\n\npay('to %d', %d)\n", i, i)
	}
	testbed.Commit(t, dir, before)
	finished := after["c17.py"]
	delete(after, "c17.py")
	testbed.Write(t, dir, after)
	if _, stderr, status := runCheck(t, dir, "--fix"); status != 0 {
		t.Errorf("the status is %d: %s", status, stderr)
	}
	after["c17.py"] = finished
	for name, content := range after {
		expectFile(t, dir, name, content)
	}
}

func TestCheckFollowsAFileThatWasMovedWithoutGit(t *testing.T) {
	t.Parallel()
	const body = " {\n    int size() { return 0; }\n\n    int weight() { return 1; }\n}\n"
	dir := t.TempDir()
	const shop = "class Shop {\n    Cart c;\n}\n"
	testbed.Commit(t, dir, map[string]string{"Cart.java": "class Cart" + body, "Shop.java": shop})
	must(t, os.Remove(filepath.Join(dir, "Cart.java")))
	testbed.Write(t, dir, map[string]string{"Basket.java": "class Basket" + body})
	expectFindings(t, dir, nil, "Shop.java:2 Basket")
}

func TestCheckAsksTheServer(t *testing.T) {
	testbed.Need(t, "gopls")
	t.Parallel()
	dir := halfRenamed(t, nil)
	out, stderr, _ := runCheck(t, dir, "--format", "json", "--", "gopls")
	// Syntax alone is not so sure.
	if f := gjson.Get(out, "findings"); len(f.Array()) != 1 || f.Get("0.confidence").Num < 0.95 {
		t.Errorf("%s%s", out, stderr)
	}
	if _, stderr, status := runCheck(t, dir, "--", "no-such-server"); status != 2 {
		t.Errorf("without its server the status is %d: %s", status, stderr)
	}
}

func TestACommentSilencesItsLine(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, map[string]string{"cart.go": "package shop\n\nvar a = Total(1)\nvar b = Total(2)\n"})
	silenced := "package shop\n\nvar a = Total(1) // ensue:ignore\nvar b = Total(2)\n"
	testbed.Write(t, dir, map[string]string{"cart.go": silenced})
	expectFindings(t, dir, nil, "cart.go:4 Sum")
}

// oddFiles use the old name, and are saved or named in the ways that break tools.
var oddFiles = map[string]string{
	"windows.go":           "\ufeffpackage shop\r\n\r\nvar é, _ = \"😀\", Total(2)\r\n",
	"open end.go":          "package shop\n\nvar b = Total(3)",
	"é\x1b[2J \"[a](b).go": "package shop\n\nvar c = Total(4) // \x1b[2J\u202e\u009b\n",
}

func expectOddFilesFixed(t *testing.T, dir string) {
	t.Helper()
	for name, content := range oddFiles {
		expectFile(t, dir, name, strings.Replace(content, "Total", "Sum", 1))
	}
}

func TestEachFormatKeepsPathsAndSourceAsTextAndNamesNoSecret(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, oddFiles)
	testbed.Write(t, dir, map[string]string{".env": "KEY=Total hunter2\n", ".env.go": callsTotal})
	written := map[string]string{}
	for _, format := range []string{"text", "json", "sarif", "patch"} {
		out, stderr, _ := runCheck(t, dir, "--format", format)
		written[format] = out
		if format != "patch" && strings.ContainsAny(out+stderr, "\x1b\u202e\u009b") {
			t.Errorf("%s can steer a terminal: %q", format, out+stderr)
		}
		if strings.Contains(out+stderr, ".env") {
			t.Errorf("%s names a secret file: %s", format, out+stderr)
		}
	}
	contains(t, written["json"], `{"path":"windows.go","range":{"start":{"line":2,"character":17},`+
		`"end":{"line":2,"character":22}},"newText":"Sum","kind":"deduction"`)
	contains(t, written["sarif"], `"version":"2.1.0"`, `"uri":"open%20end.go"`,
		`"region":{"endColumn":23,"endLine":3,"startColumn":18,"startLine":3}`)

	patch := filepath.Join(t.TempDir(), "patch")
	must(t, os.WriteFile(patch, []byte(written["patch"]), 0o600))
	testbed.Git(t, dir, "apply", patch)
	expectOddFilesFixed(t, dir)
}

func TestFixKeepsModesAndLineEnds(t *testing.T) {
	t.Parallel()
	dir := halfRenamed(t, oddFiles)
	must(t, os.Chmod(filepath.Join(dir, "cart.go"), 0o751))
	out, _, status := runCheck(t, dir, "--fix")
	contains(t, out, "Fixed 4 places.")
	expectOddFilesFixed(t, dir)
	info, err := os.Stat(filepath.Join(dir, "cart.go"))
	if err != nil || info.Mode() != 0o751 || status != 0 {
		t.Errorf("the status is %d, and the file is %v: %v", status, info, err)
	}
	if left := testbed.Git(t, dir, "ls-files", "--others"); left != "" {
		t.Errorf("these files were left behind: %s", left)
	}
}

func TestFixLeavesGuessesAndUnstagedChangesAlone(t *testing.T) {
	t.Parallel()
	const other, edited = "package shop\n\nvar b = Total(2)\n", callsTotal + "\nvar unstaged = 1\n"
	const mention = "package shop\n\n// Prices come from Total(n).\nvar c = 3\n"
	dir := halfRenamed(t, map[string]string{"other.go": other, "mention.go": mention})
	testbed.Git(t, dir, "add", "price.go")
	testbed.Write(t, dir, map[string]string{"cart.go": edited})
	out, stderr, status := runCheck(t, dir, "--staged", "--fix", "--threshold", "0.001")
	contains(t, out+stderr, "cart.go is not fixed: it has unstaged changes", "not staged yet")
	expectFile(t, dir, "cart.go", edited)
	expectFile(t, dir, "mention.go", mention)
	expectFile(t, dir, "other.go", strings.Replace(other, "Total", "Sum", 1))
	if status != 1 {
		t.Errorf("the status is %d", status)
	}
}

func TestCheckIsSilentWhereNothingIsUndone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testbed.Git(t, dir, "init")
	testbed.Write(t, dir, map[string]string{"price.go": declaresTotal, "cart.go": callsTotal, "logo.png": "\x89\x00Total"})
	expectFindings(t, dir, nil) // there is no commit yet
	id := strings.TrimSpace(testbed.Commit(t, dir, nil))
	out, stderr, status := runCheck(t, dir)
	if out != "" || status != 0 || !strings.Contains(stderr, "no change") {
		t.Errorf("an empty change has status %d, and prints %q and %q", status, out, stderr)
	}

	// A submodule is another project, and neither it nor a binary file has lines.
	testbed.Commit(t, filepath.Join(dir, "module"), map[string]string{"cart.go": callsTotal})
	testbed.Git(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+id+",module")
	testbed.Write(t, dir, map[string]string{"price.go": declaresSum, "cart.go": callsSum, "logo.png": "\x89\x00Sum"})
	if out, stderr, status := runCheck(t, dir); out+stderr != "" || status != 0 {
		t.Errorf("a finished change has status %d, and prints %q and %q", status, out, stderr)
	}
}

func TestCheckSaysWhyItCannotCheck(t *testing.T) {
	t.Parallel()
	expectRefusal(t, t.TempDir(), nil, "needs a git repository")

	dir := halfRenamed(t, nil)
	testbed.Git(t, dir, "commit", "-am", "ours")
	expectRefusal(t, dir, []string{"nowhere"}, `no commit "nowhere"`)
	shallow := filepath.Join(t.TempDir(), "clone")
	testbed.Git(t, dir, "clone", "--depth=1", "file://"+dir, shallow)
	expectRefusal(t, shallow, []string{"HEAD"}, "shallow", "--deepen")
	expectRefusal(t, shallow, []string{"HEAD~3..HEAD"}, "shallow", "--unshallow")

	testbed.Git(t, dir, "checkout", "-b", "theirs", "HEAD~")
	testbed.Commit(t, dir, map[string]string{"price.go": strings.Replace(declaresTotal, "Total", "Price", 1)})
	for _, operation := range []string{"rebase", "merge"} {
		cmd := exec.Command("git", "-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com", operation, "@{-1}")
		if cmd.Run() == nil {
			t.Fatalf("the %s has no conflict", operation)
		}
		expectRefusal(t, dir, nil, "a "+operation+" is in progress", "price.go")
		testbed.Git(t, dir, "add", "price.go")
		expectRefusal(t, dir, []string{"--staged"}, "price.go:3 has conflict markers")
		testbed.Git(t, dir, operation, "--abort")
	}
}

func TestCheckRefusesAChangePastItsLimit(t *testing.T) {
	t.Parallel()
	var before, after strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&before, "line %d\nold%d\n", i, i)
		fmt.Fprintf(&after, "line %d\nnew%d\n", i, i)
	}
	dir := t.TempDir()
	testbed.Commit(t, dir, map[string]string{"list.txt": before.String()})
	testbed.Write(t, dir, map[string]string{"list.txt": after.String()})
	expectRefusal(t, dir, nil, "over 1000 hunks")
}

func TestCheckGuessesAtWhatIsLeftOver(t *testing.T) {
	t.Parallel()
	const helper = "function trimmed(name) {\n  return name.trim();\n}\n\n"
	const before = "export function greet(name) {\n  return 'Hello, ' + trimmed(name);\n}\n"
	const after = "export function greet(name) {\n  return 'Hello, ' + name;\n}\n"
	dir := t.TempDir()
	testbed.Commit(t, dir, map[string]string{"greet.js": helper + before})
	testbed.Write(t, dir, map[string]string{"greet.js": helper + after})
	patch, _, _ := runCheck(t, dir, "--format", "patch", "--threshold", "0.001")
	contains(t, patch, "-function trimmed(name) {\n-  return name.trim();\n-}\n-\n")

	testbed.Write(t, dir, map[string]string{"greet.js": after})
	expectFindings(t, dir, nil)
}

func TestCheckNotesATakenNameOnlyIfUsesAreLeft(t *testing.T) {
	t.Parallel()
	const before = "def f(total):\n    part = 1\n    return total + part\n"
	dir := t.TempDir()
	testbed.Commit(t, dir, map[string]string{"a.py": before})
	testbed.Write(t, dir, map[string]string{"a.py": strings.Replace(before, "part", "total", 1)})
	_, stderr, _ := runCheck(t, dir)
	contains(t, stderr, "part is not renamed to total elsewhere")

	testbed.Write(t, dir, map[string]string{"a.py": strings.ReplaceAll(before, "part", "total")})
	if out, stderr, status := runCheck(t, dir); out+stderr != "" || status != 0 {
		t.Errorf("the finished change has status %d, and prints %q and %q", status, out, stderr)
	}
}
