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

func (e *Engine) yields(path string) bool {
	claims := e.claims.Load()
	return claims != nil && claims.Yields(path)
}
