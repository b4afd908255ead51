package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/git"
)

const (
	// Past either limit the rest of a tree is not indexed; its open files still work.
	maxEntries   = 200_000
	maxIndexSize = 128 << 20
	// A tool that writes many files gets this long to finish.
	burstDelay = 30 * time.Millisecond
	// The rules that lie outside a root send no events, and are looked at this often.
	refreshInterval = time.Second
)

// watcher fills the index from disk and keeps it current.
type watcher struct {
	w       *Workspace
	changed func()
	events  *fsnotify.Watcher // nil if the system gave none
	add     func(folder string) error
	budget  atomic.Pointer[descriptorBudget] // nil where watches hold no descriptors
	ctx     context.Context
	cancel  context.CancelFunc

	// outdated holds the paths to read again because their rules have changed.
	outdated sync.Map
	// indexed holds the roots whose files are read. Of the others only the rules count.
	indexed sync.Map

	scan                       sync.Mutex // one scan at a time, so that an older read never replaces a newer
	unwatched, unread, tooMany sync.Once
}

func newWatcher(w *Workspace, changed func()) *watcher {
	t := &watcher{w: w, changed: changed}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	go t.poll()
	events, err := fsnotify.NewWatcher()
	if err != nil {
		t.add = func(string) error { return err }
		return t
	}
	t.events, t.add = events, events.Add
	if limit, counts := descriptorLimit(); counts {
		t.limitDescriptors(limit)
	}
	go t.listen()
	return t
}

// limitDescriptors must be called before the first folder is watched.
func (t *watcher) limitDescriptors(limit uint64) {
	budget := newDescriptorBudget(limit, t.events.Add, t.events.Remove)
	t.add = budget.watch
	t.budget.Store(budget)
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

// cannotRead tells the user of the first file or folder that the system fails to read. One that they have no right to
// read is usual in a project, so that is only named where it may hold a word that is searched for.
func (t *watcher) cannotRead(err error) {
	var failure *fs.PathError
	if !errors.As(err, &failure) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	t.w.log.Debug().Err(err).Msg("left out, since it cannot be read")
	if errors.Is(err, fs.ErrPermission) {
		return
	}
	t.unread.Do(func() {
		t.w.warn(err, fmt.Sprintf("cannot read %q (%v): it gets no suggestions until it changes or you open it",
			failure.Path, failure.Err))
	})
}

func (t *watcher) index(root string, done func()) {
	defer fault.Contain(t.w.log, "indexing")
	defer t.changed()
	defer done()
	t.indexed.Store(root, true)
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
			t.budget.Load().recount(withParents(dirty))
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

// withParents returns some paths and the folders that hold them.
func withParents(paths map[string]bool) map[string]bool {
	all := maps.Clone(paths)
	for path := range paths {
		all[filepath.Dir(path)] = true
	}
	return all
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

// refresh brings some rules up to date at once, and leaves it to poll to read what they affect.
func (t *watcher) refresh(rules *Rules) {
	for _, path := range rules.refresh() {
		t.outdated.Store(path, true)
	}
}

func (t *watcher) poll() {
	defer fault.Contain(t.w.log, "watching the ignore rules")
	ticker := time.NewTicker(refreshInterval)
	defer ticker.Stop()
	for {
		select {
		case <-t.ctx.Done():
			return
		case <-ticker.C:
		}
		for _, rules := range t.w.allRules() {
			t.refresh(rules)
		}
		paths := t.budget.Load().changed()
		for path := range t.outdated.Range {
			t.outdated.Delete(path)
			paths = append(paths, path.(string))
		}
		if len(paths) > 0 && t.update(paths...) {
			t.changed()
		}
	}
}

func (t *watcher) read(path string) (changed bool) {
	rules := t.w.rulesOf(path)
	if rules == nil {
		return false
	}
	if name := filepath.Base(path); path != rules.root && slices.Contains(ruleFiles, name) {
		path = filepath.Dir(path)
		// Some systems report each write within .git as a change of that folder.
		if name == ".git" && git.IsCheckout(path) == (rules.checkoutOf(filepath.Join(path, name)) == path) {
			return false
		}
	}
	for _, r := range t.w.allRules() {
		r.forget(path)
	}
	changed = t.w.recheckBuffers(path)
	if !t.indexes(rules) {
		return changed
	}
	if info, err := os.Lstat(path); err == nil && !info.IsDir() || err != nil && t.w.onDisk(path) {
		return t.w.reread(path) || changed
	}
	return t.walk(rules, path) || changed
}

func (t *watcher) indexes(rules *Rules) bool {
	_, indexed := t.indexed.Load(rules.root)
	return indexed
}

// walk reads and watches a tree, and forgets what is no longer in it.
func (t *watcher) walk(rules *Rules, dir string) (changed bool) {
	seen := map[string]bool{}
	keep := func(path string) bool { return seen[path] }
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // it returns no error
		if t.ctx.Err() != nil {
			return filepath.SkipAll
		}
		if t.full(len(seen)) {
			// What the walk has not reached stays, or a change of the rules would empty a full index.
			keep = func(path string) bool { return seen[path] || exists(path) && rules.Exclusion(path) == "" }
			t.w.store(rules.root, nil, omission{reason: "is too large to be indexed whole", unindexed: true})
			return filepath.SkipAll
		}
		seen[path] = true
		switch {
		case err != nil:
			t.cannotRead(err)
			changed = t.w.store(path, nil, omissionFor(err, true)) || changed
		case !entry.IsDir():
			changed = t.w.reread(path) || changed
		default:
			return t.enter(path)
		}
		return nil
	})
	return t.w.prune(dir, keep) || changed
}

// enter watches a folder, or returns SkipDir if it is left out.
func (t *watcher) enter(dir string) error {
	rules := t.w.rulesOf(dir)
	if rules == nil { // its root has just been removed
		return filepath.SkipDir
	}
	if exclusion := rules.exclusion(dir, true); exclusion != "" {
		t.w.store(dir, nil, omissionFor(exclusion, true))
		return filepath.SkipDir
	}
	t.w.store(dir, nil, omission{})
	if err := t.add(dir); err != nil && t.ctx.Err() == nil && !errors.Is(err, fs.ErrPermission) {
		t.cannotWatch(err)
	}
	return nil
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
