package main

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/replay"
)

// The commits of the TRACE paper's experiments have at least so many hunks.
const minPaperHunks = 3

// A rehearsal makes some hunks of a commit, again and again from its parent.
type rehearsal struct {
	*project
	commit commit
	before map[string]string // the text of each of the commit's files
}

func (p *project) rehearse(c commit) *rehearsal {
	r := &rehearsal{project: p, commit: c, before: map[string]string{}}
	for _, h := range c.hunks {
		r.before[h.Path], _ = p.Text(pathOf(h.Path))
	}
	return r
}

// makeOnly leaves the project with just some hunks made, in their order, and returns the others. The hunks are given
// by their indexes in the commit. The session has no memory of the forgotten ones, which are made first.
func (r *rehearsal) makeOnly(forgotten, remembered []int) []replay.Hunk {
	for name, before := range r.before {
		if now, _ := r.Text(pathOf(name)); now != before {
			r.Open(pathOf(name), before)
		}
	}
	s := &sitting{project: r.project, remaining: r.commit.hunks}
	var left []int
	for index := range r.commit.hunks {
		left = append(left, index)
	}
	makeAll := func(indexes []int) {
		for _, index := range indexes {
			at := slices.Index(left, index)
			s.make(at)
			left = slices.Delete(left, at, at+1)
		}
	}
	makeAll(forgotten)
	r.Forget()
	makeAll(remembered)
	return s.remaining
}
