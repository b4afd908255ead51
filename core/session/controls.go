package session

import (
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// This file holds what the user can switch.

// AddRoot adds a folder to the project, and applies its settings.
func (s *Session) AddRoot(dir string) {
	s.workspace.AddRoot(dir, s.applyProjectSettings(dir)...)
	s.carryOnIn(dir)
}

// RemoveRoot takes a folder out of the project.
func (s *Session) RemoveRoot(dir string) {
	s.workspace.RemoveRoot(dir)
	s.mu.Lock()
	delete(s.carry.roots, dir)
	s.mu.Unlock()
	s.diskChanged()
}

// Supply gives the project files that are not on disk; see [workspace.Workspace.Supply].
func (s *Session) Supply(root string, texts map[string]string, gone []string) {
	s.workspace.Supply(root, texts, gone)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.syncWithWorkspace()
}

// OpenAlone makes one file all there is. The ignore files and the settings of the project around it still hold.
func (s *Session) OpenAlone(path, content string) error {
	root := workspace.RootOf(path)
	s.workspace.AddRules(root, s.applyProjectSettings(root)...)
	return s.workspace.SetBuffer(path, content)
}

func (s *Session) applyProjectSettings(dir string) (exclude []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings, problems := s.settings.WithProject(dir)
	s.settings = settings
	for _, problem := range problems {
		s.options.Warn(problem.Error())
	}
	return settings.Exclude
}

// SetIntent records what the user says they are doing; "" takes it back.
func (s *Session) SetIntent(intent string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intent = intent
	s.runSoon()
}

// Pause withdraws the suggestions and makes no more, or goes on. Edits are remembered meanwhile.
func (s *Session) Pause(paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings.Paused = paused
	if paused {
		s.outdateRuns()
		s.show(&suggest.Set{})
	}
	s.runSoon()
}

// Forget drops the edits and all that has followed from them. The texts stay.
func (s *Session) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = history.New()
	s.feedback = feedbackTracker{}
	s.diagnostics = newDiagnosticTracker()
	s.outdateRuns()
	s.show(&suggest.Set{})
}
