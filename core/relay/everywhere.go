package relay

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file is "Do this everywhere". The sites of a rule are guesses, so they are applied at once only in two steps:
// one command shows them as a diff, and another applies exactly that diff.

// A rulePreview is the last diff that the user has been shown.
type rulePreview struct {
	id  int
	set *suggest.Set
}

// MethodPreview is the notification by which a front end that shows diffs itself gets a [Preview]. It is not the
// command's answer, since editors drop that when a code action has run the command.
const MethodPreview = "ensue/preview"

// A Preview is all the sites of a rule as one diff.
type Preview struct {
	ID      string `json:"id"`
	Rule    string `json:"rule"`
	Summary string `json:"summary"`
	Diff    string `json:"diff"`
}

// editsOf returns the suggestions that have a text.
func editsOf(b *suggest.Set) []suggest.Suggestion {
	return slices.DeleteFunc(slices.Clone(b.All), func(s suggest.Suggestion) bool { return s.Jump })
}

// everywhere shows the preview. Its argument is the name of a rule, or the cursor, or absent.
func (r *relay) everywhere(id string, argument gjson.Result, encoding lsp.Encoding) {
	rule := argument.Str
	if cursor := r.cursorOf(argument, encoding); cursor.Path != "" {
		r.locked(func() {
			b, _ := r.current()
			here, _ := r.atCursor(b, placesOf(b), cursor)
			rule = here.Rule
		})
	}
	wait := r.session.Everywhere(rule)
	go func() {
		var set *suggest.Set
		var diff string
		err := errors.New("it met a bug: see its log")
		defer r.locked(func() {
			if err != nil {
				r.inform(id, "there is no preview: "+err.Error())
				return
			}
			r.showPreview(id, set, diff)
		})
		defer fault.Contain(r.log, "making a preview")
		found, failure := wait(r.life)
		if failure == nil {
			var names map[string]string
			r.locked(func() { names = r.namesOf(pathsOf(found.All)) })
			diff = headOf(found, names) + diffOf(batchOf(editsOf(found), newAtlas(encoding, textsOf(found))), names)
		}
		set, err = found, failure
	}()
}

// headOf returns the lines above the diff: the rule, and the places that it leaves to the user.
func headOf(set *suggest.Set, names map[string]string) string {
	edits := editsOf(set)
	var head strings.Builder
	fmt.Fprintf(&head, "# %s\n", phrase.Printable(text.Squeeze(set.Rule)))
	fmt.Fprintf(&head, "# %s\n", previewSummary(edits))
	for _, s := range set.All {
		if s.Jump {
			line := text.LineNumber(set.Texts[s.Path], s.Start)
			fmt.Fprintf(&head, "# Left to edit by hand: %s:%d (%s)\n", names[s.Path], line, phrase.Printable(s.Reason))
		}
	}
	return head.String()
}

func previewSummary(edits []suggest.Suggestion) string {
	return phrase.Count(len(edits), "edit") + " in " + phrase.Count(len(pathsOf(edits)), "file")
}

func (r *relay) showPreview(id string, set *suggest.Set, diff string) {
	r.previewed = rulePreview{}
	edits := editsOf(set)
	switch {
	case len(set.All) == 0:
		r.inform(id, "your last edits make no rule that has another site")
		return
	case len(edits) == 0:
		r.inform(id, withCaveats("nothing can be done for "+phrase.Clip(set.Rule), remainderOf(set)))
		return
	}
	r.lastID++
	r.previewed = rulePreview{id: r.lastID, set: set}
	if r.editor.Get("experimental.ensue.preview").Bool() {
		r.toEditor.Send(jsonrpc.Notification(MethodPreview, Preview{
			ID:      strconv.Itoa(r.previewed.id),
			Rule:    phrase.Printable(text.Squeeze(set.Rule)),
			Summary: previewSummary(edits),
			Diff:    diff,
		}))
		r.toEditor.Send(jsonrpc.Reply(id, nil))
		return
	}
	const advice = `the code action "Apply the preview"`
	if !r.showDiff("# Nothing has changed yet: go back, and choose " + advice + ".\n" + diff) {
		r.previewed = rulePreview{} // what cannot be read cannot be applied
	} else if r.showsDocuments() {
		r.tell(protocol.MessageTypeInfo, previewSummary(edits)+": use "+advice)
	}
	r.toEditor.Send(jsonrpc.Reply(id, nil))
}

// applyPreview applies the last preview, if its argument is absent or that one's id. It runs without the lock.
func (r *relay) applyPreview(id string, argument gjson.Result, encoding lsp.Encoding) {
	var preview rulePreview
	r.locked(func() { preview = r.previewed })
	if preview.set == nil || argument.Exists() && int(argument.Int()) != preview.id {
		r.locked(func() { r.inform(id, "there is no such preview to apply: ask for one first") })
		return
	}
	edits := editsOf(preview.set)
	a := newAtlas(encoding, textsOf(preview.set))
	onDisk := changedOnDisk(pathsOf(edits), a)
	changed := r.session.ApplyPreview(preview.set)
	r.locked(func() {
		for _, path := range slices.Sorted(maps.Keys(onDisk)) {
			if changed == "" && r.byPath[path] == nil {
				changed = path
			}
		}
		if changed == "" {
			r.apply(id, edits, a, remainderOf(preview.set))
			return
		}
		r.previewed = rulePreview{}
		name := phrase.Clip(filepath.Base(changed))
		r.inform(id, "nothing was changed: "+name+" has changed since the preview")
	})
}

// everywhereActions are offered at a site of a rule and at the user's last edit. Once there is a preview, the action
// that applies it is offered in each of its files.
func (r *relay) everywhereActions(asked request) []any {
	b, atlas := r.current()
	doc := asked.doc
	if !wantsKind(asked, protocol.CodeActionKindQuickFix) || doc == nil || r.byPath[doc.path] != doc {
		return nil
	}
	m := menu{relay: r, kind: protocol.CodeActionKindQuickFix}
	if r.previewHolds(doc.path) {
		title := "Apply the preview: " + previewSummary(editsOf(r.previewed.set))
		m.add(title, nil, nil, commandApplyPreview, r.previewed.id)
	}
	if b.Rule == "" || atlas.of(doc.path) == nil || !r.has(doc.path, b.Texts[doc.path]) {
		return m.items
	}
	lines := text.WholeLines(doc.text, atlas.of(doc.path).Span(asked.Get("params.range")))
	isHere := func(path string, span text.Span) bool {
		return path == doc.path && text.WholeLines(doc.text, span).Overlaps(lines)
	}
	rule := ""
	isSiteHere := func(s suggest.Suggestion) bool { return s.Rule != "" && isHere(s.Path, s.Span) }
	if i := slices.IndexFunc(b.All, isSiteHere); i >= 0 {
		rule = b.All[i].Rule
	} else if isHere(b.LastEdit.Path, b.LastEdit.Span) {
		rule = b.Rule
	}
	if rule != "" {
		m.add(fitLine("Do this everywhere: "+rule), nil, nil, commandEverywhere, rule)
	}
	return m.items
}

// previewHolds reports whether there is a preview that concerns a file, and whose buffers have not changed.
func (r *relay) previewHolds(path string) bool {
	if r.previewed.set == nil {
		return false
	}
	_, concerns := r.previewed.set.Texts[path]
	for other, content := range r.previewed.set.Texts {
		concerns = concerns && r.has(other, content)
	}
	return concerns
}
