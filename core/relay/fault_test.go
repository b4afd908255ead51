package relay

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestAPanicInTheEngineIsLoggedOnceAndCostsOneAnswer(t *testing.T) {
	var log strings.Builder
	var runs atomic.Int32
	r := newRig(t, "scripted", func(o *Options) {
		o.Log = zerolog.New(zerolog.SyncWriter(&log)).Level(zerolog.WarnLevel)
		o.Trace = func(suggest.Trace) {
			if runs.Add(1) <= 2 {
				panic(testbed.Drill("on purpose"))
			}
		}
	})
	r.greet(usualEditor, usualServer)
	r.rename()
	for range 2 {
		equal(t, "the error", r.request(MethodSuggest, "{}").Get("error.code").Int(), jsonrpc.InternalError)
	}
	r.editor.send(`{"method":"still/there"}`)
	r.server.until("still/there")
	equal(t, "suggestions afterwards", len(r.suggestions()), 1)
	equal(t, "reports", strings.Count(log.String(), "ensue met a bug"), 1)
}

func TestASlowServerAddsToWhatIsShownAndWithdrawsNothing(t *testing.T) {
	r := newRig(t, "gopls", func(o *Options) { o.ServerWait = time.Minute })
	r.greet(usualEditor, `{"textDocumentSync":2,"referencesProvider":true}`)
	r.server.attentive.Store(true)
	r.open(r.uri("c.go"), "package p\n\nvar late = unknown.Total\n")
	r.rename()
	r.editor.until("b.go", "Total → Sum")
	go func() { // on a slow machine the first stage ends before it has asked
		for m := range r.server.inbox {
			if m.Method == "textDocument/references" {
				r.server.sendf(`{"id":%s,"result":[{"uri":%q,"range":%s},{"uri":%q,"range":%s}]}`,
					m.ID, r.uri("b.go"), span(2, 10, 15), r.uri("c.go"), span(2, 19, 24))
			}
		}
	}()
	for added := false; !added; {
		m := r.editor.until("publishDiagnostics")
		equal(t, "a list has diagnostics", m.Get("params.diagnostics.#").Int() > 0, true)
		added = m.Get("params.uri").Str == r.uri("c.go")
	}
}
