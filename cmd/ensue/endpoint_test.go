//go:build unix

package main

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// A scriptedModel is an endpoint that remembers its requests.
type scriptedModel struct {
	url      string
	mu       sync.Mutex
	requests []string
}

func newScriptedModel(t *testing.T, handle http.HandlerFunc) *scriptedModel {
	m := &scriptedModel{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mu.Lock()
		m.requests = append(m.requests, r.URL.Path+string(body))
		m.mu.Unlock()
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	m.url = server.URL + "/v1"
	return m
}

// heard counts the requests that hold some words.
func (m *scriptedModel) heard(words string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(m.requests), func(r string) bool { return !strings.Contains(r, words) }))
}

func (m *scriptedModel) editor(t *testing.T, settings string, files map[string]string) *ghostEditor {
	dir := t.TempDir()
	if !strings.Contains(settings, "ghost_wait") {
		settings += "\nghost_wait = '50s'"
	}
	testbed.Write(t, dir, map[string]string{"c.toml": fmt.Sprintf("[endpoint]\nurl = %q\n%s\n", m.url, settings)})
	return startGhost(t, files, "--config", filepath.Join(dir, "c.toml"))
}

// infilling streams tokens as llama.cpp does. The model is sure of each but those that begin with a question mark.
func infilling(tokens ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, token := range tokens {
			token, isDoubtful := strings.CutPrefix(token, "?")
			probability := 0.97
			if isDoubtful {
				probability = 0.05
			}
			const event = `data: {"content": %q, "completion_probabilities": [{"token": %[1]q, "logprob": %v}]}`
			_, _ = fmt.Fprintf(w, event+"\n\n", token, math.Log(probability))
		}
		_ = http.NewResponseController(w).Flush()
	}
}

// newCode has nothing that the built-in model could copy after newLine.
const (
	newCode = "def f():\n    return\n"
	newLine = "    digest = "
)

// expectBuiltInText adds a file, and types in it where the built-in model has a text.
func (g *ghostEditor) expectBuiltInText() {
	g.t.Helper()
	testbed.Write(g.t, g.Root, map[string]string{"a.go": ghostLoader})
	g.openLine("a.go", "}")
	g.typeKeys(ghostTyped)
	if got := g.ghost(false); !isMostOf(got, ghostRest) {
		g.t.Errorf("the ghost text is %q", got)
	}
}

var hashing = infilling("hashlib", ".sha", "256", "(payload", ")", "?.hex", "digest", "()", "\n")

func TestTheEndpointsGhostTextEndsAtItsDoubtAndIsTypedInto(t *testing.T) {
	model := newScriptedModel(t, hashing)
	g := model.editor(t, "", map[string]string{"a.py": "\ufeff" + strings.ReplaceAll(newCode, "\n", "\r\n")})
	g.openLine("a.py", "    return")
	g.typeKeys(newLine)
	g.expect("hashlib.sha256(payload)")
	g.expect("hashlib.sha256(payload)")
	g.typeKeys("hashlib.s")
	g.expect("ha256(payload)")
	if model.heard("digest") != 1 || model.heard("/infill") != model.heard("") || model.heard("\\r") > 0 {
		t.Errorf("the endpoint was asked %q", model.requests)
	}
	g.typeKeys("tats = ")
	g.expect("hashlib.sha256(payload)")
	if model.heard("hashlib.stats") != 1 {
		t.Errorf("the endpoint was asked %q", model.requests)
	}
}

func TestASlowEndpointDelaysNoBuiltInTextAndIsCancelled(t *testing.T) {
	arrived, left := make(chan bool, 9), make(chan bool, 9)
	model := newScriptedModel(t, func(_ http.ResponseWriter, r *http.Request) {
		arrived <- true
		<-r.Context().Done()
		left <- true
	})
	g := model.editor(t, "ghost = 'suffix'\nprompt = 'off'", map[string]string{"b.py": newCode})
	g.openLine("b.py", "    return")
	g.typeKeys(newLine)
	for name, overtake := range map[string]func(){
		"a key":          func() { g.typeKeys(" ") },
		"a cancellation": g.CancelLastRequest,
	} {
		answer, cursor := make(chan string, 1), g.cursor
		go func() {
			change, err := g.GhostText(g.ctx, g.file, cursor, false)
			answer <- fmt.Sprintf("%q %v", change.Text, err)
		}()
		select {
		case <-arrived:
		case got := <-answer:
			t.Fatalf("before %s the answer is %s", name, got)
		}
		overtake()
		if got := <-answer; got != `"" <nil>` {
			t.Errorf("after %s the answer is %s", name, got)
		}
		select {
		case <-left:
		case <-g.ctx.Done():
			t.Fatalf("after %s the endpoint's request goes on", name)
		}
	}
	g.expectBuiltInText()
	if model.heard("") != 2 {
		t.Errorf("the endpoint was asked %q", model.requests)
	}
}

