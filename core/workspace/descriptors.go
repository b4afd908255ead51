package workspace

import (
	"hash/maphash"
	"os"
	"sync"
)

// This file keeps the watcher within the limit of descriptors. On macOS and the BSDs a watch holds one for each entry
// of its folder, ignored files included. With none left, ensue could neither read a file nor start a plugin.

const (
	// All processes share a limit too, and an editor runs an ensue for each server.
	maxDescriptors = 4096
	// One round of polling looks at about this many entries, and the next goes on from there.
	entriesPerPoll = 2000
)

// A descriptorBudget watches the folders that fit it, and polls the others. A nil budget has no folders.
type descriptorBudget struct {
	add, remove func(folder string) error

	mu      sync.Mutex
	left    int
	watched map[string]int    // what each folder costs
	polled  map[string]uint64 // the fingerprint of each folder
	queue   []string          // the polled folders, the next first
}

// newDescriptorBudget returns a budget for a process that may open so many files.
func newDescriptorBudget(limit uint64, add, remove func(string) error) *descriptorBudget {
	return &descriptorBudget{
		add: add, remove: remove,
		left: int(min(limit/2, maxDescriptors)), watched: map[string]int{}, polled: map[string]uint64{},
	}
}

// watch begins to watch or to poll a folder. Call it before reading the folder's files.
func (b *descriptorBudget) watch(folder string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, polled := b.polled[folder]; polled || !b.charge(folder) {
		return nil
	}
	return b.add(folder)
}

// recount follows the size of some folders in which entries have come or gone. One that has outgrown the budget is
// polled from now on.
func (b *descriptorBudget) recount(folders map[string]bool) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for folder := range folders {
		if _, watched := b.watched[folder]; watched && !b.charge(folder) {
			_ = b.remove(folder) // it fails for a folder that is gone, and whose watch has gone with it
		}
	}
}

// charge takes the present cost of a folder from the budget. If that is too much, it has the folder polled.
func (b *descriptorBudget) charge(folder string) (fits bool) {
	b.left += b.watched[folder]
	delete(b.watched, folder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return false
	}
	if cost := len(entries) + 1; cost <= b.left {
		b.left -= cost
		b.watched[folder] = cost
		return true
	}
	b.polled[folder] = fingerprint(entries)
	b.queue = append(b.queue, folder)
	return false
}

// changed looks at the next polled folders, and returns those that differ from their last look.
func (b *descriptorBudget) changed() []string {
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var changed []string
	looked := 0
	for range len(b.queue) {
		if looked >= entriesPerPoll {
			break
		}
		folder := b.queue[0]
		b.queue = b.queue[1:]
		entries, err := os.ReadDir(folder)
		looked += len(entries) + 1
		if err != nil {
			delete(b.polled, folder)
			changed = append(changed, folder)
			continue
		}
		if now := fingerprint(entries); now != b.polled[folder] {
			b.polled[folder] = now
			changed = append(changed, folder)
		}
		b.queue = append(b.queue, folder)
	}
	return changed
}

// fingerprint changes when an entry comes or goes, or a file is written. A subfolder answers for its own entries.
func fingerprint(entries []os.DirEntry) uint64 {
	type stamp struct {
		name     string
		size     int64
		modified int64
	}
	var sum uint64
	for _, entry := range entries {
		s := stamp{name: entry.Name()}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			s.size, s.modified = info.Size(), info.ModTime().UnixNano()
		}
		sum += maphash.Comparable(seed, s)
	}
	return sum
}
