package relay

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Each place offers this many other texts, and the last edit this many groups.
const maxChoices = 3

// withoutOurDiagnostics returns a request for code actions with only the diagnostics that the server knows.
func withoutOurDiagnostics(m jsonrpc.Message) jsonrpc.Message {
	all := m.Get("params.context.diagnostics").Array()
	var theirs []string
	for _, d := range all {
		if d.Get("source").Str != source {
			theirs = append(theirs, d.Raw)
		}
	}
	if len(theirs) == len(all) {
		return m
	}
	return m.With("params.context.diagnostics", extended(gjson.Result{}, theirs))
}

// withOurActions returns the reply to a request for code actions with ours added. Those for suggestions come first,
// since a server may have a dozen actions for any line. Those that any selection has come last.
func (r *relay) withOurActions(asked request, reply jsonrpc.Message) jsonrpc.Message {
	first := encodeEach(append(r.actions(asked), r.everywhereActions(asked)...))
	last := encodeEach(r.rewriteActions(asked))
	if len(first)+len(last) == 0 {
		return reply
	}
	if !reply.Get("result").Exists() {
		reply = jsonrpc.Reply(reply.ID, nil)
	}
	var theirs []string
	for _, action := range gjson.Parse(extended(reply.Get("result"), nil)).Array() {
		theirs = append(theirs, action.Raw)
	}
	return reply.With("result", extended(gjson.Result{}, slices.Concat(first, theirs, last)))
}

func encodeEach(actions []any) []string {
	var encoded []string
	for _, action := range actions {
		encoded = append(encoded, jsonrpc.Encode(action))
	}
	return encoded
}

// wantsKind reports whether a request for code actions is still open, and asks for a kind or one that includes it.
func wantsKind(asked request, kind string) bool {
	only := asked.Get("params.context.only").Array()
	return !asked.cancelled && (len(only) == 0 || slices.ContainsFunc(only, func(o gjson.Result) bool {
		return o.Str == "" || strings.HasPrefix(kind+".", o.Str+".")
	}))
}

// actions returns our code actions for the lines that a request is about.
func (r *relay) actions(asked request) []any {
	b, atlas := r.current()
	doc := asked.doc
	if !wantsKind(asked, protocol.CodeActionKindQuickFix) || doc == nil || r.byPath[doc.path] != doc || len(b.All) == 0 || atlas.of(doc.path) == nil || !r.has(doc.path, b.Texts[doc.path]) {
		return nil
	}
	selected := atlas.of(doc.path).Span(asked.Get("params.range"))
	lines := text.WholeLines(doc.text, selected)
	within := func(s text.Span) bool {
		return text.WholeLines(doc.text, s).Overlaps(lines) || s.Start == lines.Start
	}
	elsewhere := func(s suggest.Suggestion) bool { return s.Path != doc.path || !within(s.Span) }
	here := slices.DeleteFunc(placesOf(b), elsewhere)
	here = here[:min(len(here), maxChoices)]
	atLastEdit := b.LastEdit.Path == doc.path && within(b.LastEdit.Span)

	m := menu{relay: r, board: b, path: doc.path, atlas: atlas, kind: protocol.CodeActionKindQuickFix}
	if len(here) > 0 || atLastEdit && len(placesOf(b)) > 0 {
		m.offerPlaces(here)
	}
	notices := slices.DeleteFunc(noticesOf(b), elsewhere)
	for _, s := range notices[:min(len(notices), maxChoices)] {
		m.add("Dismiss: "+phrase.Clip(s.Reason), nil, nil, commandDismiss, s.ID)
	}
	return m.items
}

// offerPlaces lists the actions for the suggestions on the lines asked about or, with none, for the user's last edit.
func (m *menu) offerPlaces(here []suggest.Suggestion) {
	leaders, from := m.board.All, 0
	if len(here) > 0 {
		leaders, from = here, here[0].ID
	}
	// Apply all comes second, before the other texts and the other suggestions of the line.
	for _, s := range here[:min(len(here), 1)] {
		m.offer(s, 0)
	}
	m.offerGroups(leaders, len(here) == 0)
	for i, s := range here {
		for choice := range 1 + min(len(s.Alternatives), maxChoices) {
			if i > 0 || choice > 0 {
				m.offer(s, choice)
			}
		}
	}
	if next, exists := following(m.board, from); exists && next.ID != from {
		m.add("Go to the next: "+placeOf(m.board, next), nil, nil, commandNext, from)
	}
	if len(here) > 0 {
		m.add("Dismiss", nil, nil, commandDismiss, from)
	}
	if len(here) == 0 || len(m.board.All) > 1 {
		m.add("Dismiss all", nil, nil, commandDismissAll)
	}
}

// A menu gathers code actions in the form that the editor understands.
type menu struct {
	*relay
	board *suggest.Set
	path  string // of the buffer that the menu is for
	atlas atlas
	kind  string
	items []any
}

