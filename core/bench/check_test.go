package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// timeCheck runs `ensue check` as a new process, and returns its exit status.
func (t *timings) timeCheck(b *testing.B, root string) int {
	cmd := exec.Command(testbed.Ensue(b), "check", "--format", "json")
	cmd.Dir = root
	var out []byte
	t.take(func() { out, _ = cmd.CombinedOutput() })
	status := cmd.ProcessState.ExitCode()
	if status != 0 && status != 1 {
		b.Fatalf("the check of %s has status %d: %s", root, status, out)
	}
	return status
}

// BenchmarkCheckCommits checks every tenth tuning commit as an uncommitted change.
func BenchmarkCheckCommits(b *testing.B) {
	clones := os.Getenv("CLONES")
	if clones == "" {
		b.Skip("CLONES must name the folder with the clones of the tuning repositories")
	}
	table, err := os.ReadFile(filepath.Join(testbed.Root(), "testdata", "commits", "dev.tsv"))
	must(b, err)
	rows := text.SplitLines(string(table))[1:]
	var all timings
	for i := 0; i < len(rows); i += 10 {
		fields := strings.Fields(rows[i])
		repo, err := git.OpenClone(clones, fields[1])
		must(b, err)
		all.timeCheck(b, uncommitted(b, repo, fields[2]))
	}
	b.ReportMetric(all.ms(50), "p50-ms")
	b.ReportMetric(all.ms(95), "p95-ms")
}

// uncommitted returns a checkout whose HEAD is the parent of a commit, and whose files are those of the commit.
func uncommitted(b *testing.B, repo git.Repo, commit string) string {
	root := newRoot(b)
	objects, err := filepath.Abs(filepath.Join(repo.Dir, "objects"))
	must(b, err)
	testbed.Git(b, root, "init")
	testbed.Write(b, root, map[string]string{".git/objects/info/alternates": objects})
	entries, err := repo.Tree(b.Context(), commit)
	must(b, err)
	must(b, repo.Extract(b.Context(), entries, root))
	testbed.Git(b, root, "reset", "--mixed", commit+"^")
	// Extract leaves out the largest files, which the clone may lack. The commit has not deleted those.
	for _, entry := range entries {
		if _, err := os.Lstat(filepath.Join(root, entry.Path)); err != nil {
			testbed.Git(b, root, "update-index", "--skip-worktree", "--", entry.Path)
		}
	}
	return root
}

// BenchmarkCheckScale checks a half-made rename in a million lines of Go's own source.
func BenchmarkCheckScale(b *testing.B) {
	root, paths := goProject(b, 20_000)
	copyTree(b, filepath.Join(output(b, "go", "env", "GOROOT"), "src"), filepath.Join(root, "more"), ".go", 980_000)
	testbed.Commit(b, root, nil)
	var all timings
	found := 0
	for _, r := range renamings(b, paths, 9) {
		content, err := os.ReadFile(r.path)
		must(b, err)
		renamed := text.Apply(string(content), text.Change{Span: r.name, Text: r.name.In(string(content)) + "Anew"})
		must(b, os.WriteFile(r.path, []byte(renamed), 0o600))
		found += all.timeCheck(b, root)
		must(b, os.WriteFile(r.path, content, 0o600))
	}
	b.ReportMetric(all.ms(50), "p50-ms")
	b.ReportMetric(100*float64(found)/float64(len(all)), "found-%")
}

// BenchmarkCheckHunks checks a rename of many calls, of which the last is left out.
func BenchmarkCheckHunks(b *testing.B) {
	const callsPerFile = 50
	version := func(name string, hunks int) map[string]string {
		files := map[string]string{"lib.py": "def " + name + "(n):\n    return n\n"}
		for i := range hunks {
			path := fmt.Sprintf("m%d.py", i/callsPerFile)
			if files[path] == "" {
				files[path] = "import lib\n"
			}
			files[path] += fmt.Sprintf("\n\ndef f%d():\n    return lib.%s(%d)\n", i, name, i)
		}
		files["last.py"] = "import lib\n\nlib.total(0)\n"
		return files
	}
	for _, hunks := range []int{1000, 3000, 10_000} {
		b.Run(fmt.Sprint(hunks), func(b *testing.B) {
			root := newRoot(b)
			testbed.Commit(b, root, version("total", hunks))
			testbed.Write(b, root, version("amount", hunks))
			var one timings
			if one.timeCheck(b, root) == 0 {
				b.Error("the call that is left was not found")
			}
			b.ReportMetric(one.ms(0), "ms")
		})
	}
}
