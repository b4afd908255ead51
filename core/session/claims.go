package session

import "github.com/ensue-lsp/ensue/core/claim"

// An editor runs one ensue for each language server, and several may follow one buffer. This file has file locks
// choose one of them to make the suggestions for it.

// The ranks by which a session claims a buffer. The lowest wins.
const (
	rankKnownServer = iota // the file's adapter knows the server
	rankOtherServer
	rankNoServer
)

// Share says which editor this session serves.
func (s *Session) Share(editor string) {
	s.claims.CompareAndSwap(nil, claim.New(editor))
	go claim.Sweep()
}

func (s *Session) inEditor() bool { return s.claims.Load() != nil }

func (s *Session) claim(path string) {
	if claims := s.claims.Load(); claims != nil {
		claims.Take(path, s.claimRank(path))
	}
}

func (s *Session) claimRank(path string) int {
	switch {
	case s.parser.DescribeServer(s.options.Server, path).Command != "":
		return rankKnownServer
	case s.options.Server != nil:
		return rankOtherServer
	}
	return rankNoServer
}

// yields reports whether another ensue makes the suggestions for a buffer.
func (s *Session) yields(path string) bool {
	claims := s.claims.Load()
	return claims != nil && claims.Yields(path)
}

// Standing lets a front end choose among several ensues. It is the number of suggestions, or -1 if there is none and
// another ensue serves path.
func (s *Session) Standing(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.shown.All) == 0 && (!s.workspace.IsOpen(path) || s.yields(path)) {
		return -1
	}
	return len(s.shown.All)
}
