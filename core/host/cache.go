package host

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// usualCacheBytes is how much text keeps its facts, which take about ten times the room.
const usualCacheBytes = 3 << 20

// A factsCache holds the files that were parsed last, by the digest of path and text.
type factsCache struct {
	mu    sync.Mutex
	files *simplelru.LRU[uint64, *sdk.File]
	bytes int
	limit int
}

func newFactsCache() *factsCache {
	c := &factsCache{limit: usualCacheBytes}
	// It fails only for a size below one.
	c.files, _ = simplelru.NewLRU(math.MaxInt, func(_ uint64, f *sdk.File) { c.bytes -= len(f.Text) })
	return c
}

func (c *factsCache) get(digest uint64) *sdk.File {
	c.mu.Lock()
	defer c.mu.Unlock()
	f, _ := c.files.Get(digest)
	return f
}

func (c *factsCache) add(digest uint64, f *sdk.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files.Remove(digest)
	c.files.Add(digest, f)
	c.bytes += len(f.Text)
	c.evict()
}

// reserve makes room for the files of one question. Without it they would push each other out, and be parsed
// again for each accepted place of a rename.
func (c *factsCache) reserve(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limit = max(c.limit, bytes+usualCacheBytes/2)
}

// reset takes back what was reserved.
func (c *factsCache) reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limit = usualCacheBytes
	c.evict()
}

func (c *factsCache) evict() {
	for c.bytes > c.limit {
		c.files.RemoveOldest()
	}
}
