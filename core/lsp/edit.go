package lsp

import (
	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Changes returns a list of TextEdits in order. They are not valid if they overlap.
func (m *Mapper) Changes(edits gjson.Result) (changes []text.Change, valid bool) {
	for _, edit := range edits.Array() {
		changes = append(changes, text.Change{Span: m.Span(edit.Get("range")), Text: edit.Get("newText").Str})
	}
	text.Sort(changes)
	return changes, text.Valid(m.Text, changes...)
}

// Edited returns a text after the contentChanges of a didChange.
func (e Encoding) Edited(content string, contentChanges gjson.Result) string {
	for _, c := range contentChanges.Array() {
		change := text.Change{Span: text.Span{End: len(content)}, Text: c.Get("text").Str}
		if r := c.Get("range"); r.IsObject() {
			start, end := e.Offset(content, r.Get("start")), e.Offset(content, r.Get("end"))
			change.Span = text.Span{Start: min(start, end), End: max(start, end)}
		}
		content = text.Apply(content, change)
	}
	return content
}

// A FileEdit is the part of a WorkspaceEdit that is about one file.
type FileEdit struct {
	URI     string
	Version gjson.Result
	Edits   gjson.Result
}

// FileEdits returns the text edits of a WorkspaceEdit. They are not whole if it also creates, renames or deletes files.
func FileEdits(edit gjson.Result) (files []FileEdit, whole bool) {
	whole = true
	if changes := edit.Get("documentChanges"); changes.IsArray() {
		for _, c := range changes.Array() {
			if doc := c.Get("textDocument"); doc.Exists() {
				files = append(files, FileEdit{doc.Get("uri").Str, doc.Get("version"), c.Get("edits")})
			} else {
				whole = false
			}
		}
		return files, whole
	}
	edit.Get("changes").ForEach(func(uri, edits gjson.Result) bool {
		files = append(files, FileEdit{URI: uri.Str, Edits: edits})
		return true
	})
	return files, whole
}