func TestWhenTheWaitIsOverTheNextRequestGetsTheText(t *testing.T) {
	release := make(chan bool)
	model := newScriptedModel(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			hashing(w, r)
		case <-r.Context().Done():
		}
	})
	g := model.editor(t, "ghost = 'infill'\nghost_wait = '200ms'", map[string]string{"a.py": newCode})
	g.openLine("a.py", "    return")
	g.typeKeys(newLine)
	g.expect("")
	close(release)
	got := ""
	for try := 0; try < 100 && got != "hashlib.sha256(payload)"; try++ {
		got = g.ghost(false)
	}
	if got != "hashlib.sha256(payload)" || model.heard("/infill") != 1 {
		t.Errorf("the text is %q, and the endpoint was asked %q", got, model.requests)
	}
}

func TestAFailingEndpointIsToldOnceAndTheBuiltInTextStays(t *testing.T) {
	var model *scriptedModel
	model = newScriptedModel(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprintf(`{"error": "request %d has failed"}`, model.heard("")), http.StatusInternalServerError)
	})
	g := model.editor(t, "", map[string]string{"b.py": newCode})
	g.openLine("b.py", "    return")
	g.typeKeys(newLine)
	if got := g.ghost(false); got != "" {
		t.Fatalf("the ghost text is %q", got)
	}
	g.told("the endpoint failed (500)")
	for _, keys := range []string{"91 @ ", "~ ", "7 % "} {
		g.typeKeys(keys)
		g.ghost(true)
	}
	g.expectBuiltInText()
	told := slices.DeleteFunc(g.Received(protocol.ServerWindowShowMessage), func(m jsonrpc.Message) bool {
		return !strings.Contains(m.Body, "endpoint")
	})
	if len(told) != 1 || model.heard("") < 2 {
		t.Errorf("after %d requests the user was told %v", model.heard(""), told)
	}
}

func TestAnEndpointGetsNoTypingUnlessItCompletesAndMay(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		handle   http.HandlerFunc
		samples  int
	}{
		"it only chats":      {"", http.NotFound, 3},
		"it is switched off": {"ghost = 'off'", hashing, 0},
	} {
		model := newScriptedModel(t, c.handle)
		g := model.editor(t, c.settings+"\nprompt = 'off'", map[string]string{"a.py": newCode})
		g.openLine("a.py", "    return")
		for range 2 {
			g.typeKeys(newLine)
			g.ghost(false)
		}
		if model.heard("") != c.samples || model.heard("digest") > 0 {
			t.Errorf("%s, and was asked %q", name, model.requests)
		}
		if told := fmt.Sprint(g.Received(protocol.ServerWindowShowMessage)); strings.Contains(told, "endpoint") {
			t.Errorf("%s, and the user was told %s", name, told)
		}
	}
}

func TestWhatIsKeptFromTheEndpointIsNoContextEither(t *testing.T) {
	model := newScriptedModel(t, hashing)
	kept := []string{".env", "ignored.py", "excluded.py", "private/a.py"}
	files := map[string]string{
		".gitignore": "ignored.py\n", ".ensue.toml": "exclude = ['excluded.py']\n",
		"private/.ensue.toml": "disable = ['endpoint']\n", "a.py": newCode, "b.py": newCode,
	}
	for _, name := range kept {
		files[name] = newCode
	}
	g := model.editor(t, "", files)
	for _, name := range kept {
		g.openLine(name, "    return")
		g.typeKeys("    hunter2 = ")
		g.ghost(true)
	}
	g.openLine("b.py", "    return")
	g.typeKeys("    public(1)")
	g.openLine("a.py", "    return")
	g.typeKeys("    while 7 < ")
	g.ghost(false)
	_ = g.rewriteByEndpoint("a.py") // the model's reply is no edit
	_ = g.rewriteByEndpoint("private/a.py")
	if model.heard("hunter2") > 0 || model.heard("public(1)") < 2 {
		t.Errorf("the endpoint was asked %q", model.requests)
	}
}

func TestANextEditModelMayChangeTheLinesAround(t *testing.T) {
	const before, after = "import os\n\nx = os.name\ny = 2\n", "import sys\n\nx = sys.platform\ny = 2\n"
	model := newScriptedModel(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"choices": [{"text": %q}]}`, after)
	})
	saved := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	g := model.editor(t, "prompt = 'sweep'", map[string]string{"a.py": saved(before)})
	must(t, g.Prepare(g.ctx, g.path("a.py")))

	params := g.lines("a.py", 3)
	params["endpoint"] = true
	answer, err := g.Request(g.ctx, relay.MethodRewrite, params)
	const want = `["x = sys.platform\r\n",[["import sys\r\n",0,1]]]`
	got := answer.Get("candidates.0.[newText,additionalEdits.#.[newText,range.start.line,range.end.line]]").Raw
	if err != nil || got != want {
		t.Errorf("%v: %s", err, answer.Raw)
	}
	must(t, g.rewriteByEndpoint("a.py"))
	if got := g.Text(g.path("a.py")); got != saved(after) {
		t.Errorf("the file is %q", got)
	}
}
