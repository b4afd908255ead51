package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file is the half of the differential test that goes through ensue.

// An occurrence is where the old name begins in the original text of a file.
type occurrence struct {
	path string
	at   int
}

// renameEdits has the text that takes the old name's place: the new name, or a form such as `old: new`.
type renameEdits map[occurrence]string

// A tally counts places, apart from the declaration that is renamed by hand and from comments.
type tally struct {
	wanted, applied, named, missed, extra int
	overrides                             int // the edits that the server makes only when it is asked at an override
	inactive                              int // the edits in code that the server leaves out of its build
	whole                                 int // the symbols for which Apply all left nothing
}

func compareRenames(t *testing.T, tree *sourceTree, server *editor.Editor, renames []serverRename, ensue ...string) {
	e, stop := startInTree(t, tree, editor.Offline, ensue...)
	defer stop()
	var sum tally
	for _, rename := range renames {
		trial := renameTrial{test: t, editor: e, server: server, tree: tree, serverRename: rename}
		trial.renameByHand()
		trial.compare(&sum)
		trial.restore()
	}
	t.Logf("%d symbols, %d of them finished by Apply all. Of the server's %d other edits: %d applied, %d named, "+
		"%d missed in silence. Edits beyond the server's: %d that follow overrides, %d in inactive code, "+
		"and %d others.",
		len(renames), sum.whole, sum.wanted, sum.applied, sum.named, sum.missed, sum.overrides, sum.inactive, sum.extra)
}

// A renameTrial is one rename through ensue.
type renameTrial struct {
	serverRename
	test   *testing.T
	editor *editor.Editor
	server *editor.Editor
	tree   *sourceTree
	left   []relay.Suggestion // what is on show after Apply all
}

func (t *renameTrial) suggest() []relay.Suggestion {
	// The server gets the time that it has with a user. The result must be right whether or not it answers in that.
	answer, err := t.editor.Suggest(t.test.Context(), relay.SuggestParams{
		TextDocumentPositionParams: t.editor.At(t.file.Path, 0), Limit: new(10000), WaitMs: new(2000.0),
	})
	if err != nil {
		t.test.Fatal(err)
	}
	return answer.Suggestions
}

func (t *renameTrial) renameByHand() {
	if err := t.editor.Prepare(t.test.Context(), t.file.Path); err != nil {
		t.test.Fatal(err)
	}
	t.editor.Forget()
	typed := t.newName()
	if made := t.edits[occurrence{t.file.Path, t.NameSpan.Start}]; t.Shorthand {
		typed = made // a user writes `{old: new}` too
	}
	t.editor.Type(t.file.Path, text.Change{Span: t.NameSpan, Text: typed})
	t.left = t.suggest()
	// Apply all takes one group. No rename needs many, so more would be a loop.
	for range 4 {
		i := slices.IndexFunc(t.left, func(s relay.Suggestion) bool {
			return s.Kind == relay.KindDeduction && s.NewText != nil
		})
		if i < 0 {
			return
		}
		id, _ := strconv.Atoi(t.left[i].ID)
		command := protocol.ExecuteCommandParams{Command: "ensue.applyGroup", Arguments: []any{id}}
		if _, err := t.editor.Request(t.test.Context(), protocol.MethodWorkspaceExecuteCommand, command); err != nil {
			t.test.Fatal(err)
		}
		t.left = t.suggest()
	}
}

// madeEdits reads from the buffers what has become of each occurrence of the old name.
func (t *renameTrial) madeEdits() (made renameEdits, changes map[string][]text.Change) {
	old, now := t.Name, t.newName()
	forms := []string{now + ": " + old, old + ": " + now, now + " as " + old, old + " as " + now, now, old}
	made, changes = renameEdits{}, map[string][]text.Change{}
	for path, f := range t.tree.files {
		rest := t.editor.Text(path)
		if rest == f.Text {
			continue
		}
		spans := append(text.Find(f.Text, old), text.Span{Start: len(f.Text), End: len(f.Text)})
		rest, same := strings.CutPrefix(rest, f.Text[:spans[0].Start])
		for i := 0; same && i < len(spans)-1; i++ {
			between := f.Text[spans[i].End:spans[i+1].Start]
			k := slices.IndexFunc(forms, func(form string) bool { return strings.HasPrefix(rest, form+between) })
			if same = k >= 0; same {
				rest = rest[len(forms[k])+len(between):]
			}
			if same && forms[k] != old {
				made[occurrence{path, spans[i].Start}] = forms[k]
				changes[path] = append(changes[path], text.Change{Span: spans[i], Text: forms[k]})
			}
		}
		if !same || rest != "" {
			changes[path] = []text.Change{text.Between(f.Text, t.editor.Text(path))}
			t.report("changes more than the name", occurrence{path, changes[path][0].Start})
		}
	}
	return made, changes
}

func (t *renameTrial) compare(sum *tally) {
	made, _ := t.madeEdits()
	hierarchy := t.hierarchyEdits(made)
	for at, written := range made {
		switch {
		case t.inComment(at) || t.edits[at] == written || t.optional[at] != "":
		case hierarchy[at] == written:
			sum.overrides++
		case t.isInactive(at):
			sum.inactive++
			source := t.tree.files[at.path].Text
			t.test.Logf("the server has no opinion on %s", text.LineAt(source, at.at).In(source))
		default:
			sum.extra++
			t.report(fmt.Sprintf("writes %q where the server has %q", written, t.edits[at]), at)
		}
	}
	whole := true
	for at := range t.edits {
		if t.inComment(at) || at == (occurrence{t.file.Path, t.NameSpan.Start}) {
			continue
		}
		sum.wanted++
		switch {
		case made[at] != "":
			sum.applied++
			continue
		case t.isNamed(at):
			sum.named++
		default:
			sum.missed++
			t.report("misses a place without a word", at)
		}
		whole = false
	}
	if whole {
		sum.whole++
	}
}

