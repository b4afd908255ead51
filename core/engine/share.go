package engine

import "github.com/ensue-lsp/ensue/core/claim"

// Share says which editor this engine serves. Of those that follow one buffer in it, only one suggests.
func (e *Engine) Share(editor string) { e.claims.CompareAndSwap(nil, claim.New(editor)) }

// claim ranks first an engine whose server the file's adapter knows, and last one with no server.
func (e *Engine) claim(path string) {
	rank := 2
	if server, exists := e.serverFor(path); server.Command != "" {
		rank = 0
	} else if exists {
		rank = 1
	}
	if claims := e.claims.Load(); claims != nil {
		claims.Take(path, rank)
	}
}

// Standing lets a front end choose among several engines: it is the number of suggestions, or -1 if another speaks for path.
func (e *Engine) Standing(path string) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.board.All) == 0 && (!e.workspace.IsOpen(path) || e.yields(path)) {
		return -1
	}
	return len(e.board.All)
}

func (e *Engine) yields(path string) bool {
	claims := e.claims.Load()
	return claims != nil && claims.Yields(path)
}
