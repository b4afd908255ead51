package workspace

import (
	"iter"
	"maps"
	"path/filepath"
)

// A Snapshot is one state of a workspace. It never changes.
type Snapshot struct {
	disk    map[string]*File
	buffers map[string]*File
	hidden  map[string]hiddenBuffer
	omitted map[string]omission
	roots   []*Rules
	index   *index
	newer   map[string]bool // the files on disk that have changed, come or gone since the index was made
}

// File returns the buffer or else the file at path, or nil.
func (s *Snapshot) File(path string) *File {
	if f, open := s.buffers[path]; open {
		return f
	}
	return s.disk[path]
}

// With returns s with another text for path.
func (s *Snapshot) With(path, content string) *Snapshot {
	with := *s
	with.buffers = maps.Clone(s.buffers)
	with.buffers[path] = NewFile(path, content)
	return &with
}

// Together reports whether two files belong to one project. All roots together are one. A checkout within a root
// (a nested repository, a submodule or a linked worktree) is another, and so is all that lies outside the roots,
// such as a library's file that the user has only opened to read.
func (s *Snapshot) Together(a, b string) bool {
	return s.projectOf(a) == s.projectOf(b)
}

// projectOf returns the top of a nested checkout, or a name that is no path.
func (s *Snapshot) projectOf(path string) string {
	rules := innermost(s.roots, path)
	if rules == nil {
		return "outside"
	}
	top := rules.checkoutOf(path)
	for _, outer := range s.roots {
		if top != "" && top != outer.root && within(top, outer.root) {
			return top
		}
	}
	return "roots"
}

// Roots returns the folders of the project.
func (s *Snapshot) Roots() []string {
	folders := make([]string, len(s.roots))
	for i, g := range s.roots {
		folders[i] = g.root
	}
	return folders
}

// Name returns a path from its root on, with slashes; or its last element, if it is outside the project.
func (s *Snapshot) Name(path string) string {
	if g := innermost(s.roots, path); g != nil {
		name, _ := filepath.Rel(g.root, path) // it lies within
		return filepath.ToSlash(name)
	}
	return filepath.Base(path)
}

func (s *Snapshot) all() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, f := range s.buffers {
			if f != nil && !yield(f) {
				return
			}
		}
		for path, f := range s.disk {
			if _, open := s.buffers[path]; !open && !yield(f) {
				return
			}
		}
	}
}

// Paths yields the path of each file, in no order.
func (s *Snapshot) Paths() iter.Seq[string] {
	return func(yield func(string) bool) { s.all()(func(f *File) bool { return yield(f.Path) }) }
}

// Digest identifies the texts of all files.
func (s *Snapshot) Digest() uint64 {
	var sum uint64
	for f := range s.all() {
		sum += f.Digest()
	}
	return sum
}
