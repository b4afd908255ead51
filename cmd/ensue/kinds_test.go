//go:build unix

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const mixedSource = "package p\n\nvar limit = 10\n\nvar sure = 11\n\nvar guessed = 12\n\nvar pointed = 13\n"

func init() { rogues["mixes"] = suggestEachKind }

// suggestEachKind puts a deduction, a guess, a place and a notice into one group, as long as their numbers are there.
func suggestEachKind(ctx context.Context, pass *sdk.Pass) (found []sdk.Suggestion, _ error) {
	first := pass.Edits[len(pass.Edits)-1]
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: []string{first.Path}})
	if err != nil {
		return nil, err
	}
	for word, s := range map[string]sdk.Suggestion{
		"11":    {Reason: "it follows"},
		"12":    {Reason: "it may follow", Guess: true, Clues: map[string]float64{sdk.Expected: 1}},
		"13":    {Reason: "it has effects", Kind: sdk.Jump},
		"limit": {Reason: "limit remains in gen.go", Kind: sdk.Notice},
	} {
		for _, span := range text.Find(files[0].Text, word) {
			s.Path, s.Span, s.Confidence, s.Group, s.Cause = first.Path, span, 0.95, "all", first.ID
			if s.Kind == sdk.Replace {
				s.Text = "20"
			}
			found = append(found, s)
		}
	}
	return found, nil
}

func startMixed(t *testing.T) (s editorSession, path string) {
	t.Parallel()
	plugins := filepath.Dir(testbed.Self(t, "ensue-mixes"))
	s = start(t, testbed.Ensue(t), "--plugin-dir", plugins, "--without", "locator,generator,ranker")
	testbed.Write(t, s.Root, map[string]string{"a.go": mixedSource})
	path = s.path("a.go")
	must(t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	must(t, s.Prepare(s.ctx, path))
	s.Change(path, text.Change{Span: text.Find(mixedSource, "10")[0], Text: "20"})
	return s, path
}

func (s editorSession) kinds() string {
	answer, err := s.Suggest(s.ctx, relay.SuggestParams{Limit: new(20)})
	must(s.t, err)
	var kinds []string
	for _, item := range answer.Suggestions {
		kinds = append(kinds, fmt.Sprintf("%d %s text:%t notice:%t",
			item.Range.Start.Line, item.Kind, item.NewText != nil, item.Notice))
		if item.Group != "" && (item.Kind == relay.KindGuess || item.Notice) {
			s.t.Errorf("%q has a group", item.Reason)
		}
	}
	slices.Sort(kinds)
	return strings.Join(kinds, ", ")
}

func (s editorSession) actionTitles(path, word string) string {
	at := s.At(path, text.Find(s.Text(path), word)[0].Start)
	actions, err := s.Request(s.ctx, protocol.MethodTextDocumentCodeAction, protocol.CodeActionParams{
		TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position},
	})
	must(s.t, err)
	return actions.Get("#.title").Raw
}

func TestApplyAllTakesDeductionsAndNamesWhatIsLeft(t *testing.T) {
	s, path := startMixed(t)
	const want = "2 deduction text:false notice:true, 4 deduction text:true notice:false, " +
		"6 guess text:true notice:false, 8 deduction text:false notice:false"
	if got := s.kinds(); got != want {
		t.Fatalf("the suggestions are %s", got)
	}
	if titles := s.actionTitles(path, "guessed"); strings.Contains(titles, "Apply all") {
		t.Errorf("at the guess the actions are %s", titles)
	}
	contains(t, s.actionTitles(path, "limit"), "Apply all: 1 edit", "Dismiss: limit remains in gen.go")

	s.command("ensue.applyGroup")
	s.told("made 1 edit in a.go, but limit remains in gen.go; a.go:9 is left to edit by hand (it has effects)")
	s.kinds()
	s.command("ensue.applyGroup")
	contains(t, s.Text(path), "sure = 20", "guessed = 12", "pointed = 13")
}

func TestANoticeIsShownButNeverSteppedTo(t *testing.T) {
	s, path := startMixed(t)
	s.kinds()
	for range 8 {
		s.command("ensue.step")
	}
	for _, shown := range s.Received(protocol.ServerWindowShowDocument) {
		if shown.Get("params.selection.start.line").Int() == 2 {
			t.Error("a step goes to the notice")
		}
	}
	contains(t, s.Text(path), "limit = 20")

	rest := text.Span{Start: strings.Index(s.Text(path), "\nvar sure"), End: len(s.Text(path))}
	s.Change(path, text.Change{Span: rest})
	if got := s.kinds(); got != "2 deduction text:false notice:true" {
		t.Fatalf("the suggestions are %s", got)
	}
	if shown := s.Diagnostics()[path]; len(shown) != 1 || shown[0].Get("message").Str != "limit remains in gen.go" {
		t.Errorf("the diagnostics are %v", shown)
	}
	if titles := s.actionTitles(path, "limit"); titles != `["ensue: Dismiss: limit remains in gen.go"]` {
		t.Errorf("the actions are %s", titles)
	}
	s.command("ensue.step")
	s.told("there is no edit to offer, but limit remains in gen.go")
	s.command("ensue.dismiss")
	s.command("ensue.step")
	s.told("there is nothing to suggest")
}
