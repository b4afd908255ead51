package server

import (
	"io"
	"os"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// StandIn returns a server that offers nothing but the protocol's beginning and
// end. Wrapped like any other, it makes ensue a language server of its own.
func StandIn() *Server {
	requests, in := io.Pipe()
	out, replies := io.Pipe()
	outbox := jsonrpc.NewOutbox(replies)
	status, ended := 0, make(chan struct{})
	go func() {
		defer close(ended)
		begun, shutDown := false, false
		jsonrpc.Each(requests, func(m jsonrpc.Message) {
			switch {
			case m.Method == protocol.MethodExit:
				if !shutDown {
					status = 1
				}
				_ = requests.Close()
			case !m.IsRequest():
			case shutDown:
				outbox.Send(jsonrpc.Failure(m.ID, jsonrpc.InvalidRequest, "only exit may follow shutdown"))
			case m.Method == protocol.MethodInitialize:
				begun = true
				outbox.Send(jsonrpc.Reply(m.ID, greeting(m)))
			case !begun:
				outbox.Send(jsonrpc.Failure(m.ID, jsonrpc.NotInitialized, "initialize must come first"))
			case m.Method == protocol.MethodShutdown:
				shutDown = true
				outbox.Send(jsonrpc.Reply(m.ID, nil))
			default:
				outbox.Send(jsonrpc.Failure(m.ID, jsonrpc.MethodNotFound, m.Method+" needs a language server: name one after --"))
			}
		})
		<-outbox.Close()
	}()
	return &Server{
		In: in, Out: out,
		Wait:   func() (int, string) { <-ended; return status, "" },
		Signal: func(os.Signal) { _ = requests.Close() },
	}
}

func greeting(initialize jsonrpc.Message) any {
	encoding := lsp.Encoding{Unit: initialize.Get("params.capabilities.general.positionEncodings.0").Str}
	if encoding != lsp.UTF8 && encoding != lsp.UTF32 {
		encoding = lsp.UTF16
	}
	return map[string]any{
		"serverInfo": map[string]string{"name": "ensue", "version": sdk.Version},
		"capabilities": map[string]any{
			"positionEncoding": encoding.Unit,
			"workspace":        map[string]any{"workspaceFolders": map[string]bool{"supported": true, "changeNotifications": true}},
		},
	}
}
