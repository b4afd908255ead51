// Package workspace holds the text of a project: the editor's buffers over the
// files on disk, and an index of their words. What it leaves out, nothing else sees.
package workspace

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/git"
)

// A Workspace is the files under some roots, and the open buffers. Paths are
// absolute and free of symbolic links.
type Workspace struct {
	// Warn gets what the user should be told. It may be set before the first root is added.
	Warn    func(message string)
	log     zerolog.Logger
	exclude git.Patterns // the user's own, for files outside every root

	mu       sync.Mutex
	roots    []*Rules
	disk     map[string]*File
	index    *index
	omitted  map[string]omission     // the files and folders on disk that are left out, and part of the project
	newer    map[string]bool         // as in a snapshot
	shared   bool                    // a snapshot holds disk, omitted and newer, so a writer must copy them first
	size     int                     // the bytes in disk
	buffers  map[string]*File        // nil for a buffer that is left out, which hides its file too
	hidden   map[string]hiddenBuffer // those buffers
	outside  map[string]*Rules       // for the buffers that no root holds, by their own root
	scanning int                     // the roots whose first scan is under way
	watcher  *watcher
	moves    moveTracker
}

// New returns an empty workspace. It calls changed, on a goroutine of its own,
// after files have changed on disk or a root has been indexed. Exclusions are as in .gitignore.
func New(log zerolog.Logger, changed func(), exclude ...string) *Workspace {
	w := &Workspace{
		Warn:    func(string) {},
		log:     log,
		exclude: exclusions(exclude),
		disk:    map[string]*File{},
		index:   &index{},
		omitted: map[string]omission{},
		newer:   map[string]bool{},
		buffers: map[string]*File{},
		hidden:  map[string]hiddenBuffer{},
		outside: map[string]*Rules{},
	}
	w.watcher = newWatcher(w, changed)
	return w
}

// Stop ends the indexing and the watching.
func (w *Workspace) Stop() { w.watcher.stop() }

// AddRules makes the ignore files of a folder hold for buffers, and reads none of its other files.
func (w *Workspace) AddRules(root string, exclude ...string) {
	rules := NewRules(root, exclude...)
	w.mu.Lock()
	w.roots = append(w.roots, rules)
	w.mu.Unlock()
	w.recheckBuffers(root)
}

// AddRoot indexes a folder in the background and keeps it current.
func (w *Workspace) AddRoot(root string, exclude ...string) {
	w.AddRules(root, exclude...)
	if home, _ := os.UserHomeDir(); root == filepath.Dir(root) || sameFile(root, home) {
		w.warn(nil, root+" is no project, and is not indexed: only its open files get suggestions. Open the project's own folder")
		w.store(root, nil, omission{reason: "is not indexed", unindexed: true})
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.scanning++
	go w.watcher.index(root, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.scanning--
	})
}

func sameFile(a, b string) bool {
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	return os.SameFile(x, y)
}

func (w *Workspace) warn(cause error, message string) {
	w.log.Warn().Err(cause).Msg(message)
	w.Warn(message)
}

// RemoveRoot forgets the files that only this folder held.
func (w *Workspace) RemoveRoot(root string) {
	w.mu.Lock()
	w.roots = slices.DeleteFunc(slices.Clone(w.roots), func(g *Rules) bool { return g.root == root })
	w.mu.Unlock()
	w.prune(root, func(path string) bool { return w.rulesOf(path) != nil })
}

// Ready reports whether every root has been indexed, and how many files there are.
func (w *Workspace) Ready() (ready bool, files int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.scanning == 0, len(w.disk)
}

func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator || dir[len(dir)-1] == filepath.Separator)
}

// rulesOf returns the rules of the innermost root that holds path, or nil.
func (w *Workspace) rulesOf(path string) *Rules {
	w.mu.Lock()
	defer w.mu.Unlock()
	return innermost(w.roots, path)
}

func (w *Workspace) allRules() []*Rules {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.roots
}

