package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestFoldersBeyondTheBudgetOfDescriptorsAreStillFollowed(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	files := map[string]string{".gitignore": "*.log", "a/a.go": "needle", "b/b.go": "hay", "b/gone.go": "needle"}
	for i := range 20 {
		files[fmt.Sprintf("b/%d.log", i)] = "ignored files cost descriptors too"
	}
	testbed.Write(t, dir, files)
	p, told := warned(t, dir, func(w *Workspace) { w.watcher.limitDescriptors(20) })
	watched := slices.Sorted(slices.Values(p.watcher.events.WatchList()))
	if want := []string{dir, filepath.Join(dir, "a")}; !slices.Equal(watched, want) || len(told) > 0 {
		t.Fatalf("it watches %q, and the user was told %q", watched, told)
	}
	testbed.Write(t, dir, map[string]string{"b/b.go": "a needle", "b/new/c.go": "needle"})
	if err := os.Remove(filepath.Join(dir, "b/gone.go")); err != nil {
		t.Fatal(err)
	}
	p.await("a/a.go b/b.go b/new/c.go")
}

func TestAFolderThatOutgrowsTheBudgetGivesItsDescriptorsBack(t *testing.T) {
	dir := t.TempDir()
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	testbed.Write(t, dir, map[string]string{"a/1": "", "a/2": "", "b/1": "", "b/2": ""})
	watched := map[string]bool{}
	budget := newDescriptorBudget(8,
		func(folder string) error { watched[folder] = true; return nil },
		func(folder string) error { delete(watched, folder); return nil })
	if err := budget.watch(a); err != nil || !watched[a] {
		t.Fatalf("a folder that fits is not watched: %v", err)
	}
	testbed.Write(t, dir, map[string]string{"a/3": "", "a/4": ""})
	budget.recount(map[string]bool{a: true})
	if err := budget.watch(b); err != nil || !maps.Equal(watched, map[string]bool{b: true}) {
		t.Fatalf("it watches %v: %v", watched, err)
	}
	if changed := budget.changed(); len(changed) > 0 {
		t.Errorf("nothing has changed in %q", changed)
	}
	testbed.Write(t, dir, map[string]string{"a/1": "more"})
	if changed := budget.changed(); !slices.Equal(changed, []string{a}) {
		t.Errorf("it finds changes in %q", changed)
	}
}

func TestAFileThatTheSystemFailsToReadIsReportedOnce(t *testing.T) {
	var told []string
	p, _ := warned(t, t.TempDir(), func(w *Workspace) {
		w.Warn = func(message string) { told = append(told, message) }
	})
	for _, cause := range []error{syscall.ENOENT, syscall.EACCES, syscall.EMFILE, syscall.EIO} {
		p.watcher.cannotRead(&os.PathError{Op: "open", Path: "cart.go", Err: cause})
	}
	if len(told) != 1 || !strings.Contains(told[0], "cart.go") || !strings.Contains(told[0], syscall.EMFILE.Error()) {
		t.Errorf("the user was told %q", told)
	}
}
