package transport

import (
	"slices"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// The limits of what a composition's process holds, in bytes of text. Facts take ten times the room of their text.
const (
	heldTextBytes  = 4 << 20
	heldFactsBytes = 384 << 10
	// Each pause brings a new text of the edited file, and only the last few are asked for again: the present one,
	// and those with some edits undone.
	heldVersions = 3
	maxHeldFiles = 512
)

// heldFiles are the files that a plugin has been sent, so that those which have not changed need not travel again.
type heldFiles struct {
	mu    sync.Mutex
	files []heldFile // the one used last is first
	// fetching has the compositions of a bundle take turns, so that only the first is sent a file that all want.
	fetching sync.Mutex
}

type heldFile struct {
	digest uint64
	alone  bool // it was the only file of its question
	*sdk.File
}

// forget drops all files. They cost little to send again, and an editor spends most of its day at rest.
func (h *heldFiles) forget() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.files = nil
}

// offer returns the files that could answer a question, by digest.
func (h *heldFiles) offer(q sdk.FilesQuestion) map[uint64]*sdk.File {
	wanted := make(map[string]bool, len(q.Paths))
	for _, path := range q.Paths {
		wanted[path] = true
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	offered := map[uint64]*sdk.File{}
	for _, f := range h.files {
		if wanted[f.Path] {
			offered[f.digest] = f.File
		}
	}
	return offered
}

// keep makes some files the ones used last, and drops what is then past a limit.
func (h *heldFiles) keep(used []heldFile) {
	type kind struct {
		path  string
		facts bool
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	all := slices.Concat(used, h.files)
	h.files = h.files[:0]
	clear(h.files[:cap(h.files)])
	kept := make(map[uint64]bool, len(all))
	versions := make(map[kind]int, len(all))
	room := map[bool]int{false: heldTextBytes, true: heldFactsBytes}
	large := 0
	for _, f := range all {
		k := kind{f.Path, f.Facts != nil}
		// The edited file must stay however large it is, and it is what gets asked for alone.
		fits := len(f.Text) <= room[k.facts] || f.alone && large < heldVersions
		if kept[f.digest] || !fits || versions[k] == heldVersions || len(h.files) == maxHeldFiles {
			continue
		}
		kept[f.digest] = true
		versions[k]++
		if len(f.Text) > room[k.facts] {
			large++
		} else {
			room[k.facts] -= len(f.Text)
		}
		h.files = append(h.files, f)
	}
}
