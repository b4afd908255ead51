package relay

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/claim"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// A document is one version of an open file, as the editor and the server have it. It never changes.
type document struct {
	uri     string
	path    string
	version protocol.Integer
	text    string
	// lost says that the text has outgrown what is worked on, and is no longer followed.
	lost bool
	// disputed says that the server's copy may differ from text, or that it counts the lines in another way.
	// Such a text is never lent: to give it back would leave the server with another copy than it had.
	disputed bool
}

type root struct{ uri, path string }

// documents mirror the editor's buffers.
type documents struct {
	open        map[string]*document // by URI
	byPath      map[string]*document // of two buffers for one file, the one that was last opened or changed
	roots       []root
	lastChanged string
	// unseen counts the changes that have been passed on and have yet to reach the engine.
	unseen int
	// missed are the files of which the engine lost a change to a full queue.
	missed map[string]bool
	// families are the languages of which the editor has opened a file to us.
	families map[string]bool
	// shared tells the editor's other ensues what these buffers hold. It is nil until the editor is known.
	shared *claim.Buffers
}

func newDocuments() documents {
	return documents{
		open: map[string]*document{}, byPath: map[string]*document{},
		missed: map[string]bool{}, families: map[string]bool{},
	}
}

// uriOf returns the URI of a file as the editor spells it, or would.
func (d *documents) uriOf(path string) string {
	if doc := d.byPath[path]; doc != nil {
		return doc.uri
	}
	for _, root := range d.roots {
		if uri, inside := lsp.Below(root.uri, root.path, path); inside {
			return uri
		}
	}
	return lsp.URI(path)
}

// versionOf returns the version of a file, or nil if it is not open.
func (d *documents) versionOf(path string) *protocol.Integer {
	if doc := d.byPath[path]; doc != nil {
		return &doc.version
	}
	return nil
}

// find returns the open document that a URI names, however it is escaped, or nil.
// A URI that leads to the same file by a symbolic link names another buffer.
func (d *documents) find(uri string) *document {
	if doc := d.open[uri]; doc != nil {
		return doc
	}
	if doc := d.byPath[lsp.Path(uri)]; doc != nil && lsp.Decode(doc.uri) == lsp.Decode(uri) {
		return doc
	}
	return nil
}

// has reports whether content is what the editor has of a file, as far as it has it open.
func (d *documents) has(path, content string) bool {
	doc := d.byPath[path]
	return doc == nil || !doc.lost && doc.text == content
}

// sync passes on a notification about a buffer, if the server wants it, and follows it.
func (r *relay) sync(m jsonrpc.Message, pass func(jsonrpc.Message)) {
	changes := gjson.Result{}
	if m.Method == protocol.MethodTextDocumentDidChange {
		changes = m.Get("params.contentChanges")
	}
	converts := r.fullSync && changes.Get("0.range").IsObject()
	if !r.unwanted[m.Method] && !converts {
		pass(m)
	}
	item := m.Get("params.textDocument")
	switch doc := r.find(item.Get("uri").Str); {
	case m.Method == protocol.MethodTextDocumentDidOpen:
		r.opened(item)
	case doc == nil:
	case m.Method == protocol.MethodTextDocumentDidChange:
		doc = r.changed(doc, item, changes)
		if converts && !doc.lost {
			m = m.With("params.contentChanges", jsonrpc.Encode(wholeText(doc.text)))
		}
	case m.Method == protocol.MethodTextDocumentDidSave:
		r.enqueue(func() { r.session.Save(doc.path) })
	default:
		r.closed(doc)
	}
	if converts {
		pass(m)
	}
}

func (r *relay) opened(item gjson.Result) {
	uri := item.Get("uri").Str
	path := lsp.Path(uri)
	if path == "" {
		return
	}
	// Of a file that is opened twice, under one URI or two, a server may keep the first text, the second or both.
	twice := r.byPath[path] != nil
	doc := r.store(document{
		uri: uri, path: path, version: protocol.Integer(item.Get("version").Int()),
		text: item.Get("text").Str, disputed: twice,
	})
	r.families[lsp.LanguageFamily(path)] = true
	delete(r.editedUnseen, path)
	r.anchorReport(doc)
	r.reportText(path)
}

