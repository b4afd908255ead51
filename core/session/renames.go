package session

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Renamed records that the server has proposed a rename, with some changes to one of its files. It reports false if
// those do not tell what was renamed, and those of another file may.
func (s *Session) Renamed(path, content string, changes []text.Change) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.history.Renamed(path, content, changes)
}

// renames returns the server's recent renames that this session follows. No other ensue of the editor has seen them.
func (s *Session) renames() []sdk.ServerRename {
	if s.settings.Paused {
		return nil
	}
	return slices.DeleteFunc(s.history.Renames(), func(rename sdk.ServerRename) bool {
		_, exists := s.workspace.Text(rename.Path)
		return !exists
	})
}