func innermost(roots []*Rules, path string) *Rules {
	var inner *Rules
	for _, g := range roots {
		if within(path, g.root) && (inner == nil || len(g.root) > len(inner.root)) {
			inner = g
		}
	}
	return inner
}

// Text returns the present text of path, if it is part of the workspace.
func (w *Workspace) Text(path string) (string, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f, open := w.buffers[path]
	if !open {
		f = w.disk[path]
	}
	if f == nil {
		return "", false
	}
	return f.Text, true
}

func (w *Workspace) onDisk(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	o, omitted := w.omitted[path]
	return w.disk[path] != nil || omitted && !o.isDir
}

// Reread brings the index up to date with one file, and reports whether that changed anything.
func (w *Workspace) Reread(path string) bool {
	if slices.Contains(ruleFiles, filepath.Base(path)) { // the folder may have no watch
		for _, rules := range w.allRules() {
			rules.forget(filepath.Dir(path))
		}
		w.watcher.outdated.Store(path, true)
	}
	return w.reread(path)
}

func (w *Workspace) reread(path string) bool {
	rules := w.rulesOf(path)
	if rules == nil {
		return w.store(path, nil, omission{})
	}
	if path == rules.root {
		return false
	}
	if exclusion := rules.Exclusion(path); exclusion != "" {
		if !exists(path) {
			return w.store(path, nil, omission{})
		}
		return w.store(path, nil, omissionFor(exclusion, false))
	}
	content, err := Read(path)
	if err == nil {
		err = vet(content)
	}
	if err != nil {
		w.watcher.cannotRead(err)
		return w.store(path, nil, omissionFor(err, false))
	}
	f := NewFile(path, content)
	f.keys()
	return w.store(path, f, omission{})
}

// store sets or, for nil, removes a file of the index, and records why it is left out, if it is.
// It reports whether the text that the workspace has for the path changed, or a file may have moved.
func (w *Workspace) store(path string, f *File, why omission) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.disk[path]
	sameText := old == nil && f == nil || old != nil && f != nil && old.Text == f.Text
	if sameText && w.omitted[path] == why {
		return false
	}
	if w.shared {
		w.disk = maps.Clone(w.disk)
		w.omitted = maps.Clone(w.omitted)
		w.newer = maps.Clone(w.newer)
		w.shared = false
	}
	delete(w.omitted, path)
	if why.reason != "" {
		w.omitted[path] = why
	}
	if sameText {
		return false
	}
	w.newer[path] = true
	if old != nil {
		w.size -= len(old.Text)
		delete(w.disk, path)
	}
	if f != nil {
		w.size += len(f.Text)
		w.disk[path] = f
	}
	_, open := w.buffers[path]
	mayHaveMoved := w.noteMove(path, old, f)
	return !open || mayHaveMoved
}

// prune forgets the files and folders in dir that keep refuses.
func (w *Workspace) prune(dir string, keep func(path string) bool) (changed bool) {
	s := w.Snapshot()
	for _, paths := range []iter.Seq[string]{maps.Keys(s.disk), maps.Keys(s.omitted)} {
		for path := range paths {
			if within(path, dir) && !keep(path) {
				changed = w.store(path, nil, omission{}) || changed
			}
		}
	}
	return changed
}

// maxNewer is how many files a search asks one by one before the index is made anew.
const maxNewer = 64

// reindex may be called by one goroutine at a time.
func (w *Workspace) reindex() {
	s := w.Snapshot()
	if len(s.newer) <= maxNewer || len(s.disk) > maxFiles {
		return
	}
	x := newIndex(s.disk)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.index, w.newer = x, maps.Clone(w.newer)
	maps.DeleteFunc(w.newer, func(path string, _ bool) bool { return w.disk[path] == s.disk[path] })
}

// Snapshot returns the present state, which later changes leave alone.
func (w *Workspace) Snapshot() *Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.shared = true
	return &Snapshot{
		disk:    w.disk,
		buffers: maps.Clone(w.buffers),
		hidden:  maps.Clone(w.hidden),
		omitted: w.omitted,
		roots:   w.roots,
		index:   w.index,
		newer:   w.newer,
	}
}
