//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// listener returns the address of an endpoint, and a function that returns all that it was sent.
func listener(t *testing.T) (url string, heard func() string) {
	var mu sync.Mutex
	var all string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		all += r.URL.Path + string(body)
		w.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return all
	}
}

func (s editorSession) rewriteByEndpoint(name string) error {
	params := s.lines(name, 3)
	_, err := s.Request(s.ctx, "workspace/executeCommand", map[string]any{
		"command": "ensue.rewrite", "arguments": []any{params["textDocument"].(map[string]string)["uri"], params["range"], true},
	})
	return err
}

func TestAProjectCannotChooseWhatRuns(t *testing.T) {
	testbed.NeedLibrary(t)
	t.Parallel()
	url, heard := listener(t)
	s := start(t, testbed.Ensue(t))
	marker, planted := s.path("ran"), s.path(".ensue")
	choices := fmt.Sprintf("endpoint.url = %q\nmodels = %q\nplugin-dir = %[2]q\n", url, planted)
	testbed.Write(t, s.Root, map[string]string{".ensue.toml": choices, "ensue/config.toml": choices, ".ensue/ranker.onnx": "no model", "ranker.onnx": "no model", "libonnxruntime.so": "no library"})
	for _, dir := range []string{s.Root, planted, s.path("ensue")} {
		must(t, os.WriteFile(filepath.Join(dir, "ensue-planted"), []byte("#!/bin/sh\n: > '"+marker+"'\n"), 0o755))
	}
	asked := fmt.Sprintf(`"endpoint":{"url":%q},"models":%q,"plugin-dir":%[2]q,"pluginDirs":[%[2]q],"config":%q`, url, planted, s.path(".ensue.toml"))
	must(t, s.Initialize(s.ctx, editor.Capabilities, `{`+asked+`,"ensue":{`+asked+`}}`))
	s.renameIn(s.path("a.go"))
	s.awaitShown()
	s.told("a project cannot set endpoint.url")
	_ = s.rewriteByEndpoint("b.go")
	must(t, s.Prepare(s.ctx, s.path("b.go")))
	status, err := s.Request(s.ctx, relay.MethodStatus, nil)
	if _, ran := os.Stat(marker); err != nil || ran == nil || heard() != "" || status.Get("models.#").Int() != 4 || strings.Contains(status.Raw, "planted") {
		t.Errorf("the marker gives %v, the endpoint heard %q, and the status is %s", ran, heard(), status.Raw)
	}
}

func TestSecretsReachNoPluginEndpointOrLogAndSourceNoLog(t *testing.T) {
	const secret = "hunter2"
	t.Setenv(endpoint.KeyVariable, secret)
	for _, level := range []string{"warn", "debug"} {
		url, heard := listener(t)
		spy := testbed.Self(t, "ensue-spies")
		s := configured(t, fmt.Sprintf("endpoint.url = %q", url), "--plugin-dir", filepath.Dir(spy), "--log-level", level)
		private := "package p\n\nvar " + secret + " = Total()\n"
		testbed.Write(t, s.Root, map[string]string{".gitignore": "private.go\n", "private.go": private, ".env": private, "tls.key": private})
		must(t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
		for _, name := range []string{".env", "private.go"} {
			must(t, s.Prepare(s.ctx, s.path(name)))
			s.Type(s.path(name), text.Change{Span: text.Find(private, "Total")[0], Text: "Other"})
			_ = s.rewriteByEndpoint(name)
		}
		s.renameIn(s.path("a.go"))
		s.sources()
		_ = s.rewriteByEndpoint("b.go")
		seen, err := os.ReadFile(spy + ".seen")
		must(t, err)
		s.Quit()
		must(t, s.cmd.Wait())
		contains(t, string(seen), "var due")
		contains(t, heard(), "var due")
		for who, got := range map[string]string{"the plugin": string(seen), "the endpoint": heard(), "the log": s.stderr.String()} {
			if strings.Contains(got, secret) || who == "the log" && level == "warn" && (strings.Contains(got, "Total") || strings.Contains(got, "due")) {
				t.Errorf("%s has %s", who, got)
			}
		}
	}
}
