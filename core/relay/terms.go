package relay

import (
	"cmp"
	"crypto/rand"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/claim"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// terms are what the editor and the server have agreed on.
type terms struct {
	// instance sets our ids and commands apart from those of another ensue in the same editor.
	instance string
	begun    bool // the editor has sent initialize
	agreed   bool // and the server has answered
	passive  bool // the server is another ensue, which does all the work
	encoding lsp.Encoding
	editor   gjson.Result // the capabilities of each side, before we widened them
	server   gjson.Result
	name     string // the server's own
	client   string // and the editor's
	// unwanted are the sync notifications that the editor sends for our sake only.
	unwanted map[string]bool
	fullSync bool
}

func newTerms() terms {
	return terms{instance: "ensue-" + strings.ToLower(rand.Text()[:6]), encoding: lsp.UTF16, unwanted: map[string]bool{}}
}

// granted reports whether a capability is given, as true or as options.
func granted(capability gjson.Result) bool { return capability.IsObject() || capability.Bool() }

// greet notes the editor's initialize, and returns it as the server is to get it.
func (r *relay) greet(m jsonrpc.Message) jsonrpc.Message {
	if !r.begun {
		r.begun = true
		close(r.greeted)
	}
	r.editor, r.client = m.Get("params.capabilities"), m.Get("params.clientInfo.name").Str
	r.drawsSuggestions = r.editor.Get("experimental.ensue.suggestions").Bool()
	r.encoding.CRIsText = endsLinesAtLFOnly.MatchString(r.client)
	// With a registration beside our static capability, an editor would ask for code actions twice.
	const dynamic = "params.capabilities.textDocument.codeAction.dynamicRegistration"
	if m.Get(dynamic).Bool() {
		return m.With(dynamic, "false")
	}
	return m
}

// agree notes the server's answer to initialize, and returns it widened by what ensue needs and offers.
func (r *relay) agree(initialize, reply jsonrpc.Message) jsonrpc.Message {
	if !reply.Get("result").IsObject() {
		return reply
	}
	r.server, r.name = reply.Get("result.capabilities"), reply.Get("result.serverInfo.name").Str
	if r.passive = r.server.Get("experimental.ensue").Exists(); r.passive {
		return reply
	}
	for _, encoding := range []gjson.Result{reply.Get("result.offsetEncoding"), r.server.Get("positionEncoding")} {
		if encoding.Type == gjson.String {
			r.encoding.Unit = encoding.Str
		}
	}
	set := func(path string, value any) { reply = reply.With("result.capabilities."+path, jsonrpc.Encode(value)) }
	r.widenSync(set)
	r.offerGhostText(set)
	if actions := r.server.Get("codeActionProvider"); !granted(actions) {
		set("codeActionProvider", true)
	} else if kinds := actions.Get("codeActionKinds"); kinds.IsArray() {
		for _, kind := range []string{protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite} {
			if !kinds.Get(`#(=="` + kind + `")`).Exists() {
				set("codeActionProvider.codeActionKinds.-1", kind)
			}
		}
	}
	if !r.server.Get("executeCommandProvider.commands").IsArray() {
		set("executeCommandProvider.commands", []string{})
	}
	for _, name := range commandNames {
		set("executeCommandProvider.commands.-1", r.commandID(name))
	}
	if experimental := r.server.Get("experimental"); experimental.IsObject() || experimental.Type == gjson.Null {
		set("experimental.ensue", map[string]any{"version": sdk.Version, "suggestions": true})
	}

	roots := initialize.Get("params.workspaceFolders.#.uri").Array()
	if root := initialize.Get("params.rootUri"); len(roots) == 0 && root.Str != "" {
		roots = append(roots, root)
	} else if path := initialize.Get("params.rootPath").Str; len(roots) == 0 && path != "" {
		roots = append(roots, gjson.Result{Str: lsp.URI(path)})
	}
	process := cmp.Or(initialize.Get("params.processId").Int(), int64(os.Getppid()))
	editor := strconv.FormatInt(process, 10)
	r.shared = claim.NewBuffers(editor)
	r.enqueue(func() { r.session.Share(editor) })
	r.changeRoots(roots, nil)
	r.agreed = true
	return reply
}

func (r *relay) widenSync(set func(path string, value any)) {
	sync := r.server.Get("textDocumentSync")
	kind := protocol.TextDocumentSyncKind(sync.Int())
	if sync.IsObject() {
		kind = protocol.TextDocumentSyncKind(sync.Get("change").Int())
	}
	r.fullSync = kind == protocol.TextDocumentSyncKindFull
	if !sync.IsObject() {
		if kind != protocol.TextDocumentSyncKindNone { // a bare kind stands for all four notifications
			return
		}
		set("textDocumentSync", struct{}{})
	}
	if !sync.Get("openClose").Bool() {
		set("textDocumentSync.openClose", true)
		r.unwanted[protocol.MethodTextDocumentDidOpen], r.unwanted[protocol.MethodTextDocumentDidClose] = true, true
	}
	if kind == protocol.TextDocumentSyncKindNone {
		set("textDocumentSync.change", protocol.TextDocumentSyncKindIncremental)
		r.unwanted[protocol.MethodTextDocumentDidChange] = true
	}
	if !granted(sync.Get("save")) {
		set("textDocumentSync.save", true)
		r.unwanted[protocol.MethodTextDocumentDidSave] = true
	}
}

// register notes what the server asks for after the beginning.
func (r *relay) register(registrations []gjson.Result) {
	for _, registration := range registrations {
		method := registration.Get("method").Str
		delete(r.unwanted, method)
		r.serverCompletesInline = r.serverCompletesInline || method == MethodInlineCompletion
		if method == protocol.MethodTextDocumentDidChange {
			r.fullSync = registration.Get("registerOptions.syncKind").Int() == int64(protocol.TextDocumentSyncKindFull)
		}
	}
}

// Identity is the server's command line and its name.
func (r *relay) Identity() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.identity()
}

func (r *relay) identity() string { return strings.Join(r.command, " ") + " " + r.name }
