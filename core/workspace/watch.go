package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/ensue-lsp/ensue/core/fault"
)

const (
	// Past either limit the rest of a tree is not indexed; its open files still work.
	maxEntries   = 200_000
	maxIndexSize = 128 << 20
	// A tool that writes many files gets this long to finish.
	burstDelay = 30 * time.Millisecond
)

// watcher fills the index from disk and keeps it current.
type watcher struct {
	w       *Workspace
	changed func()
	events  *fsnotify.Watcher // nil if the system gave none
	add     func(folder string) error
	ctx     context.Context
	cancel  context.CancelFunc

	scan               sync.Mutex // one scan at a time, so that an older read never replaces a newer
	unwatched, tooMany sync.Once
}

func newWatcher(w *Workspace, changed func()) *watcher {
	t := &watcher{w: w, changed: changed}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	events, err := fsnotify.NewWatcher()
	if err != nil {
		t.add = func(string) error { return err }
		return t
	}
	t.events, t.add = events, events.Add
	go t.listen()
	return t
}

func (t *watcher) stop() {
	t.cancel()
	if t.events != nil {
		_ = t.events.Close()
	}
}

func (t *watcher) cannotWatch(err error) {
	t.unwatched.Do(func() {
		t.w.warn(err, "cannot watch the project: changes made outside the editor are seen only when the editor reports them")
	})
}

func (t *watcher) index(root string, done func()) {
	defer fault.Contain(t.w.log, "indexing")
	defer t.changed()
	defer done()
	t.update(root)
}

func (t *watcher) listen() {
	defer fault.Contain(t.w.log, "watching files")
	dirty := map[string]bool{}
	var due <-chan time.Time
	for {
		select {
		case event, ok := <-t.events.Events:
			if !ok {
				return
			}
			dirty[event.Name] = true
		case _, ok := <-t.events.Errors: // events were lost
			if !ok {
				return
			}
			for _, g := range t.w.Snapshot().roots {
				dirty[g.root] = true
			}
		case <-due:
			if t.update(slices.Collect(maps.Keys(dirty))...) {
				t.changed()
			}
			clear(dirty)
			due = nil
			continue
		}
		if due == nil {
			due = time.After(burstDelay)
		}
	}
}

// update brings the index up to date with some files or trees.
func (t *watcher) update(paths ...string) (changed bool) {
	t.scan.Lock()
	defer t.scan.Unlock()
	for _, path := range paths {
		changed = t.read(path) || changed
	}
	t.w.reindex()
	return changed
}

func (t *watcher) read(path string) (changed bool) {
	g := t.w.ignorerOf(path)
	if g == nil {
		return false
	}
	if slices.Contains(ignoreFiles, filepath.Base(path)) {
		g.reload()
		path = filepath.Dir(path)
	}
	if info, err := os.Lstat(path); err == nil && !info.IsDir() || err != nil && t.w.onDisk(path) {
		return t.w.Reread(path)
	}
	seen := map[string]bool{}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case t.ctx.Err() != nil || t.full(len(seen)):
			return filepath.SkipAll
		case err != nil:
			return nil //nolint:nilerr // what cannot be read is left out
		case !entry.IsDir():
			changed = t.w.Reread(path) || changed
		case g.ignores(path, true):
			return filepath.SkipDir
		default:
			if err := t.add(path); err != nil && t.ctx.Err() == nil {
				t.cannotWatch(err)
			}
		}
		seen[path] = true
		return nil
	})
	return t.w.prune(path, func(path string) bool { return seen[path] }) || changed
}

func (t *watcher) full(entries int) bool {
	t.w.mu.Lock()
	full := entries >= maxEntries || t.w.size >= maxIndexSize
	t.w.mu.Unlock()
	if full {
		t.tooMany.Do(func() {
			t.w.warn(nil, fmt.Sprintf("the project has over %d files or %d MB of text, and the rest is not indexed: open a smaller folder, or list folders in .ignore",
				maxEntries, maxIndexSize>>20))
		})
	}
	return full
}
