package relay

import (
	"cmp"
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

// An overlay is our diagnostics for one text of a file.
type overlay struct {
	uri, path, text string
	items           []string // as JSON
}

// display is what the editor has been shown. A push replaces a file's whole
// list, so the server's and ours always travel together.
type display struct {
	// Both are keyed by the decoded URI, as an editor keys them.
	pushed   map[string]diagnosticReport
	overlays map[string]overlay
	pulled   map[string]diagnosticReport // by path
	// earlier has, by URI, the last versions of a buffer on which the server may yet report.
	earlier map[string][]*document
}

func newDisplay() display {
	return display{
		pushed: map[string]diagnosticReport{}, overlays: map[string]overlay{},
		pulled: map[string]diagnosticReport{}, earlier: map[string][]*document{},
	}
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
			paused := r.session.Paused()
			r.locked(func() {
				r.paused = paused
				r.publish()
			})
		case <-r.life.Done():
			return
		}
	}
}

// current returns the board, less the suggestions for a text that the editor no longer has, or that we cannot see.
func (r *relay) current() (*suggest.Set, atlas) {
	b := *r.board.Load()
	b.All = slices.DeleteFunc(slices.Clone(b.All), func(s suggest.Suggestion) bool {
		return !r.has(s.Path, b.Texts[s.Path])
	})
	if !r.has(b.LastEdit.Path, b.Texts[b.LastEdit.Path]) {
		b.LastEdit = suggest.Place{}
	}
	seen := r.withoutUnseen(&b, nil)
	return seen, r.atlasOf(seen)
}

func (r *relay) atlasOf(b *suggest.Set) atlas { return newAtlas(r.encoding, textsOf(b)) }

func textsOf(b *suggest.Set) suggest.TextOf {
	return func(path string) (string, bool) {
		content, known := b.Texts[path]
		return content, known
	}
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
	if r.drawsSuggestions {
		r.pushSuggestions(b, atlas)
		return
	}
	overlays := r.overlaysOf(b, atlas)
	for key, old := range r.overlays {
		if _, stays := overlays[key]; !stays {
			overlays[key] = overlay{uri: old.uri, path: old.path}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(overlays)) {
		ours := overlays[key]
		if !slices.Equal(ours.items, r.overlays[key].items) {
			m := jsonrpc.Notification(protocol.ServerTextDocumentPublishDiagnostics, map[string]any{"uri": ours.uri})
			r.toEditor.Send(r.forPresent(m, r.pushed[key], ours.items))
		}
		if r.overlays[key] = ours; len(ours.items) == 0 {
			delete(r.overlays, key)
		}
	}
}

// overlaysOf returns the diagnostics that show a board, by decoded URI.
func (r *relay) overlaysOf(b *suggest.Set, a atlas) map[string]overlay {
	overlays := map[string]overlay{}
	add := func(path string, d protocol.Diagnostic) {
		uri := r.uriOf(path)
		key := lsp.Decode(uri)
		overlays[key] = overlay{uri, path, b.Texts[path], append(overlays[key].items, jsonrpc.Encode(d))}
	}
	for _, s := range b.Shown() {
		add(s.Path, r.diagnosticOf(s, a))
	}
	if last := b.LastEdit; len(placesOf(b)) > 0 && last.Path != "" {
		where := a.of(last.Path).Range(headline(b.Texts[last.Path], last.Span))
		add(last.Path, r.diagnostic("more", where, summaryOf(b)))
	}
	return overlays
}

// forPresent fills a push with the server's diagnostics and ours, all true of the version that the editor has now.
func (r *relay) forPresent(push jsonrpc.Message, theirs diagnosticReport, ours []string) jsonrpc.Message {
	doc := r.find(push.Get("params.uri").Str)
	if doc != nil {
		push = push.With("params.version", jsonrpc.Encode(doc.version))
	}
	return push.With("params.diagnostics", extended(theirs.movedTo(doc, r.encoding), ours))
}

// push passes on the server's diagnostics, with ours for the same file.
func (r *relay) push(a arrival, pass func(jsonrpc.Message)) {
	uri := a.Get("params.uri").Str
	key, doc := lsp.Decode(uri), r.find(uri)
	ours, shown := r.overlays[key]
	if shown && !r.has(ours.path, ours.text) {
		ours = overlay{}
		delete(r.overlays, key)
		r.refresh()
	}
	// What the server itself sends late goes on as it came, unless ours must go with it.
	// What is late because we held it back is brought up to date.
	outdated := doc != nil && a.report.about != doc
	switch {
	case outdated && (len(ours.items) > 0 || a.held):
		pass(r.forPresent(a.Message, a.report, ours.items))
	case len(ours.items) > 0:
		pass(a.With("params.diagnostics", extended(a.report.items, ours.items)))
	default:
		pass(a.Message)
	}
	if key == "" {
		return
	}
	if r.pushed[key] = a.report; !a.report.items.Get("0").Exists() {
		delete(r.pushed, key)
	}
	if !outdated {
		delete(r.earlier, uri)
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
	return r.diagnostic(s.Source, mapper.Range(span), markedMessageOf(mapper.Text, s))
}

// headline returns the first line of a span, without its margins.
func headline(content string, span text.Span) text.Span {
	line := text.LineAt(content, span.Start)
	line.Start += len(text.Indent(line.In(content)))
	return text.Span{Start: line.Start, End: line.Start + len(strings.TrimRight(line.In(content), " \t\r\n"))}
}
