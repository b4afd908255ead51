// Package editor is a small editor with no screen: an LSP client that keeps
// buffers and diagnostics. Replay, the demo and the tests drive ensue through it.
package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
)

// Capabilities are those of a usual editor.
const Capabilities = `{
	"general": {"positionEncodings": ["utf-16"]},
	"window": {"showDocument": {"support": true}, "workDoneProgress": true},
	"workspace": {"applyEdit": true, "configuration": true, "workspaceFolders": true, "workspaceEdit": {"documentChanges": true}},
	"textDocument": {
		"synchronization": {"didSave": true},
		"publishDiagnostics": {"versionSupport": true, "tagSupport": {"valueSet": [1]}},
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}}
	}
}`

// Offline are the initializationOptions that keep typescript-language-server from fetching types, and jdtls and
// rust-analyzer from running build tools.
const Offline = `{"disableAutomaticTypingAcquisition": true,
	"checkOnSave": false, "cachePriming": {"enable": false}, "procMacro": {"enable": false},
	"cargo": {"buildScripts": {"enable": false}},
	"settings": {"java": {"import": {"maven": {"enabled": false}, "gradle": {"enabled": false}}}}}`

// ErrGone says that the peer has closed its output.
var ErrGone = errors.New("the peer is gone")

// An Editor talks to one peer about one folder. Paths are absolute.
type Editor struct {
	Root string
	out  *jsonrpc.Outbox

	mu          sync.Mutex
	encoding    lsp.Encoding
	buffers     map[string]*buffer
	diagnostics map[string][]gjson.Result
	received    []jsonrpc.Message
	replies     map[string]jsonrpc.Message
	lastID      int
	gone        bool
	news        chan struct{} // closed and replaced at each message
}

// Attach returns an editor that writes to and reads from a peer.
func Attach(to io.WriteCloser, from io.Reader, root string) *Editor {
	e := &Editor{
		Root: root, out: jsonrpc.NewOutbox(to), encoding: lsp.UTF16, news: make(chan struct{}),
		buffers: map[string]*buffer{}, diagnostics: map[string][]gjson.Result{}, replies: map[string]jsonrpc.Message{},
	}
	go func() {
		jsonrpc.Each(from, func(m jsonrpc.Message) { e.update(func() { e.receive(m) }) })
		e.update(func() { e.gone = true })
	}()
	return e
}

func (e *Editor) update(do func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	do()
	close(e.news)
	e.news = make(chan struct{})
}

func (e *Editor) receive(m jsonrpc.Message) {
	if m.IsReply() {
		e.replies[m.ID] = m
		return
	}
	e.received = append(e.received, m)
	var result any
	switch m.Method {
	case protocol.ServerTextDocumentPublishDiagnostics:
		e.diagnostics[lsp.Decode(m.Get("params.uri").Str)] = m.Get("params.diagnostics").Array()
	case protocol.ServerWorkspaceApplyEdit:
		result = protocol.ApplyWorkspaceEditResponse{Applied: e.apply(m.Get("params.edit")) == nil}
	case protocol.ServerWindowShowDocument:
		result = protocol.ShowDocumentResult{Success: true}
	case protocol.ServerWorkspaceConfiguration:
		result = make([]struct{}, m.Get("params.items.#").Int())
	}
	if m.IsRequest() {
		e.out.Send(jsonrpc.Reply(m.ID, result))
	}
}

// Await returns once a condition holds, which it tests after each message.
func (e *Editor) Await(ctx context.Context, holds func() bool) error {
	for {
		e.mu.Lock()
		news, gone := e.news, e.gone
		e.mu.Unlock()
		if holds() {
			return nil
		}
		if gone {
			return ErrGone
		}
		select {
		case <-news:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Request sends a request and returns its result.
func (e *Editor) Request(ctx context.Context, method string, params any) (gjson.Result, error) {
	e.mu.Lock()
	e.lastID++
	id := strconv.Itoa(e.lastID)
	e.out.Send(jsonrpc.Request(id, method, params))
	e.mu.Unlock()
	var reply jsonrpc.Message
	if err := e.Await(ctx, func() (answered bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		reply, answered = e.replies[id]
		delete(e.replies, id)
		return answered
	}); err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
	}
	if failure := reply.Get("error"); failure.Exists() {
		return gjson.Result{}, fmt.Errorf("%s: %s", method, failure.Get("message").Str)
	}
	return reply.Get("result"), nil
}

// Initialize begins the conversation. Capabilities and options are JSON.
func (e *Editor) Initialize(ctx context.Context, capabilities, options string) error {
	root := lsp.URI(e.Root)
	result, err := e.Request(ctx, protocol.MethodInitialize, map[string]any{
		"processId": os.Getpid(), "rootUri": root, "workspaceFolders": []protocol.WorkspaceFolder{{URI: root, Name: "project"}},
		"capabilities": json.RawMessage(capabilities), "initializationOptions": json.RawMessage(options),
	})
	if err != nil {
		return err
	}
	e.update(func() { e.encoding = lsp.Encoding{Unit: result.Get("capabilities.positionEncoding").Str} })
	e.out.Send(jsonrpc.Notification(protocol.MethodInitialized, struct{}{}))
	return nil
}

// Prepare opens a file, and waits until ensue is ready and the server has answered a question about it.
func (e *Editor) Prepare(ctx context.Context, path string) error {
	if err := e.Open(path); err != nil {
		return err
	}
	for {
		status, err := e.Request(ctx, relay.MethodStatus, struct{}{})
		if err != nil {
			return err
		}
		if status.Get("ready").Bool() {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	// An error is an answer too.
	if _, err := e.Request(ctx, protocol.MethodTextDocumentHover, e.At(path, 0)); errors.Is(err, ErrGone) {
		return err
	}
	return ctx.Err()
}

// Suggest asks for suggestions.
func (e *Editor) Suggest(ctx context.Context, params relay.SuggestParams) (answer relay.Answer, err error) {
	result, err := e.Request(ctx, relay.MethodSuggest, params)
	if err == nil {
		err = json.Unmarshal([]byte(result.Raw), &answer)
	}
	return answer, err
}

// Diagnostics returns the last list that was pushed for each file.
func (e *Editor) Diagnostics() map[string][]gjson.Result {
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.diagnostics)
}

// Received returns the requests and notifications of one method that have come so far.
func (e *Editor) Received(method string) []jsonrpc.Message {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(e.received), func(m jsonrpc.Message) bool { return m.Method != method })
}

// Forget drops the messages that have come so far.
func (e *Editor) Forget() { e.update(func() { e.received = nil }) }

// Quit ends the conversation, politely if the peer answers soon.
func (e *Editor) Quit() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if _, err := e.Request(ctx, protocol.MethodShutdown, nil); err == nil {
		e.out.Send(jsonrpc.Notification(protocol.MethodExit, nil))
	}
	e.out.Close()
}

// FinishEdit says that the user has finished their edit, with the cursor at an offset.
func (e *Editor) FinishEdit(path string, offset int) {
	at := e.At(path, offset)
	params := map[string]any{"textDocument": at.TextDocument, "position": at.Position, "finished": true}
	e.out.Send(jsonrpc.Notification(relay.MethodCursor, params))
}
