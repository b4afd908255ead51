package bench

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	ghostFiles = 12 // in how many files a line is typed
	keyGap     = 20 * time.Millisecond
	// idleBeforeMeasuring lets ensue give back the memory that it needed only for a while.
	idleBeforeMeasuring = 7 * time.Second
)

// BenchmarkGhostText types lines into Go's own source and asks for ghost text after every key. A time runs from the
// key to the answer. The memory is compared with that of an ensue whose editor shows no ghost text.
func BenchmarkGhostText(b *testing.B) {
	source := filepath.Join(output(b, "go", "env", "GOROOT"), "src")
	for _, size := range []struct {
		name string
		more int
	}{{"20k", 0}, {"1M", 980_000}} {
		b.Run(size.name, func(b *testing.B) {
			root, paths := goProject(b, 20_000)
			paths = append(paths, copyTree(b, source, filepath.Join(root, "more"), ".go", size.more)...)
			_, _, without := typeLines(b, root, paths, editor.Capabilities)
			times, shown, with := typeLines(b, root, paths, editor.GhostCapabilities)
			b.ReportMetric(times.ms(50), "p50-ms")
			b.ReportMetric(times.ms(95), "p95-ms")
			b.ReportMetric(100*float64(shown)/float64(len(times)), "shown-%")
			b.ReportMetric(float64(with-without), "more-MB")
		})
	}
}

func typeLines(b *testing.B, root string, paths []string, capabilities string) (times timings, shown, megabytes int) {
	cmd := exec.Command(testbed.Ensue(b))
	to, _ := cmd.StdinPipe()
	from, _ := cmd.StdoutPipe()
	must(b, cmd.Start())
	s := editorSession{editor.Attach(to, from, root), b, cmd.Process.Pid}
	defer func() {
		s.Quit()
		_ = cmd.Wait()
	}()
	must(b, s.Initialize(b.Context(), capabilities, "{}"))

	for i := range ghostFiles {
		path := paths[i*len(paths)/ghostFiles]
		must(b, s.Prepare(b.Context(), path))
		// A line from the middle of the file is typed again further down.
		content := s.Text(path)
		line := text.LineAt(content, len(content)/2).In(content)
		cursor := text.LineStart(content, len(content)*3/4)
		s.Change(path, text.Change{Span: text.Span{Start: cursor, End: cursor}, Text: "\n"})
		for _, key := range strings.TrimSuffix(line, "\n") {
			time.Sleep(keyGap)
			times.take(func() {
				s.Change(path, text.Change{Span: text.Span{Start: cursor, End: cursor}, Text: string(key)})
				cursor += len(string(key))
				if capabilities == editor.GhostCapabilities {
					ghost, err := s.GhostText(b.Context(), path, cursor, false)
					must(b, err)
					shown += min(len(ghost.Text), 1)
				}
			})
		}
	}
	time.Sleep(idleBeforeMeasuring)
	return times, shown, s.usage().megabytes
}
