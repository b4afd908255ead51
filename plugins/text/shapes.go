package text

import (
	"slices"
	"sync"
)

// This file remembers the diffs of short sequences by their shape: which of their elements are equal. A diff depends
// on nothing else, so an entry cannot go stale. Each run compares the same edits again, and many lines of code differ
// only in their names.

const (
	// maxShapeLength is the most elements for which each distinct one can have a byte.
	maxShapeLength = 255
	// When the diffs take about this much memory, all are dropped.
	maxShapeBytes = 256 << 10
)

var diffsByShape struct {
	sync.Mutex
	hunks map[string][]Hunk
	bytes int
}

// appendShape appends a number from 1 for each element of two short sequences, with a 0 between the two.
func appendShape(shape []byte, before, after []string) []byte {
	distinct := make([]string, 0, 64)
	for _, sequence := range [][]string{before, after} {
		for _, element := range sequence {
			i := slices.Index(distinct, element)
			if i < 0 {
				i = len(distinct)
				distinct = append(distinct, element)
			}
			shape = append(shape, byte(i+1))
		}
		shape = append(shape, 0)
	}
	return shape
}

// diffByShape is diffByLibrary for sequences with no more than maxShapeLength elements together.
func diffByShape(before, after []string) []Hunk {
	const entryBytes, hunkBytes = 64, 32
	shape := appendShape(make([]byte, 0, maxShapeLength+2), before, after)
	known := &diffsByShape
	known.Lock()
	hunks, found := known.hunks[string(shape)]
	known.Unlock()
	if found {
		return slices.Clone(hunks)
	}

	hunks = diffByLibrary(before, after)
	known.Lock()
	defer known.Unlock()
	if known.hunks == nil || known.bytes > maxShapeBytes {
		known.hunks = map[string][]Hunk{}
		known.bytes = 0
	}
	known.hunks[string(shape)] = slices.Clone(hunks)
	known.bytes += entryBytes + len(shape) + hunkBytes*len(hunks)
	return hunks
}
