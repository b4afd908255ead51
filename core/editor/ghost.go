package editor

import (
	"context"
	"strings"

	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// GhostCapabilities are [Capabilities] for an editor that also shows ghost text.
var GhostCapabilities = strings.Replace(Capabilities,
	`"textDocument": {`, `"textDocument": {"inlineCompletion": {},`, 1)

// GhostText asks for inline completions, and returns the change that accepting the first would make, or none.
// With invoked, it asks as for a key that the user has pressed.
func (e *Editor) GhostText(ctx context.Context, path string, offset int, invoked bool) (text.Change, error) {
	trigger := 2
	if invoked {
		trigger = 1
	}
	at := e.At(path, offset)
	result, err := e.Request(ctx, relay.MethodInlineCompletion, map[string]any{
		"textDocument": at.TextDocument, "position": at.Position, "context": map[string]int{"triggerKind": trigger},
	})
	item := result.Get("items.0")
	if err != nil || !item.Exists() {
		return text.Change{}, err
	}
	return text.Change{Span: e.Map(path).Span(item.Get("range")), Text: item.Get("insertText").Str}, nil
}
