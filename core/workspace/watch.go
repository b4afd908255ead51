package workspace

import (
	"context"
	"io/fs"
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
	maxIndexSize = 256 << 20
	// A tool that writes many files gets this long to finish.
	burstDelay = 30 * time.Millisecond
)

// watcher fills the index from disk and keeps it current.
type watcher struct {
	w       *Workspace
	changed func()
	events  *fsnotify.Watcher // nil if the system gave none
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
		t.cannotWatch(err)
		return t
	}
	t.events = events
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
		t.w.log.Warn().Err(err).Msg("cannot watch the project: changes made outside the editor are seen only when the editor reports them")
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
			changed := false
			for path := range dirty {
				changed = t.update(path) || changed
			}
			if changed {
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

// update brings the index up to date with a file or a tree.
func (t *watcher) update(path string) (changed bool) {
	t.scan.Lock()
	defer t.scan.Unlock()
	g := t.w.ignorerOf(path)
	if g == nil {
		return false
	}
	if slices.Contains(ignoreFiles, filepath.Base(path)) {
		g.reload()
		path = filepath.Dir(path)
	}
	if info, err := os.Lstat(path); err == nil && !info.IsDir() {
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
		case t.events != nil:
			if err := t.events.Add(path); err != nil && t.ctx.Err() == nil {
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
			t.w.log.Warn().Int("entries", maxEntries).Int("bytes", maxIndexSize).
				Msg("the project is over the index's limits, and the rest is left out: open a smaller folder, or list folders in .ignore")
		})
	}
	return full
}