// offer lists the text of a suggestion or, if choice is above 0, that alternative.
func (m *menu) offer(s suggest.Suggestion, choice int) {
	if s.Jump {
		return
	}
	fixes := m.diagnosticOf(s, m.atlas)
	if choice > 0 {
		s.Text = s.Alternatives[choice-1]
	}
	title := fitLine("Apply " + phrase.Change(m.atlas.of(s.Path).Text, s.Change.Change))
	m.add(title, []suggest.Suggestion{s}, &fixes, commandApply, s.ID, choice)
}

// offerGroups offers one Apply all for the cause of each leader. Away from its place, a group of one is offered too.
func (m *menu) offerGroups(leaders []suggest.Suggestion, away bool) {
	seen := map[int]bool{0: true}
	offered := 0
	for _, s := range leaders {
		if seen[s.Group] || offered == maxChoices {
			continue
		}
		group := groupOf(m.board, s)
		for _, member := range group {
			seen[member.Group] = true
		}
		if len(group) == 0 || len(group) == 1 && !away {
			continue
		}
		offered++
		title := inFiles("Apply all: "+phrase.Count(len(group), "edit"), group, s.Reason)
		m.add(title, group, nil, commandApplyGroup, s.ID)
		if len(group) > 1 && offered == 1 {
			m.add("Preview all as one diff", nil, nil, commandPreview, s.ID)
		}
	}
}

// add lists an action. Its changes go inline where that is safe, and the command then only reports them.
func (m *menu) add(
	title string, changes []suggest.Suggestion, fixes *protocol.Diagnostic, name string, arguments ...any,
) {
	title = "ensue: " + title
	command := &protocol.Command{Title: title, Command: m.commandID(name), Arguments: arguments}
	if !m.editor.Get("textDocument.codeAction.codeActionLiteralSupport").IsObject() {
		m.items = append(m.items, command)
		return
	}
	action := protocol.CodeAction{Title: title, Kind: &m.kind, Command: command}
	if fixes != nil {
		action.Diagnostics = []protocol.Diagnostic{*fixes}
	}
	if changes != nil && m.canInline(changes) {
		remainder := ""
		if name == commandApplyGroup {
			remainder = remainderOf(m.board)
		}
		action.Edit = m.editOf(changes, m.atlas)
		command.Command = m.commandID(commandApplied)
		command.Arguments = []any{m.relay.offer(changes, m.atlas, remainder)}
	}
	m.items = append(m.items, action)
}

// canInline reports whether changes can go into the action itself. The editor applies those whenever the user chooses,
// and checks at most the version of one buffer. Changes to other files wait for the command, which checks them then.
func (m *menu) canInline(changes []suggest.Suggestion) bool {
	if runsEditOrCommand.MatchString(m.client) {
		return false
	}
	paths := pathsOf(changes)
	if len(paths) == 1 && paths[0] == m.path {
		return true
	}
	if m.editor.Get("workspace.applyEdit").Bool() {
		return false
	}
	// This editor may take no edit from a command, so now is the last moment for a check.
	sight := m.look(changedOnDisk(paths, m.atlas))
	return !slices.ContainsFunc(paths, func(path string) bool {
		return sight.obstacle(path, m.atlas.of(path).Text) != ""
	})
}

// editOf returns the edit that applies some suggestions, as one undo step in each file.
func (r *relay) editOf(suggestions []suggest.Suggestion, a atlas) *protocol.WorkspaceEdit {
	byPath := map[string][]protocol.TextEdit{}
	ordered := slices.SortedFunc(slices.Values(suggestions), func(a, b suggest.Suggestion) int {
		return a.Start + a.End - b.Start - b.End
	})
	for _, s := range ordered {
		byPath[s.Path] = append(byPath[s.Path], protocol.TextEdit{Range: a.of(s.Path).Range(s.Span), NewText: s.Text})
	}
	edit := &protocol.WorkspaceEdit{Changes: map[string][]protocol.TextEdit{}}
	paths := pathsOf(suggestions)
	// Neovim checks the version of the first file only, so that is the one in which the user may be typing.
	if i := slices.Index(paths, r.lastChanged); i > 0 {
		paths = slices.Insert(slices.Delete(paths, i, i+1), 0, r.lastChanged)
	}
	for _, path := range paths {
		if !r.editor.Get("workspace.workspaceEdit.documentChanges").Bool() {
			edit.Changes[r.uriOf(path)] = byPath[path]
			continue
		}
		file := protocol.TextDocumentEdit{TextDocument: protocol.OptionalVersionedTextDocumentIdentifier{
			TextDocumentIdentifier: identify(r.uriOf(path)), Version: r.versionOf(path),
		}}
		for _, e := range byPath[path] {
			file.Edits = append(file.Edits, e)
		}
		edit.DocumentChanges = append(edit.DocumentChanges, file)
	}
	return edit
}