func (r *relay) changed(doc *document, item, changes gjson.Result) *document {
	next := *doc
	next.version = protocol.Integer(item.Get("version").Int())
	next.lost = doc.lost && changes.Get("0.range").IsObject()
	if !next.lost {
		next.text = r.encoding.Edited(doc.text, changes)
	}
	// A server may take another spelling for another file.
	next.disputed = doc.disputed || item.Get("uri").Str != doc.uri
	if r.byPath[doc.path] != doc {
		// The user has gone over to the file's other buffer. How the two differ is no edit of theirs.
		r.byPath[doc.path], next.disputed = doc, true
		r.reportText(doc.path)
	}
	r.rememberVersion(doc)
	r.noteChange(&next)
	r.lastChanged, r.unresolved = doc.path, false
	stored, shared := r.store(next), r.shared
	r.report(doc.path, func() {
		shared.Set(stored.path, stored.text)
		r.session.Change(stored.path, stored.shown())
	})
	return stored
}

func (r *relay) closed(doc *document) {
	delete(r.open, doc.uri)
	delete(r.byPath, doc.path)
	delete(r.pulled, doc.path)
	delete(r.earlier, doc.uri)
	for _, other := range r.open {
		if other.path == doc.path {
			remaining := *other
			remaining.disputed = true
			r.store(remaining)
		}
	}
	r.reportText(doc.path)
}

// reportText gives the engine the buffer of a file as it now is, or tells it that there is none.
func (r *relay) reportText(path string) {
	doc, shared := r.byPath[path], r.shared
	r.report(path, func() {
		if doc == nil {
			shared.Remove(path)
			r.session.Close(path)
			return
		}
		shared.Set(path, doc.text)
		r.session.Open(path, doc.shown())
	})
}

func (d *documents) store(doc document) *document {
	if len(doc.text) > 2*workspace.MaxFileSize { // to follow it would slow each keystroke
		doc.text, doc.lost = "", true
	}
	// The replacement character may stand for bytes that are not UTF-8, which we could not send back as they came.
	lossy := !utf8.ValidString(doc.text) || strings.Contains(doc.text, "\uFFFD")
	doc.disputed = doc.disputed || lossy || lsp.HasLoneCR(doc.text)
	d.open[doc.uri], d.byPath[doc.path] = &doc, &doc
	return &doc
}

func wholeText(content string) []any {
	return []any{protocol.TextDocumentContentChangeEventWhole{Text: content}}
}

// oversized stands for the text of a lost document, so that the engine leaves it out for the right reason.
var oversized = sync.OnceValue(func() string { return strings.Repeat(" ", workspace.MaxFileSize+1) })

// shown is the text that the engine is given.
func (d *document) shown() string {
	if d.lost {
		return oversized()
	}
	return d.text
}

func (r *relay) changeRoots(added, removed []gjson.Result) {
	for _, uri := range removed {
		path := lsp.Path(uri.Str)
		r.roots = slices.DeleteFunc(r.roots, func(o root) bool { return o.path == path })
		r.enqueue(func() { r.session.RemoveRoot(path) })
	}
	for _, uri := range added {
		path := lsp.Path(uri.Str)
		if path != "" && !slices.ContainsFunc(r.roots, func(o root) bool { return o.path == path }) {
			r.roots = append(r.roots, root{uri.Str, path})
			r.enqueue(func() { r.session.AddRoot(path) })
		}
	}
}

// reread takes the editor's word on files that changed, which helps where the system has no watches left.
func (r *relay) reread(uris []gjson.Result) {
	r.enqueue(func() {
		for _, uri := range uris {
			if path := lsp.Path(uri.Str); path != "" {
				r.session.Reread(path)
			}
		}
	})
}
