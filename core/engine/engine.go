// Package engine decides what to suggest. It is told of changes, runs the
// compositions when an edit settles, and keeps a board of suggestions that is
// true of the present text. It knows neither LSP framing nor gRPC.
package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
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
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// An editor is shown what reaches rankedThreshold or, without the ranker, what its source finds plausible.
	rankedThreshold = 0.4
	plausible       = 0.3
	// A place that the locator finds without a text must be likelier than that.
	jumpThreshold = 0.55
	// DefaultSettle is the pause after which an edit counts as made.
	DefaultSettle = 250 * time.Millisecond
	// A pause in the middle of a word must be this many times as long.
	midWordFactor = 3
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
	e.prepare("")
	return e
}

// Stop ends all work, and the plugins' processes.
func (e *Engine) Stop() {
	e.end()
	e.timer.Stop()
	e.expiry.Stop()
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

// Open records a buffer of the editor.
func (e *Engine) Open(path, content string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.workspace.SetBuffer(path, content); err == nil {
		e.prepare(path)
	} else if e.claims.Load() != nil && !errors.Is(err, workspace.ErrIgnored) {
		e.Log.Warn().Str("path", path).Msg("a file gets no suggestions, because " + err.Error())
	}
	e.sync()
}

// Close records that the editor has dropped a buffer, with any changes that it did not save.
func (e *Engine) Close(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.workspace.CloseBuffer(path)
	if claims := e.claims.Load(); claims != nil {
		claims.Release(path)
	}
	e.sync()
}

// Reread records that a file has changed on disk.
func (e *Engine) Reread(path string) {
	if e.workspace.Reread(path) {
		e.diskChanged()
	}
}

func (e *Engine) diskChanged() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sync()
	e.reconsider()
}

// sync brings all that refers to a text in line with changes that were not the user's.
func (e *Engine) sync() {
	e.history.Sync(e.workspace.Text)
	for path, before := range e.tracked() {
		if after, exists := e.workspace.Text(path); !exists {
			e.move(path, before, "", []text.Change{{Span: text.Span{End: len(before)}}})
			e.reconsider()
		} else if after != before {
			e.move(path, before, after, text.DiffLines(before, after))
			e.reconsider()
		}
	}
}

// tracked returns the texts that the board, the feedback and the diagnostics refer to.
func (e *Engine) tracked() map[string]string {
	texts := map[string]string{}
	for path, content := range e.board.Texts {
		texts[path] = content
	}
	for path, f := range e.feedback.files {
		texts[path] = f.text
	}
	for path, f := range e.ledger.files {
		texts[path] = f.text
	}
	return texts
}

// move carries all that refers to a place in path over some changes, or drops it if they hit it.
func (e *Engine) move(path, before, after string, changes []text.Change) {
	e.feedback.move(path, before, after, changes)
	e.ledger.move(path, after, changes)
	if _, concerned := e.board.Texts[path]; concerned {
		e.show(e.board.moved(path, before, after, changes))
	}
}

func (e *Engine) show(b *Board) {
	e.board = b
	e.Show(b)
}

// Change records the editor's new text of a buffer.
func (e *Engine) Change(path, content string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	before, known := e.workspace.Text(path)
	if known && before == content {
		return
	}
	e.endEpoch()
	e.epoch, e.endEpoch = context.WithCancel(e.life)
	if err := e.workspace.SetBuffer(path, content); err != nil || !known {
		e.sync()
		e.reconsider()
		return
	}
	if e.history.Change(path, before, content, isOnDisk(path, content)) {
		e.feedback.dismiss(e.history.TakeUndone(), "", map[string]string{path: before}, e.workspace.Text)
		e.feedback.beginRun()
	}
	change := text.Between(before, content)
	changes := []text.Change{change}
	if text.LineEnd(before, change.Start) < change.End { // several cursors, or a formatter
		changes = text.DiffLines(before, content)
	}
	e.ledger.await(path)
	e.move(path, before, content, changes)

	e.typing = true
	e.expiry.Reset(cmp.Or(e.Settings.Expire, defaultExpire))
	delay := e.settle()
	if end := change.Start + len(change.Text); change.Len()+len(change.Text) <= 4 && end > 0 && text.IsWordByte(content[end-1]) {
		delay *= midWordFactor
	}
	e.timer.Reset(delay)
}

func isOnDisk(path, content string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() < int64(len(content)) || info.Size() > int64(len(content)+len("\ufeff")) {
		return false
	}
	onDisk, err := workspace.Read(path)
	return err == nil && onDisk == content
}

// Save records that the editor has written a buffer, which settles the edit in progress.
func (e *Engine) Save(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.history.Saved(path); e.typing {
		e.timer.Reset(0)
	}
}

// Expect records changes that the server has proposed, so that they will not count as the user's.
func (e *Engine) Expect(path, content string, changes []text.Change, formatting bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if present, known := e.workspace.Text(path); known && present == content {
		e.history.Expect(path, content, changes, formatting)
	}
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

// A Status says how far an engine has come.
type Status struct {
	Ready      bool           `json:"ready"`
	Files      int            `json:"files"`
	Edits      int            `json:"edits"`
	Plugins    []PluginStatus `json:"plugins"`
	Models     []string       `json:"models"`
	Intent     string         `json:"intent,omitempty"`
	Paused     bool           `json:"paused"`
	Goroutines int            `json:"goroutines"`
}

// A PluginStatus describes one plugin.
type PluginStatus struct {
	Name  string         `json:"name"`
	State registry.State `json:"state"`
}

// Indexed reports whether the index is built, and how many files it has.
func (e *Engine) Indexed() (ready bool, files int) { return e.workspace.Ready() }

// Status never waits.
func (e *Engine) Status() Status {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := Status{Edits: len(e.history.Edits()), Plugins: []PluginStatus{}, Models: []string{}, Intent: e.Intent, Paused: e.Settings.Paused}
	s.Goroutines = runtime.NumGoroutine()
	s.Ready, s.Files = e.workspace.Ready()
	if e.starting > 0 {
		s.Ready = false
		return s
	}
	s.Models = e.Models().InUse()
	for _, p := range e.syntax.plugins().All() {
		s.Plugins = append(s.Plugins, PluginStatus{p.Name, p.State()})
	}
	return s
}
