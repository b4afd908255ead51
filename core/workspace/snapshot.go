package workspace

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Snapshot is one state of a workspace. It never changes.
type Snapshot struct {
	disk    map[string]*File
	buffers map[string]*File
	roots   []*ignorer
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
	buffers := maps.Clone(s.buffers)
	buffers[path] = NewFile(path, content)
	return &Snapshot{disk: s.disk, buffers: buffers, roots: s.roots}
}

// Together reports whether both paths lie inside the project, or both outside,
// as a library's file does that the user has only opened to read.
func (s *Snapshot) Together(a, b string) bool {
	return (innermost(s.roots, a) == nil) == (innermost(s.roots, b) == nil)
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

// Search answers a query over the files that keep accepts.
func (s *Snapshot) Search(q sdk.Query, keep func(path string) bool) sdk.Hits {
	var keys []uint32
	for _, word := range q.Words {
		if !q.Parts {
			keys = append(keys, wordKey(word))
			continue
		}
		for _, part := range text.LowerParts(word) {
			keys = append(keys, partKey(part))
		}
	}
	keys = keys[:min(len(keys), 64)] // one bit each
	type hit struct {
		path  string
		holds uint64
		score float64
	}
	var hits []hit
	holders := make([]int, len(keys))
	files := 0
	for f := range s.all() {
		if !keep(f.Path) {
			continue
		}
		files++
		var holds uint64
		for i, key := range keys {
			if f.has(key) {
				holds |= 1 << i
				holders[i]++
			} else if !q.Any {
				holds = 0
				break
			}
		}
		if holds != 0 && (q.Near == "" || s.Together(q.Near, f.Path)) {
			hits = append(hits, hit{path: f.Path, holds: holds})
		}
	}
	for i := range hits {
		h := &hits[i]
		for k := range keys {
			if q.Any && h.holds>>k&1 == 1 {
				h.score += math.Log(float64(files+1) / float64(holders[k]))
			}
		}
		h.score += nearness(q.Near, h.path)
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.path, b.path)) })
	found := sdk.Hits{Total: len(hits)}
	for _, h := range hits[:min(len(hits), max(q.Limit, 0))] {
		found.Paths = append(found.Paths, h.path)
	}
	return found
}

// nearness is greatest for the file itself, and falls with each folder between two files.
func nearness(from, to string) float64 {
	if from == to {
		return math.Inf(1)
	}
	shared := strings.LastIndexByte(from[:text.Between(from, to).Start], filepath.Separator) + 1
	steps := strings.Count(from[shared:], string(filepath.Separator)) + strings.Count(to[shared:], string(filepath.Separator))
	return 2 / float64(1+steps)
}
