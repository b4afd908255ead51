package relay

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/server"
	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// A peer is an editor or a server that a test speaks for, byte by byte.
type peer struct {
	t     *testing.T
	out   io.WriteCloser
	inbox chan jsonrpc.Message
	// attentive makes a server leave ensue's own questions to the test. Otherwise it answers them with null.
	attentive atomic.Bool
}

func newPeer(t *testing.T, out io.WriteCloser, in io.Reader, isServer bool) *peer {
	p := &peer{t: t, out: out, inbox: make(chan jsonrpc.Message, 1<<16)}
	go jsonrpc.Each(in, func(m jsonrpc.Message) {
		if isServer && m.IsRequest() && strings.HasPrefix(m.ID, `"ensue-`) && !p.attentive.Load() {
			p.send(jsonrpc.Reply(m.ID, nil).Body)
		} else {
			p.inbox <- m
		}
	})
	return p
}

func (p *peer) write(bytes string) { _, _ = io.WriteString(p.out, bytes) }
func (p *peer) send(body string)   { p.write(jsonrpc.Frame(body)) }

func (p *peer) sendf(format string, args ...any) { p.send(fmt.Sprintf(format, args...)) }

// until returns the first message that has all of some texts. The time limit only ends a test that hangs.
func (p *peer) until(texts ...string) jsonrpc.Message {
	p.t.Helper()
	var skipped []string
	for limit := time.After(time.Minute); ; {
		select {
		case m := <-p.inbox:
			has := true
			for _, text := range texts {
				has = has && strings.Contains(m.Body, text)
			}
			if has {
				return m
			}
			skipped = append(skipped, m.Body)
		case <-limit:
			p.t.Fatalf("no message with %q among\n%s", texts, strings.Join(skipped, "\n"))
		}
	}
}

func (p *peer) next() jsonrpc.Message {
	p.t.Helper()
	return p.until()
}

// A rig is a relay with real plugins between two scripted peers.
type rig struct {
	t              *testing.T
	editor, server *peer
	dir, root      string // the project, and its URI as the editor spells it
}

const (
	declaration = "package p\n\nfunc Total() int { return 1 }\n"
	use         = "package p\n\nvar due = Total()\n"
	usualEditor = `{"workspace":{"workspaceEdit":{"documentChanges":true}},"window":{"showDocument":{"support":true}},"textDocument":{"codeAction":{"codeActionLiteralSupport":{}}}}`
	usualServer = `{"textDocumentSync":2,"codeActionProvider":true}`
)

func newRig(t *testing.T, command string, adjust ...func(*Options)) *rig {
	t.Parallel()
	r := &rig{t: t, dir: lsp.Resolve(t.TempDir())}
	r.root = lsp.URI(r.dir)
	testbed.Write(t, r.dir, map[string]string{"a.go": declaration, "b.go": use})
	fromEditor, editorOut := io.Pipe()
	editorIn, toEditor := io.Pipe()
	fromServer, serverOut := io.Pipe()
	serverIn, toServer := io.Pipe()
	r.editor, r.server = newPeer(t, editorOut, editorIn, false), newPeer(t, serverOut, serverIn, true)
	s := &server.Server{Command: []string{command}, In: toServer, Out: fromServer, Wait: func() (int, string) { return 0, "" }, Signal: func(os.Signal) {}}
	options := Options{Log: zerolog.Nop(), PluginDirs: []string{filepath.Dir(testbed.Ensue(t))}, Settings: config.Settings{Settle: 20 * time.Millisecond}}
	for _, do := range adjust {
		do(&options)
	}
	done := make(chan int)
	go func() { done <- Run(fromEditor, toEditor, s, options) }()
	t.Cleanup(func() {
		_, _ = editorOut.Close(), serverOut.Close()
		<-done
	})
	return r
}

// greet makes the handshake, and returns the capabilities that the editor is told.
func (r *rig) greet(editor, server string) gjson.Result {
	return r.greetWith(fmt.Sprintf(`"rootUri":%q,"capabilities":%s`, r.root, editor), server)
}

func (r *rig) greetWith(params, server string) gjson.Result {
	r.editor.sendf(`{"id":"init","method":"initialize","params":{%s}}`, params)
	r.server.until("initialize")
	r.server.sendf(`{"id":"init","result":{"capabilities":%s}}`, server)
	return r.editor.until(`"init"`).Get("result.capabilities")
}

func (r *rig) uri(name string) string { return r.root + "/" + name }

func (r *rig) open(uri, content string) {
	r.editor.sendf(`{"method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"version":1,"text":%s}}}`, uri, jsonrpc.Encode(content))
	for !r.request(MethodStatus, "{}").Get("result.ready").Bool() {
		time.Sleep(5 * time.Millisecond)
	}
}

func span(line, from, to int) string {
	return fmt.Sprintf(`{"start":{"line":%d,"character":%d},"end":{"line":%d,"character":%d}}`, line, from, line, to)
}

func (r *rig) change(uri string, version int, where, text string) {
	r.editor.sendf(`{"method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":%d},"contentChanges":[{"range":%s,"text":%q}]}}`, uri, version, where, text)
}

// rename opens a.go and renames its function to Sum.
func (r *rig) rename() {
	r.open(r.uri("a.go"), declaration)
	r.change(r.uri("a.go"), 2, span(2, 5, 10), "Sum")
}

func (r *rig) request(method, params string) jsonrpc.Message {
	r.editor.sendf(`{"id":"mine","method":%q,"params":%s}`, method, params)
	return r.editor.until(`"id":"mine"`)
}

func (r *rig) suggestions() []gjson.Result {
	return r.request(MethodSuggest, "{}").Get("result.suggestions").Array()
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
