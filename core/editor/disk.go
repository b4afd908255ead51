package editor

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
)

// ReportMove tells that a file has gone from one path and come to another, as an editor's watcher does.
func (e *Editor) ReportMove(from, to string) {
	e.out.Send(jsonrpc.Notification(protocol.MethodWorkspaceDidChangeWatchedFiles, protocol.DidChangeWatchedFilesParams{
		Changes: []protocol.FileEvent{
			{URI: lsp.URI(from), Type: protocol.FileChangeTypeDeleted},
			{URI: lsp.URI(to), Type: protocol.FileChangeTypeCreated},
		},
	}))
}
