package relay

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The first argument of these commands is a suggestion's id; without one they act on the best.
const (
	commandApply      = "ensue.apply" // a second argument n chooses the nth alternative
	commandApplyGroup = "ensue.applyGroup"
	commandPreview    = "ensue.preview"
	commandNext       = "ensue.next"
	commandDismiss    = "ensue.dismiss"
)

// The two steps of "Do this everywhere".
const (
	commandEverywhere   = "ensue.everywhere"   // its argument, if any, is a rule or that of ensue.step
	commandApplyPreview = "ensue.applyPreview" // its argument, if any, is the preview's id
)

// The other commands.
const (
	commandStep       = "ensue.step"   // its argument, if any, is the document and the position of the cursor
	commandSkip       = "ensue.skip"   // its argument is that of ensue.step
	commandReject     = "ensue.reject" // likewise
	commandApplyAll   = "ensue.applyAll"
	commandDismissAll = "ensue.dismissAll"
	commandRevert     = "ensue.revert"
	commandRewrite    = "ensue.rewrite" // a URI, a range, and whether to ask the endpoint
	commandApplied    = "ensue.applied" // follows an inline edit; its argument is a receipt
	commandIntent     = "ensue.intent"  // its arguments say what the user is doing; none take that back
	commandSuggest    = "ensue.suggest"
	commandPause      = "ensue.pause"
	commandResume     = "ensue.resume"
	commandWhy        = "ensue.why"
	commandStanding   = "ensue.standing" // its argument is that of ensue.step
)

var commandNames = []string{
	commandApply, commandApplyGroup, commandNext, commandDismiss, commandDismissAll, commandApplied, commandIntent,
	commandPreview, commandStep, commandRevert, commandRewrite, commandSuggest, commandPause, commandResume, commandWhy, commandStanding,
	commandSkip, commandReject, commandApplyAll, commandEverywhere, commandApplyPreview,
}

// commandID returns the name under which a command is listed. VS Code and its kin
// refuse a second server with the same commands, so for them each ensue has its own.
func (r *relay) commandID(name string) string {
	if takesBareCommands.MatchString(r.client) {
		return name
	}
	return name + strings.TrimPrefix(r.instance, "ensue")
}

// commandOf returns the command that a listed or a bare name stands for, if it is one of ours.
func (r *relay) commandOf(id string) (string, bool) {
	i := slices.IndexFunc(commandNames, func(name string) bool { return id == name || id == r.commandID(name) })
	return commandNames[max(i, 0)], i >= 0
}

// execute carries out a command. It runs in the engine's queue, so the board is that of the text it was given for.
func (r *relay) execute(m jsonrpc.Message, name string, encoding lsp.Encoding) {
	arguments := m.Get("params.arguments")
	switch name {
	case commandRewrite:
		r.rewriteNow(m.ID, arguments, encoding)
	case commandEverywhere:
		r.everywhere(m.ID, arguments.Get("0"), encoding)
	case commandApplyPreview:
		r.applyPreview(m.ID, arguments.Get("0"), encoding)
	case commandRevert:
		r.revert(m.ID)
	case commandSuggest, commandStep:
		r.step(m.ID, name, r.cursorOf(arguments.Get("0"), encoding))
	case commandSkip:
		cursor := r.cursorOf(arguments.Get("0"), encoding)
		r.locked(func() { r.skip(m.ID, cursor) })
	case commandReject:
		r.reject(m.ID, r.cursorOf(arguments.Get("0"), encoding))
	case commandStanding:
		r.toEditor.Send(jsonrpc.Reply(m.ID, r.session.Standing(lsp.Path(arguments.Get("0.textDocument.uri").Str))))
	case commandWhy:
		var path string
		r.locked(func() { path = r.lastChanged })
		why := r.session.Why(path)
		r.locked(func() { r.inform(m.ID, why) })
	case commandPause, commandResume:
		r.session.Pause(name == commandPause)
		r.locked(func() {
			r.paused = name == commandPause
			r.inform(m.ID, "suggestions are "+map[string]string{commandPause: "paused", commandResume: "on"}[name])
		})
	default:
		after := func() {}
		r.locked(func() { after = r.carryOut(m.ID, name, arguments) })
		if after != nil {
			after()
			r.locked(r.publish)
			r.toEditor.Send(jsonrpc.Reply(m.ID, nil))
		}
	}
}

// inform answers a command with a message.
func (r *relay) inform(id, message string) {
	r.publish()
	r.tell(protocol.MessageTypeInfo, phrase.Printable(message))
	r.toEditor.Send(jsonrpc.Reply(id, nil))
}

