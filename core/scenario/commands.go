package scenario

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// commands are those of a script, each with the number of arguments that it needs.
var commands = map[string]struct {
	args int
	run  func(*play, context.Context, step) error
}{
	"open":       {1, func(p *play, ctx context.Context, s step) error { return p.open(ctx, s.args[0]) }},
	"save":       {1, func(p *play, _ context.Context, s step) error { return p.Save(p.path(s.args[0])) }},
	"type":       {3, (*play).edit},
	"paste":      {3, (*play).edit},
	"undo":       {0, (*play).undo},
	"disk":       {3, (*play).changeOnDisk},
	"reload":     {1, (*play).reload},
	"git":        {1, (*play).git},
	"restart":    {1, (*play).restart},
	"move":       {2, (*play).move},
	"rename":     {3, (*play).renameByServer},
	"pull":       {2, (*play).pull},
	"action":     {3, (*play).act},
	"command":    {1, (*play).execute},
	"expect":     {0, (*play).expect},
	"silent":     {0, (*play).expect},
	"eventually": {0, (*play).expect},
	"shown":      {2, (*play).shown},
	"told":       {1, (*play).told},
	"has":        {2, (*play).has},
}

func (p *play) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.Out, format, args...) }

func (p *play) open(ctx context.Context, name string) error {
	if p.prepared {
		return p.Open(p.path(name))
	}
	p.prepared = true
	return p.Prepare(ctx, p.path(name))
}

// find opens a file and returns the one place that has a text.
func (p *play) find(ctx context.Context, name, wanted string) (text.Span, error) {
	if err := p.open(ctx, name); err != nil {
		return text.Span{}, err
	}
	content := p.Text(p.path(name))
	if n := strings.Count(content, p.saved(wanted)); n != 1 {
		return text.Span{}, fmt.Errorf("%s has %q %d times:\n%s", name, wanted, n, content)
	}
	start := strings.Index(content, p.saved(wanted))
	return text.Span{Start: start, End: start + len(p.saved(wanted))}, nil
}

func (p *play) edit(ctx context.Context, s step) error {
	span, err := p.find(ctx, s.args[0], s.args[1])
	if err != nil {
		return err
	}
	path, change := p.path(s.args[0]), text.Change{Span: span, Text: p.saved(s.args[2])}
	p.last.path, p.last.before, p.last.cursor = path, p.Text(path), span.Start+len(change.Text)
	if s.name == "type" {
		p.Type(path, change)
	} else {
		p.Change(path, change)
	}
	made := replay.HunkOf(s.args[0], p.last.before, change)
	p.printf("  you edit %s\n%s", made.Where(), made.Print(4))
	return nil
}

func (p *play) undo(context.Context, step) error {
	back := text.Between(p.Text(p.last.path), p.last.before)
	p.Change(p.last.path, back)
	p.last.cursor = back.Start
	return nil
}

func (p *play) changeOnDisk(_ context.Context, s step) error {
	content, err := os.ReadFile(p.path(s.args[0]))
	if err != nil {
		return err
	}
	return os.WriteFile(p.path(s.args[0]), []byte(strings.Replace(string(content), p.saved(s.args[1]), p.saved(s.args[2]), 1)), 0o644)
}

func (p *play) renameByServer(ctx context.Context, s step) error {
	span, err := p.find(ctx, s.args[0], s.args[1])
	if err != nil {
		return err
	}
	p.last.path, p.last.cursor = p.path(s.args[0]), span.Start
	edit, err := p.Request(ctx, protocol.MethodTextDocumentRename, protocol.RenameParams{TextDocumentPositionParams: p.At(p.last.path, span.Start), NewName: s.args[2]})
	if err != nil {
		return err
	}
	return p.Apply(edit)
}

// pull asks for the diagnostics of a file, which must hold a text.
func (p *play) pull(ctx context.Context, s step) error {
	if err := p.open(ctx, s.args[0]); err != nil {
		return err
	}
	report, err := p.Request(ctx, "textDocument/diagnostic", p.At(p.path(s.args[0]), 0))
	if err == nil && !strings.Contains(report.Raw, s.args[1]) {
		return fmt.Errorf("the report is %s", report.Raw)
	}
	return err
}

// act chooses a code action at a place, and carries it out as an editor does.
func (p *play) act(ctx context.Context, s step) error {
	span, err := p.find(ctx, s.args[0], s.args[1])
	if err != nil {
		return err
	}
	path := p.path(s.args[0])
	actions, err := p.Request(ctx, protocol.MethodTextDocumentCodeAction, protocol.CodeActionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: lsp.URI(path)}, Range: p.Map(path).Range(span),
		Context: protocol.CodeActionContext{Diagnostics: []protocol.Diagnostic{}},
	})
	i := slices.IndexFunc(actions.Array(), func(a gjson.Result) bool { return strings.HasPrefix(a.Get("title").Str, "ensue: "+s.args[2]) })
	if err != nil || i < 0 {
		return errors.Join(err, fmt.Errorf("the actions are %s", actions.Get("#.title")))
	}
	action := actions.Array()[i]
	p.printf("  you choose %q\n", action.Get("title").Str)
	if err := p.Apply(action.Get("edit")); err != nil {
		return err
	}
	_, err = p.Request(ctx, protocol.MethodWorkspaceExecuteCommand, action.Get("command").Value())
	return err
}

// execute runs one of ensue's commands, with any further words as its arguments.
func (p *play) execute(ctx context.Context, s step) error {
	params := map[string]any{"command": s.args[0], "arguments": s.args[1:]}
	_, err := p.Request(ctx, protocol.MethodWorkspaceExecuteCommand, params)
	return err
}

// shown waits for a diagnostic, ours or the server's.
func (p *play) shown(ctx context.Context, s step) error {
	if !p.onlyPauses && p.last.path != "" {
		p.FinishEdit(p.last.path, min(p.last.cursor, len(p.Text(p.last.path))))
	}
	list := func() []gjson.Result { return p.Diagnostics()[p.path(s.args[0])] }
	if err := p.Await(ctx, func() bool {
		return slices.ContainsFunc(list(), func(d gjson.Result) bool { return strings.Contains(d.Get("message").Str, s.args[1]) })
	}); err != nil {
		return fmt.Errorf("%w; the diagnostics are %s", err, list())
	}
	return nil
}

// told waits for a message to the user, or for a request to show a place.
func (p *play) told(ctx context.Context, s step) error {
	return p.Await(ctx, func() bool {
		return slices.ContainsFunc(slices.Concat(p.Received(protocol.ServerWindowShowMessage), p.Received(protocol.ServerWindowShowDocument)), func(m jsonrpc.Message) bool {
			return strings.Contains(m.Body, s.args[0])
		})
	})
}

func (p *play) has(ctx context.Context, s step) error {
	_, err := p.find(ctx, s.args[0], s.args[1])
	return err
}
