// Package engine decides what to suggest. It is told of changes, runs the
// compositions when an edit settles, and keeps a board of suggestions that is
// true of the present text. It knows neither LSP framing nor gRPC.
package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/claim"
	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models"
)

const (
	// An editor is shown what reaches rankedThreshold or, without the ranker, what its source finds plausible.
	rankedThreshold = 0.37
	plausible       = 0.3
	// A place that the locator finds without a text must be likelier than that.
	jumpThreshold = 0.51
	// DefaultSettle is the pause after which an edit counts as made.
	DefaultSettle = 250 * time.Millisecond
	// A pause in the middle of a word must be this many times as long.
	midWordFactor = 3
	// After this pause the memory of the last run goes back to the system.
	restAfter = 5 * time.Second
)

// Options are what an engine is made of.
type Options struct {
	Log        zerolog.Logger
	PluginDirs []string
	Settings   config.Settings
	Problems   []error // with the settings
	Server     Server  // nil if there is none
	// Models returns the models, and may take its time at the first call. With nil there are none.
	Models func() models.Set
	Intent string // what the user is doing, until they say otherwise
	// Observe, if set, gets the models' input of each run that was asked for.
	Observe func(*Observation)
	// Show gets each new board. It is called with the engine locked, and must return at once.
	Show func(*Board)
	// Warn, if set, gets what the user should be told. It must return at once too.
	Warn func(message string)
}

// An Engine is safe for concurrent use, but changes must reach it in their order.
type Engine struct {
	Options
	workspace *workspace.Workspace
	syntax    *syntax
	symbols   *symbolCache
	life      context.Context
	end       context.CancelFunc

	faulty sync.Map                     // the sources that have been reported
	claims atomic.Pointer[claim.Claims] // nil outside an editor

	mu        sync.Mutex
	history   *history.History
	feedback  feedback
	ledger    ledger
	board     *Board
	last      account
	advice    advice
	complaint string // the endpoint's last failure, which is not told twice
	lastID    int
	starting  int // the plugins that are being started for an open file
	// epoch lasts while the buffers stay as they are. All work on them ends with it.
	epoch    context.Context
	endEpoch context.CancelFunc
	timer    *time.Timer
	expiry   *time.Timer
	rest     *time.Timer
	typing   bool // there are changes that have not settled
	started  int  // the number of the last run to begin
	shown    int  // and of the one that the board is from
	stopAuto context.CancelFunc
}

// New returns an engine with no roots, which finds its plugins in the background.
func New(o Options) *Engine {
	e := &Engine{Options: o, history: history.New(), ledger: newLedger(), board: &Board{}, symbols: newSymbolCache(), stopAuto: func() {}}
	if e.Models == nil {
		e.Models = func() models.Set { return models.Set{} }
	}
	if e.Warn == nil {
		e.Warn = func(string) {}
	}
	e.life, e.end = context.WithCancel(context.Background())
	e.epoch, e.endEpoch = context.WithCancel(e.life)
	e.workspace = workspace.New(o.Log, e.diskChanged, o.Settings.Exclude...)
	e.workspace.Warn = e.Warn
	e.syntax = newSyntax(func() *registry.Registry { return registry.Discover(e.life, o.Log, o.PluginDirs) })
	e.timer, e.expiry = time.AfterFunc(time.Hour, e.settled), time.AfterFunc(time.Hour, e.expire)
	e.timer.Stop()
	e.expiry.Stop()
	e.rest = time.AfterFunc(restAfter, models.Release)
	e.prepare("")
	return e
}

// Stop ends all work, and the plugins' processes.
func (e *Engine) Stop() {
	e.end()
	e.timer.Stop()
	e.expiry.Stop()
	e.rest.Stop()
	if claims := e.claims.Load(); claims != nil {
		claims.Close()
	}
	e.workspace.Stop()
	e.syntax.plugins().Close()
}

// RemoveRoot takes a folder out of the project.
func (e *Engine) RemoveRoot(dir string) {
	e.workspace.RemoveRoot(dir)
	e.diskChanged()
}

// Text returns the present text of a file that is part of the project.
func (e *Engine) Text(path string) (string, bool) { return e.workspace.Text(path) }

// prepare starts, in the background, the plugins that an edit of path will need.
func (e *Engine) prepare(path string) {
	e.starting++
	go func() {
		defer fault.Contain(e.Log, "starting plugins")
		defer func() {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.starting--
		}()
		plugins := e.syntax.plugins()
		if path == "" {
			for _, fault := range plugins.Faults() {
				e.Warn(fault.Error())
			}
			e.Models()
			return
		}
		e.claim(path)
		for _, p := range append(plugins.Compositions(), plugins.Adapter(path)) {
			if p != nil {
				p.Start()
			}
		}
		if f := e.workspace.Snapshot().File(path); f != nil && e.claims.Load() != nil { // the first edit needs the text before it
			e.syntax.parse(e.life, f)
		}
	}()
}

// reconsider has the compositions run again soon, unless typing will bring that about.
func (e *Engine) reconsider() {
	if !e.typing && len(e.history.Edits()) > 0 {
		e.timer.Reset(e.settle() / 10)
	}
}

// settled runs when typing pauses. What needs no more of the server than it says at once is shown first.
func (e *Engine) settled() {
	defer fault.Contain(e.Log, "making suggestions")
	if e.idles() {
		return
	}
	// A run fails only if the text has changed, and then another follows.
	if b, err := e.begin(Request{Wait: briefWait}, true)(e.life); err == nil && b.hurried && e.stands(b) {
		_, _ = e.begin(Request{Wait: DefaultWait}, true)(e.life)
	}
}

// idles settles the edit for an engine that is paused or, in manual mode, was not asked.
func (e *Engine) idles() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	idle := e.Settings.Paused || e.Settings.Manual && e.typing
	if idle {
		e.history.Settle()
		e.typing = e.Settings.Manual
	}
	return idle
}

// stands reports whether nothing has happened since the run of a board.
func (e *Engine) stands(b *Board) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !e.typing && e.started == b.run
}
