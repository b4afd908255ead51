package relay

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file carries what the relay sees to the engine, in order and on a goroutine of its own.

// maxJobs is how far the engine may fall behind before it misses something.
const maxJobs = 4096

// headStart is how long the editor and the server have a change of text to themselves.
const headStart = 2 * time.Millisecond

// The requests for a file's diagnostics and for the project's, which are newer than glsp.
const (
	methodPull    = "textDocument/diagnostic"
	methodPullAll = "workspace/diagnostic"
)

func (r *relay) enqueue(job func()) bool {
	select {
	case r.jobs <- job:
	default:
		return false
	}
	select {
	case r.queued <- struct{}{}:
	default:
	}
	return true
}

// giveWay holds a job back for headStart, unless others wait or come behind it. An editor follows a key with its
// requests at once. On a machine with few cores, our work on that key would else run beside them, and slow them.
func (r *relay) giveWay() {
	select {
	case <-r.queued:
	default:
	}
	if len(r.jobs) > 0 {
		return
	}
	select {
	case <-r.queued:
	case <-time.After(headStart):
	}
}

// enqueueLater waits for room in the background. Apply all in thousands of files fills the queue with their changes
// just before it is to be told as done.
func (r *relay) enqueueLater(job func()) {
	if r.enqueue(job) {
		return
	}
	go func() {
		select {
		case r.jobs <- job:
		case <-r.life.Done():
		}
	}()
}

// report enqueues a change of a buffer.
func (r *relay) report(path string, job func()) {
	if !r.enqueue(func() {
		defer r.locked(func() {
			r.unseen--
			r.stir()
		})
		r.giveWay()
		job()
	}) {
		r.missed[path] = true
		return
	}
	r.unseen++
}

// locked runs our own work under the lock. A bug in it must not end the conversation.
func (r *relay) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer fault.Contain(r.log, "talking to the editor")
	do()
}

func (r *relay) work() {
	for {
		select {
		case job := <-r.jobs:
			func() {
				defer fault.Contain(r.log, "following the editor")
				job()
			}()
			if len(r.jobs) == 0 {
				r.locked(r.catchUp)
			}
		case <-r.life.Done():
			return
		}
	}
}

// catchUp gives the engine the present text of each file of which it missed a change.
func (r *relay) catchUp() {
	missed := r.missed
	if len(missed) == 0 {
		return
	}
	r.missed = map[string]bool{}
	for path := range missed {
		r.reportText(path)
	}
}

// overhear learns from the server's reply to the editor.
func (r *relay) overhear(asked request, reply jsonrpc.Message) {
	switch asked.Method {
	case protocol.MethodTextDocumentRename:
		r.expect(reply.Get("result"))
		r.noteRename(reply.Get("result"))
	case protocol.MethodWorkspaceWillRenameFiles:
		r.expect(reply.Get("result"))
	case protocol.MethodTextDocumentCompletion:
		r.noteCompletions(asked, reply)
	case protocol.MethodCodeActionResolve:
		r.expect(reply.Get("result.edit"))
	case protocol.MethodTextDocumentCodeAction:
		for _, edit := range reply.Get("result.#.edit").Array() {
			r.expect(edit)
		}
		r.unresolved = slices.ContainsFunc(reply.Get("result").Array(), awaitsResolve)
	case protocol.MethodTextDocumentFormatting, protocol.MethodTextDocumentRangeFormatting, protocol.MethodTextDocumentWillSaveWaitUntil:
		if asked.doc != nil {
			r.expectIn(asked.doc.uri, reply.Get("result"), true)
		}
	case methodPull:
		if result := reply.Get("result"); asked.doc != nil && r.byPath[asked.doc.path] == asked.doc {
			if result.Get("kind").Str == "full" {
				r.pulled[asked.doc.path] = diagnosticReport{items: result.Get("items"), about: asked.doc, dated: true}
			} else if last, exists := r.pulled[asked.doc.path]; exists && result.Get("kind").Str == "unchanged" {
				r.pulled[asked.doc.path] = diagnosticReport{items: last.items, about: asked.doc, dated: true}
			}
			r.diagnose(asked.doc.uri)
		}
	}
}

// expect tells the engine of a WorkspaceEdit that the server proposes.
func (r *relay) expect(edit gjson.Result) {
	files, _ := lsp.FileEdits(edit)
	for _, f := range files {
		r.expectIn(f.URI, f.Edits, false)
	}
}

// noteRename tells the engine what the server's WorkspaceEdit renames, since manuals and settings may have to follow.
func (r *relay) noteRename(edit gjson.Result) {
	files, _ := lsp.FileEdits(edit)
	encoding := r.encoding
	r.enqueue(func() {
		for _, f := range files {
			path := lsp.Path(f.URI)
			content, known := r.session.Text(path)
			changes, valid := encoding.Map(content).Changes(f.Edits)
			if known && valid && r.session.Renamed(path, content, changes) {
				return
			}
		}
	})
}

func (r *relay) expectIn(uri string, edits gjson.Result, formatting bool) {
	encoding := r.encoding
	r.enqueue(func() {
		path := lsp.Path(uri)
		if content, known := r.session.Text(path); known {
			if changes, valid := encoding.Map(content).Changes(edits); valid {
				r.session.Expect(path, content, changes, formatting)
			}
		}
	})
}

// diagnose gives the engine the errors and warnings that the server has pushed and been asked for.
func (r *relay) diagnose(uri string) {
	encoding, doc := r.encoding, r.find(uri)
	reports := []diagnosticReport{r.pushed[lsp.Decode(uri)]}
	if doc != nil {
		reports = append(reports, r.pulled[doc.path])
	}
	// A server that is pulled may push as well, but then only what a build has found.
	own := reports[len(reports)-1]
	if own.about == nil {
		own = reports[0]
	}
	isCurrent := own.isAbout(doc)
	r.enqueue(func() {
		path := lsp.Path(uri)
		content, known := r.session.Text(path)
		if !known {
			return
		}
		mapper := encoding.Map(content)
		var found []suggest.Diagnostic
		for _, report := range reports {
			for _, d := range report.movedTo(doc, encoding).Array() {
				severity := protocol.DiagnosticSeverity(d.Get("severity").Int())
				unneeded := d.Get("tags.#(==1)").Exists() // some servers give an unused import as a mere hint
				if severity <= protocol.DiagnosticSeverityWarning || unneeded {
					found = append(found, suggest.Diagnostic{
						Span: mapper.Span(d.Get("range")), Code: d.Get("code").String(), Message: d.Get("message").Str,
						Error: severity <= protocol.DiagnosticSeverityError, Raw: d.Raw,
					})
				}
			}
		}
		if isCurrent {
			r.session.JudgeSyntax(path, content, found, own.dated)
		}
		r.session.Diagnose(path, content, found)
	})
}
