package bench

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// typedLines are a block as it is typed. The user pauses after each piece.
var typedLines = []string{
	"\n\t", "limit := ", "len(os.Args)", " * 2", "\n\t", "if limit", " > 10 {", "\n\t\tlimit", " = 10", "\n\t}",
}

// BenchmarkPause types the same blocks into a small and a large file, which are made of Go's own source. It
// asks for suggestions at each pause, and gives the CPU time of ensue and its plugins for a pause and its keys.
func BenchmarkPause(b *testing.B) {
	var functions []string
	for _, name := range []string{"h2_bundle.go", "server.go"} {
		content, err := os.ReadFile(filepath.Join(output(b, "go", "env", "GOROOT"), "src", "net", "http", name))
		must(b, err)
		functions = append(functions, text.SplitLines(string(content[bytes.Index(content, []byte("\nfunc ")):]))...)
	}
	for _, size := range []struct {
		name string
		text string
	}{{"400", fileOf(functions, 400)}, {"14k", fileOf(functions, 14_000)}} {
		b.Run(size.name, func(b *testing.B) {
			root, _ := goProject(b, 10_000)
			testbed.Write(b, root, map[string]string{"typed/typed.go": size.text})
			eachBuild(b, func(b *testing.B, ensue string) {
				measurePauses(b, start(b, root, ensue), filepath.Join(root, "typed", "typed.go"))
			})
		})
	}
}

// fileOf returns a file with the first n lines, and the rest of the function that they end in.
func fileOf(lines []string, n int) string {
	end := n
	for lines[end-1] != "}\n" {
		end++
	}
	return "package typed\n\nimport \"os\"\n\n" + strings.Join(lines[:end], "")
}

func measurePauses(b *testing.B, s editorSession, path string) {
	const blocks = 5
	must(b, s.Prepare(b.Context(), path))
	cursor := 0
	var before usage
	for block := range blocks + 1 {
		if block == 1 { // the first has started the plugins
			before = s.usage()
		}
		// The block goes to the top of the next function.
		cursor += strings.Index(s.Text(path)[cursor:], "\nfunc ")
		cursor += strings.Index(s.Text(path)[cursor:], "{\n") + 1
		for _, piece := range typedLines {
			for _, key := range piece {
				s.Change(path, text.Change{Span: text.Span{Start: cursor, End: cursor}, Text: string(key)})
				cursor++
			}
			_, err := s.Suggest(b.Context(), relay.SuggestParams{TextDocumentPositionParams: s.At(path, cursor)})
			must(b, err)
		}
	}
	after := s.usage()
	b.ReportMetric(float64((after.ticks-before.ticks)*msPerTick)/float64(blocks*len(typedLines)), "cpu-ms/pause")
	b.ReportMetric(float64(after.megabytes), "MB")
}
