package relay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file offers the generator for lines that the user chooses: as a request, and as a code action.

// linesAt returns the whole lines that a range of a document reaches, or the gap that it is, and the document's text.
func (r *relay) linesAt(uri string, where gjson.Result, encoding lsp.Encoding) (suggest.Place, string, error) {
	path := lsp.Path(uri)
	content, known := r.session.Text(path)
	if !known {
		return suggest.Place{}, "", fmt.Errorf("%q is not part of the project, or is left out", uri)
	}
	start, end := where.Get("start.line"), where.Get("end.line")
	mapper := encoding.Map(content)
	lines := int64(mapper.Position(len(content)).Line)
	if text.LineStart(content, len(content)) < len(content) {
		lines++
	}
	switch {
	case start.Type != gjson.Number || end.Type != gjson.Number:
		return suggest.Place{}, "", errors.New("it needs a range")
	case start.Int() < 0 || end.Int() > lines:
		return suggest.Place{}, "", fmt.Errorf("the range lies outside the file, which has %s",
			phrase.Count(int(lines), "line"))
	case mapper.Offset(where.Get("end")) < mapper.Offset(where.Get("start")):
		return suggest.Place{}, "", errors.New("the range ends before it starts")
	}
	span := mapper.Span(where)
	if !span.Empty() || where.Get("start.character").Int() > 0 {
		span = text.WholeLines(content, span)
	}
	return suggest.Place{Path: path, Span: span}, content, nil
}

func (r *relay) rewrite(ctx context.Context, m jsonrpc.Message, encoding lsp.Encoding) {
	params := m.Get("params")
	place, content, err := r.linesAt(params.Get("textDocument.uri").Str, params.Get("range"), encoding)
	limit := suggest.MaxRewrites
	if n := params.Get("limit"); n.Type == gjson.Number {
		limit = int(n.Int())
	}
	if err == nil && limit < 0 {
		err = errors.New("limit cannot be negative")
	}
	if err != nil {
		r.locked(func() { r.finish(jsonrpc.Failure(m.ID, jsonrpc.InvalidParams, MethodRewrite+": "+err.Error())) })
		return
	}
	wait := r.session.Rewrite(session.RewriteRequest{
		Place: place, Intent: params.Get("intent").Str, Endpoint: params.Get("endpoint").Bool(),
	})
	r.answerLater(ctx, m.ID, func() jsonrpc.Message {
		answer, err := wait(ctx)
		if err != nil {
			return jsonrpc.Failure(m.ID, jsonrpc.InvalidParams, MethodRewrite+": "+err.Error())
		}
		answer.Candidates = answer.Candidates[:min(len(answer.Candidates), limit)]
		return jsonrpc.Reply(m.ID, rewritesFor(answer, encoding.Map(content)))
	})
}

// rewritesFor puts the changes outside the range into LSP's terms.
func rewritesFor(answer suggest.Rewrites, mapper *lsp.Mapper) any {
	type candidate struct {
		suggest.Rewrite
		AdditionalEdits []protocol.TextEdit `json:"additionalEdits,omitempty"`
	}
	candidates := make([]candidate, len(answer.Candidates))
	for i, rewrite := range answer.Candidates {
		candidates[i].Rewrite = rewrite
		for _, change := range rewrite.Around {
			edit := protocol.TextEdit{Range: mapper.Range(change.Span), NewText: change.Text}
			candidates[i].AdditionalEdits = append(candidates[i].AdditionalEdits, edit)
		}
	}
	return struct {
		Candidates []candidate `json:"candidates"`
		Trouble    string      `json:"trouble,omitempty"`
	}{candidates, answer.Trouble}
}

// rewriteActions are offered for a selection. The work is done only once one is chosen.
func (r *relay) rewriteActions(asked request) []any {
	where := asked.Get("params.range")
	if asked.doc == nil || r.byPath[asked.doc.path] != asked.doc || !wantsKind(asked, protocol.CodeActionKindRefactorRewrite) ||
		where.Get("start.line").Int() == where.Get("end.line").Int() && where.Get("start.character").Int() == where.Get("end.character").Int() {
		return nil
	}
	m := menu{relay: r, kind: protocol.CodeActionKindRefactorRewrite}
	m.add("Rewrite these lines", nil, nil, commandRewrite, asked.doc.uri, where.Value())
	if r.settings.Endpoint.URL != "" {
		m.add("Rewrite these lines with the endpoint", nil, nil, commandRewrite, asked.doc.uri, where.Value(), true)
	}
	return m.items
}

// rewriteNow makes the best text, if it is good and the file has stayed as it was.
func (r *relay) rewriteNow(id string, arguments gjson.Result, encoding lsp.Encoding) {
	place, content, err := r.linesAt(arguments.Get("0").Str, arguments.Get("1"), encoding)
	if err != nil {
		r.locked(func() { r.inform(id, err.Error()) })
		return
	}
	wait := r.session.Rewrite(session.RewriteRequest{Place: place, Comment: true, Endpoint: arguments.Get("2").Bool()})
	go func() {
		var answer suggest.Rewrites
		err := errors.New("it met a bug: see its log")
		defer r.locked(func() {
			good := len(answer.Candidates) > 0 && answer.Candidates[0].Confidence >= policy.Default().GoodRewrite
			switch {
			case err != nil:
				r.inform(id, err.Error())
			case !good:
				r.inform(id, strings.TrimSuffix("there is no good rewrite for these lines; "+answer.Trouble, "; "))
			case !r.has(place.Path, content):
				r.inform(id, "the file has changed meanwhile, so the rewrite is dropped")
			default:
				if answer.Trouble != "" {
					r.tell(protocol.MessageTypeWarning, answer.Trouble)
				}
				change := text.Narrow(content, answer.Candidates[0].Change(content, place.Span))
				b := &suggest.Set{Texts: map[string]string{place.Path: content}}
				r.apply(id, []suggest.Suggestion{{Change: sdk.Change{Path: place.Path, Change: change}}}, r.atlasOf(b), "")
			}
		})
		defer fault.Contain(r.log, "rewriting")
		answer, err = wait(r.life)
	}()
}
