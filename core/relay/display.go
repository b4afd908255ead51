package relay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// source marks our diagnostics.
const source = "ensue"

// A notice is our diagnostics for one text of a file.
type notice struct {
	uri, path, text string
	items           []string // as JSON
}

// display is what the editor has been shown. A push replaces a file's whole
// list, so the server's and ours always travel together.
type display struct {
	// Both are keyed by the decoded URI, as an editor keys them.
	pushed  map[string]gjson.Result
	notices map[string]notice
	pulled  map[string]gjson.Result // by path
}

func newDisplay() display {
	return display{pushed: map[string]gjson.Result{}, notices: map[string]notice{}, pulled: map[string]gjson.Result{}}
}

// show takes a new board from the engine.
func (r *relay) show(b *suggest.Set) {
	r.board.Store(b)
	r.refresh()
}

func (r *relay) refresh() {
	select {
	case r.newBoard <- struct{}{}:
	default:
	}
}

func (r *relay) present() {
	for {
		select {
		case <-r.newBoard:
			r.locked(r.publish)
		case <-r.life.Done():
			return
		}
	}
}

// current returns the board, less the suggestions for a text that the editor no longer has.
func (r *relay) current() (*suggest.Set, atlas) {
	b := *r.board.Load()
	b.All = slices.DeleteFunc(slices.Clone(b.All), func(s suggest.Suggestion) bool { return !r.has(s.Path, b.Texts[s.Path]) })
	if !r.has(b.LastEdit.Path, b.Texts[b.LastEdit.Path]) {
		b.LastEdit = suggest.Place{}
	}
	return &b, r.atlasOf(&b)
}

func (r *relay) atlasOf(b *suggest.Set) atlas {
	return newAtlas(r.encoding, func(path string) (string, bool) {
		content, known := b.Texts[path]
		return content, known
	})
}

// publish sends the lists in which our part has changed.
func (r *relay) publish() {
	if r.leaving || r.passive {
		return
	}
	for path, content := range r.board.Load().Texts {
		if r.unseen > 0 && !r.has(path, content) { // the engine is about to move the board
			return
		}
	}
	b, atlas := r.current()
	notices := map[string]notice{}
	add := func(path string, d protocol.Diagnostic) {
		uri := r.uriOf(path)
		notices[lsp.Decode(uri)] = notice{uri, path, b.Texts[path], append(notices[lsp.Decode(uri)].items, jsonrpc.Encode(d))}
	}
	for _, s := range b.Shown() {
		add(s.Path, r.diagnosticOf(s, atlas))
	}
	if len(b.All) > 0 && b.LastEdit.Path != "" {
		content := b.Texts[b.LastEdit.Path]
		add(b.LastEdit.Path, r.diagnostic("more", atlas.of(b.LastEdit.Path).Range(headline(content, b.LastEdit.Span)), summaryOf(b)))
	}
	for key, old := range r.notices {
		if _, stays := notices[key]; !stays {
			notices[key] = notice{uri: old.uri, path: old.path}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(notices)) {
		n := notices[key]
		if !slices.Equal(n.items, r.notices[key].items) {
			params := map[string]any{"uri": n.uri, "diagnostics": json.RawMessage("[]")}
			if version := r.versionOf(n.path); version != nil {
				params["version"] = version
			}
			m := jsonrpc.Notification(protocol.ServerTextDocumentPublishDiagnostics, params)
			r.toEditor.Send(m.With("params.diagnostics", extended(r.pushed[key], n.items)))
		}
		if r.notices[key] = n; len(n.items) == 0 {
			delete(r.notices, key)
		}
	}
}

// push passes on the server's diagnostics, with ours for the same file.
func (r *relay) push(m jsonrpc.Message, pass func(jsonrpc.Message)) {
	uri, theirs := m.Get("params.uri").Str, m.Get("params.diagnostics")
	key := lsp.Decode(uri)
	if n, shown := r.notices[key]; shown && r.has(n.path, n.text) {
		pass(m.With("params.diagnostics", extended(theirs, n.items)))
	} else {
		pass(m)
		if delete(r.notices, key); shown {
			r.refresh()
		}
	}
	if key == "" {
		return
	}
	if r.pushed[key] = theirs; !theirs.Get("0").Exists() {
		delete(r.pushed, key)
	}
	if doc, version := r.open[uri], m.Get("params.version"); doc == nil || version.Type != gjson.Number || version.Int() == int64(doc.version) {
		r.diagnose(uri)
	}
}

// extended returns a JSON array with more items, and its own byte for byte. Any other value counts as empty.
func extended(array gjson.Result, items []string) string {
	if array.IsArray() && array.Get("0").Exists() {
		items = append([]string{array.Raw[1 : len(array.Raw)-1]}, items...)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (r *relay) diagnostic(code string, where protocol.Range, message string) protocol.Diagnostic {
	// VS Code leaves hints out of its list of problems.
	return protocol.Diagnostic{
		Range: where, Message: message, Code: &protocol.IntegerOrString{Value: code},
		Severity: new(cmp.Or(protocol.DiagnosticSeverity(r.settings.Severity), protocol.DiagnosticSeverityInformation)), Source: new(source),
	}
}

func (r *relay) diagnosticOf(s suggest.Suggestion, a atlas) protocol.Diagnostic {
	mapper := a.of(s.Path)
	span := s.Span
	if s.Jump && !span.Empty() {
		span = headline(mapper.Text, span)
	}
	return r.diagnostic(s.Source, mapper.Range(span), messageOf(mapper.Text, s))
}

// headline returns the first line of a span, without its margins.
func headline(content string, span text.Span) text.Span {
	line := text.LineAt(content, span.Start)
	line.Start += len(text.Indent(line.In(content)))
	return text.Span{Start: line.Start, End: line.Start + len(strings.TrimRight(line.In(content), " \t\r\n"))}
}
