package relay

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// LSP has no message for the cursor, but editors send some requests from where it is. These are the fields that
// hold it. Hover and definition are not among them, since they also follow the mouse.
var cursorFields = map[string]string{
	protocol.MethodTextDocumentCodeAction:        "params.range.end",
	protocol.MethodTextDocumentCompletion:        "params.position",
	protocol.MethodTextDocumentDocumentHighlight: "params.position",
	protocol.MethodTextDocumentSignatureHelp:     "params.position",
	"textDocument/inlineCompletion":              "params.position",
	MethodCursor:                                 "params.position",
}

// followCursor tells the session where the cursor is, if a request of the editor shows that.
func (r *relay) followCursor(m jsonrpc.Message) {
	field, showsCursor := cursorFields[m.Method]
	// Actions of one kind are asked for on save, for the whole file.
	if !showsCursor || m.Get("params.context.only").Exists() {
		return
	}
	encoding := r.encoding
	r.enqueue(func() {
		path := lsp.Path(m.Get("params.textDocument.uri").Str)
		if content, known := r.session.Text(path); known {
			offset := encoding.Offset(content, m.Get(field))
			r.session.MoveCursor(suggest.Place{Path: path, Span: text.Span{Start: offset, End: offset}})
		}
	})
}
