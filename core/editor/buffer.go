package editor

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const bom = "\ufeff"

type buffer struct {
	text    string
	mark    string // the byte order mark, which is kept out of the text and written back
	version protocol.Integer
}

func read(path string) (*buffer, error) {
	content, err := os.ReadFile(path)
	b := &buffer{text: strings.TrimPrefix(string(content), bom), version: 1}
	b.mark = string(content[:len(content)-len(b.text)])
	return b, err
}

// Text returns the buffer of a file, or else the file; "" if there is neither.
func (e *Editor) Text(path string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	b := e.buffers[path]
	if b == nil {
		b, _ = read(path)
	}
	return b.text
}

// Map returns the mapper of a file's present text.
func (e *Editor) Map(path string) *lsp.Mapper {
	content := e.Text(path)
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.encoding.Map(content)
}

// At returns the params that name an offset of a file.
func (e *Editor) At(path string, offset int) protocol.TextDocumentPositionParams {
	return protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: lsp.URI(path)}, Position: e.Map(path).Position(offset)}
}

// Locate returns the file and the span that a suggestion is for.
func (e *Editor) Locate(s relay.Suggestion) (string, text.Span) {
	path := lsp.Decode(s.URI)
	return path, e.Map(path).Span(gjson.Parse(jsonrpc.Encode(s.Range)))
}

// Open loads a file, unless it is open.
func (e *Editor) Open(path string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.open(path)
}

func (e *Editor) open(path string) error {
	if e.buffers[path] != nil {
		return nil
	}
	b, err := read(path)
	if err == nil {
		e.load(path, b)
	}
	return err
}

// OpenWith opens a file with another text than the disk has. The file need not exist.
func (e *Editor) OpenWith(path, content string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.load(path, &buffer{text: content, version: 1})
}

func (e *Editor) load(path string, b *buffer) {
	e.buffers[path] = b
	item := protocol.TextDocumentItem{URI: lsp.URI(path), LanguageID: lsp.LanguageID(path), Version: b.version}
	item.Text = b.text
	params := protocol.DidOpenTextDocumentParams{TextDocument: item}
	e.out.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidOpen, params))
}

// Close drops the buffer of a file, with any changes that were not saved.
func (e *Editor) Close(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.buffers, path)
	params := protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: lsp.URI(path)}}
	e.out.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidClose, params))
}

// Change makes changes to an open file in one step. They must be in order.
func (e *Editor) Change(path string, changes ...text.Change) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.change(path, changes)
}

func (e *Editor) change(path string, changes []text.Change) {
	b := e.buffers[path]
	mapper := e.encoding.Map(b.text)
	events := make([]any, len(changes))
	for i, c := range changes { // last first, so that each range still holds
		events[len(changes)-1-i] = protocol.TextDocumentContentChangeEvent{Range: new(mapper.Range(c.Span)), Text: c.Text}
	}
	b.text = text.Apply(b.text, changes...)
	b.version++
	e.out.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidChange, protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: lsp.URI(path)}, Version: b.version},
		ContentChanges: events,
	}))
}

// Type makes a change as a person does: it erases what differs, key by key, and types the rest.
func (e *Editor) Type(path string, c text.Change) {
	content := e.Text(path)
	c = text.Narrow(content, c)
	for end := c.End; end > c.Start; {
		_, size := utf8.DecodeLastRuneInString(content[:end])
		if strings.HasSuffix(content[c.Start:end], "\r\n") {
			size = 2
		}
		e.Change(path, text.Change{Span: text.Span{Start: end - size, End: end}})
		end -= size
	}
	for at := 0; at < len(c.Text); {
		_, size := utf8.DecodeRuneInString(c.Text[at:])
		if strings.HasPrefix(c.Text[at:], "\r\n") {
			size = 2
		}
		e.Change(path, text.Change{Span: text.Span{Start: c.Start + at, End: c.Start + at}, Text: c.Text[at : at+size]})
		at += size
	}
}

// Save writes an open file.
func (e *Editor) Save(path string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := os.WriteFile(path, []byte(e.buffers[path].mark+e.buffers[path].text), 0o644); err != nil {
		return err
	}
	e.out.Send(jsonrpc.Notification(protocol.MethodTextDocumentDidSave, protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: lsp.URI(path)}}))
	return nil
}

// Apply makes a WorkspaceEdit in the buffers, with one change for each file.
func (e *Editor) Apply(edit gjson.Result) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.apply(edit)
}

func (e *Editor) apply(edit gjson.Result) error {
	files, _ := lsp.FileEdits(edit)
	for _, f := range files {
		path := lsp.Decode(f.URI)
		if b := e.buffers[path]; b != nil && f.Version.Int() > 0 && f.Version.Int() != int64(b.version) {
			return fmt.Errorf("the edit is for version %d of %s, which has %d", f.Version.Int(), path, b.version)
		}
		if err := e.open(path); err != nil {
			return err
		}
		changes, valid := e.encoding.Map(e.buffers[path].text).Changes(f.Edits)
		if !valid {
			return fmt.Errorf("the edits of %s overlap", path)
		}
		e.change(path, changes)
	}
	return nil
}
