package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"
)

func TestMovesArePairedByTheirTexts(t *testing.T) {
	const long = "one\ntwo\nthree\nfour\nfive\n"
	// A step writes a file, or deletes it if it has no "=".
	for name, c := range map[string]struct{ before, steps, want []string }{
		"renamed":            {[]string{"a.ts=x"}, []string{"a.ts", "b.ts=x"}, []string{"a.ts>b.ts"}},
		"saved as, deleted":  {[]string{"a.ts=x"}, []string{"b.ts=", "b.ts=x", "b.ts=y", "a.ts"}, []string{"a.ts>b.ts"}},
		"changed on its way": {[]string{"a.ts=" + long}, []string{"a.ts", "b.ts=six\n" + long}, []string{"a.ts>b.ts"}},
		"equal texts": {
			[]string{"p/a.ts=x", "p/b.ts=x"}, []string{"p/a.ts", "p/b.ts", "q/b.ts=x", "q/a.ts=x"},
			[]string{"p/a.ts>q/a.ts", "p/b.ts>q/b.ts"},
		},
		"another file":     {[]string{"a.ts=" + long}, []string{"a.ts", "b.ts=one\nten\n"}, nil},
		"copied":           {[]string{"a.ts=x"}, []string{"b.ts=x"}, nil},
		"empty":            {[]string{"a.ts="}, []string{"a.ts", "b.ts="}, nil},
		"saved by a swap":  {[]string{"a.ts=x"}, []string{"a.ts", "a.ts=y", "b.ts=x"}, nil},
		"two likely heirs": {[]string{"a.ts=" + long}, []string{"a.ts", "b.ts=b\n" + long, "c.ts=c\n" + long}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			w := New(zerolog.Nop(), func() {})
			defer w.Stop()
			w.AddRules(root) // with no watcher, the test alone says when a file is read
			takeSteps(t, w, root, c.before)
			w.moves = moveTracker{}
			takeSteps(t, w, root, c.steps)

			var got []string
			for _, move := range w.TakeMoves() {
				got = append(got, relative(root, move.From)+">"+relative(root, move.To))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if again := w.TakeMoves(); len(again) > 0 {
				t.Errorf("got %q once more", again)
			}
		})
	}
}

func takeSteps(t *testing.T, w *Workspace, root string, steps []string) {
	t.Helper()
	for _, step := range steps {
		name, content, writes := strings.Cut(step, "=")
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && writes {
			err = os.WriteFile(path, []byte(content), 0o644)
		} else if err == nil {
			err = os.Remove(path)
		}
		if err != nil {
			t.Fatal(err)
		}
		w.Reread(path)
	}
}
