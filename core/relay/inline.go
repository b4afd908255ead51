package relay

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// inlineEdit answers the request of the front ends that were made for Copilot's next edit. They apply all edits
// at once and misplace one for another file, so there is at most one, in the file asked about.
func (r *relay) inlineEdit(ctx context.Context, m jsonrpc.Message, encoding lsp.Encoding) {
	uri := m.Get("params.textDocument.uri").Str
	request := session.Request{Limit: 20, Wait: session.DefaultWait, Cursor: r.cursorOf(m.Get("params"), encoding)}
	wait := r.session.Suggest(request)
	r.answerLater(ctx, m.ID, func() jsonrpc.Message {
		edits := []any{}
		b, err := wait(ctx)
		r.locked(func() {
			// The edit is for the buffer that the front end shows, so that must be the one we follow.
			doc := r.find(uri)
			if err != nil || doc == nil || r.byPath[doc.path] != doc || !r.has(doc.path, b.Texts[doc.path]) {
				return
			}
			i := slices.IndexFunc(b.All, func(s suggest.Suggestion) bool { return s.Path == doc.path && !s.Jump })
			if i < 0 {
				return
			}
			atlas := r.atlasOf(b)
			receipt := r.offer(b.All[i:i+1], atlas, "")
			edits = append(edits, map[string]any{
				"text": b.All[i].Text, "range": atlas.of(doc.path).Range(b.All[i].Span),
				"textDocument": map[string]any{"uri": uri, "version": doc.version},
				"command": protocol.Command{
					Title: "ensue: applied", Command: r.commandID(commandApplied), Arguments: []any{receipt},
				},
			})
		})
		return jsonrpc.Reply(m.ID, map[string]any{"edits": edits})
	})
}

// cursorOf returns the position in the params of a request, which has no path if its file is not part of the project.
func (r *relay) cursorOf(params gjson.Result, encoding lsp.Encoding) suggest.Place {
	path := lsp.Path(params.Get("textDocument.uri").Str)
	content, known := r.session.Text(path)
	if !known {
		return suggest.Place{}
	}
	offset := encoding.Offset(content, params.Get("position"))
	return suggest.Place{Path: path, Span: text.Span{Start: offset, End: offset}}
}
