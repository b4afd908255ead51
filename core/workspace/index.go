package workspace

import (
	"iter"
	"path/filepath"
)

// A posting holds the number of a file and the low bits of a key. The high bits choose its bucket.
const (
	lowBits  = 14
	maxFiles = 1 << (32 - lowBits)
)

// An index lists the files that have each key. It never changes; a snapshot knows which files have since.
type index struct {
	files    []*File
	numbers  map[string]int // by path
	kinds    map[string]int // how many files have each extension
	starts   []uint32       // of each bucket, and the end
	postings []uint32
}

func newIndex(disk map[string]*File) *index {
	x := &index{numbers: make(map[string]int, len(disk)), kinds: map[string]int{}, starts: make([]uint32, 1<<(32-lowBits)+1)}
	for path, f := range disk {
		x.numbers[path], x.files = len(x.files), append(x.files, f)
		x.kinds[filepath.Ext(path)]++
		for _, key := range f.keys() {
			x.starts[key>>lowBits]++
		}
	}
	for i := range x.starts[1:] {
		x.starts[i+1] += x.starts[i]
	}
	x.postings = make([]uint32, x.starts[len(x.starts)-1])
	for number, f := range x.files { // each bucket fills from its end
		for _, key := range f.keys() {
			x.starts[key>>lowBits]--
			x.postings[x.starts[key>>lowBits]] = uint32(number)<<lowBits | key%(1<<lowBits)
		}
	}
	return x
}

// holders yields the numbers of the files that have a key.
func (x *index) holders(key uint32) iter.Seq[int] {
	return func(yield func(int) bool) {
		if len(x.files) == 0 {
			return
		}
		for _, p := range x.postings[x.starts[key>>lowBits]:x.starts[key>>lowBits+1]] {
			if (p^key)%(1<<lowBits) == 0 && !yield(int(p>>lowBits)) {
				return
			}
		}
	}
}
