package session

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// hasMoves takes the files that have moved on disk into the history, and reports whether that holds any.
func (s *Session) hasMoves() bool {
	for _, move := range s.workspace.TakeMoves() {
		s.history.Moved(move.From, move.To)
		s.expiryTimer.Reset(cmp.Or(s.settings.Expire, defaultExpire))
	}
	return s.history.HasMoves()
}

// moves returns the recent moves of files that this session follows.
func (s *Session) moves() []sdk.FileMove {
	if !s.hasMoves() || s.settings.Paused {
		return nil
	}
	snapshot := s.workspace.Snapshot()
	buffers := snapshot.OpenPaths()
	return slices.DeleteFunc(s.history.Moves(), func(move sdk.FileMove) bool {
		return snapshot.File(move.To) == nil || !s.followsMoveOf(move.To, buffers)
	})
}

// followsMoveOf chooses among the ensues of an editor, which all see a file move. It is for the one that makes the
// suggestions in the file's language. A file of no language is for any that makes suggestions at all.
func (s *Session) followsMoveOf(path string, buffers []string) bool {
	if s.parser.Language(path).Name != "" {
		sameLanguage := s.parser.SameLanguage(path)
		buffers = slices.DeleteFunc(slices.Clone(buffers), func(buffer string) bool { return !sameLanguage(buffer) })
	}
	if len(buffers) == 0 {
		return s.options.Server == nil || s.parser.DescribeServer(s.options.Server, path).Command != ""
	}
	return slices.ContainsFunc(buffers, func(buffer string) bool { return !s.yields(buffer) })
}
