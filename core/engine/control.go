package engine

import (
	"cmp"
	"time"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// This file holds what the user can switch.

// defaultExpire is how long suggestions stay when the user edits nothing.
const defaultExpire = 15 * time.Minute

// AddRoot adds a folder to the project, and heeds its settings.
func (e *Engine) AddRoot(dir string) { e.workspace.AddRoot(dir, e.heed(dir)...) }

func (e *Engine) heed(dir string) (exclude []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var problems []error
	e.Settings, problems = e.Settings.WithProject(dir)
	for _, problem := range problems {
		e.Warn(problem.Error())
	}
	return e.Settings.Exclude
}

// OpenAlone makes one file all there is. The ignore files and the settings of the project around it still hold.
func (e *Engine) OpenAlone(path, content string) error {
	root := workspace.RootOf(path)
	e.workspace.AddRules(root, e.heed(root)...)
	return e.workspace.SetBuffer(path, content)
}

// SetIntent records what the user says they are doing; "" takes it back.
func (e *Engine) SetIntent(intent string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.Intent = intent
	e.reconsider()
}

// Pause withdraws the suggestions and makes no more, or goes on. Edits are remembered meanwhile.
func (e *Engine) Pause(paused bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.Settings.Paused = paused; paused {
		e.clear()
	}
	e.reconsider()
}

// clear empties the display, also of what the runs under way would show.
func (e *Engine) clear() {
	e.started++
	e.shown = e.started
	e.show(&Board{})
}

// expire forgets the edits of a user who has long gone on to something else.
func (e *Engine) expire() {
	defer fault.Contain(e.Log, "forgetting edits")
	e.mu.Lock()
	defer e.mu.Unlock()
	e.history, e.last = history.New(), account{expired: true}
	e.clear()
}

func (e *Engine) settle() time.Duration { return cmp.Or(e.Settings.Settle, DefaultSettle) }

func (r *run) disabled(source string) bool { return r.settings.Disables(source) }
