package relay

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// People trust suggestions too readily. This file lets them see a group before it is applied, and take it back after.

// A batch is changes that are applied together, by path, with the texts that they were made for.
type batch map[string]revision

type revision struct {
	before  string
	changes []text.Change
}

// groups are what preview and revert remember.
type groups struct {
	offered   map[string]batch // the edits that the editor was given inline
	reverts   batch            // the last that was applied
	previews  string           // a temporary folder
	previewed rulePreview
}

func batchOf(suggestions []suggest.Suggestion, a atlas) batch {
	b := batch{}
	for _, s := range suggestions {
		b[s.Path] = revision{a.of(s.Path).Text, append(b[s.Path].changes, s.Change.Change)}
	}
	for _, f := range b {
		text.Sort(f.changes)
	}
	return b
}

func (r *relay) preview(group []suggest.Suggestion, a atlas) {
	r.showDiff(diffOf(batchOf(group, a), r.namesOf(pathsOf(group))))
}

// namesOf returns what a diff calls some files: their paths from their roots.
func (r *relay) namesOf(paths []string) map[string]string {
	names := map[string]string{}
	for _, path := range paths {
		name := path
		for _, root := range r.roots {
			if below, err := filepath.Rel(root.path, path); err == nil && filepath.IsLocal(below) {
				name = below
			}
		}
		names[path] = phrase.Printable(filepath.ToSlash(name))
	}
	return names
}

func diffOf(files batch, names map[string]string) string {
	var diff strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		var edits []udiff.Edit
		for _, c := range f.changes {
			edits = append(edits, udiff.Edit{Start: c.Start, End: c.End, New: c.Text})
		}
		// It fails only for edits that overlap.
		unified, _ := udiff.ToUnified("a/"+names[path], "b/"+names[path], f.before, edits, udiff.DefaultContextLines)
		diff.WriteString(unified)
	}
	return diff.String()
}

// showDiff writes a diff to a temporary folder and has the editor open it. It reports whether that could be written.
func (r *relay) showDiff(diff string) bool {
	var err error
	if r.previews == "" {
		r.previews, err = os.MkdirTemp("", "ensue-preview-")
	}
	// Each has a name of its own, since an editor would show a buffer that it still has.
	r.lastID++
	file := filepath.Join(r.previews, fmt.Sprint("ensue-", r.lastID, ".diff"))
	if err == nil {
		err = os.WriteFile(file, []byte(diff), 0o600)
	}
	switch {
	case err != nil:
		r.tell(protocol.MessageTypeError, "the preview cannot be written: "+err.Error())
	case r.showsDocuments():
		r.showDocument(lsp.URI(file), nil)
	default:
		r.tell(protocol.MessageTypeInfo, "the preview is in "+file)
	}
	return err == nil
}

// revert takes back the last apply in all its files, or in none. It runs without the lock.
func (r *relay) revert(id string) {
	var last batch
	r.locked(func() { last = r.reverts })
	present := &suggest.Set{Texts: map[string]string{}}
	refusal := "nothing has been applied that could be reverted"
	for path, f := range last {
		content, _ := r.session.Text(path)
		since := text.DiffLines(text.Apply(f.before, f.changes...), content)
		for _, back := range text.Invert(f.before, f.changes) {
			var intact bool
			if back.Span, intact = text.Move(back.Span, since...); !intact || !back.Fits(content) || content == f.before {
				refusal, last = "nothing is reverted, since "+phrase.Clip(filepath.Base(path))+" has changed at one of the places", nil
			}
			present.All = append(present.All, suggest.Suggestion{Change: sdk.Change{Path: path, Change: back}})
		}
		present.Texts[path] = content
	}
	r.locked(func() {
		if len(last) == 0 {
			r.inform(id, refusal)
			return
		}
		reverted := func(changes []suggest.Suggestion, _ string) {
			r.reverts = nil
			r.tell(protocol.MessageTypeInfo, inFiles("reverted "+phrase.Count(len(changes), "edit"), changes, ""))
		}
		r.deliver(delivery{command: id, changes: present.All, atlas: r.atlasOf(present), whole: true, made: reverted})
	})
}
