// Package relay stands between an editor and its language server. It passes
// their messages on, tells the engine what it sees, and adds the engine's
// suggestions to the conversation. Passing on never waits for the engine.
package relay

import (
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/server"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
)

const (
	// A server that has lost its editor has this long to leave.
	leaveLimit = 5 * time.Second
	// A server that fails at once is reported in answer to initialize, if that comes within this time.
	greetingLimit = 3 * time.Second
)

// Options say how to run a relay. It sets Server and Show itself.
type Options = session.Options

// A relay is one conversation.
type relay struct {
	log      zerolog.Logger
	command  []string
	settings config.Settings // the user's own
	session  *session.Session
	life     context.Context
	toEditor *jsonrpc.Outbox
	toServer *jsonrpc.Outbox
	jobs     chan func()
	queued   chan struct{} // holds a token once a job has been added
	greeted  chan struct{} // closed by the editor's initialize
	board    atomic.Pointer[suggest.Set]
	newBoard chan struct{}
	turn     chan struct{} // holds a token while one of our questions is with the server

	// mu orders all that is sent. It is never held while the engine is called.
	mu sync.Mutex
	terms
	documents
	display
	loans
	holding
	applying
	groups
	walk
	frontEnd
	ghostText
	asked    map[string]request               // the editor's requests that the server has yet to answer
	serving  map[string]context.CancelFunc    // those that we have yet to answer
	awaited  map[string]func(jsonrpc.Message) // our own requests, to either side
	lastID   int
	warnings []string // that wait for the editor to be ready
	ready    bool     // the editor has sent initialized
	leaving  bool     // the editor has asked the server to end
}

// A request is one of the editor's, and the state that it was made in.
type request struct {
	jsonrpc.Message
	doc       *document // the one that it is about, if it is open
	cancelled bool
}

// Run relays until the server ends, and returns its exit status.
func Run(in io.Reader, out io.WriteCloser, s *server.Server, o Options) int {
	life, end := context.WithCancel(context.Background())
	r := &relay{
		log: o.Log, command: s.Command, settings: o.Settings, life: life, toEditor: jsonrpc.NewOutbox(out), toServer: jsonrpc.NewOutbox(s.In),
		jobs: make(chan func(), maxJobs), greeted: make(chan struct{}), newBoard: make(chan struct{}, 1), turn: make(chan struct{}, 1),
		queued: make(chan struct{}, 1),
		terms:  newTerms(), documents: newDocuments(), display: newDisplay(), loans: newLoans(),
		asked: map[string]request{}, serving: map[string]context.CancelFunc{}, awaited: map[string]func(jsonrpc.Message){},
	}
	r.board.Store(&suggest.Set{})
	for _, problem := range o.Problems {
		r.warn(problem.Error())
	}
	o.Warn = func(message string) { go r.locked(func() { r.warn(message) }) }
	if o.Show = r.show; s.Command != nil {
		o.Server = r
	}
	r.session = session.New(o)
	defer r.session.Stop()
	defer end()
	defer r.locked(func() {
		r.shared.Close()
		_ = os.RemoveAll(r.previews)
	})
	go r.work()
	go r.present()

	editorGone := make(chan struct{})
	go func() {
		jsonrpc.Each(in, func(m jsonrpc.Message) { r.route(m, r.toServer, r.fromEditor) })
		close(editorGone)
		r.toServer.Close()
		select {
		case <-r.greeted: // otherwise this is no conversation, but a call such as --version
			time.AfterFunc(leaveLimit, func() { s.Signal(os.Kill) })
		default:
		}
	}()
	jsonrpc.Each(s.Out, func(m jsonrpc.Message) { r.route(m, r.toEditor, r.fromServer) })

	// A server that has closed its output and lives on is as good as gone for the editor.
	mute := time.AfterFunc(greetingLimit, func() { r.toEditor.Close() })
	status, cause := s.Wait()
	mute.Stop()
	if status != 0 {
		select {
		case <-r.greeted:
			r.mourn(cause)
		case <-editorGone:
			r.mourn(cause)
		case <-time.After(greetingLimit):
		}
	}
	r.toServer.Close()
	select {
	case <-r.toEditor.Close():
	case <-time.After(leaveLimit):
	}
	return status
}

// route has a message handled. Should that fail before it is passed on, it is passed on as it came.
func (r *relay) route(m jsonrpc.Message, to *jsonrpc.Outbox, handle func(m jsonrpc.Message, pass func(jsonrpc.Message))) {
	to.AwaitRoom()
	r.mu.Lock()
	defer r.mu.Unlock()
	settled := false
	defer func() {
		if !settled {
			to.Send(m)
		}
	}()
	defer fault.Contain(r.log, "reading "+m.Method)
	if r.passive {
		return
	}
	if answer := r.awaited[jsonrpc.Key(m.ID)]; m.IsReply() && answer != nil {
		settled = true
		delete(r.awaited, jsonrpc.Key(m.ID))
		answer(m)
		return
	}
	handle(m, func(m jsonrpc.Message) {
		settled = true
		to.Send(m)
	})
	settled = true
}

