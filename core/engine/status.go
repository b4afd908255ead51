package engine

import (
	"runtime"

	"github.com/ensue-lsp/ensue/core/registry"
)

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
