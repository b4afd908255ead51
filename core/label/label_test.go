package label

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// parse calls the adapters in this process. The tests of cmd/ensue go through their plugins.
func parse(_ context.Context, path, content string) *sdk.File {
	for _, a := range []sdk.Adapter{golang.Adapter, java.Adapter, python.Adapter, typescript.Adapter} {
		if slices.Contains(a.Extensions, filepath.Ext(path)) {
			facts, _ := a.Parse(path, content, false)
			return &sdk.File{Path: path, Text: content, Language: &a.Language, Facts: facts}
		}
	}
	return &sdk.File{Path: path, Text: content, Language: &sdk.Language{}, Facts: &sdk.Facts{}}
}

// describe gives a line for each hunk: its place, and each label with its attributes and its parent's place.
func describe(r Result) string {
	var b strings.Builder
	for _, h := range r.Hunks {
		var said []string
		for _, l := range r.byHunk()[h.ID] {
			a := l.Attributes
			words := text.Squeeze(strings.Join([]string{string(l.Type), a.Kind, a.Name, a.Old, a.New}, " "))
			if l.Parent > 0 {
				words += " < " + r.Hunks[r.Labels[l.Parent-1].Hunk-1].Where()
			}
			said = append(said, words)
		}
		fmt.Fprintln(&b, strings.TrimSpace(h.Where()+" "+strings.Join(said, "; ")))
	}
	return b.String()
}

// TestChanges takes each archive's files under old/ to those under new/. Its comment is the labels.
func TestChanges(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, saved := range []func(string) string{strings.Clone, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }} {
			sides := map[string]map[string]string{"old": {}, "new": {}}
			for _, f := range archive.Files {
				side, name, _ := strings.Cut(f.Name, "/")
				sides[side][name] = saved(string(f.Data))
			}
			dir := t.TempDir()
			testbed.Commit(t, dir, sides["old"])
			for name := range sides["old"] {
				_ = os.Remove(filepath.Join(dir, name))
			}
			files, err := diffOf(t, dir, testbed.Commit(t, dir, sides["new"]))
			if got := describe(BySyntax(t.Context(), files, parse)); err != nil || got != string(archive.Comment) {
				t.Errorf("%s: %v\n%s", path, err, got)
			}
		}
	}
	if len(paths) == 0 {
		t.Fatal("found no change")
	}
}

func TestAnEditIsLabelledInItsFile(t *testing.T) {
	const head = "package p\r\n\r\n"
	for want, e := range map[string]sdk.Edit{
		"rename":            {Before: "func total(a int) int { return a }\r\n", After: "func sum(a int) int { return a }\r\n"},
		"change of type":    {Before: "var limit int32\r\n", After: "var limit int64\r\n"},
		"change of logging": {Before: "func f() { log.Print(1) }\r\n", After: "func f() { log.Print(1, 2) }\r\n"},
		"edit":              {Before: "func f() int { return 1 }\r\n", After: "func f() int { return 2 }\r\n"},
	} {
		e.Span = text.Span{Start: len(head), End: len(head + e.After)}
		if e.Labels = OfEdit(t.Context(), e, "a.go", head+e.After, parse); e.Noun() != want {
			t.Errorf("%q is a %s, by %v", e.After, e.Noun(), e.Labels)
		}
	}
}

// BenchmarkHunks renames a function throughout files of 20 hunks, a quarter of which change logic too.
func BenchmarkHunks(b *testing.B) {
	for _, hunks := range []int{1000, 3000, 10000} {
		var files []git.FileDiff
		for n := range hunks / 20 {
			f := git.FileDiff{Path: fmt.Sprint("f", n, ".go"), Whole: true, Before: "package p\n", After: "package p\n"}
			for i := range 20 {
				head := fmt.Sprintf("\nfunc f%d_%d(a int) int {\n", n, i)
				old, now := fmt.Sprintf("\treturn total(a) + %d\n", 20*n+i), fmt.Sprintf("\treturn sum(a) + %d\n", 20*n+i+i%4/3)
				if n+i == 0 {
					head, old, now = "\n\n", "func total(a int) int { return a\n", "func sum(a int) int { return a\n"
				}
				f.Hunks = append(f.Hunks, git.Hunk{
					OldStart: 3 + 4*i, NewStart: 3 + 4*i, Old: []string{old}, New: []string{now},
				})
				f.OldPath, f.Before, f.After = f.Path, f.Before+head+old+"}\n", f.After+head+now+"}\n"
			}
			files = append(files, f)
		}
		b.Run(fmt.Sprint(hunks), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if r := BySyntax(b.Context(), files, parse); len(r.Labels) < hunks {
					b.Fatalf("%d labels", len(r.Labels))
				}
			}
		})
	}
}

func diffOf(t *testing.T, dir, commit string) ([]git.FileDiff, error) {
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		return nil, err
	}
	return repo.Diff(t.Context(), commit+"^", commit)
}