func (r *relay) fromEditor(m jsonrpc.Message, pass func(jsonrpc.Message)) {
	if m.Method == "" {
		pass(m)
		return
	}
	r.followCursor(m)
	if m.IsRequest() && r.serve(m) {
		return
	}
	if m.Method == MethodCursor {
		r.noteCursor(m.Get("params"))
		return
	}
	if m.Method == protocol.MethodCancelRequest {
		id := jsonrpc.Key(m.Get("params.id").Raw)
		if cancel := r.serving[id]; cancel != nil {
			cancel()
			return
		}
		if r.cancelGhostText(id) {
			return
		}
		if asked, open := r.asked[id]; open {
			asked.cancelled = true
			r.asked[id] = asked
			r.stir()
		}
	}
	r.yield()
	if m.IsRequest() {
		r.asked[jsonrpc.Key(m.ID)] = request{Message: m, doc: r.open[m.Get("params.textDocument.uri").Str]}
	}
	switch m.Method {
	case protocol.MethodInitialize:
		pass(r.greet(m))
	case protocol.MethodInitialized:
		pass(m)
		r.ready = true
		r.warn()
		r.enqueue(r.refresh) // after the roots, whose settings may pause
		if r.editor.Get("window.workDoneProgress").Bool() {
			go r.reportIndexing()
		}
	case protocol.MethodTextDocumentDidOpen, protocol.MethodTextDocumentDidChange, protocol.MethodTextDocumentDidSave, protocol.MethodTextDocumentDidClose:
		r.sync(m, pass)
		if r.drawsSuggestions {
			r.refresh() // a suggestion names the version of its file
		}
	case protocol.MethodTextDocumentCodeAction:
		// After partial results the reply has to be empty, and could not carry our actions.
		pass(withoutOurDiagnostics(m).Without("params.partialResultToken"))
	case protocol.MethodShutdown, protocol.MethodExit:
		pass(m)
		r.leaving = true
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		pass(m)
		r.changeRoots(m.Get("params.event.added.#.uri").Array(), m.Get("params.event.removed.#.uri").Array())
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		pass(m)
		r.reread(m.Get("params.changes.#.uri").Array())
	default:
		pass(m)
	}
}

func (r *relay) fromServer(m jsonrpc.Message, pass func(jsonrpc.Message)) {
	switch asked, open := r.asked[jsonrpc.Key(m.ID)]; {
	case m.IsReply() && open:
		delete(r.asked, jsonrpc.Key(m.ID))
		r.stir()
		switch asked.Method {
		case protocol.MethodInitialize:
			pass(r.agree(asked.Message, m))
		case protocol.MethodTextDocumentCodeAction:
			pass(r.withOurActions(asked, m))
		case MethodInlineCompletion:
			r.takeInlineReply(m, pass)
		default:
			pass(m)
		}
		r.overhear(asked, m)
	case m.Method == protocol.ServerTextDocumentPublishDiagnostics:
		if arrived := r.arrivalOf(m); !r.hold(arrived) {
			r.push(arrived, pass)
		}
	case m.Method == protocol.MethodProgress && m.Get("params.token").Str == r.questionToken():
	case m.Method == protocol.ServerWorkspaceApplyEdit:
		pass(m)
		r.expect(m.Get("params.edit"))
	case m.Method == protocol.ServerClientRegisterCapability:
		pass(m)
		r.register(m.Get("params.registrations").Array())
	default:
		pass(m)
	}
}

// ask sends a request of our own. Its id is a string that neither peer, nor another ensue, would choose.
func (r *relay) ask(to *jsonrpc.Outbox, method string, params any, answer func(jsonrpc.Message)) (id string) {
	r.lastID++
	id = jsonrpc.Encode(r.instance + "-" + jsonrpc.Encode(r.lastID))
	r.awaited[jsonrpc.Key(id)] = answer
	to.Send(jsonrpc.Request(id, method, params))
	return id
}

func (r *relay) tell(kind protocol.MessageType, message string) {
	r.toEditor.Send(jsonrpc.Notification(protocol.ServerWindowShowMessage, protocol.ShowMessageParams{Type: kind, Message: "ensue: " + message}))
}

// warn tells the user something as soon as the editor is ready for it.
func (r *relay) warn(messages ...string) {
	if r.warnings = append(r.warnings, messages...); r.ready {
		for _, message := range r.warnings {
			r.tell(protocol.MessageTypeWarning, phrase.Printable(message))
		}
		r.warnings = nil
	}
}

// mourn tells the editor why its server is gone.
func (r *relay) mourn(cause string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.leaving || !r.begun || r.passive || strings.TrimSpace(cause) == "" {
		return
	}
	r.tell(protocol.MessageTypeError, cause)
	for _, asked := range r.asked {
		r.toEditor.Send(jsonrpc.Failure(asked.ID, jsonrpc.InternalError, "ensue: "+cause))
	}
}
