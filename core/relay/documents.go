package relay

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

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
}

type root struct{ uri, path string }

// documents mirror the editor's buffers.
type documents struct {
	open        map[string]*document // by URI
	byPath      map[string]*document
	roots       []root
	lastChanged string
	// unseen counts the changes that have been passed on and have yet to reach the engine.
	unseen int
	// missed are the files of which the engine lost a change to a full queue.
	missed map[string]bool
}

func newDocuments() documents {
	return documents{open: map[string]*document{}, byPath: map[string]*document{}, missed: map[string]bool{}}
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

// find returns the open document that a URI names, in any spelling, or nil.
func (d *documents) find(uri string) *document {
	if doc := d.open[uri]; doc != nil {
		return doc
	}
	return d.byPath[lsp.Path(uri)]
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
	uri, version := item.Get("uri").Str, protocol.Integer(item.Get("version").Int())
	switch doc := r.find(uri); {
	case m.Method == protocol.MethodTextDocumentDidOpen:
		if path := lsp.Path(uri); path != "" {
			doc = r.store(document{uri: uri, path: path, version: version, text: item.Get("text").Str})
			r.report(doc.path, func() { r.session.Open(doc.path, doc.shown()) })
		}
	case doc == nil:
	case m.Method == protocol.MethodTextDocumentDidChange:
		next := document{uri: doc.uri, path: doc.path, version: version, lost: doc.lost && changes.Get("0.range").IsObject()}
		if !next.lost {
			next.text = r.encoding.Edited(doc.text, changes)
		}
		if converts && !next.lost {
			m = m.With("params.contentChanges", jsonrpc.Encode(wholeText(next.text)))
		}
		doc, r.lastChanged = r.store(next), doc.path
		r.report(doc.path, func() { r.session.Change(doc.path, doc.shown()) })
	case m.Method == protocol.MethodTextDocumentDidSave:
		r.enqueue(func() { r.session.Save(doc.path) })
	default:
		delete(r.open, doc.uri)
		delete(r.byPath, doc.path)
		delete(r.pulled, doc.path)
		r.report(doc.path, func() { r.session.Close(doc.path) })
	}
	if converts {
		pass(m)
	}
}

func (d *documents) store(doc document) *document {
	if old := d.byPath[doc.path]; old != nil {
		delete(d.open, old.uri)
	}
	if len(doc.text) > 2*workspace.MaxFileSize { // to follow it would slow each keystroke
		doc.text, doc.lost = "", true
	}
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
