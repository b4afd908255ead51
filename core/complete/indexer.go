package complete

import (
	"context"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/workspace"
)

const (
	// restBetweenUpdates lets a burst of changes, such as a checkout, end in one update.
	restBetweenUpdates = 100 * time.Millisecond
	// maxReplacedShards is how many outdated shards stay in use while their successors are built. If more are
	// outdated they go at once, so that two whole indexes are never in memory together.
	maxReplacedShards = 3
)

// An Indexer keeps an index current in the background. It is safe for concurrent use, and never makes a caller wait.
type Indexer struct {
	life     context.Context
	log      zerolog.Logger
	snapshot func() *workspace.Snapshot

	mu       sync.Mutex
	index    *Index
	focus    string
	outdated bool
	running  bool
	updating bool
}

// NewIndexer returns an indexer that does nothing until it is first refreshed, and nothing once life has ended.
func NewIndexer(life context.Context, log zerolog.Logger, snapshot func() *workspace.Snapshot) *Indexer {
	return &Indexer{life: life, log: log, snapshot: snapshot, index: &Index{}}
}

// Index returns the latest index.
func (x *Indexer) Index() *Index {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.index
}

// IsCurrent reports whether the index has caught up with every call of Refresh and Focus.
func (x *Indexer) IsCurrent() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return !x.outdated && !x.updating
}

// Refresh says that files other than the focus may have changed, come or gone.
func (x *Indexer) Refresh() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.refresh()
}

// Focus says which file is being edited. It costs nothing while that stays the same.
func (x *Indexer) Focus(path string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.focus != path {
		x.focus = path
		x.refresh()
	}
}

func (x *Indexer) refresh() {
	x.outdated = true
	if !x.running {
		x.running = true
		go x.run()
	}
}

func (x *Indexer) run() {
	for {
		focus, ok := x.beginUpdate()
		if !ok {
			return
		}
		x.update(focus)
		x.mu.Lock()
		x.updating = false
		x.mu.Unlock()
		time.Sleep(restBetweenUpdates)
	}
}

func (x *Indexer) beginUpdate() (focus string, ok bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.running = x.outdated && x.life.Err() == nil
	x.updating, x.outdated = x.running, false
	return x.focus, x.running
}

func (x *Indexer) update(focus string) {
	defer fault.Contain(x.log, "indexing for ghost text")
	old := x.Index()
	kept, missing := old.plan(x.snapshot(), focus)
	if len(old.parts)-len(kept.parts) > maxReplacedShards {
		x.publish(kept)
	}
	x.publish(kept.with(x.life, missing))
}

func (x *Indexer) publish(index *Index) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.index = index
}
