package relay

import (
	"context"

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
			for i := 0; err == nil && i < len(b.All) && len(edits) == 0; i++ {
				if s := b.All[i]; s.Path == request.Cursor.Path && !s.Jump && r.has(s.Path, b.Texts[s.Path]) {
					edits = append(edits, map[string]any{
						"text": s.Text, "range": r.atlasOf(b).of(s.Path).Range(s.Span),
						"textDocument": map[string]any{"uri": uri, "version": r.versionOf(s.Path)},
						"command":      protocol.Command{Title: "ensue: applied", Command: r.commandID(commandApplied), Arguments: []any{r.offer(b.All[i:i+1], r.atlasOf(b))}},
					})
				}
			}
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
	offset := encoding.Map(content).Offset(params.Get("position"))
	return suggest.Place{Path: path, Span: text.Span{Start: offset, End: offset}}
}
