package session

import (
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// JudgeSyntax records what the server's diagnostics for the present text of a buffer say of its syntax.
// dated says that the server has named the version that they are about.
func (s *Session) JudgeSyntax(path, content string, reported []suggest.Diagnostic, dated bool) {
	if s.parser.NoteVerdict(s.options.Server, workspace.NewFile(path, content), reported, dated) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.runSoon() // the last run took the edit for broken
	}
}
