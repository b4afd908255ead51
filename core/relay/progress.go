package relay

import (
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
)

// progressTick is also how long indexing goes unreported.
const progressTick = 500 * time.Millisecond

// reportIndexing tells an editor that wants it how far the index has come.
func (r *relay) reportIndexing() {
	token, kind := "", "begin"
	for ready := false; !ready; {
		select {
		case <-time.After(progressTick):
		case <-r.life.Done():
			return
		}
		var files int
		if ready, files = r.session.Indexed(); ready && kind == "begin" {
			return
		} else if ready {
			kind = "end"
		}
		if token == "" {
			created := make(chan bool, 1)
			r.locked(func() {
				token = r.instance + "-index"
				r.ask(r.toEditor, protocol.ServerWindowWorkDoneProgressCreate, map[string]string{"token": token}, func(m jsonrpc.Message) { created <- !m.Get("error").Exists() })
			})
			select {
			case agreed := <-created:
				if !agreed {
					return
				}
			case <-r.life.Done():
				return
			}
		}
		value := map[string]string{"kind": kind, "message": phrase.Count(files, "file")}
		if kind == "begin" {
			value["title"], kind = "ensue: indexing", "report"
		}
		r.locked(func() {
			r.toEditor.Send(jsonrpc.Notification(protocol.MethodProgress, map[string]any{"token": token, "value": value}))
		})
	}
}
