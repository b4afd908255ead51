package claim

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// IsTaken reports whether any process of the editor has claimed a buffer, and whether this one has.
func (c *Claims) IsTaken(path string) (byAny, byUs bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[path] != nil {
		return true, true
	}
	entries, _ := os.ReadDir(c.dir) // it is absent until the first claim
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), c.prefix(path)) {
			continue
		}
		other := flock.New(filepath.Join(c.dir, entry.Name()))
		if free, err := other.TryRLock(); err == nil && !free {
			return true, false
		}
		drop(other) // its process was killed
	}
	return false, false
}