// carryOut returns what is left to do without the lock, or nil if it has seen to the reply itself.
func (r *relay) carryOut(id, name string, arguments gjson.Result) (after func()) {
	b, atlas := r.current()
	wanted := int(arguments.Get("0").Int())
	s, found := subjectOf(b, name, wanted)
	switch {
	case name == commandApplied:
		rec := receipt{Message: arguments.Get("0.message").Str}
		for _, applied := range arguments.Get("0.ids").Array() {
			rec.IDs = append(rec.IDs, int(applied.Int()))
		}
		r.reverts = r.offered[arguments.Get("0.offer").Str]
		r.noteEdited(r.reverts)
		return func() { r.applied(rec) }
	case name == commandIntent:
		var words []string
		for _, argument := range arguments.Array() {
			words = append(words, argument.String())
		}
		return func() { r.session.SetIntent(strings.Join(words, " ")) }
	case name == commandApplyAll:
		r.applyAll(id, b, atlas)
		return nil
	case name == commandDismissAll:
		return func() { r.session.Dismiss(idsOf(r.board.Load().All)...) }
	case !found && wanted == 0:
		r.tell(protocol.MessageTypeInfo, nothingToSuggest(b))
	case !found:
		r.tell(protocol.MessageTypeInfo, "that suggestion no longer holds")
	case name == commandDismiss:
		return func() { r.session.Dismiss(s.ID) }
	case s.Notice:
		r.tell(protocol.MessageTypeInfo, phrase.Printable(s.Reason))
	case name == commandApplyGroup && len(groupOf(b, s)) > 0:
		r.apply(id, groupOf(b, s), atlas, remainderOf(b))
		return nil
	case name == commandApplyGroup && s.Kind == suggest.Guess:
		r.tell(protocol.MessageTypeInfo, withCaveats(guessesOnly, remainderOf(b)))
	case name == commandApplyGroup:
		r.tell(protocol.MessageTypeInfo, nothingToSuggest(b))
		r.goTo(b, s, atlas)
	case name == commandNext || s.Jump:
		r.goTo(b, s, atlas)
	case name == commandPreview && s.Kind == suggest.Guess:
		r.preview([]suggest.Suggestion{s}, atlas)
	case name == commandPreview:
		r.preview(groupOf(b, s), atlas)
	default:
		if n := int(arguments.Get("1").Int()); n > 0 && n <= len(s.Alternatives) {
			s.Text = s.Alternatives[n-1]
		}
		r.apply(id, []suggest.Suggestion{s}, atlas, "")
		return nil
	}
	return func() {}
}

// subjectOf returns the suggestion that a command acts on, given the id in its argument or 0.
func subjectOf(b *suggest.Set, name string, id int) (suggest.Suggestion, bool) {
	if id != 0 && name != commandNext {
		return b.Find(id)
	}
	if i := slices.IndexFunc(b.All, isSafeEdit); i >= 0 && (name == commandApplyGroup || name == commandPreview) {
		return b.All[i], true
	}
	if name == commandDismiss && len(b.All) > 0 && len(placesOf(b)) == 0 {
		return b.All[0], true
	}
	return following(b, id)
}

// step serves the one key, and the command suggest. If nothing is on show, as in manual mode, it asks first.
func (r *relay) step(id, name string, cursor suggest.Place) {
	asked := false // what the user has not been shown is not applied
	act := func() {
		b, _ := r.current()
		switch {
		case name == commandStep:
			r.press(id, cursor, asked)
		case len(placesOf(b)) == 0:
			r.inform(id, nothingToSuggest(b))
		default:
			r.inform(id, withCaveats(summaryOf(b), remainderOf(&suggest.Set{All: noticesOf(b)})))
		}
	}
	if name == commandStep && len(r.board.Load().All) > 0 && !r.session.Unfinished() {
		r.locked(act)
		return
	}
	request := session.Request{Cursor: cursor, Limit: defaultLimit, Wait: session.DefaultWait, Finish: true}
	wait := r.session.Suggest(request)
	go func() {
		defer r.locked(act)
		defer fault.Contain(r.log, "making suggestions")
		asked = true
		_, _ = wait(r.life) // it fails only if the user has typed on
	}()
}

func (r *relay) goTo(b *suggest.Set, s suggest.Suggestion, a atlas) {
	r.visit(b, s)
	if !r.showsDocuments() {
		r.tell(protocol.MessageTypeInfo, "the next is at "+placeOf(b, s))
		return
	}
	start := landingOf(b.Texts[s.Path], s)
	r.showDocument(r.uriOf(s.Path), new(a.of(s.Path).Range(text.Span{Start: start, End: start})))
}

// showsDocuments is also true of Helix, which does so without announcing it.
func (r *relay) showsDocuments() bool {
	return r.editor.Get("window.showDocument.support").Bool() || r.client == "helix"
}

func (r *relay) showDocument(uri string, where *protocol.Range) {
	params := protocol.ShowDocumentParams{URI: uri, TakeFocus: new(true), Selection: where}
	r.ask(r.toEditor, protocol.ServerWindowShowDocument, params, func(jsonrpc.Message) {})
}
