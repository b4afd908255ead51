//go:build soak

package bench

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// TestSoak types 100,000 changes, as 500 renamings with a question after each, and saves now and then.
func TestSoak(t *testing.T) {
	root := newRoot(t)
	files := map[string]string{"go.mod": "module p\n"}
	for i := range 10 {
		files[fmt.Sprintf("f%d.go", i)] = fmt.Sprintf("package p\n\nfunc total%d() int { return 1 }\n\nvar due%[1]d = total%[1]d()\n", i)
	}
	testbed.Write(t, root, files)
	s := start(t, root, testbed.Ensue(t), "--", "gopls")
	var sizes [][3]int
	for round := range 500 {
		path := filepath.Join(root, fmt.Sprintf("f%d.go", round%10))
		must(t, s.Prepare(t.Context(), path))
		name := text.LexAll(s.Text(path))[3].Span()
		for key := range 200 {
			now := fmt.Sprint("name", round, "x", key)
			s.Change(path, text.Change{Span: name, Text: now})
			name.End = name.Start + len(now)
		}
		_, err := s.Suggest(t.Context(), relay.SuggestParams{})
		if must(t, err); round%7 == 0 {
			must(t, s.Save(path))
		}
		if s.Forget(); round%100 == 99 {
			time.Sleep(3 * time.Second)
			status, err := s.Request(t.Context(), relay.MethodStatus, nil)
			must(t, err)
			u := s.usage()
			sizes = append(sizes, [3]int{u.megabytes, int(status.Get("goroutines").Int()), u.descriptors})
			t.Log(200*(round+1), "changes: MB, goroutines and descriptors are", sizes[len(sizes)-1])
		}
	}
	// The caches are full by the second reading.
	for i, what := range []string{"memory", "goroutines", "descriptors"} {
		if early, late := sizes[1][i], sizes[4][i]; late > early+early/10 {
			t.Errorf("%s grew from %d to %d", what, early, late)
		}
	}
}