// hierarchyEdits returns what the server renames from each member that ensue has taken for an override, if the
// server's own account of the classes bears that out. pyright leaves overrides alone, and so by itself would change
// what the program does.
func (t *renameTrial) hierarchyEdits(made renameEdits) renameEdits {
	var others []declaration
	for at := range made {
		f := t.tree.files[at.path]
		if d := f.Facts.DeclAt(at.at); d != nil && d.IsMember() && t.edits[at] == "" {
			others = append(others, declaration{f, d})
		}
	}
	all := renameEdits{}
	for joined := []declaration{t.declaration}; len(joined) > 0 && len(others) > 0; joined = joined[1:] {
		ours := t.classesOf(joined[0])
		others = slices.DeleteFunc(others, func(d declaration) bool {
			theirs := t.classesOf(d)
			if len(ours) == 0 || len(theirs) == 0 || !slices.Contains(ours, theirs[0]) && !slices.Contains(theirs, ours[0]) {
				return false
			}
			other, _ := askRename(t.test.Context(), t.server, t.tree, d) // a refusal adds nothing
			maps.Copy(all, other.edits)
			joined = append(joined, d)
			return true
		})
	}
	return all
}

// classesOf returns the class of a member, and then those that the server finds behind the names of its bases.
func (t *renameTrial) classesOf(member declaration) []occurrence {
	class := member.file.Facts.Enclosing(member.NameSpan.Start, sdk.Type)
	if class == nil {
		return nil
	}
	classes := []occurrence{{member.file.Path, class.NameSpan.Start}}
	for i := 0; i < len(classes); i++ {
		f := t.tree.files[classes[i].path]
		if f == nil || t.server.Open(f.Path) != nil {
			continue
		}
		// A base is named by a link from the class, or by one from an alias of another class.
		for _, link := range f.Facts.LinksAt(classes[i].at) {
			definitions, err := t.server.Request(t.test.Context(), protocol.MethodTextDocumentDefinition,
				t.server.At(f.Path, link.Origin.At))
			if err != nil {
				t.test.Fatal(err)
			}
			for _, definition := range definitions.Array() {
				path := lsp.Decode(definition.Get("uri").Str)
				base := occurrence{path, t.server.Map(path).Span(definition.Get("range")).Start}
				if !slices.Contains(classes, base) {
					classes = append(classes, base)
				}
			}
		}
	}
	return classes
}

// isInactive reports whether rust-analyzer says that #[cfg] leaves a place out. It renames nothing there, although the
// code must still build on the other platform.
func (t *renameTrial) isInactive(o occurrence) bool {
	if filepath.Ext(o.path) != ".rs" || t.server.Open(o.path) != nil {
		return false
	}
	report, err := t.server.Request(t.test.Context(), "textDocument/diagnostic", t.server.At(o.path, 0))
	return err == nil && slices.ContainsFunc(report.Get("items").Array(), func(d gjson.Result) bool {
		return d.Get("code").Str == "inactive-code" && t.server.Map(o.path).Span(d.Get("range")).Has(o.at)
	})
}

func (t *renameTrial) inComment(o occurrence) bool {
	token, _ := t.tree.files[o.path].Facts.TokenAt(o.at)
	written := token.In(t.tree.files[o.path].Text)
	return token.Kind == sdk.Comment || token.Kind == sdk.String && strings.HasPrefix(written, `"""`)
}

// isNamed reports whether a suggestion is on the line of a place, or a message at the user's edit explains it: one
// that names its file.
func (t *renameTrial) isNamed(o occurrence) bool {
	line := func(path string, at int) int { return strings.Count(t.tree.files[path].Text[:at], "\n") }
	covers := func(s relay.Suggestion, path string, line int) bool {
		in, _ := t.editor.Locate(s)
		last := int(s.Range.End.Line)
		if s.Range.End.Character == 0 && s.Range.End.Line > s.Range.Start.Line {
			last--
		}
		return in == path && int(s.Range.Start.Line) <= line && line <= last
	}
	return slices.ContainsFunc(t.left, func(s relay.Suggestion) bool {
		atEdit := s.NewText == nil && covers(s, t.file.Path, line(t.file.Path, t.NameSpan.Start))
		return covers(s, o.path, line(o.path, o.at)) || atEdit && strings.Contains(s.Reason, filepath.Base(o.path))
	})
}

func (t *renameTrial) report(problem string, o occurrence) {
	where := func(f *sdk.File, at int) string {
		name, _ := filepath.Rel(t.tree.root, f.Path)
		return fmt.Sprintf("%s:%d", name, strings.Count(f.Text[:at], "\n")+1)
	}
	f := t.tree.files[o.path]
	t.test.Errorf("renaming %s of %s, ensue %s: %s: %s", t.Name, where(t.file, t.NameSpan.Start), problem,
		where(f, o.at), strings.TrimSpace(text.LineAt(f.Text, o.at).In(f.Text)))
}

// restore takes all changes back, as a user does who undoes a rename.
func (t *renameTrial) restore() {
	_, changes := t.madeEdits()
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		t.editor.Change(path, text.Invert(t.tree.files[path].Text, changes[path])...)
	}
	t.suggest() // the undo settles, and so is no part of the next edit
}
