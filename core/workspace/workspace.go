// Package workspace holds the text of a project: the editor's buffers over the
// files on disk, and an index of their words. What it leaves out, nothing else sees.
package workspace

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/rs/zerolog"
)

// A Workspace is the files under some roots, and the open buffers. Paths are
// absolute and free of symbolic links.
type Workspace struct {
	// Warn gets what the user should be told. It may be set before the first root is added.
	Warn    func(message string)
	log     zerolog.Logger
	exclude gitignore.Matcher // the user's own, for files outside every root

	mu       sync.Mutex
	roots    []*ignorer
	disk     map[string]*File
	index    *index
	newer    map[string]bool  // as in a snapshot
	shared   bool             // a snapshot holds disk and newer, so a writer must copy them first
	size     int              // the bytes in disk
	buffers  map[string]*File // nil for a buffer that is left out, which hides its file too
	leftOut  map[string]error // why
	scanning int              // the roots whose first scan is under way
	watcher  *watcher
}

// New returns an empty workspace. It calls changed, on a goroutine of its own,
// after files have changed on disk or a root has been indexed. Exclusions are as in .gitignore.
func New(log zerolog.Logger, changed func(), exclude ...string) *Workspace {
	w := &Workspace{log: log, exclude: matcherOf(exclude), disk: map[string]*File{}, buffers: map[string]*File{}, leftOut: map[string]error{}}
	w.Warn, w.index, w.newer = func(string) {}, &index{}, map[string]bool{}
	w.watcher = newWatcher(w, changed)
	return w
}

// Stop ends the indexing and the watching.
func (w *Workspace) Stop() { w.watcher.stop() }

// AddRules makes the ignore files of a folder hold for buffers, and reads none of its other files.
func (w *Workspace) AddRules(root string, exclude ...string) {
	g := newIgnorer(root)
	g.exclude = matcherOf(exclude)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.roots = append(w.roots, g)
}

// AddRoot indexes a folder in the background and keeps it current.
func (w *Workspace) AddRoot(root string, exclude ...string) {
	w.AddRules(root, exclude...)
	if home, _ := os.UserHomeDir(); root == filepath.Dir(root) || sameFile(root, home) {
		w.warn(nil, root+" is no project, and is not indexed: only its open files get suggestions. Open the project's own folder")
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
	w.roots = slices.DeleteFunc(slices.Clone(w.roots), func(g *ignorer) bool { return g.root == root })
	w.mu.Unlock()
	w.prune(root, func(path string) bool { return w.ignorerOf(path) != nil })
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

// ignorerOf returns the rules of the innermost root that holds path, or nil.
func (w *Workspace) ignorerOf(path string) *ignorer {
	w.mu.Lock()
	defer w.mu.Unlock()
	return innermost(w.roots, path)
}

func innermost(roots []*ignorer, path string) *ignorer {
	var inner *ignorer
	for _, g := range roots {
		if within(path, g.root) && (inner == nil || len(g.root) > len(inner.root)) {
			inner = g
		}
	}
	return inner
}

func (w *Workspace) ignores(path string) bool {
	if g := w.ignorerOf(path); g != nil {
		return g.ignores(path, false)
	}
	return excluded.Match(elements(path), false) || w.exclude.Match(elements(path), false)
}

// ErrIgnored says that a file is left out for its name, and not for its text.
var ErrIgnored = errors.New("it is ignored or excluded, or may hold secrets")

// SetBuffer records the editor's text of path. If the file is left out, the error says why.
func (w *Workspace) SetBuffer(path, content string) error {
	err := vet(content)
	if w.ignores(path) {
		err = ErrIgnored
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.buffers[path], w.leftOut[path] = nil, err; err == nil {
		w.buffers[path] = NewFile(path, content)
	}
	return err
}

// IsOpen reports whether the editor has a buffer of path, even one that is left out.
func (w *Workspace) IsOpen(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, open := w.buffers[path]
	return open
}

// WhyLeftOut returns nil unless path is a buffer that is left out.
func (w *Workspace) WhyLeftOut(path string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.leftOut[path]
}

// CloseBuffer makes the file on disk count again.
func (w *Workspace) CloseBuffer(path string) {
	w.Reread(path)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.buffers, path)
	delete(w.leftOut, path)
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
	return w.disk[path] != nil
}

// Reread brings the index up to date with one file, and reports whether that changed anything.
func (w *Workspace) Reread(path string) bool {
	var f *File
	if g := w.ignorerOf(path); g != nil && !g.ignores(path, false) {
		if content, err := Read(path); err == nil && vet(content) == nil {
			f = NewFile(path, content)
			f.keys()
		}
	}
	return w.store(path, f)
}

// store sets or, for nil, removes a file of the index.
func (w *Workspace) store(path string, f *File) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.disk[path]
	if old == nil && f == nil || old != nil && f != nil && old.Text == f.Text {
		return false
	}
	if w.shared {
		w.disk, w.newer, w.shared = maps.Clone(w.disk), maps.Clone(w.newer), false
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
	return !open
}

// prune removes the indexed files in dir that keep refuses.
func (w *Workspace) prune(dir string, keep func(path string) bool) (changed bool) {
	for path := range w.Snapshot().disk {
		if within(path, dir) && !keep(path) {
			changed = w.store(path, nil) || changed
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
	return &Snapshot{disk: w.disk, buffers: maps.Clone(w.buffers), roots: w.roots, index: w.index, newer: w.newer}
}
