package editor

import "github.com/ensue-lsp/ensue/core/jsonrpc"

// CancelLastRequest tells the peer that the answer to the last request is no longer wanted. That still comes.
func (e *Editor) CancelLastRequest() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.out.Send(jsonrpc.Notification("$/cancelRequest", map[string]int{"id": e.lastID}))
}
