// Package claim lets the ensue processes of one editor agree, through locked files.
// [Claims] choose the one that makes suggestions for a buffer that they all follow,
// and [Buffers] tell each what the buffers hold that only the others follow.
package claim

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
)

// Claims are one process's. Each is a locked file, so it ends with the process. Where no file can be made, each ensue speaks.
type Claims struct {
	dir, editor, own string

	mu   sync.Mutex
	held map[string]*flock.Flock
}

// folder is where the ensues of one user meet.
func folder() string { return filepath.Join(os.TempDir(), fmt.Sprint("ensue-claims-", os.Getuid())) }

// New returns the claims of this process in an editor.
func New(editor string) *Claims {
	return &Claims{dir: folder(), editor: editor, own: rand.Text(), held: map[string]*flock.Flock{}}
}

func (c *Claims) prefix(path string) string {
	return fmt.Sprintf("%x.", xxhash.Sum64String(c.editor+path))
}

// Take claims a buffer. The lowest rank, from 0 to 9, wins.
func (c *Claims) Take(path string, rank int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held == nil || c.held[path] != nil || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	lock := flock.New(filepath.Join(c.dir, fmt.Sprint(c.prefix(path), rank, c.own)))
	if lock.Lock() == nil {
		c.held[path] = lock
	}
}

// Yields reports whether another process has the better claim to a buffer.
func (c *Claims) Yields(path string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[path] == nil {
		return false
	}
	entries, _ := os.ReadDir(c.dir) // by name, and so by rank
	for _, entry := range entries {
		if entry.Name() == filepath.Base(c.held[path].Path()) {
			break
		}
		if other := flock.New(filepath.Join(c.dir, entry.Name())); strings.HasPrefix(entry.Name(), c.prefix(path)) {
			if free, err := other.TryRLock(); err == nil && !free {
				return true
			}
			drop(other) // its process was killed
		}
	}
	return false
}

// Release gives up the claim to a buffer.
func (c *Claims) Release(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if lock := c.held[path]; lock != nil {
		drop(lock)
		delete(c.held, path)
	}
}

// Close gives up all claims for good.
func (c *Claims) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, lock := range c.held {
		drop(lock)
	}
	c.held = nil
	_ = os.Remove(c.dir) // unless others use it
}

func drop(lock *flock.Flock) { _, _ = lock.Close(), os.Remove(lock.Path()) }
