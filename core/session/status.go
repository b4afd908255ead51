package session

import "runtime"

// A Status says how far a session has come.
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

// Indexed reports whether the index is built, and how many files it has.
func (s *Session) Indexed() (ready bool, files int) { return s.workspace.Ready() }

// Status never waits.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := Status{
		Edits:      len(s.history.Edits()),
		Plugins:    []PluginStatus{},
		Models:     []string{},
		Intent:     s.intent,
		Paused:     s.settings.Paused,
		Goroutines: runtime.NumGoroutine(),
	}
	status.Ready, status.Files = s.workspace.Ready()
	status.Ready = status.Ready && s.isGhostIndexCurrent() && s.hasLooked()
	if s.starting > 0 { // asking for the plugins or the models would wait for them
		status.Ready = false
		return status
	}
	status.Models = s.options.Models().InUse()
	status.Plugins = s.plugins().Status()
	return status
}
