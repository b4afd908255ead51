package host

import (
	"math"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// usualCacheBytes is how much text keeps its facts, which take about ten times the room.
const usualCacheBytes = 3 << 20

// maxVersions is how many texts of one file keep their facts. Each pause brings a new one, and only the present
// text and those with some edits undone are asked for again.
const maxVersions = 6

// A factsCache holds the files that were parsed last, by the digest of path and text.
type factsCache struct {
	mu    sync.Mutex
	files *simplelru.LRU[uint64, *sdk.File]
	// versions has the digests of each path, the one used last at the end.
	versions map[string][]uint64
	bytes    int
	limit    int
}

func newFactsCache() *factsCache {
	c := &factsCache{limit: usualCacheBytes, versions: map[string][]uint64{}}
	// It fails only for a size below one.
	c.files, _ = simplelru.NewLRU(math.MaxInt, func(digest uint64, f *sdk.File) {
		c.bytes -= len(f.Text)
		c.versions[f.Path] = without(c.versions[f.Path], digest)
		if len(c.versions[f.Path]) == 0 {
			delete(c.versions, f.Path)
		}
	})
	return c
}

func (c *factsCache) get(digest uint64) *sdk.File {
	c.mu.Lock()
	defer c.mu.Unlock()
	f, known := c.files.Get(digest)
	if known {
		c.versions[f.Path] = append(without(c.versions[f.Path], digest), digest)
	}
	return f
}

func (c *factsCache) add(digest uint64, f *sdk.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files.Remove(digest)
	c.files.Add(digest, f)
	c.bytes += len(f.Text)
	c.versions[f.Path] = append(c.versions[f.Path], digest)
	if versions := c.versions[f.Path]; len(versions) > maxVersions {
		c.files.Remove(versions[0])
	}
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

func without(digests []uint64, digest uint64) []uint64 {
	return slices.DeleteFunc(digests, func(other uint64) bool { return other == digest })
}
