package bench

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// goProject returns a module with the first packages of Go's own go folder.
func goProject(t testing.TB, lines int) (root string, paths []string) {
	root = newRoot(t)
	testbed.Write(t, root, map[string]string{"go.mod": "module m\n\ngo 1.26\n"})
	return root, copyTree(t, filepath.Join(output(t, "go", "env", "GOROOT"), "src", "go"), filepath.Join(root, "go"), ".go", lines)
}

// BenchmarkRelay follows each key with a request, through two cats and through ensue in turn.
func BenchmarkRelay(b *testing.B) {
	for name, server := range map[string]string{"echo": testbed.Echo(b), "gopls": "gopls"} {
		b.Run(name, func(b *testing.B) {
			root, _ := goProject(b, 10_000)
			eachBuild(b, func(b *testing.B, ensue string) { measureRelay(b, ensue, root, server, name == "echo") })
		})
	}
}

func measureRelay(b *testing.B, ensue, root, server string, hasBulk bool) {
	path := filepath.Join(root, "go", "ast", "ast.go")
	ways := []editorSession{
		start(b, root, "sh", "-c", `cat | "$0" | cat`, server),
		start(b, root, ensue, "--", server),
	}
	must(b, ways[0].Open(path))
	must(b, ways[1].Prepare(b.Context(), path))
	var keys, bulk [2]timings
	ask := func(s editorSession, method string, params any) func() {
		return func() {
			_, err := s.Request(b.Context(), method, params)
			must(b, err)
		}
	}
	ask(ways[0], "textDocument/hover", ways[0].At(path, 0))()
	for key := range 300 {
		for i, s := range ways {
			at := s.At(path, 0)
			s.Change(path, text.Change{Span: text.Span{Start: 3 + key, End: 3 + key}, Text: "x"})
			keys[i].take(ask(s, "textDocument/hover", at))
			time.Sleep(25 * time.Millisecond)
		}
	}
	for i := 0; hasBulk && i < 20; i++ {
		bulk[i%2].take(ask(ways[i%2], "bulk", nil))
	}
	for i, way := range []string{"cats", "ensue"} {
		b.ReportMetric(keys[i].ms(50), way+"-p50-ms")
		b.ReportMetric(keys[i].ms(99), way+"-p99-ms")
		if hasBulk {
			b.ReportMetric(bulk[i].ms(50), way+"-10MB-ms")
		}
	}
}

// BenchmarkScale makes the same renamings in trees of three sizes, with no server.
func BenchmarkScale(b *testing.B) {
	source := filepath.Join(output(b, "go", "env", "GOROOT"), "src")
	for _, size := range []struct {
		name string
		more int
	}{{"20k", 0}, {"100k", 80_000}, {"1M", 980_000}} {
		b.Run(size.name, func(b *testing.B) {
			root, paths := goProject(b, 20_000)
			copyTree(b, source, filepath.Join(root, "more"), ".go", size.more)
			eachBuild(b, func(b *testing.B, ensue string) { measureScale(b, ensue, root, paths) })
		})
	}
}

func measureScale(b *testing.B, ensue, root string, paths []string) {
	var index, suggest, ripgrep timings
	s := start(b, root, ensue)
	index.take(func() { must(b, s.Prepare(b.Context(), paths[0])) })
	for _, r := range renamings(b, paths, 30) {
		s.try(r, func() {
			suggest.take(func() {
				_, err := s.Suggest(b.Context(), relay.SuggestParams{})
				must(b, err)
			})
			ripgrep.take(func() { must(b, exec.Command("rg", "-w", r.name.In(s.Text(r.path)), root).Run()) })
		})
	}
	busy := s.usage()
	time.Sleep(7 * time.Second)
	resting := s.usage()
	time.Sleep(5 * time.Second)
	b.ReportMetric(index.ms(0), "ready-ms")
	b.ReportMetric(suggest.ms(50), "suggest-p50-ms")
	b.ReportMetric(ripgrep.ms(50), "ripgrep-p50-ms")
	b.ReportMetric(float64(busy.megabytes), "busy-MB")
	b.ReportMetric(float64(resting.megabytes), "resting-MB")
	b.ReportMetric(float64((s.usage().ticks-resting.ticks)*msPerTick), "idle-cpu-ms/5s")
}

// BenchmarkFirstSuggestion times from the settling of a renaming until the editor is sent its first suggestion.
func BenchmarkFirstSuggestion(b *testing.B) {
	for _, c := range []struct {
		source, extension string
		server            []string
	}{
		{filepath.Join(output(b, "go", "env", "GOROOT"), "src", "go"), ".go", []string{"gopls"}},
		{filepath.Join(testbed.Root(), ".tools", "python", "lib", "python3.12"), ".py", []string{"pyright-langserver", "--stdio"}},
		{filepath.Join(output(b, "npm", "root", "--global"), "npm", "lib"), ".js", []string{"typescript-language-server", "--stdio"}},
	} {
		b.Run(c.server[0], func(b *testing.B) {
			root := newRoot(b)
			testbed.Write(b, root, map[string]string{"go.mod": "module m\n\ngo 1.26\n"})
			paths := copyTree(b, c.source, filepath.Join(root, "p"), c.extension, 20_000)
			s := start(b, root, append([]string{testbed.Ensue(b), "--"}, c.server...)...)
			var first timings
			tried := renamings(b, paths, 15)
			for _, r := range tried {
				s.try(r, func() {
					ctx, cancel := context.WithTimeout(b.Context(), 3*time.Second)
					defer cancel()
					began := time.Now().Add(session.DefaultSettle)
					_ = s.Await(ctx, func() bool { // a silence counts with its whole wait
						return slices.ContainsFunc(s.Diagnostics()[r.path], func(d gjson.Result) bool { return d.Get("source").Str == "ensue" })
					})
					first = append(first, time.Since(began))
				})
				time.Sleep(500 * time.Millisecond)
			}
			b.ReportMetric(first.ms(50), "p50-ms")
			b.ReportMetric(float64(len(tried)), "edits")
		})
	}
}
