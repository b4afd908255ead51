package bench

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A typedCommit is a commit that can be typed into a checkout of its parent.
type typedCommit struct {
	replay.Commit
	parent string
	hunks  []replay.Hunk
}

// BenchmarkTypedCommit types every 40th tuning commit key by key, with no server, and asks for suggestions after
// each line. It takes none, so that each build gets the same keys. It gives the CPU time of ensue and its plugins
// for a commit, from the moment at which the project is indexed.
func BenchmarkTypedCommit(b *testing.B) {
	const every = 40
	clones := os.Getenv("CLONES")
	if clones == "" {
		b.Skip("CLONES must name the folder with the clones of the tuning repositories")
	}
	table := filepath.Join(testbed.Root(), "testdata", "commits", "dev.tsv")
	listed, err := replay.ReadList(b.Context(), table, "", clones)
	must(b, err)
	var commits []typedCommit
	for group := range slices.Chunk(listed, every) {
		c := typedCommit{Commit: group[0]}
		read, err := c.Repo.Commit(b.Context(), c.ID)
		must(b, err)
		c.parent = read.Parents[0]
		c.hunks, _, err = replay.HunksBetween(b.Context(), c.Repo, c.parent, c.ID)
		must(b, err)
		commits = append(commits, c)
	}
	eachBuild(b, func(b *testing.B, ensue string) {
		ticks, pauses := 0, 0
		for _, c := range commits {
			spent, paused := typeCommit(b, ensue, c)
			ticks += spent
			pauses += paused
		}
		b.ReportMetric(float64(ticks*msPerTick)/float64(len(commits)), "cpu-ms/commit")
		b.ReportMetric(float64(pauses)/float64(len(commits)), "pauses/commit")
	})
}

func typeCommit(b *testing.B, ensue string, c typedCommit) (ticks, pauses int) {
	root := newRoot(b)
	entries, err := c.Repo.Tree(b.Context(), c.parent)
	must(b, err)
	must(b, c.Repo.Extract(b.Context(), entries, root))
	s := start(b, root, ensue)
	defer s.Quit() // so that it does not run beside the next
	must(b, s.Prepare(b.Context(), filepath.Join(root, c.hunks[0].Path)))
	before := s.usage()
	added := map[string]int{} // by file, the lines by which the hunks so far have moved the later ones
	for _, h := range c.hunks {
		path := filepath.Join(root, h.Path)
		must(b, s.Open(path))
		lines := text.SplitLines(s.Text(path))
		offsetOf := func(line int) int { return len(strings.Join(lines[:line+added[path]], "")) }
		hunk := text.Change{Span: text.Span{Start: offsetOf(h.Start), End: offsetOf(h.End)}, Text: strings.Join(h.New, "")}
		pauses += typeByLines(b, s, path, text.Narrow(s.Text(path), hunk))
		added[path] += len(h.New) - (h.End - h.Start)
	}
	return s.usage().ticks - before.ticks, pauses
}

// typeByLines erases what a change replaces, types its text, and returns the number of pauses.
func typeByLines(b *testing.B, s editorSession, path string, c text.Change) int {
	if !c.Empty() {
		s.Change(path, text.Change{Span: c.Span})
	}
	pieces := text.SplitLines(c.Text)
	if len(pieces) == 0 {
		pieces = []string{""} // a deletion is followed by a pause too
	}
	cursor := c.Start
	for _, piece := range pieces {
		s.Type(path, text.Change{Span: text.Span{Start: cursor, End: cursor}, Text: piece})
		cursor += len(piece)
		_, err := s.Suggest(b.Context(), relay.SuggestParams{TextDocumentPositionParams: s.At(path, cursor)})
		must(b, err)
	}
	return len(pieces)
}
